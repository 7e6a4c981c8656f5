"""Which OpenStreetMap ways belong to each kind of network."""

from dataclasses import dataclass
from typing import Any

_MAIN = ("trunk", "primary", "secondary", "tertiary")
_ROADS = (*_MAIN, *(f"{kind}_link" for kind in _MAIN))
_STREETS = (*_ROADS, "unclassified", "residential", "living_street", "road")
_PATHS = ("service", "track", "path", "pedestrian")
_CLOSED = ("no", "private")


@dataclass(frozen=True)
class WayFilter:
    """Ways whose ``key`` has one of the ``values``, and that are open to the traveller.

    ``access`` lists access tags from the most specific to the most general: the first that a way
    carries decides. Ways of an ``if_allowed`` value count only when that tag lets the traveller in.
    """

    key: str
    values: tuple[str, ...]
    access: tuple[str, ...] = ()
    if_allowed: tuple[str, ...] = ()

    def is_open(self, tags: Any) -> bool:
        """Tell whether the traveller may use a way or an area."""
        if self.if_allowed and tags.get(self.key) in self.if_allowed:
            return tags.get(self.access[0]) in ("yes", "designated", "permissive")
        for key in self.access:
            if (value := tags.get(key)) is not None:
                return value not in _CLOSED
        return True


WAY_FILTERS = {
    "drive": WayFilter(
        "highway",
        ("motorway", "motorway_link", *_STREETS),
        ("motorcar", "motor_vehicle", "vehicle", "access"),
    ),
    "walk": WayFilter(
        "highway",
        (*_STREETS, *_PATHS, "footway", "steps", "corridor", "bridleway"),
        ("foot", "access"),
        if_allowed=("cycleway",),
    ),
    "cycle": WayFilter(
        "highway",
        (*_STREETS, *_PATHS, "cycleway"),
        ("bicycle", "vehicle", "access"),
        if_allowed=("footway", "bridleway"),
    ),
    "water": WayFilter("waterway", ("canal", "river", "stream", "fairway", "tidal_channel")),
}
