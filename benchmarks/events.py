"""Event networks from Python and from the command line."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

import igraph
import numpy as np
import pandas as pd
from pointpats import Knox

from benchmarks.harness import (
    Row,
    in_own_process,
    median_seconds,
    real,
    seconds,
    spelled,
    verdict,
    versus,
)
from core import EventNetworks, Events, event_networks, read_events
from core.events.settings import PAPER_RADII
from core.graph.geometry import in_space

SAMPLED_SLOTS, SAMPLED_SHUFFLES = 12, 10


def _like_the_paper() -> Events:
    """Lay 18,528 of Medellín's theft places over 156 months, with times to the minute."""
    random, places = (
        np.random.default_rng(0),
        read_events(real("events/medellin_transport_thefts.csv")),
    )
    lon, lat = random.choice(places.lonlat, 18_528, replace=False).T
    minutes = pd.to_timedelta(random.integers(13 * 365 * 1440, size=len(lon)), "min")
    return read_events(
        pd.DataFrame({"time": pd.Timestamp(2003, 1, 1) + minutes, "lon": lon, "lat": lat})
    )


def _igraph_study(result: EventNetworks) -> float:
    """Time a triad census per shuffle on some slots, and scale that up to the whole study."""
    random, labels, total = np.random.default_rng(0), result.slotted.labels, 0.0
    sampled = labels[:: len(labels) // SAMPLED_SLOTS]

    def census(nodes: int, links: np.ndarray) -> object:
        first, second = random.permutation(nodes)[links.T]
        arrows = np.where((first > second)[:, None], links[:, ::-1], links)
        return igraph.Graph(nodes, arrows.tolist(), directed=True).triad_census()

    for slot in sampled:
        for radius in PAPER_RADII:
            network = result.with_settings(radius=radius).network(slot)
            total += median_seconds(
                [partial(census, len(network), network.links)] * SAMPLED_SHUFFLES
            )
    return total * result.settings.permutations * len(labels) / len(sampled)


def study(scratch: Path) -> Iterator[Row]:
    """Every slot at five radii with 10,000 shuffles."""
    event_networks("synthetic_events").study()
    baseline = f"igraph, scaled up from {SAMPLED_SLOTS} slots by {SAMPLED_SHUFFLES} shuffles"
    for name, events, goal in (
        ("the paper's size", _like_the_paper(), 3000),
        ("Toronto burglaries", read_events("toronto_burglaries"), 0),
    ):
        ours = median_seconds([lambda events=events: event_networks(events).study()] * 3)
        yield versus(
            f"ERGEN study, {name}", ours, baseline, _igraph_study(event_networks(events)), goal
        )


def knox(scratch: Path) -> Iterator[Row]:
    """Our whole table, against the one cell that pointpats tests."""
    events = read_events("toronto_burglaries")
    result = event_networks(events, pair_permutations=99, knox_shuffle="all")
    assert len(result.with_settings(seed=2).knox.cells)
    ours, kept = seconds(lambda: result.knox), result.slotted.events
    days = kept.seconds[:, None] / 86_400
    theirs = seconds(lambda: Knox(in_space(kept.lonlat), days, delta=200, tau=7, permutations=99))
    yield versus(
        "Knox table, Toronto burglaries, 99 shuffles", ours, "pointpats, one cell", theirs, 10
    )


def command_line(scratch: Path) -> Iterator[Row]:
    """Whole commands, start-up included."""
    duration = in_own_process("events", "toronto_burglaries", "--out", scratch)[0]
    yield Row("`events toronto_burglaries --out`", spelled(duration))
    duration, memory = in_own_process(
        "events", "toronto_crimes", "--radius", "2500", "--out", scratch
    )
    both, target = f"{spelled(duration)}, {memory:.2f} GB", f"2 GB: {verdict(memory <= 2)}"
    yield Row("`events toronto_crimes --radius 2500 --out`", both, target=target)


BENCHMARKS = (study, knox, command_line)
