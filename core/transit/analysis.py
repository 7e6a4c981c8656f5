"""The result of a transit role analysis, and every question that can be put to it."""

from functools import cached_property
from typing import Literal

import geopandas as gpd
import networkx as nx
import numpy as np
import pandas as pd

from core.arrays import Floats, cross_count
from core.graph.network import Network, numbers
from core.labels import colours_by_name, colours_by_overlap
from core.steps import step
from core.transit import comparison, findings, naming, roles, supernodes
from core.transit.chain import RoleChain
from core.transit.features import trade_off
from core.transit.journeys import Journey, find_journeys
from core.transit.settings import TransitSettings

Side = Literal["network", "neighbourhood"]
SIDES: tuple[Side, ...] = ("network", "neighbourhood")
TRADE_OFF_SOURCES = 128


class TransitRoles(RoleChain):
    """Made by `transit_roles`. Each part is worked out when it is first asked for."""

    @property
    def findings(self) -> str:
        """What was found, in a sentence or two."""
        return findings.headline(self.supernodes, len(self.service.stops), self.contingency)

    @property
    def notes(self) -> list[str]:
        """What was read, assumed, approximated or left out."""
        return findings.notes(self)

    def roles_of(self, side: Side) -> roles.Roles:
        """Return either set of roles."""
        return self.network_roles if side == "network" else self.neighbourhood_roles

    @step("Naming supernodes", upto="d0")
    def _names(self) -> list[str]:
        """The name that is called at most often."""
        stops = self.service.stops.assign(
            node=self.nodes.of_stop, calls=np.bincount(self.service.calls)
        )
        calls = stops[stops["name"] != ""].groupby(["node", "name"])["calls"].sum().reset_index()
        best = calls.sort_values("calls", ascending=False, kind="stable").drop_duplicates("node")
        return (
            best.set_index("node")["name"]
            .reindex(range(len(self.nodes)))
            .fillna("Unnamed stop")
            .tolist()
        )

    @property
    def departures(self) -> Floats:
        """Departures per hour from each supernode; NaN where no route there has a timetable."""
        rides = self.rides
        per_hour = self.service.routes["per_hour"].to_numpy()[rides.route]
        goes_on = np.append(np.diff(rides.route) == 0, False)
        total = np.bincount(rides.node, np.nan_to_num(per_hour) * goes_on, len(self.nodes))
        return np.where(
            np.bincount(rides.node, np.isfinite(per_hour), len(total)) > 0, total, np.nan
        )

    @cached_property
    def supernodes(self) -> gpd.GeoDataFrame:
        """A row per supernode: position, features, both roles, places and mismatch."""
        (lon, lat), features = self.nodes.lonlat.T, self.features.table
        places = self.place_counts.sum(axis=1).astype(int)
        table = {
            "lon": lon,
            "lat": lat,
            "stops": self.nodes.sizes,
            "betweenness": features["betweenness"],
        }
        table |= {f"{side}_role": self.roles_of(side).named() for side in SIDES}
        table |= {"name": self._names, "diameter_m": self.nodes.diameter_m.round(1), **features}
        table |= {"departures_per_hour": self.departures, "places": places}
        table |= {**comparison.mismatch(features, places, self.nodes.lonlat)}
        if self.settings.off:
            changed = roles.nearest_roles(self.network_roles, self.features, self.features_without)
            table["role_without"] = self.network_roles.named(changed)
        return gpd.GeoDataFrame(table, geometry=gpd.points_from_xy(lon, lat), crs=4326)

    @property
    def contingency(self) -> comparison.Contingency:
        """The two roles, crossed."""
        return comparison.contingency(*(self.supernodes[f"{side}_role"] for side in SIDES))

    @property
    def changes(self) -> pd.DataFrame:
        """The supernodes whose network role changes when the lines ``off`` do not run."""
        table = self.supernodes
        return table[table["network_role"] != table.get("role_without", table["network_role"])]

    @property
    def underserved(self) -> gpd.GeoDataFrame:
        """The supernodes in the upper half by places and the lower by access, the worst first."""
        chosen = self.supernodes.query("access + mismatch > 50 > access")
        return chosen.sort_values("mismatch", ascending=False, kind="stable")

    @property
    def overserved(self) -> gpd.GeoDataFrame:
        """The supernodes in the lower half by places and the upper by access."""
        chosen = self.supernodes.query("access + mismatch < 50 < access")
        return chosen.sort_values("mismatch", kind="stable")

    def lines_at(self, node: int) -> pd.Series:
        """Return the lines that call at a supernode, with their trips per hour."""
        routes = self.service.routes.iloc[np.unique(self.rides.route[self.rides.node == node])]
        return routes.groupby("line")["per_hour"].sum(min_count=1)

    def journeys(self, origin: int, destination: int) -> list[Journey]:
        """Return three ways between two supernodes, or none if no routes join them."""
        links = self.with_settings(space="P").links
        return find_journeys(
            self.service, self.rides, links, self.settings.alpha, origin, destination
        )

    @step("Trying each d0", upto="least_frequency")
    def growth(self) -> pd.DataFrame:
        """The number, size and diameter of supernodes by d0."""
        return supernodes.growth(self.service, self.forest)

    @step("Trying each alpha", upto="space")
    def trade_off(self) -> pd.DataFrame:
        """The mean excess of hops and of distance on the lightest paths, by alpha."""
        sources = np.random.default_rng(self.settings.seed).permutation(len(self.nodes))
        return trade_off(self.links, sources[:TRADE_OFF_SOURCES], self.progress)

    def silhouettes(self, side: Side) -> pd.Series:
        """Return the mean silhouette by number of roles. The highest suggests that number."""
        key = (
            self.key("silhouettes", "alpha")
            if side == "network"
            else self.place_key("silhouettes", "d1")
        )
        return self.remember(
            key,
            "Trying each number of roles",
            lambda: roles.silhouettes(self.roles_of(side), self.settings.seed, self.progress),
        )

    def colours(self, side: Side) -> list[int]:
        """Return each role's colour, matched by shared stops to the default result."""
        sliders = ("d0", "seed", "space", "alpha", "roles", "d1", "neighbourhood_roles")
        default = self.with_settings(**{name: getattr(TransitSettings(), name) for name in sliders})
        own, usual = self.roles_of(side), default.roles_of(side)
        colours = colours_by_name(usual.names, naming.CUSTOMARY)
        stops = own.labels[self.nodes.of_stop], usual.labels[default.nodes.of_stop]
        return colours_by_overlap(cross_count(*stops, (len(own.names), len(usual.names))), colours)

    @property
    def link_table(self) -> pd.DataFrame:
        """A row per link: ``start``, ``end``, ``km`` and ``weight``."""
        links = self.links
        tails = np.arange(len(links)).repeat(np.diff(links.starts))
        table = {"start": tails, "end": links.neighbours, "km": links.km}
        rows = pd.DataFrame(table | {"weight": links.weights(self.settings.alpha)})
        return rows[tails < links.neighbours].reset_index(drop=True)

    def to_networkx(self) -> nx.Graph:
        """Return the network, with each supernode's row, and ``km`` and ``weight`` on links."""
        graph = nx.Graph()
        graph.add_nodes_from(self.supernodes.drop(columns="geometry").to_dict("index").items())
        rows = self.link_table.itertuples(index=False)
        graph.add_edges_from((a, b, {"km": km, "weight": weight}) for a, b, km, weight in rows)
        return graph

    def to_network(self) -> Network:
        """Return the network, labelled by network role, for the motif lab."""
        links = self.link_table[["start", "end"]].to_numpy()
        labels = pd.Categorical(self.network_roles.named().astype(str))
        names = np.array(self._names, object)
        return Network(numbers(len(names)), links, False, names, labels, self.nodes.lonlat)
