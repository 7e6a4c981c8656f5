"""One layer counted in the groups of another, with intervals and tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import special
from scipy.sparse import csr_array, vstack

from core.arrays import Flags, Floats, ratio
from core.crossing.dependence import excess_variances
from core.crossing.layers import ALL, Layer
from core.crossing.placement import coverage, exposure, marks, place
from core.errors import InputError
from core.events.scores import LEVEL, q_values
from core.graph.geometry import mercator

MOST_GROUPS = 5000


@dataclass(frozen=True, eq=False)
class Tally:
    """``placed`` marks the things in any group, and ``covered`` the groups' points in use."""

    table: pd.DataFrame
    placed: Flags
    covered: Flags


def tally(things: Layer, groups: Layer, as_rate: bool, reach_m: float, everywhere: bool) -> Tally:
    """Return a row for each kind of thing and each group that could hold it."""
    if len(groups.names) > MOST_GROUPS:
        raise InputError(f"There are more than the limit of {MOST_GROUPS:,} zones. Merge some.")
    covered = np.ones(len(groups.lonlat), bool)
    if as_rate and not everywhere:
        covered = coverage(groups, things.lonlat, reach_m)
    where = place(things, groups, covered, reach_m)
    placed = where.things.sum(axis=0) > 0
    names, kinds = _kinds(things, placed, as_rate)
    counts, totals = (where.things @ kinds.T).toarray(), kinds.sum(axis=1)
    if as_rate:
        base, whole = exposure(groups, where)
        at_site = marks(
            np.flatnonzero(placed), where.site_of_thing[placed], len(placed), len(where.lonlat)
        )
        effects = _design_effects(where.lonlat, where.sites, kinds @ at_site, as_rate)
    else:
        base, whole = where.things.sum(axis=1), placed.sum()
        effects = _design_effects(
            things.lonlat[placed], where.things[:, placed], kinds[:, placed], as_rate
        )
    cells = {
        "group": np.array(groups.names, object),
        "kind": np.array(names, object)[:, None],
        "count": counts.T,
        "base": base,
        "overall": totals[:, None] / whole,
        "effect": effects.T,
        "part": base / whole,
    }
    table = pd.DataFrame({k: np.broadcast_to(v, counts.T.shape).ravel() for k, v in cells.items()})
    return Tally(_judged(table[table["base"] > 0], things.size, as_rate), placed, covered)


def _kinds(things: Layer, placed: Flags, as_rate: bool) -> tuple[list[str], csr_array]:
    """Return the kinds that occur, after the total of a rate, and the things of each."""
    codes = things.labels.codes[placed]
    found = np.unique(codes)
    rows = marks(codes, np.flatnonzero(placed), len(things.names), len(placed))[found]
    names, every = [things.names[code] for code in found], csr_array(placed[None].astype(float))
    if not as_rate:
        return names, rows
    return ([ALL, *names], vstack([every, rows], "csr")) if len(names) > 1 else ([ALL], every)


def _design_effects(lonlat: Floats, members: csr_array, values: csr_array, as_rate: bool) -> Floats:
    """Return how many times more each count varies than a Poisson or binomial count would."""
    xy = mercator(lonlat) * np.cos(np.radians(np.median(lonlat[:, 1])))
    sizes, means = members.sum(axis=1), values.sum(axis=1) / len(xy)
    plain = np.outer(sizes * (1 - sizes / len(xy)), means if as_rate else means * (1 - means))
    return np.maximum(ratio(excess_variances(xy, members, values), plain), 1)


def _judged(table: pd.DataFrame, size: float, as_rate: bool) -> pd.DataFrame:
    """Apply the exact Poisson or binomial rules to counts that are shrunk by the design effect."""
    count, base, overall, effect, part = table.iloc[:, 2:].to_numpy().T
    k, n = count / effect, base / effect
    if as_rate:
        low, high = (
            special.gammaincinv(k, LEVEL / 2) / n,
            special.gammaincinv(k + 1, 1 - LEVEL / 2) / n,
        )
    else:
        low = special.betaincinv(k, n - k + 1, LEVEL / 2)
        high = np.where(k < n, special.betaincinv(k + 1, n - k, 1 - LEVEL / 2), 1)
    # The whole includes the group, so a large group strays less from it than from the truth.
    is_testable = (part < 1 - 1e-9) & (as_rate | (overall < 1))
    k, n = (each / np.where(is_testable, 1 - part, np.nan) for each in (k, n))
    if as_rate:
        tails = special.gammainc(k, n * overall), special.gammaincc(k + 1, n * overall)
    else:
        tails = special.betainc(k, n - k + 1, overall), special.betaincc(k + 1, n - k, overall)
    p = np.where(is_testable, np.minimum(2 * np.nan_to_num(tails, nan=1).min(axis=0), 1), np.nan)
    scale = size if as_rate else 1
    figures = {
        "count": count * size if size != 1 else count.astype(int),
        "base": base if as_rate else base * size,
        "value": count / base * scale,
        "low": np.where(count > 0, low, 0) * scale,
        "high": high * scale,
        "overall": overall * scale,
        "ratio": count / base / overall,
        "design_effect": effect,
        "p": p,
        "q": q_values(p),
    }
    return table[["group", "kind"]].assign(**figures).reset_index(drop=True)
