"""The method, step by step: from feeds and places to two roles for every supernode."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np
import pandas as pd

from core.arrays import Flags
from core.errors import InputError, SettingError
from core.io.feeds import Feed
from core.io.places import Places
from core.io.readers import read_as
from core.io.source import Source
from core.io.transit import is_osm
from core.steps import Analysis, Cache, Progress, quiet, step
from core.transit import roles
from core.transit.catchment import count_places
from core.transit.features import Features, network_features
from core.transit.links import Links, Rides, find_links, find_rides
from core.transit.service import Service, select_service
from core.transit.settings import NETWORK_SETTINGS, TransitSettings
from core.transit.supernodes import Forest, Supernodes, find_supernodes, spanning_forest


class RoleChain(Analysis[TransitSettings]):
    """Without ``places``, the first OpenStreetMap file among the ``feeds`` supplies them."""

    def __init__(
        self,
        feeds: Sequence[Source | Feed],
        settings: TransitSettings,
        places: Source | Places | None = None,
        cache: Cache | None = None,
        progress: Progress = quiet,
    ) -> None:
        if not feeds:
            raise InputError("Choose at least one feed.")
        self.inputs = list({feed.fingerprint: feed for feed in feeds}.values())
        extracts = (feed for feed in feeds if isinstance(feed, Source) and is_osm(feed))
        self.place_input = places or next(extracts, None)
        super().__init__([feed.fingerprint for feed in self.inputs], settings, cache, progress)

    @property
    def feed_names(self) -> list[str]:
        """What each feed is called."""
        return [each.name if isinstance(each, Source) else "Feed" for each in self.inputs]

    @cached_property
    def feeds(self) -> list[Feed]:
        """The feeds, as read."""
        read = partial(read_as, "transit", cache=self.cache, progress=self.progress)
        return [read(each) if isinstance(each, Source) else each for each in self.inputs]

    @cached_property
    def places(self) -> Places:
        """The places, of which there may be none."""
        if isinstance(self.place_input, Source):
            return read_as("places", self.place_input, self.cache, self.progress)
        return self.place_input or Places(np.empty((0, 2)), pd.Categorical([]))

    @step("Choosing the service", upto="least_frequency")
    def service(self) -> Service:
        """The routes that run, and their stops."""
        return select_service(self.feeds, self.settings)

    @step("Measuring gaps between stops", upto="least_frequency")
    def forest(self) -> Forest:
        """The gaps from which supernodes for any d0 follow."""
        return spanning_forest(self.service)

    @step("Joining stops", upto="d0")
    def nodes(self) -> Supernodes:
        """The supernodes."""
        return find_supernodes(self.service, self.forest, self.settings.d0)

    @step("Following routes", upto="d0")
    def rides(self) -> Rides:
        """The routes over the supernodes."""
        return find_rides(self.service, self.nodes, np.ones(len(self.service.routes), bool))

    @step("Linking supernodes", upto="space", ignoring=["seed"])
    def links(self) -> Links:
        """The network."""
        return find_links(self.rides, len(self.nodes), self.settings.space)

    @step("Following shortest paths", upto="alpha")
    def features(self) -> Features:
        """Each supernode's position in the network."""
        return network_features(self.links, self.settings.alpha, self.settings.seed, self.progress)

    @step("Finding network roles", upto="roles")
    def network_roles(self) -> roles.Roles:
        """The roles in the network."""
        now = self.settings
        return roles.network_roles(self.features, self.nodes.lonlat, now.roles, now.seed)

    @property
    def still_running(self) -> Flags:
        """Marks the routes that are not switched off."""
        lines = self.service.routes["line"]
        if unknown := sorted(set(self.settings.off) - set(lines)):
            raise SettingError(
                f"No line {unknown[0]!r} runs then. Lines are named like {lines[0]!r}."
            )
        return ~lines.isin(self.settings.off).to_numpy()

    @step("Switching lines off", upto="off", ignoring=["roles"])
    def features_without(self) -> Features:
        """The features of the same supernodes once some lines are switched off."""
        now, rides = self.settings, find_rides(self.service, self.nodes, self.still_running)
        links = find_links(rides, len(self.nodes), now.space)
        return network_features(links, now.alpha, now.seed, self.progress)

    def place_key(self, name: str, upto: str) -> str:
        """Name a result that depends on the places, and not on the network."""
        places = self.place_input.fingerprint if self.place_input else ""
        return self.key(f"{name}/{places}", upto, NETWORK_SETTINGS)

    @cached_property
    def place_counts(self) -> pd.DataFrame:
        """Places by supernode and category."""
        return self.remember(
            self.place_key("place_counts", "d1"),
            "Counting places",
            lambda: count_places(self.nodes, self.places, self.settings.d1),
        )

    @cached_property
    def neighbourhood_roles(self) -> roles.Roles:
        """The roles by surroundings."""
        now = self.settings
        return self.remember(
            self.place_key("neighbourhood_roles", "neighbourhood_roles"),
            "Finding neighbourhood roles",
            lambda: roles.neighbourhood_roles(self.place_counts, now.neighbourhood_roles, now.seed),
        )
