"""Street networks from GIS lines."""

from collections.abc import Iterable, Mapping

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from core.arrays import Ints, offsets_of
from core.errors import AmbiguousInput, InputError
from core.graph.geometry import Paths
from core.graph.noding import node_lines
from core.graph.street_network import StreetNetwork
from core.graph.tracing import trace_streets
from core.io.gis import column, parts_of, to_lonlat
from core.io.limits import check_vertices

NAME_COLUMNS = ("name", "street", "street_name", "st_name", "fullname", "nombre", "nome", "nom")
NO = ("", "no", "n", "false", "f", "0", "0.0")


def network_from_lines(
    frames: Iterable[gpd.GeoDataFrame], options: Mapping[str, str]
) -> StreetNetwork:
    """Build the network from one layer, given as blocks of rows."""
    crossings = options.get("crossings")
    if crossings not in (None, "join", "apart"):
        raise AmbiguousInput("Crossings are 'join' or 'apart'.", "crossings", ("join", "apart"))
    paths, names, levels, skipped = _gather(frames, options)
    segments, notes = node_lines(paths, names, levels, crossings)
    del paths
    if skipped:
        notes += (f"Rows that hold no usable line were left out: {skipped:,}.",)
    return trace_streets(segments, notes=notes)


def _gather(
    frames: Iterable[gpd.GeoDataFrame], options: Mapping[str, str]
) -> tuple[Paths, pd.Categorical, Ints, int]:
    """Keep just the vertices, names and levels, which take far less memory than the rows."""
    coordinates, sizes, names, levels = [], [], [], []
    skipped, crs = 0, None
    for frame in frames:
        lines, rows = parts_of(frame, shapely.GeometryType.LINESTRING)
        xy, line = shapely.get_coordinates(lines, return_index=True)
        usable = np.bincount(line[~np.isfinite(xy).all(axis=1)], minlength=len(lines)) == 0
        coordinates.append(xy[usable[line]])
        check_vertices(sum(map(len, coordinates)))
        sizes.append(shapely.get_num_coordinates(lines[usable]))
        names.append(column(frame, *NAME_COLUMNS).iloc[rows[usable]])
        levels.append(_levels(frame)[rows[usable]])
        skipped, crs = skipped + len(frame) - len(np.unique(rows[usable])), frame.crs
    if not any(map(len, sizes)):
        raise InputError("It holds no lines. Streets must be centre lines, not points or areas.")
    lonlat = to_lonlat(np.vstack(coordinates), crs, options)
    paths = Paths(lonlat, offsets_of(np.concatenate(sizes)))
    return paths, pd.Categorical(pd.concat(names)), np.concatenate(levels), skipped


def _levels(frame: gpd.GeoDataFrame) -> Ints:
    """Return each row's ``layer`` or, lacking one, 1 for a bridge and -1 for a tunnel."""
    bridge, tunnel = (
        ~column(frame, name).str.lower().isin(NO).to_numpy() for name in ("bridge", "tunnel")
    )
    layer = pd.to_numeric(column(frame, "layer"), errors="coerce").fillna(0).to_numpy()
    # CAD exports use the same column name for something else.
    is_level = (layer != 0) & (np.abs(layer) <= 5)
    return np.where(is_level, layer, bridge.astype(int) - tunnel).astype(np.int8)
