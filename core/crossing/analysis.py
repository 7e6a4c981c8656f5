"""The result of crossing two layers."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import pandas as pd

from core.crossing import findings, layers
from core.crossing.settings import LAYERS, CrossingSettings
from core.crossing.tally import Tally, tally
from core.districts.analysis import Districts
from core.districts.settings import DistrictSettings
from core.errors import SettingError
from core.events.analysis import EventNetworks
from core.events.settings import EventSettings
from core.events.slots import events_to_count
from core.io.kinds import cached_kinds
from core.io.readers import read_as
from core.io.source import Source
from core.steps import Analysis, Cache, Progress, quiet, step
from core.streets.analysis import StreetMotifs
from core.streets.chain import City
from core.streets.settings import StreetSettings
from core.transit.analysis import TransitRoles
from core.transit.settings import TransitSettings

SLOW_POINTS = 150_000


class Crossing(Analysis[CrossingSettings]):
    """Made by `combine`. Each part is worked out when it is first asked for.

    ``data`` holds files or data sets by kind, a list for transit. ``results`` holds finished
    analyses by layer, which keep their own settings.
    """

    def __init__(
        self,
        data: Mapping[str, Any],
        settings: CrossingSettings,
        results: Mapping[str, Analysis[Any]] | None = None,
        cache: Cache | None = None,
        progress: Progress = quiet,
    ) -> None:
        self.data, self.results = {kind: own for kind, own in data.items() if own}, results or {}
        inputs = [f"{kind}:{each.fingerprint}" for kind in self.data for each in self._listed(kind)]
        inputs += [f"{name}:{own.fingerprint}{own.settings}" for name, own in self.results.items()]
        super().__init__(inputs, settings, cache, progress)

    def _listed(self, kind: str) -> list[Any]:
        own = self.data.get(kind, [])
        return own if isinstance(own, list) else [own]

    def _of_kind(self, kind: str) -> list[Any]:
        """Return the data of one kind or, lacking any, a file that holds this kind too."""
        others = (each for other in self.data for each in self._listed(other))
        holding = (each for each in others if isinstance(each, Source) and self._holds(each, kind))
        return self._listed(kind) or [each for each in [next(holding, None)] if each]

    def _holds(self, source: Source, kind: str) -> bool:
        kinds = cached_kinds(source, self.cache, self.progress)
        return "streets" in kinds and kind in kinds

    @property
    def inputs(self) -> list[Any]:
        """The data that the two layers are made from."""
        names = self.settings.count, self.settings.by
        kinds = [LAYERS[name][1] for name in names if name not in self.results]
        kinds += ["places"] * ("surroundings" in names)
        found = (each for kind in kinds for each in self._of_kind(kind))
        return list({each.fingerprint: each for each in found}.values())

    def _layer(self, name: str) -> layers.Layer:
        title, kind = LAYERS[name]
        if name not in self.results and not self._of_kind(kind):
            raise SettingError(f"The layer “{title}” needs data. Choose or add some {kind}.")
        if name == "zones":
            key = f"{self._of_kind(kind)[0].fingerprint}/lattice"
            return self.remember(
                key, "Sampling the zones", lambda: layers.of_zones(self._read(kind))
            )
        if name in ("events", "places"):
            now = self.settings
            key = f"{self.fingerprint}/{name}/{[now.start, now.end, now.repeats]}"
            return self.remember(key, f"Sorting the {name}", lambda: self._points(name))
        result = self._result(name)
        if kind == "transit":
            return layers.of_roles(result, "network" if name == "roles" else "neighbourhood")
        return layers.of_motifs(result) if name == "motifs" else layers.of_districts(result)

    def _read(self, kind: str) -> Any:
        data = self._of_kind(kind)[0]
        return read_as(kind, data, self.cache, self.progress) if isinstance(data, Source) else data

    def _points(self, name: str) -> layers.Layer:
        if name == "places":
            places = self._read(name)
            return layers.of_points(places.lonlat, places.category, "place")
        result = self._result(name)
        events = events_to_count(result.rows, result.settings)
        return layers.of_points(events.lonlat, events.category, "event")

    def _result(self, name: str) -> Any:
        return self.results.get(name) or self._analysis(name, self._of_kind(LAYERS[name][1]))

    def _analysis(self, name: str, data: list[Any]) -> Analysis[Any]:
        def chosen(*names: str) -> dict[str, Any]:
            return {each: getattr(self.settings, each) for each in (*names, "seed")}

        how: dict[str, Any] = {"cache": self.cache, "progress": self.progress}
        if name == "motifs":
            settings = StreetSettings(**chosen("network", "alpha", "threshold", "min_share"))
            return StreetMotifs([City(getattr(data[0], "name", "City"), data[0])], settings, **how)
        if name == "districts":
            return Districts(
                data[0], DistrictSettings(**chosen("network", "graph", "districts")), **how
            )
        if name == "events":
            return EventNetworks(data[0], EventSettings(**chosen("start", "end", "repeats")), **how)
        places = next(iter(self._of_kind("places")), None) if name == "surroundings" else None
        own = TransitSettings(**chosen("d0", "roles", "d1", "neighbourhood_roles"))
        return TransitRoles(data, own, places, **how)

    @cached_property
    def things(self) -> layers.Layer:
        """The layer that is counted."""
        return self._layer(self.settings.count)

    @cached_property
    def groups(self) -> layers.Layer:
        """The layer that it is counted by."""
        return self._layer(self.settings.by)

    @property
    def as_rate(self) -> bool:
        """Whether `table` has rates, and not shares. Events and places usually have."""
        now = self.settings
        return now.count in ("events", "places") if now.measure == "auto" else now.measure == "rate"

    @step("Crossing the layers", upto="everywhere")
    def tally(self) -> Tally:
        """The table, and what went into it."""
        now = self.settings
        if now.count == now.by:
            raise SettingError("Choose two different layers to count and to count by.")
        points = len(self.things.lonlat) + len(self.groups.lonlat)
        self.progress("Crossing the layers", slow=points > SLOW_POINTS)
        return tally(self.things, self.groups, self.as_rate, now.reach, now.everywhere)

    @property
    def table(self) -> pd.DataFrame:
        """A row per kind and group: its ``value`` between ``low`` and ``high``, with p and q."""
        return self.tally.table

    @property
    def wording(self) -> findings.Wording:
        """How to put the table's figures into words."""
        return findings.Wording(self.things, self.groups, self.as_rate)

    @property
    def findings(self) -> str:
        """What was found, in a sentence or two."""
        return findings.headline(self.table, self.wording)

    @property
    def notes(self) -> list[str]:
        """What was left out, and what the test assumes."""
        return findings.notes(self.tally, self.wording, self.settings.reach)
