"""The one way in for events: things that happened at a place and a time."""

import hashlib
import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely

from core.arrays import Flags, Floats, Ints
from core.errors import InputError
from core.graph.geometry import distance_m
from core.io.event_columns import ask_for, choose_columns, with_joined_columns
from core.io.formats import opened
from core.io.gis import as_text, to_lonlat
from core.io.options import given_options
from core.io.source import Source, find_source
from core.io.tables import as_numbers, read_table
from core.io.times import DAY, read_clock, read_times
from core.steps import Cache, Progress

EventData: TypeAlias = str | os.PathLike[str] | pd.DataFrame
STRAY_M = 200_000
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
    notes
        What was assumed or left out, in sentences.
    """

    lonlat: Floats
    seconds: Ints
    category: pd.Categorical
    ids: Ints
    columns: tuple[str, ...]
    roles: Mapping[str, str | None]
    notes: tuple[str, ...]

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
    return _read(find_source(data, **options))


def cached_events(source: Source, cache: Cache, progress: Progress) -> Events:
    """Read the events of a file, unless the cache has them."""
    return source.cached("events", lambda: _read(source), cache, progress)


def _read(source: Source) -> Events:
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        return _events(read_table(path, source.options), source.options)


def _events(table: pd.DataFrame, options: Mapping[str, str]) -> Events:
    if table.empty:
        raise InputError("It holds no rows of events.")
    points = table.geometry if isinstance(table, gpd.GeoDataFrame) else None
    table = with_joined_columns(table if points is None else table.drop(columns=points.name))
    columns = list(table.columns)
    roles = choose_columns(columns, options, points is not None)
    notes: list[str] = []
    seconds = _times(table, roles, options, notes)
    lonlat = _places(table, points, roles, options)

    usable = np.ones(len(table), bool)
    for reason, is_bad in (
        ("no readable time", ~((seconds > YEARS[0]) & (seconds < YEARS[1]))),
        ("no usable position", np.isnan(lonlat[:, 0])),
        ("a position far from all the rest", _strays(lonlat)),
    ):
        if count := np.count_nonzero(usable & is_bad):
            notes.append(f"Rows with {reason} were left out: {count:,}.")
        usable &= ~is_bad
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
    return Events(lonlat, times, category, ids, tuple(columns), roles, tuple(notes)).take(order)


def _times(
    table: pd.DataFrame, roles: dict[str, str | None], options: Mapping[str, str], notes: list[str]
) -> Floats:
    name = roles["time_column"]
    seconds, is_utc = read_times(table[name], options.get("date_order"))
    if _is_mostly_unread(table[name], seconds):
        raise ask_for(
            "time_column", f"Most of the column {name} is not dates.", list(table.columns)
        )
    if is_utc:
        notes.append("The times are marked as UTC, and are used as they stand.")
    if np.nanmax(seconds % DAY) > 0 and "clock_column" not in options:
        roles["clock_column"] = None
    if roles["clock_column"]:
        clock = read_clock(table[roles["clock_column"]])
        if missing := np.count_nonzero(np.isnan(clock) & np.isfinite(seconds)):
            notes.append(f"Rows with no time of day were put at midnight: {missing:,}.")
        seconds = seconds // DAY * DAY + np.nan_to_num(clock)
    return seconds


def _places(
    table: pd.DataFrame,
    points: gpd.GeoSeries | None,
    roles: Mapping[str, str | None],
    options: Mapping[str, str],
) -> Floats:
    """Return longitude and latitude, or NaN where a row has none that can be right."""
    crs = None
    if roles["lon_column"] and roles["lat_column"]:
        xy = np.column_stack(
            [as_numbers(table[roles[each]]) for each in ("lon_column", "lat_column")]
        )
        for axis, role in enumerate(("lon_column", "lat_column")):
            if _is_mostly_unread(table[roles[role]], xy[:, axis]):
                raise ask_for(
                    role, f"Most of the column {roles[role]} is not numbers.", list(table.columns)
                )
    else:
        assert points is not None
        shapes = np.where(points.is_empty | (shapely.get_num_geometries(points) > 1), None, points)
        single = shapely.get_geometry(shapes, 0)
        xy, crs = np.column_stack([shapely.get_x(single), shapely.get_y(single)]), points.crs
    known = np.isfinite(xy).all(axis=1) & xy.any(axis=1)
    if not known.any():
        raise InputError("No row has a position. Events must be points.")
    # A few impossible values among degrees are slips, such as a lost decimal point.
    are_degrees = known & (np.abs(xy) <= (180, 90)).all(axis=1)
    if are_degrees.sum() > known.sum() / 2:
        known = are_degrees
    lonlat = np.full(xy.shape, np.nan)
    lonlat[known] = to_lonlat(xy[known], crs, options).round(9)
    return lonlat


def _is_mostly_unread(column: pd.Series, values: Floats) -> bool:
    """Tell a wrong column from one with gaps, which repeat the same few words."""
    unread = column[np.isnan(values)].nunique()
    return bool(np.isnan(values).all() or unread > len(np.unique(values[np.isfinite(values)])))


def _strays(lonlat: Floats) -> Flags:
    away = distance_m(lonlat, np.nanmedian(lonlat, axis=0))
    return away > max(STRAY_M, 10 * float(np.nanquantile(away, 0.97, method="lower")))


def _event_ids(texts: pd.Series) -> Ints:
    """Number the ids that several rows share. Any other id says nothing."""
    is_blank = texts.str.lower().isin(["", "na", "n/a", "null", "none", "-", "0"])
    return pd.factorize(texts.where(texts.duplicated(keep=False) & ~is_blank), sort=True)[0]


def _ids_name_something_else(ids: Ints, times: Ints) -> bool:
    """Rows of one event nearly always share their day. A serial number that restarts does not."""
    days = pd.Series(times[ids >= 0] // DAY).groupby(ids[ids >= 0]).nunique()
    return bool((days > 1).mean() > 0.2)
