"""The kinds of data that several pages take."""

from core.errors import SettingError
from core.graph.street_network import StreetNetwork
from core.io.options import NETWORK
from core.io.source import Source
from core.io.streets import cached_streets
from core.io.zones import Zones, read_zones
from dashboard.pages.page import DataInput
from dashboard.server.visit import Visit


def only_source(visit: Visit, name: str, otherwise: str) -> Source:
    """Return the one data set that a key of the URL names."""
    if len(ids := visit.ids(name)) != 1:
        raise SettingError(otherwise)
    return visit.source(ids[0])


def polygons(visit: Visit, name: str) -> Zones | None:
    """Return the zones that one key of the URL names, if any."""
    return next((zones_of(visit.source(each), visit) for each in visit.ids(name)), None)


def zones_of(source: Source, visit: Visit) -> Zones:
    """Read polygons, through the cache."""
    return source.cached("zones", lambda: read_zones(source), visit.services.cache, visit.progress)


def streets_of(source: Source, visit: Visit) -> StreetNetwork:
    """Read streets, through the cache."""
    network = str(NETWORK.parse(visit.query["network"]))
    return cached_streets(source, network, visit.services.cache, visit.progress)


STREETS_INPUT = DataInput("streets", streets_of)
ZONES_INPUT = DataInput("zones", zones_of)
