"""What a file holds, for a server that is given files but not told which page they are for."""

from core.io.formats import FORMATS, opened
from core.io.gis import read_frames
from core.io.source import Source
from core.io.tables import is_plain_parquet
from core.io.transit import holds_transit

POINTS = ("events", "places")


def kinds_of(source: Source) -> tuple[str, ...]:
    """Return those of "streets", "transit", "events", "places" and "zones" that it may serve as."""
    if holds_transit(source.path):
        return ("transit",)
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        reader = FORMATS[path.suffix.lower()]
        if reader == "osm":
            return "streets", "transit", "places", "zones"
        if reader == "table" or is_plain_parquet(path):
            return POINTS
        if reader == "gis":
            for frame in read_frames(path, "Line", source.options):
                shapes = " ".join(frame.geom_type.dropna().unique())
                if "Line" not in shapes and shapes:
                    return POINTS if "Point" in shapes else ("zones",)
                break
        return ("streets",)
