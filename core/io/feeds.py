"""The transit data set, whatever format it came from."""

import hashlib
import pickle
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Self

import numpy as np
import pandas as pd

from core.arrays import Flags, Ints
from core.errors import InputError
from core.left_out import LeftOut


@dataclass(frozen=True, eq=False)
class Timetable:
    """When routes run. Days are counted from 1970, and times are seconds after midnight.

    Attributes
    ----------
    trips
        ``route``, ``service`` and ``start`` (NaN if unknown) of each departure.
    weekly
        ``service``, ``first`` and ``last`` day, and a flag for each weekday 0 to 6 from Monday.
    exceptions
        ``service``, ``day`` and whether it is ``added``.
    """

    trips: pd.DataFrame
    weekly: pd.DataFrame
    exceptions: pd.DataFrame

    @property
    def span(self) -> tuple[int, int]:
        """The first and last day that the calendar names."""
        added = self.exceptions.query("added")["day"]
        days = np.concatenate([self.weekly["first"], self.weekly["last"], added])
        return int(days.min()), int(days.max())

    def services_on(self, days: Ints) -> Flags:
        """Tell, by service and day, what runs. ``days`` must be sorted."""
        running = np.zeros((self.trips["service"].max() + 1, len(days)), bool)
        weekly = self.weekly[self.weekly["service"] < len(running)]
        first, last = (weekly[[name]].to_numpy() for name in ("first", "last"))
        on_weekday = weekly[list(range(7))].to_numpy(bool)[:, (days + 3) % 7]
        np.logical_or.at(running, weekly["service"], on_weekday & (first <= days) & (days <= last))
        changes = self.exceptions[self.exceptions["day"].isin(days)].sort_values("added")
        changes = changes[changes["service"] < len(running)]
        running[changes["service"], np.searchsorted(days, changes["day"])] = changes["added"]
        return running


@dataclass(frozen=True, eq=False)
class Feed:
    """Stops, and routes: each route is one sequence of stops.

    Attributes
    ----------
    stops
        ``name``, ``lon``, ``lat`` and ``diameter_m``.
    routes, sequences
        ``line`` (such as "bus 12"), ``mode`` and ``direction``; and the rows of ``stops`` in order.
    """

    stops: pd.DataFrame
    routes: pd.DataFrame
    sequences: Sequence[Ints]
    timetable: Timetable | None = None
    notes: tuple[str, ...] = ()
    left_out: LeftOut = field(default_factory=LeftOut)

    def __post_init__(self) -> None:
        if not any(len(set(sequence.tolist())) > 1 for sequence in self.sequences):
            raise InputError("It holds no route with two stops whose positions are known.")

    @classmethod
    def without_times(
        cls,
        stops: pd.DataFrame,
        routes: Sequence[tuple[str, str, Sequence[int]]],
        notes: Sequence[str],
    ) -> Self:
        """Build from each route's name, mode and stops."""
        table = pd.DataFrame([(line_name(*each[:2]), each[1], "") for each in routes])
        table = table.reindex(columns=range(3)).set_axis(["line", "mode", "direction"], axis=1)
        return cls(
            stops, table, [np.array(each[2], np.int32) for each in routes], None, tuple(notes)
        )

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content."""
        return hashlib.sha256(pickle.dumps(self)).hexdigest()


def line_name(name: str, mode: str) -> str:
    """Name a line by its mode and its own name: "bus 12"."""
    return name if name.lower().startswith(mode) else f"{mode} {name}".strip()
