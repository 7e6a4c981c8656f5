"""What runs: the feeds put together, on one day, in a time window."""

import datetime
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints, offsets_of
from core.errors import SettingError
from core.io.feeds import Feed, Timetable
from core.transit.settings import TransitSettings

SEARCHED_DAYS = 400


@dataclass(frozen=True, eq=False)
class Service:
    """The served stops from west to east, and the routes in order of their lines.

    Route r calls at the stops ``calls[starts[r]:starts[r + 1]]``. ``routes`` has ``line``,
    ``mode`` and ``per_hour``, which is NaN without a timetable. ``notes`` has one for each feed.
    """

    stops: pd.DataFrame
    routes: pd.DataFrame
    calls: Ints
    starts: Ints
    notes: tuple[str, ...]

    @property
    def lonlat(self) -> Floats:
        """The stops' positions."""
        return self.stops[["lon", "lat"]].to_numpy()

    @property
    def route_of_call(self) -> Ints:
        """The route that each call belongs to."""
        return np.arange(len(self.routes)).repeat(np.diff(self.starts))


def _spelled(day: int) -> str:
    return f"{datetime.date(1970, 1, 1) + datetime.timedelta(int(day)):%A %Y-%m-%d}"


def busiest_weekday(timetables: Sequence[Timetable]) -> int:
    """Prefer a day on which most feeds run, then a weekday, then most trips, then the earliest."""
    spans = [timetable.span for timetable in timetables]
    ends = [range(first, first + SEARCHED_DAYS) for first, _ in spans]
    ends += [range(max(last - SEARCHED_DAYS, first), last + 1) for first, last in spans]
    days = np.unique(np.concatenate(ends)).astype(int)
    trips = np.array([np.bincount(t.trips["service"]) @ t.services_on(days) for t in timetables])
    is_weekday = (days + 3) % 7 < 5
    return int(
        days[np.lexsort((-days, trips.sum(axis=0), is_weekday, (trips > 0).sum(axis=0)))[-1]]
    )


def _day(timetables: Sequence[Timetable], text: str) -> int:
    try:
        stated = datetime.date.fromisoformat(text) if text else None
    except ValueError:
        raise SettingError(
            f"The service day must be a date such as 2024-06-28, not {text!r}."
        ) from None
    if stated:
        return (stated - datetime.date(1970, 1, 1)).days
    return busiest_weekday(timetables) if timetables else 0


def _trips_on(timetable: Timetable, day: int) -> pd.DataFrame:
    return timetable.trips[timetable.services_on(np.array([day]))[timetable.trips["service"], 0]]


def _in_window(trips: pd.DataFrame, settings: TransitSettings) -> pd.DataFrame:
    length = (settings.to_hour - settings.from_hour) % 24 or 24
    trips = trips.assign(hour=trips["start"] // 3600 % 24)
    return trips if length == 24 else trips[(trips["hour"] - settings.from_hour) % 24 < length]


def select_service(feeds: Sequence[Feed], settings: TransitSettings) -> Service:
    """Keep the routes that run often enough in the chosen modes, and their stops."""
    timetables = [feed.timetable for feed in feeds if feed.timetable]
    day, tables, notes, hours = _day(timetables, settings.day), [], [], set()
    for number, feed in enumerate(feeds):
        trips, own_day = np.full(len(feed.routes), np.nan), day
        said = "It has no timetable, so the day, hours and frequency do not apply."
        if timetable := feed.timetable:
            if not settings.day and _trips_on(timetable, day).empty:
                own_day = busiest_weekday([timetable])
            running = _in_window(_trips_on(timetable, own_day), settings)
            trips = np.bincount(running["route"], minlength=len(feed.routes)).astype(float)
            hours |= set(running["hour"].dropna())
            said = f"{len(running):,} trips on {_spelled(own_day)}."
        notes.append(" ".join([said, *feed.notes]))
        tables.append(feed.routes.assign(feed=number, trips=trips, calls=pd.Series(feed.sequences)))
    routes = pd.concat(tables, ignore_index=True).query("trips != 0")
    routes = routes[routes["calls"].map(lambda calls: len(set(calls.tolist())) > 1).astype(bool)]
    if routes.empty:
        first, last = min(t.span[0] for t in timetables), max(t.span[1] for t in timetables)
        raise SettingError(
            f"There is no service on {_spelled(day)} from {settings.from_hour}:00 until "
            f"{settings.to_hour}:00. The timetable runs from {_spelled(first)} to "
            f"{_spelled(last)}; "
            f"its busiest weekday is {_spelled(busiest_weekday(timetables))}."
        )
    # Hours in which nothing at all runs would make every line look less frequent than it is.
    routes = routes.assign(per_hour=routes["trips"] / max(len(hours), 1))
    return _assembled(feeds, _filtered(routes, settings), tuple(notes))


def _filtered(routes: pd.DataFrame, settings: TransitSettings) -> pd.DataFrame:
    modes = sorted(set(routes["mode"]))
    routes = routes[routes["mode"].isin(settings.mode or modes)]
    if routes.empty:
        raise SettingError(f"No {' or '.join(settings.mode)} runs then, only {', '.join(modes)}.")
    often = routes.groupby(["feed", "line", "direction"])["per_hour"].transform("sum")
    routes = routes[routes["per_hour"].isna() | (often >= settings.least_frequency - 1e-9)]
    if routes.empty:
        raise SettingError(f"No line runs that often. The most is {often.max():.1f} per hour.")
    return routes


def _assembled(feeds: Sequence[Feed], routes: pd.DataFrame, notes: tuple[str, ...]) -> Service:
    """Number stops and routes by what they are, so that the order of rows and feeds is lost."""
    first_row = offsets_of(np.array([len(feed.stops) for feed in feeds]))
    calls = [
        each + first_row[feed] for each, feed in zip(routes["calls"], routes["feed"], strict=True)
    ]
    stops = pd.concat([feed.stops for feed in feeds], ignore_index=True)
    number = np.full(len(stops), -1, np.int32)
    stops = stops.iloc[np.unique(np.concatenate(calls))].sort_values(["lon", "lat", "name"])
    number[stops.index] = np.arange(len(stops))
    calls = [number[each] for each in calls]
    lines = routes["line"].tolist()
    order = sorted(range(len(calls)), key=lambda route: (lines[route], calls[route].tolist()))
    return Service(
        stops.reset_index(drop=True),
        routes.iloc[order][["line", "mode", "per_hour"]].reset_index(drop=True),
        np.concatenate([calls[route] for route in order]),
        offsets_of(np.array([len(calls[route]) for route in order])),
        notes,
    )
