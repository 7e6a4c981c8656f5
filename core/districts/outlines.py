"""Districts as polygons."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

from core.arrays import Ints, distinct_rows
from core.districts.dual import WalkGraph
from core.graph.geometry import from_mercator, mercator

REACH = 2.5  # how far a district extends from its streets, in typical lengths of a line


def outlines(dual: WalkGraph, district: Ints) -> NDArray[Any]:
    """Give each place near the streets to the district of the nearest one. They do not overlap."""
    placed = np.flatnonzero(district[dual.owner] >= 0)
    lines = shapely.transform(dual.paths.take(placed).to_lines(), mercator)
    spacing = max(float(np.quantile(shapely.length(lines), 0.75)), 1)
    # Points along the lines but short of their ends, which belong to several.
    counts = np.ceil(shapely.length(lines) / spacing).astype(int).clip(1)
    line = np.arange(len(lines)).repeat(counts)
    along = (np.arange(len(line)) - (np.cumsum(counts) - counts)[line] + 0.5) / counts[line]
    xy = shapely.get_coordinates(
        shapely.line_interpolate_point(lines[line], along, normalized=True)
    )
    first = distinct_rows(xy.round())[0]
    xy, label = xy[first].round(), district[dual.owner[placed[line[first]]]]

    reach = REACH * spacing
    frame = shapely.box(*xy.min(axis=0) - 2 * reach, *xy.max(axis=0) + 2 * reach)
    cells = shapely.voronoi_polygons(shapely.multipoints(xy), extend_to=frame, ordered=True)
    cells = shapely.get_parts(cells)
    spots = np.unique((xy / spacing).round(), axis=0) * spacing
    squares = shapely.box(*(spots - 1.5 * spacing).T, *(spots + 1.5 * spacing).T)
    land = shapely.union_all(squares).simplify(spacing).buffer(reach).buffer(-reach)
    shapes = [
        shapely.union_all(shapely.make_valid(cells[label == number])).intersection(land)
        for number in range(district.max() + 1)
    ]
    return shapely.transform(np.array(shapes, object), from_mercator)
