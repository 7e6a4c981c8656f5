"""OpenStreetMap nodes and ways as single points."""

from collections.abc import Collection
from statistics import fmean
from typing import Any

import osmium

Spot = tuple[float, float, str]  # longitude, latitude and name


def centre(item: Any) -> tuple[float, float] | None:
    """Return a node's position or the mean of a way's nodes, if the file has any of them."""
    locations = [item.location] if item.is_node() else [node.location for node in item.nodes]
    points = {(each.lon, each.lat) for each in locations if each.valid()}
    return (fmean(p[0] for p in points), fmean(p[1] for p in points)) if points else None


def located(file: osmium.io.File) -> osmium.FileProcessor:
    """Return a pass over nodes and ways, in which ways know where their nodes are."""
    return osmium.FileProcessor(file, osmium.osm.NODE | osmium.osm.WAY).with_locations()


def locate(
    file: osmium.io.File, wanted: Collection[tuple[str, int]]
) -> dict[tuple[str, int], Spot]:
    """Find objects given as ("n", id) or ("w", id). Those that the file lacks are left out."""
    found: dict[tuple[str, int], Spot] = {}
    items = located(file)
    if min((number for _, number in wanted), default=0) >= 0:  # the filter takes no editors' ids
        items = items.with_filter(osmium.filter.IdFilter({number for _, number in wanted}))
    for item in items:
        if (key := (item.type_str(), item.id)) in wanted and (point := centre(item)):
            found[key] = *point, item.tags.get("name") or ""
    return found
