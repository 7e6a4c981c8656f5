"""The same streets as we take from an OpenStreetMap file, for OSMnx to read."""

import osmium

from core.io.osm_filters import WAY_FILTERS


def write_drivable_xml(source, target):
    wanted = WAY_FILTERS["drive"]
    with osmium.BackReferenceWriter(target, source, overwrite=True) as writer:
        for way in osmium.FileProcessor(source, osmium.osm.WAY):
            if way.tags.get("highway") in wanted.values and wanted.accepts(way.tags):
                writer.add_way(way)
    return target
