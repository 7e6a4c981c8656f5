"""The one way in for events: things that happened at a place and a time."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
import pandas as pd

from core.arrays import Flags, Floats, Ints
from core.errors import InputError
from core.io.columns import ask_for, choose_columns, with_joined_columns
from core.io.formats import opened
from core.io.gis import as_text
from core.io.options import answers_noted, given_options
from core.io.points import check_read, position_faults, read_positions, split_geometry
from core.io.source import Source, find_source
from core.io.tables import read_table
from core.io.times import DAY, read_clock, read_times
from core.left_out import LeftOut

EventData: TypeAlias = str | os.PathLike[str] | pd.DataFrame | Source
YEARS = np.array(["1678", "2262"], "datetime64[s]").astype(np.int64)  # pandas's classic range


@dataclass(frozen=True, eq=False)
class Events:
    """Events in order of time, then of place, whatever the order of the rows.

    Attributes
    ----------
    lonlat, seconds, category, ids
        Per event. Seconds are since 1970 on the events' own clock. Rows of one event share an id
        of 0 or more; -1 is no id.
    columns, roles
        The table's columns, and the one used for each of `EVENT_COLUMNS`.
    notes, left_out
        What was assumed or left out, in sentences; and the rows themselves.
    """

    lonlat: Floats
    seconds: Ints
    category: pd.Categorical
    ids: Ints
    columns: tuple[str, ...]
    roles: Mapping[str, str | None]
    notes: tuple[str, ...]
    left_out: LeftOut = field(default_factory=LeftOut)

    def __len__(self) -> int:
        return len(self.seconds)

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the content."""
        arrays = (self.lonlat, self.seconds, self.ids, pd.util.hash_array(self.category))
        return hashlib.sha256(b"".join(array.tobytes() for array in arrays)).hexdigest()

    @property
    def times(self) -> pd.DatetimeIndex:
        """Each event's time."""
        return pd.DatetimeIndex(self.seconds.astype("datetime64[s]"))

    def take(self, rows: Ints | Flags) -> "Events":
        """Return some of the events."""
        parts = ("lonlat", "seconds", "category", "ids")
        return replace(self, **{name: getattr(self, name)[rows] for name in parts})


def read_events(data: EventData, **options: str | None) -> Events:
    """Read events from a sample's name, a table or GIS file, or a DataFrame.

    Columns are recognised by their usual names. ``options`` choose them by hand (``time_column``,
    ``clock_column``, ``lon_column``, ``lat_column``, ``category_column``, ``id_column``), and
    settle ``date_order``, ``crs`` and ``layer``.

    Examples
    --------
    >>> events = read_events("toronto_burglaries")
    >>> len(events), events.roles["category_column"]
    (22396, 'premises')
    """
    if isinstance(data, pd.DataFrame):
        return _events(data, given_options(options))
    return _read(data if isinstance(data, Source) else find_source(data, **options))


def _read(source: Source) -> Events:
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        return _events(read_table(path, source.options), source.options)


def _events(table: pd.DataFrame, options: Mapping[str, str]) -> Events:
    if table.empty:
        raise InputError("It holds no rows of events.")
    table, points = split_geometry(table)
    table = with_joined_columns(table)
    columns = list(table.columns)
    roles = choose_columns(columns, options, points is not None)
    notes = list(answers_noted(options))
    seconds = _times(table, roles, options, notes)
    lonlat = read_positions(table, points, roles, options)

    left_out = LeftOut()
    is_timed = (seconds > YEARS[0]) & (seconds < YEARS[1])
    usable = left_out.sift(table, {"no readable time": ~is_timed, **position_faults(lonlat)})
    notes += left_out.notes
    if not usable.any():
        raise InputError("No row has both a time and a position.")

    def text_of(role: str) -> pd.Series:
        return (as_text(table[roles[role]]) if roles[role] else pd.Series([""] * len(table)))[
            usable
        ]

    lonlat, times = lonlat[usable], seconds[usable].astype(np.int64)
    category = pd.Categorical(text_of("category_column").replace("", "(none)"))
    ids = _event_ids(text_of("id_column"))
    if "id_column" not in options and _ids_name_something_else(ids, times):
        notes.append(f"{roles['id_column']} repeats at other times, so it is not used as the id.")
        roles["id_column"], ids = None, np.full(len(ids), -1)
    order = np.lexsort((ids, category.codes, lonlat[:, 1], lonlat[:, 0], times))
    return Events(lonlat, times, category, ids, tuple(columns), roles, tuple(notes), left_out).take(
        order
    )


def _times(
    table: pd.DataFrame, roles: dict[str, str | None], options: Mapping[str, str], notes: list[str]
) -> Floats:
    name = roles["time_column"]
    seconds, is_utc = read_times(table[name], options.get("date_order"))
    check_read(table[name], seconds, "time_column", "dates", list(table.columns))
    if np.isnan(seconds).all():
        raise ask_for("time_column", f"The column {name} is empty.", list(table.columns))
    if is_utc:
        notes.append("The times are marked as UTC, and are used as they stand.")
    if np.nanmax(seconds % DAY) > np.nanmin(seconds % DAY) and "clock_column" not in options:
        roles["clock_column"] = None
    if roles["clock_column"]:
        clock = read_clock(table[roles["clock_column"]])
        check_read(
            table[roles["clock_column"]], clock, "clock_column", "times", list(table.columns)
        )
        if missing := np.count_nonzero(np.isnan(clock) & np.isfinite(seconds)):
            notes.append(f"Rows with no time of day were put at midnight: {missing:,}.")
        seconds = seconds // DAY * DAY + np.nan_to_num(clock)
    return seconds


def _event_ids(texts: pd.Series) -> Ints:
    """Number the ids that several rows share. Any other id says nothing."""
    is_blank = texts.str.lower().isin(["", "na", "n/a", "null", "none", "-", "0"])
    is_blank |= texts.str.fullmatch(r"\d[.,]\d+[Ee]\+\d+")  # rounded by a spreadsheet
    return pd.factorize(texts.where(texts.duplicated(keep=False) & ~is_blank), sort=True)[0]


def _ids_name_something_else(ids: Ints, times: Ints) -> bool:
    """Rows of one event nearly always share their day. A serial number that restarts does not."""
    days = pd.Series(times[ids >= 0] // DAY).groupby(ids[ids >= 0]).nunique()
    return bool((days > 1).mean() > 0.2)
