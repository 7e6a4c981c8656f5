"""Transit from OpenStreetMap route relations."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import osmium
import pandas as pd

from core.errors import InputError
from core.graph.geometry import distance_m
from core.io.feeds import Feed
from core.io.osm import osm_file
from core.io.osm_objects import Spot, locate

MODES = {mode: mode for mode in ("bus", "trolleybus", "tram", "subway", "ferry", "monorail")}
MODES |= {"train": "rail", "light_rail": "tram", "share_taxi": "bus", "funicular": "funicular"}
SAME_STOP_M = 150
Member = tuple[tuple[str, int], bool]  # an object, and whether it is a platform


def read_osm_routes(path: Path) -> Feed:
    """Read each route's stops in order. A route goes on past stops that the file lacks."""
    file, relations = osm_file(path), []
    is_transit = osmium.filter.TagFilter(*(("route", mode) for mode in MODES))
    for relation in osmium.FileProcessor(file, osmium.osm.RELATION).with_filter(is_transit):
        assert isinstance(relation, osmium.osm.Relation)
        members = [
            ((member.type, member.ref), "platform" in member.role)
            for member in relation.members
            if member.type == "n" or (member.type == "w" and "platform" in member.role)
        ]
        name = relation.tags.get("ref") or relation.tags.get("name") or str(relation.id)
        relations.append((name, MODES[relation.tags["route"]], members))
    if not relations:
        raise InputError("It holds no public transport routes.")

    spots = locate(file, {key for *_, members in relations for key, _ in members})
    row = {key: number for number, key in enumerate(spots)}
    routes = [
        (name, mode, [row[key] for key in _calls([m for m in members if m[0] in spots], spots)])
        for name, mode, members in relations
    ]
    partial = sum(any(key not in spots for key, _ in members) for *_, members in relations)
    notes = [f"Routes with stops that are not in the file: {partial:,} of {len(routes):,}."]
    stops = pd.DataFrame(spots.values(), columns=["lon", "lat", "name"]).assign(diameter_m=0.0)
    return Feed.without_times(stops, routes, notes if partial else ())


def _calls(
    members: Sequence[Member], spots: Mapping[tuple[str, int], Spot]
) -> list[tuple[str, int]]:
    """List each call once, though it may be mapped as both a stop position and a platform."""
    by_platform = 2 * sum(is_platform for _, is_platform in members) >= len(members)
    main = [spots[key] for key, is_platform in members if is_platform == by_platform]
    places, names = np.array([spot[:2] for spot in main]), {spot[2] for spot in main} - {""}

    def has_twin(spot: Spot) -> bool:
        return spot[2] in names or distance_m(places, np.array(spot[:2])).min() <= SAME_STOP_M

    return [
        key
        for key, is_platform in members
        if is_platform == by_platform or not has_twin(spots[key])
    ]
