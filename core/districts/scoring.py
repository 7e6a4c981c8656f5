"""Districts against reference polygons, beside a baseline that knows only position."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import shapely
from sklearn.metrics import adjusted_rand_score, normalized_mutual_info_score

from core.arrays import Floats, Ints, cross_count
from core.districts.dual import WalkGraph
from core.graph.geometry import distance_m, mercator
from core.io.zones import Zones
from core.kmeans import k_means

REACH_M = 1000
START_SAMPLE = 1200


@dataclass(frozen=True, eq=False)
class Score:
    """``agreement`` has the rows "districts" and "position alone", and columns "ari" and "nmi"."""

    nodes: int
    agreement: pd.DataFrame
    contingency: pd.DataFrame


def zone_of_nodes(dual: WalkGraph, zones: Zones) -> Ints:
    """Return the zone nearest to most of each node's length, or -1 if none is within reach."""
    starts, lonlat = dual.paths.segment_starts, dual.paths.lonlat
    points = shapely.points(mercator((lonlat[starts] + lonlat[starts + 1]) / 2))
    shapes, zone = shapely.transform(zones.shapes, mercator), np.full(len(starts), len(zones.names))
    inside, point = shapely.STRtree(points).query(shapes, "intersects")
    zone[point[::-1]] = inside[::-1]
    outside = np.flatnonzero(zone == len(shapes))
    reach = REACH_M / np.cos(np.radians(lonlat[0, 1]))
    point, near = shapely.STRtree(shapes).query_nearest(points[outside], reach, all_matches=False)
    zone[outside[point]] = near
    lengths = pd.Series(distance_m(lonlat[starts], lonlat[starts + 1]))
    shares = lengths.groupby([dual.owner[dual.paths.line_of_vertex[starts]], zone]).sum()
    ranked = shares.sort_values(kind="stable").index
    best = np.full(len(dual), len(shapes))
    best[ranked.get_level_values(0)] = ranked.get_level_values(1)  # the last, the longest, stays
    return np.where(best < len(shapes), best, -1)


def score(district: Ints, zone: Ints, zones: Zones, lonlat: Floats, seed: int) -> Score:
    """Compare on the nodes that have both a district and a zone."""
    placed, count = district >= 0, int(district.max()) + 1
    by_position = np.full(len(district), -1)
    by_position[placed] = k_means(mercator(lonlat[placed]), count, seed, START_SAMPLE)
    both = placed & (zone >= 0)
    measures = {"ari": adjusted_rand_score, "nmi": normalized_mutual_info_score}
    agreement = pd.DataFrame(
        [
            [
                measure(zone[both], ours[both]) if both.any() else np.nan
                for measure in measures.values()
            ]
            for ours in (district, by_position)
        ],
        pd.Index(["districts", "position alone"], name="grouping"),
        list(measures),
    )
    counts = cross_count(zone, district, (len(zones.names), count))
    table = pd.DataFrame(counts, pd.Index(zones.names, name="zone"), range(1, count + 1))
    return Score(int(both.sum()), agreement, table[counts.any(axis=1)])
