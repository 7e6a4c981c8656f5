"""Street networks from OpenStreetMap files. Ways meet where they share a node, and only there."""

from array import array
from dataclasses import replace
from pathlib import Path

import numpy as np
import osmium
import pandas as pd

from core.arrays import Flags, Floats, Ints
from core.errors import InputError
from core.graph.geometry import Paths
from core.graph.street_network import ROUNDABOUTS, Plazas, StreetNetwork
from core.graph.tracing import Segments, trace_streets
from core.io.limits import check_vertices
from core.io.osm_filters import WAY_FILTERS

PER_DEGREE = 10**7
NAME_KEYS = ("name", "ref")
STREET, ROUNDABOUT, SQUARE = range(3)  # a square is no street: only its outline is kept
MISSING = 2**31 - 1  # libosmium's coordinate for a node that is not in the file


class NoSuchWays(InputError):
    """A file has nothing of one network, though it may have another."""


def osm_file(path: Path) -> osmium.io.File:
    """Name the format ourselves, since libosmium knows suffixes only in lower case."""
    return osmium.io.File(str(path.absolute()), path.suffix.lower()[1:])


def read_osm(path: Path, network: str, name_key: str = "name") -> StreetNetwork:
    """Read one kind of network. A way with missing nodes is used as far as it goes."""
    file = osm_file(path)
    node, xy, way, names, role = _read_ways(file, network, name_key)
    if (role == SQUARE).all():
        raise NoSuchWays(f"It holds no ways of the '{network}' network. Choose another network.")
    if (xy[:, 0] == MISSING).any():
        xy = _look_up_again(file, node, xy)

    ids, first, vertex = np.unique(node, return_index=True, return_inverse=True)
    present = xy[:, 0] != MISSING
    starts = np.flatnonzero(way[:-1] == way[1:])
    around = starts[(role[way[starts]] != STREET) & present[starts] & present[starts + 1]]
    outlines = Paths.straight(xy[np.column_stack([around, around + 1])] / PER_DEGREE)
    starts = starts[role[way[starts]] != SQUARE]
    whole = present[starts] & present[starts + 1]
    cut = np.zeros(len(ids), bool)
    cut[vertex[starts[~whole]]] = cut[vertex[starts[~whole] + 1]] = True
    notes: tuple[str, ...] = ()
    if clipped := len(np.unique(way[~present & (role[way] != SQUARE)])):
        notes = (f"Ways that name nodes missing from the file were cut there: {clipped:,}.",)

    starts = starts[whole]
    ends = np.column_stack([vertex[starts], vertex[starts + 1]])
    segments = Segments(xy[first] / PER_DEGREE, ends, names[way[starts]])
    streets = trace_streets(segments, ids=ids, cut=cut, notes=notes)
    return replace(
        streets,
        cut=streets.cut | _outside_bounds(file, streets.lonlat),
        plazas=Plazas(outlines, names[way[around]]),
        columns=tuple(dict.fromkeys((*NAME_KEYS, name_key))),
        name_column=name_key,
    )


def _read_ways(
    file: osmium.io.File, network: str, name_key: str
) -> tuple[Ints, Ints, Ints, pd.Categorical, Ints]:
    """Return the id, position and way of each node of each way, and the ways' names and roles."""
    wanted = WAY_FILTERS[network]
    tags = [(wanted.key, value) for value in wanted.values + wanted.if_allowed]
    ways = (
        osmium.FileProcessor(file, osmium.osm.NODE | osmium.osm.WAY)
        .with_locations()
        .with_filter(osmium.filter.EntityFilter(osmium.osm.WAY))
        .with_filter(osmium.filter.TagFilter(*tags))
    )
    values, sizes, names, roles = array("q"), [], [], []
    for way in ways:
        assert isinstance(way, osmium.osm.Way)
        # Editors keep deleted ways in their files until the change is uploaded.
        if wanted.is_open(way.tags) and not way.deleted:
            circles = way.tags.get("junction") in ROUNDABOUTS
            is_area = way.tags.get("area") == "yes"
            roles.append(SQUARE if is_area else ROUNDABOUT if circles else STREET)
            for each in way.nodes:
                place = each.location
                values.extend((each.ref, place.x, place.y))
            check_vertices(len(values) // 3)
            sizes.append(len(way.nodes))
            names.append(way.tags.get(name_key, ""))
    table = np.array(values, np.int64).reshape(-1, 3)
    way_of_node = np.repeat(np.arange(len(sizes)), sizes)
    return table[:, 0], table[:, 1:], way_of_node, pd.Categorical(names), np.array(roles, np.int8)


def _look_up_again(file: osmium.io.File, node: Ints, xy: Ints) -> Ints:
    """Find nodes that the first pass cannot: those after their way, and editors' negative ids."""
    wanted = set(node[xy[:, 0] == MISSING].tolist())
    nodes = osmium.FileProcessor(file, osmium.osm.NODE)
    if min(wanted) > 0:
        nodes = nodes.with_filter(osmium.filter.IdFilter(wanted))
    found = {
        each.id: (each.location.x, each.location.y)
        for each in nodes
        if each.id in wanted and isinstance(each, osmium.osm.Node)
    }
    rows = np.flatnonzero(np.isin(node, list(found)))
    xy[rows] = np.array([found[each] for each in node[rows].tolist()]).reshape(-1, 2)
    return xy


def _outside_bounds(file: osmium.io.File, lonlat: Floats) -> Flags:
    """Mark what lies beyond the extract's stated bounds, where its side streets are missing."""
    with osmium.io.Reader(file, osmium.osm.NOTHING) as reader:
        box = reader.header().box()
    if not box.valid():
        return np.zeros(len(lonlat), bool)
    low, high = ((corner.lon, corner.lat) for corner in (box.bottom_left, box.top_right))
    outside: Flags = np.any((lonlat < low) | (lonlat > high), axis=1)
    # Bounds that miss most of the data were left over from some other file.
    return outside & (outside.mean() < 0.5 if len(outside) else False)
