"""Street networks from GIS lines."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from core.arrays import Ints, offsets_of
from core.errors import AmbiguousInput, InputError
from core.graph.geometry import Paths
from core.graph.noding import node_lines
from core.graph.street_network import ROUNDABOUTS, Plazas, StreetNetwork
from core.graph.tracing import trace_streets
from core.io.gis import column, parts_of, to_lonlat
from core.io.limits import check_vertices
from core.io.street_names import attribute_columns, find_name_column, street_names
from core.left_out import LeftOut

NO = ("", "no", "n", "false", "f", "0", "0.0")


def network_from_lines(
    frames: Iterable[gpd.GeoDataFrame], options: Mapping[str, str]
) -> StreetNetwork:
    """Build the network from one layer, given as blocks of rows."""
    crossings = options.get("crossings")
    if crossings not in (None, "join", "apart"):
        raise AmbiguousInput("Crossings are 'join' or 'apart'.", "crossings", ("join", "apart"))
    paths, lines, left_out = _gather(frames, options)
    names, circling = pd.Categorical(lines.pop("name")), np.flatnonzero(lines["circles"])
    plazas = Plazas(paths.take(circling), names[circling])
    segments, notes = node_lines(paths, names, lines["level"].to_numpy(), crossings)
    del paths
    return replace(
        trace_streets(segments, notes=notes + left_out.notes),
        plazas=plazas,
        left_out=left_out,
        **lines.attrs,
    )


def _gather(
    frames: Iterable[gpd.GeoDataFrame], options: Mapping[str, str]
) -> tuple[Paths, pd.DataFrame, LeftOut]:
    """Keep just the vertices and a few facts, which take far less memory than the rows."""
    coordinates, sizes, facts = [], [], []
    left_out, before, crs = LeftOut(), 0, None
    for frame in frames:
        lines, rows = parts_of(frame, shapely.GeometryType.LINESTRING)
        xy, line = shapely.get_coordinates(lines, return_index=True)
        usable = np.bincount(line[~np.isfinite(xy).all(axis=1)], minlength=len(lines)) == 0
        coordinates.append(xy[usable[line]])
        check_vertices(sum(map(len, coordinates)))
        sizes.append(shapely.get_num_coordinates(lines[usable]))
        facts.append(_facts(frame, options).iloc[rows[usable]])
        has_none = np.bincount(rows[usable], minlength=len(frame)) == 0
        left_out.sift(frame.reset_index(drop=True), {"no usable line": has_none}, before)
        before, crs = before + len(frame), frame.crs
    if not any(map(len, sizes)):
        raise InputError("It holds no lines. Streets must be centre lines, not points or areas.")
    lonlat = to_lonlat(np.vstack(coordinates), crs, options)
    paths = Paths(lonlat, offsets_of(np.concatenate(sizes)))
    return paths, pd.concat(facts), left_out


def _facts(frame: gpd.GeoDataFrame, options: Mapping[str, str]) -> pd.DataFrame:
    name_column = find_name_column(frame, options)
    circles = column(frame, "junction").isin(ROUNDABOUTS)
    facts = street_names(frame, name_column).to_frame("name")
    facts = facts.assign(level=_levels(frame), circles=circles.to_numpy())
    facts.attrs = {"columns": attribute_columns(frame), "name_column": name_column}
    return facts


def _levels(frame: gpd.GeoDataFrame) -> Ints:
    """Return each row's ``layer`` or, lacking one, 1 for a bridge and -1 for a tunnel."""
    bridge, tunnel = (
        ~column(frame, name).str.lower().isin(NO).to_numpy() for name in ("bridge", "tunnel")
    )
    layer = pd.to_numeric(column(frame, "layer"), errors="coerce").fillna(0).to_numpy()
    # CAD exports use the same column name for something else.
    is_level = (layer != 0) & (np.abs(layer) <= 5)
    return np.where(is_level, layer, bridge.astype(int) - tunnel).astype(np.int8)
