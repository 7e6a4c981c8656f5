"""One layer counted in the groups of another, with intervals and tests."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from scipy import special
from scipy.sparse import csr_array, vstack
from scipy.spatial import KDTree

from core.arrays import Flags, Floats, Ints, distinct_rows, ratio
from core.crossing.dependence import excess_variances
from core.crossing.layers import DEGREE_M, Layer, areas_km2
from core.errors import InputError
from core.events.scores import LEVEL, q_values
from core.graph.geometry import chord_m, in_space, mercator

ALL = "all"
MOST_GROUPS = 5000


@dataclass(frozen=True, eq=False)
class Tally:
    """``placed`` marks the things in any group, and ``covered`` the groups' points in use."""

    table: pd.DataFrame
    placed: Flags
    covered: Flags


@dataclass(frozen=True, eq=False)
class _Placement:
    """The groups' distinct positions, and which of them and of the things are in each group."""

    lonlat: Floats
    sites: csr_array
    things: csr_array
    site_of_thing: Ints


def tally(things: Layer, groups: Layer, as_rate: bool, reach_m: float, everywhere: bool) -> Tally:
    """Return a row for each kind of thing and each group that could hold it."""
    if len(groups.names) > MOST_GROUPS:
        raise InputError(f"There are more than the limit of {MOST_GROUPS:,} zones. Merge some.")
    covered = np.ones(len(groups.lonlat), bool)
    if as_rate and not everywhere:
        covered = _covered(groups, things.lonlat, reach_m)
    where = _place(things, groups, covered, reach_m)
    placed = where.things.sum(axis=0) > 0
    kinds = _marks(
        things.labels.codes[placed], np.flatnonzero(placed), len(things.names), len(placed)
    )
    names = np.array(things.names, object)[kinds.sum(axis=1) > 0]
    kinds = kinds[kinds.sum(axis=1) > 0]
    if as_rate:
        every = csr_array(placed[None].astype(float))
        names, kinds = (
            ([ALL, *names], vstack([every, kinds], "csr")) if len(names) > 1 else ([ALL], every)
        )
    counts, totals = (where.things @ kinds.T).toarray(), kinds.sum(axis=1)
    if as_rate:
        base, whole = _exposure(groups, where)
        at_site = _marks(
            np.flatnonzero(placed), where.site_of_thing[placed], len(placed), len(where.lonlat)
        )
        effects = _design_effects(where.lonlat, where.sites, kinds @ at_site, as_rate)
    else:
        base, whole = where.things.sum(axis=1), placed.sum()
        effects = _design_effects(
            things.lonlat[placed], where.things[:, placed], kinds[:, placed], as_rate
        )
    grid = np.broadcast_arrays(
        counts, base[:, None], totals / whole, effects, (base / whole)[:, None]
    )
    table = pd.DataFrame(
        {
            "group": np.tile(groups.names, len(names)),
            "kind": np.repeat(names, len(groups.names)),
            **dict(
                zip(
                    ("count", "base", "overall", "effect", "part"),
                    (each.T.ravel() for each in grid),
                    strict=True,
                )
            ),
        }
    )
    return Tally(_judged(table[table["base"] > 0], things.size, as_rate), placed, covered)


def _marks(rows: Ints, columns: Ints, height: int, width: int) -> csr_array:
    marks = csr_array((np.ones(len(rows), bool), (rows, columns)), (height, width))
    return marks.astype(float)


def _covered(groups: Layer, things: Floats, reach_m: float) -> Flags:
    """Mark the points near the things' convex hull, and all of any zone that touches it."""
    metres = DEGREE_M * np.array([np.cos(np.radians(np.median(things[:, 1]))), 1])
    hull = shapely.convex_hull(shapely.linestrings(np.vstack([things, things[:1]]) * metres))
    outline = shapely.transform(hull.buffer(reach_m), lambda xy: xy / metres)
    if groups.zones:
        return shapely.intersects(outline, groups.zones.shapes)[groups.labels.codes]
    return shapely.contains_xy(outline, *groups.lonlat.T)


def _place(things: Layer, groups: Layer, covered: Flags, reach_m: float) -> _Placement:
    codes, height = groups.labels.codes, len(groups.names)
    first, position = distinct_rows(groups.lonlat)
    in_use = covered & (codes >= 0)
    sites = _marks(codes[in_use], position[in_use], height, len(first))
    is_site = sites.sum(axis=0) > 0
    # A thing nearest to a point that is not counted is not counted either.
    candidates = np.flatnonzero(is_site) if groups.zones else np.arange(len(first))
    counted = np.flatnonzero(things.labels.codes >= 0)
    nearest = np.zeros(len(things.lonlat), int)
    pairs = csr_array((height, len(nearest)))
    if is_site.any():
        tree = KDTree(in_space(groups.lonlat[first[candidates]]))
        bound = np.inf if groups.zones else chord_m(reach_m)
        if groups.zones:
            zone, inside = groups.zones.members(things.lonlat[counted])
            pairs = _marks(zone, counted[inside], height, len(nearest))
            counted = np.unique(counted[inside])
        distance, found = tree.query(in_space(things.lonlat[counted]), distance_upper_bound=bound)
        counted = counted[np.isfinite(distance)]
        nearest[counted] = candidates[found[np.isfinite(distance)]]
        if not groups.zones:
            pairs = sites @ _marks(nearest[counted], counted, len(first), len(nearest))
    if not pairs.nnz:
        near = (
            "inside a zone"
            if groups.zones
            else f"within {reach_m:,g} m of any {groups.unit.split()[-1]}"
        )
        raise InputError(f"None of the {things.plural} lies {near}. Do the data cover one place?")
    number = np.cumsum(is_site) - 1
    return _Placement(groups.lonlat[first[is_site]], sites[:, is_site], pairs, number[nearest])


def _exposure(groups: Layer, where: _Placement) -> tuple[Floats, float]:
    """Return the amount that each group's rate is per, and that of all of them together."""
    if not groups.zones:
        return where.sites.sum(axis=1) * groups.size, len(where.lonlat) * groups.size
    shapes, in_use = groups.zones.shapes, where.sites.sum(axis=1) > 0
    return areas_km2(shapes) * in_use, areas_km2([shapely.union_all(shapes[in_use])])[0]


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
