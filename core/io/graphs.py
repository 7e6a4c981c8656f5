"""Street networks from graphs, which are used as they are: every node is a junction."""

import re
from collections.abc import Mapping
from typing import Any

import networkx as nx
import numpy as np
import pandas as pd
import shapely

from core.arrays import Flags, Floats, Ints, distinct_rows
from core.errors import InputError
from core.graph.geometry import Paths
from core.graph.street_network import ROUNDABOUTS, Plazas, StreetNetwork
from core.io.gis import column, to_lonlat
from core.io.limits import check_vertices
from core.io.street_names import attribute_columns, find_name_column, street_names
from core.io.tables import as_numbers

POSITION_COLUMNS = (
    ("lon", "lat"),
    ("longitude", "latitude"),
    ("lng", "lat"),
    ("x", "y"),
    ("x_coord", "y_coord"),
    ("posx", "posy"),
)


def network_from_graph(graph: nx.Graph, options: Mapping[str, str]) -> StreetNetwork:
    """Take any NetworkX graph whose nodes have positions, OSMnx's included."""
    if not graph.number_of_edges():
        raise InputError("The graph has no links, so it holds no streets.")
    check_vertices(len(graph) + graph.number_of_edges())
    nodes = pd.DataFrame([data for _, data in graph.nodes(data=True)], index=range(len(graph)))
    ids = np.fromiter(graph, object, len(graph))
    xy, x_column = _positions(nodes)
    crs = graph.graph.get("crs")
    lonlat = to_lonlat(xy, crs if x_column in ("x", "x_coord", "posx") else None, options)

    order = np.lexsort((pd.factorize(pd.Series(map(str, ids)), sort=True)[0], *lonlat.T[::-1]))
    lonlat, ids = lonlat[order], ids[order]
    number = {node: index for index, node in enumerate(ids)}
    ends = np.sort([(number[u], number[v]) for u, v in graph.edges()], axis=1).astype(np.int32)
    links = pd.DataFrame([data for *_, data in graph.edges(data=True)], index=range(len(ends)))
    paths = _courses(links, lonlat[ends], crs, options)

    # A two-way street is two links of one length between the same junctions.
    name_column = find_name_column(links, options)
    names = pd.Categorical(street_names(links, name_column).map(_joined))
    by_name = np.argsort(-names.codes, kind="stable")
    identity = np.column_stack([ends, paths.lengths_m().round(2)])
    streets = by_name[distinct_rows(identity[by_name])[0]]
    ends = ends[streets]
    cut = _lost_streets(nodes, ends, order)
    paths, names = paths.take(streets), names[streets]
    circling = np.flatnonzero(column(links, "junction").isin(ROUNDABOUTS).to_numpy()[streets])
    return StreetNetwork(
        lonlat,
        ids,
        cut,
        ends,
        paths,
        names[paths.line_of_vertex],
        plazas=Plazas(paths.take(circling), names[circling]),
        columns=attribute_columns(links),
        name_column=name_column,
    )


def _joined(name: str) -> str:
    """OSMnx saves a street with several names as the text of a Python list."""
    if name.startswith("[") and (parts := re.findall(r"""(['"])(.*?)\1[,\]]""", name)):
        return " / ".join(sorted(part for _, part in parts))
    return name


def _positions(nodes: pd.DataFrame) -> tuple[Floats, str]:
    most = 0
    for pair in POSITION_COLUMNS:
        xy = np.column_stack([_numbers(nodes, name) for name in pair])
        placed = int(np.isfinite(xy).all(axis=1).sum())
        if placed == len(nodes):
            return xy, pair[0]
        most = max(most, placed)
    raise InputError(
        f"{len(nodes) - most:,} of its {len(nodes):,} nodes have no position. Give every node "
        "the attributes x and y, lon and lat, or posx and posy."
    )


def _numbers(table: pd.DataFrame, name: str) -> Floats:
    return as_numbers(column(table, name))


def _courses(links: pd.DataFrame, tips: Floats, crs: Any, options: Mapping[str, str]) -> Paths:
    """Return each link's geometry, turned to start at its first junction, or a straight line."""
    lines = np.asarray(shapely.linestrings(tips))
    if "geometry" in links:
        drawn = np.array(links["geometry"], object)
        drawn[pd.isna(drawn)] = None
        is_text = np.array([isinstance(each, str) for each in drawn])
        drawn[is_text] = shapely.from_wkt(drawn[is_text], on_invalid="ignore")
        rows = np.flatnonzero(shapely.get_num_points(drawn) >= 2)
        curves = shapely.transform(drawn[rows], lambda xy: to_lonlat(xy, crs, options))
        start = shapely.get_coordinates(shapely.get_point(curves, 0))
        to_first, to_second = np.abs(tips[rows] - start[:, None]).sum(axis=2).T
        lines[rows] = np.where(to_second < to_first, shapely.reverse(curves), curves)
    return Paths.from_lines(lines)


def _lost_streets(nodes: pd.DataFrame, ends: Ints, order: Ints) -> Flags:
    """OSMnx counts a node's streets before it trims the graph, so fewer now means a cut."""
    return _numbers(nodes, "street_count")[order] > np.bincount(ends.ravel(), minlength=len(order))
