"""Made-up events with known patterns, to learn from and to test with."""

import numpy as np
import pandas as pd

from core.arrays import Floats

PLANTED = {"spreading": (4, 5, 6), "converging": (10, 11, 12), "moving": (16, 17, 18)}
MONTHS, BACKGROUND, CLUSTERS = 24, 85, 15
TOWN_M = (11_000, 8_500)
ORIGIN = (-40.0, 30.0)  # open sea, so that no real place seems to be meant


def planted_events(seed: int = 1, step_m: float = 400) -> pd.DataFrame:
    """Return two years of scattered events, with three periods of planted clusters.

    In April to June of the first year events spread from a centre, in October to December they
    converge on one, and in April to June of the second they move along a line. Each step is
    ``step_m`` long, so the shapes show at a radius from that to 1.4 times as much.
    """
    random, tables = np.random.default_rng(seed), []
    for month in range(1, MONTHS + 1):
        start = pd.Timestamp(2001, 1, 1) + pd.DateOffset(months=month - 1)
        parts: list[tuple[str, Floats, Floats]] = [
            (
                "background",
                random.random((BACKGROUND, 2)) * TOWN_M,
                random.uniform(0, 28, BACKGROUND),
            )
        ]
        for pattern in [name for name, months in PLANTED.items() if month in months] * CLUSTERS:
            days: Floats = random.uniform(0, 22) + np.sort(random.uniform(0, 6, 5))
            parts.append((f"planted {pattern}", _cluster(pattern, step_m, random), days))
        for category, xy, days in parts:
            lon, lat = (ORIGIN + xy / (111_195 * np.array([np.cos(np.radians(ORIGIN[1])), 1]))).T
            times = (start + pd.to_timedelta(days, "D")).round("min")
            tables.append(
                pd.DataFrame({"time": times, "lon": lon, "lat": lat, "category": category})
            )
    return pd.concat(tables).round({"lon": 6, "lat": 6}).sort_values("time", ignore_index=True)


def _cluster(pattern: str, step_m: float, random: np.random.Generator) -> Floats:
    """Return five positions in order of time."""
    heading = random.uniform(0, 2 * np.pi)
    if pattern == "moving":
        places = np.append(0, np.exp(1j * (heading + random.uniform(-0.3, 0.3, 4))).cumsum())
    else:
        arms = np.exp(1j * (heading + random.permutation(4) * np.pi / 2))
        places = np.append(0, arms) if pattern == "spreading" else np.append(arms, 0)
    return random.random(2) * TOWN_M + step_m * np.column_stack([places.real, places.imag])
