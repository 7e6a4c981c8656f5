"""Which things lie in which groups, and how large each group is."""

from dataclasses import dataclass

import numpy as np
import shapely
from scipy.sparse import csr_array
from scipy.spatial import KDTree

from core.arrays import Flags, Floats, Ints, distinct_rows
from core.crossing.layers import DEGREE_M, Layer, areas_km2
from core.errors import InputError
from core.graph.geometry import chord_m, in_space


@dataclass(frozen=True, eq=False)
class Placement:
    """The groups' distinct positions, and which of them and of the things are in each group."""

    lonlat: Floats
    sites: csr_array
    things: csr_array
    site_of_thing: Ints


def marks(rows: Ints, columns: Ints, height: int, width: int) -> csr_array:
    """Return a matrix with a 1 at each row and column, however often it is named."""
    named = csr_array((np.ones(len(rows), bool), (rows, columns)), (height, width))
    return named.astype(float)


def coverage(groups: Layer, things: Floats, reach_m: float) -> Flags:
    """Mark the points near the things' convex hull, and all of any zone that touches it."""
    metres = DEGREE_M * np.array([np.cos(np.radians(np.median(things[:, 1]))), 1])
    hull = shapely.convex_hull(shapely.linestrings(np.vstack([things, things[:1]]) * metres))
    outline = shapely.transform(hull.buffer(reach_m), lambda xy: xy / metres)
    if groups.zones:
        return shapely.intersects(outline, groups.zones.shapes)[groups.labels.codes]
    return shapely.contains_xy(outline, *groups.lonlat.T)


def _nearest(things: Floats, points: Floats, chord: Floats | float = np.inf) -> Ints:
    """Return each thing's nearest point, or the number of points where none is that close."""
    return KDTree(in_space(points)).query(in_space(things), distance_upper_bound=chord)[1]


def place(things: Layer, groups: Layer, covered: Flags, reach_m: float) -> Placement:
    """Put each thing in the zones that hold it, or else with the nearest point within reach."""
    codes, height = groups.labels.codes, len(groups.names)
    first, position = distinct_rows(groups.lonlat)
    in_use = covered & (codes >= 0)
    sites = marks(codes[in_use], position[in_use], height, len(first))
    is_site, points = sites.sum(axis=0) > 0, groups.lonlat[first]
    counted = np.flatnonzero(things.labels.codes >= 0)
    nearest = np.zeros(len(things.lonlat), int)
    if not is_site.any():
        pairs = csr_array((height, len(nearest)))
    elif groups.zones:
        zone, inside = groups.zones.members(things.lonlat[counted])
        pairs = marks(zone, counted[inside], height, len(nearest))
        placed = np.unique(counted[inside])
        nearest[placed] = np.flatnonzero(is_site)[_nearest(things.lonlat[placed], points[is_site])]
    else:
        # A thing nearest to a point that is not counted is not counted either.
        found = _nearest(things.lonlat[counted], points, chord_m(reach_m))
        placed = counted[found < len(points)]
        nearest[placed] = found[found < len(points)]
        pairs = sites @ marks(nearest[placed], placed, len(first), len(nearest))
    if not pairs.nnz:
        near = (
            "inside a zone"
            if groups.zones
            else f"within {reach_m:,g} m of any {groups.unit.split()[-1]}"
        )
        raise InputError(f"None of the {things.plural} lies {near}. Do the data cover one place?")
    number = np.cumsum(is_site) - 1
    return Placement(points[is_site], sites[:, is_site], pairs, number[nearest])


def exposure(groups: Layer, where: Placement) -> tuple[Floats, float]:
    """Return the amount that each group's rate is per, and that of all of them together."""
    if not groups.zones:
        return where.sites.sum(axis=1) * groups.size, len(where.lonlat) * groups.size
    shapes, in_use = groups.zones.shapes, where.sites.sum(axis=1) > 0
    return areas_km2(shapes) * in_use, areas_km2([shapely.union_all(shapes[in_use])])[0]
