"""What a file holds, for a server that is given files but not told which page they are for."""

from pathlib import Path

from core.errors import InputError
from core.io.formats import FORMATS, opened
from core.io.gis import read_frames
from core.io.source import Source
from core.io.tables import is_plain_parquet
from core.io.transit import holds_transit

NETWORKS = {"network": "links", "streets": "junctions", "transit": "transit", "events": "events"}
POINTS = ("events", "places")


def kinds_of(source: Source) -> tuple[str, ...]:
    """Return those of streets, transit, events, places, zones and network that it may serve as."""
    if source.kinds:
        return source.kinds
    if holds_transit(source.path):
        return ("transit",)
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        reader = FORMATS[path.suffix.lower()]
        if reader == "osm":
            return "streets", "transit", "places", "zones"
        if reader == "table" or is_plain_parquet(path):
            return *POINTS, "network"
        if reader == "graph" or (path.suffix.lower() == ".json" and not _is_geojson(path)):
            return ("network", "streets") if path.suffix.lower() == ".graphml" else ("network",)
        if reader == "gis":
            for frame in read_frames(path, "Line", source.options):
                shapes = " ".join(frame.geom_type.dropna().unique())
                if "Line" not in shapes and shapes:
                    return POINTS if "Point" in shapes else ("zones",)
                break
        return ("streets",)


def _is_geojson(path: Path) -> bool:
    with path.open("rb") as stream:
        return b'"coordinates"' in stream.read(1 << 20)


def network_kind(source: Source) -> str:
    """Return the network that the motif lab usually makes of a file."""
    kinds = kinds_of(source)
    if not (fitting := [made for kind, made in NETWORKS.items() if kind in kinds]):
        raise InputError(
            f"{source.name} holds no links, streets, transit or events to make a network of."
        )
    return fitting[0]
