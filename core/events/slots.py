"""Which events are studied, and the slot that each falls in."""

import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.arrays import Flags, Ints, distinct_rows, offsets_of
from core.errors import InputError, SettingError
from core.events.settings import DATE, EventSettings
from core.io.events import Events
from core.io.times import DAY

MAX_SLOTS = 20_000
PARTS_OF_WEEK = {"bands": ("00-06", "06-12", "12-18", "18-24"), "daylight": ("light", "dark")}
MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
SLOTS_PER_BLOCK = 3


@dataclass(frozen=True, eq=False)
class Slotted:
    """The events under study, slot by slot: slot i has the rows ``starts[i]:starts[i + 1]``.

    ``keys`` number the slots from 1970, so a slot is the same whatever others are chosen.
    """

    events: Events
    kind: str
    keys: Ints
    starts: Ints
    labels: list[str]
    notes: tuple[str, ...]

    def __len__(self) -> int:
        return len(self.keys)

    @property
    def sizes(self) -> Ints:
        """Each slot's number of events."""
        return np.diff(self.starts)

    def rows(self, slot: int) -> slice:
        """Return one slot's events."""
        return slice(self.starts[slot], self.starts[slot + 1])

    def blocks(self) -> dict[int, Ints]:
        """Return the events of each three consecutive slots, by a number that names the block.

        Parts of the week are grouped with the same part of the next weeks.
        """
        parts = len(PARTS_OF_WEEK.get(self.kind, "-"))
        block = in_blocks(self.keys // parts, SLOTS_PER_BLOCK) * parts + self.keys % parts
        return rows_by(block.repeat(self.sizes))

    @property
    def word(self) -> str:
        """What to call a slot in a sentence."""
        return "slot" if self.kind in PARTS_OF_WEEK else self.kind


def in_blocks(keys: Ints, size: int) -> Ints:
    """Group consecutive keys. A lone key at either end joins its neighbour, to have company."""
    low, high = (keys.min() + 1) // size, (keys.max() - 1) // size
    return np.clip(keys // size, low, max(low, high))


def rows_by(group: Ints) -> dict[int, Ints]:
    """Return the rows of each group."""
    return pd.Series(group).groupby(group).indices


def select_events(events: Events, settings: EventSettings) -> Slotted:
    """Filter by period and category, merge repeated rows, and cut time into slots."""
    _check_precision(events, settings.slot)
    first, last = _period(events, settings)
    inside = (events.seconds >= first) & (events.seconds <= last)
    notes = []
    if outside := np.count_nonzero(~inside):
        why = "outside the period" if settings.start or settings.end else "with stray dates"
        notes.append(f"Rows {why} were left out: {outside:,}.")
    if not inside.any():
        raise _none_in_period(events)
    keys = slot_keys(events.seconds, settings.slot)
    low, high = keys[inside].min(), keys[inside].max()
    if high - low >= MAX_SLOTS:
        raise SettingError(
            f"That makes {high - low + 1:,} slots, and the limit is {MAX_SLOTS:,}. "
            "Choose a longer slot or a shorter period."
        )

    rows = np.flatnonzero(inside & _in_categories(events, settings.category))
    if not len(rows):
        raise InputError("No event of those categories falls in that period.")
    kept = _first_rows(events, rows, settings.repeats)
    if len(kept) < len(rows):
        same = "an id" if settings.repeats == "id" else "an id, or a place and time,"
        notes.append(f"Rows that share {same} with another were merged: {len(rows) - len(kept):,}.")
    kept = kept[np.argsort(keys[kept], kind="stable")]
    starts = offsets_of(np.bincount(keys[kept] - low, minlength=high - low + 1))
    all_keys = np.arange(low, high + 1)
    labels = slot_labels(all_keys, settings.slot)
    return Slotted(events.take(kept), settings.slot, all_keys, starts, labels, tuple(notes))


def events_to_count(events: Events, settings: EventSettings) -> Events:
    """Filter and merge repeated rows, for a count that needs no order in time.

    So a stray date does no harm, and one place and date without a time may well be two events.
    """
    start, end = _set_period(settings)
    inside = _in_categories(events, settings.category)
    if start is not None:
        inside = inside & (events.seconds >= start)
    if end is not None:
        inside = inside & (events.seconds <= end)
    if not inside.any():
        raise _none_in_period(events)
    is_coarse = settings.repeats == "place" and precision(events) != "clock"
    return events.take(
        _first_rows(events, np.flatnonzero(inside), "id" if is_coarse else settings.repeats)
    )


def _none_in_period(events: Events) -> InputError:
    span = " to ".join(str(each.date()) for each in events.times[[0, -1]])
    return InputError(f"No event falls in that period. The events run from {span}.")


def slot_keys(seconds: Ints, kind: str) -> Ints:
    """Number each time's slot. Weeks start on Monday, and light is from 06:00 to 18:00."""
    if kind in MONTHS_IN:
        return (
            seconds.astype("datetime64[s]").astype("datetime64[M]").astype(int) // MONTHS_IN[kind]
        )
    day, band = seconds // DAY, seconds % DAY // (DAY // 4)
    week = (day + 3) // 7  # 1970 began on a Thursday
    is_dark = (band == 0) | (band == 3)
    return {"day": day, "week": week, "bands": 4 * week + band, "daylight": 2 * week + is_dark}[
        kind
    ]


def slot_labels(keys: Ints, kind: str) -> list[str]:
    """Name slots: 2019-06-30, 2019-W26, 2019-06, 2019-Q2, 2019, "2019-W26 dark"."""
    if kind == "quarter":
        return [f"{1970 + key // 4}-Q{key % 4 + 1}" for key in keys.tolist()]
    if unit := {"day": "D", "month": "M", "year": "Y"}.get(kind):
        return keys.astype(f"datetime64[{unit}]").astype(str).tolist()
    parts = PARTS_OF_WEEK.get(kind, ("",))
    weeks = pd.DatetimeIndex((keys // len(parts) * 7).astype("datetime64[D]")).strftime("%G-W%V")
    return [
        f"{week} {parts[key % len(parts)]}".strip() for week, key in zip(weeks, keys, strict=True)
    ]


def precision(events: Events) -> str:
    """Return the finest unit that the times tell: "year", "month", "day" or "clock"."""
    if np.ptp(events.seconds % DAY):
        return "clock"
    times = events.times
    return "day" if (times.day != 1).any() else "month" if (times.month != 1).any() else "year"


def _check_precision(events: Events, slot: str) -> None:
    if events.seconds[0] == events.seconds[-1]:
        raise InputError("All the events have the same time, so they have no order to study.")
    told = precision(events)
    workable = {"day": ("week", *MONTHS_IN), "month": ("quarter", "year"), "year": ()}.get(told)
    if workable == ():
        raise InputError("The times give only the year, so events within a slot have no order.")
    if workable and slot not in workable:
        lack = (
            "fall in no part of the day"
            if slot in PARTS_OF_WEEK
            else f"of one {slot} have no order"
        )
        raise SettingError(
            f"The times give only the {told}, so events {lack}. Use the slot '{workable[0]}'."
        )


def _period(events: Events, settings: EventSettings) -> tuple[int, int]:
    first, last = dense_span(events.seconds)
    start, end = _set_period(settings)
    if start is not None:
        first = start
        last = last if first <= last else events.seconds[-1]
    if end is not None:
        last = end
        first = first if first <= last or start is not None else events.seconds[0]
    return first, last


def _set_period(settings: EventSettings) -> tuple[int | None, int | None]:
    """Return the first and the last second that the settings name, if they do."""
    start, end = (_moment(text) for text in (settings.start, settings.end))
    first = None if start is None else start.astype("datetime64[s]").astype(int)
    return first, None if end is None else (end + 1).astype("datetime64[s]").astype(int) - 1


def _moment(text: str) -> np.datetime64 | None:
    try:
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            return np.datetime64(text)
    except ValueError:
        pass
    if text:
        raise SettingError(f"The period must be {DATE}, not {text!r}.")
    return None


def dense_span(seconds: Ints) -> tuple[int, int]:
    """Return the first and last of sorted times that are not strays.

    Up to 5% may go at each end if they lie beyond a near-empty stretch, as placeholder dates do,
    and then up to 1% if they only trail off.
    """
    for most, thin in ((0.05, 0.01), (0.01, 0.1)):
        seconds = _trimmed(seconds, int(most * len(seconds)), thin)
    return seconds[0], seconds[-1]


def _trimmed(seconds: Ints, most: int, thin: float) -> Ints:
    """Reach out from the middle, month by month, as far as gains most events over a thin rate."""
    middle = [most, -1 - most]
    unit = slot_keys(seconds, "month" if np.ptp(seconds[middle]) > 180 * DAY else "day")
    unit -= unit[0]
    low, high = unit[middle]
    gain = np.bincount(unit) - thin * len(seconds) / (high - low + 1)
    low -= np.argmax(np.append(0, gain[:low][::-1]).cumsum())
    high += np.argmax(np.append(0, gain[high + 1 :]).cumsum())
    slack = 2  # so little stretch is not worth an event
    early, late = (unit < low) & (low > slack), (unit > high) & (unit[-1] - high > slack)
    return seconds[~early & ~late]


def _in_categories(events: Events, chosen: tuple[str, ...]) -> Flags:
    known = events.category.categories
    if unknown := [name for name in chosen if name not in known]:
        raise SettingError(f"There is no category {unknown[0]!r}, only {', '.join(known[:20])}.")
    return events.category.isin(chosen or known)


def _first_rows(events: Events, rows: Ints, repeats: str) -> Ints:
    """Keep the earliest row of each event."""
    if repeats != "none":
        rows = rows[(events.ids[rows] < 0) | ~pd.Series(events.ids[rows]).duplicated().to_numpy()]
    if repeats == "place":
        rows = rows[distinct_rows(np.column_stack([events.seconds[rows], events.lonlat[rows]]))[0]]
    return rows
