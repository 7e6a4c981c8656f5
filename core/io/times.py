"""Dates and times as people write them, to seconds since 1970 on the events' own clock."""

import numpy as np
import pandas as pd

from core.arrays import Floats
from core.errors import AmbiguousInput
from core.io.gis import as_text
from core.io.tables import as_numbers

DAY = 86_400
ORDERS = ("day-first", "month-first", "year-first")
EXCEL_1970 = 25_569
_CLOCK = (
    r"(?P<hour>\d{1,2})(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?|(?=\s*[AaPp]\.?\s?[Mm]\b))"
    r"\s*(?:(?P<half>[AaPp])\.?\s?[Mm]\b\.?)?"
)
_ZONE = r"\s*(?P<zone>(?:Z|[A-Z]{3,4})?\s?(?:[+-]\d\d(?::?\d\d)?)?)"
_WEEKDAY = r"^(?i:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +"
_PACKED = r"^((?:19|20)\d\d[01]\d[0-3]\d)T?([012]\d)([0-5]\d)((?:[0-5]\d)?)$"
_PLAIN_ISO = r"(\d{4}-\d\d-\d\d[T ]([01]\d|2[0-3]):[0-5]\d(:[0-5]\d)?)?"
_THREE_NUMBERS = r"^(\d{1,2})[/.\-] ?(\d{1,2})[/.\-] ?(\d{4}|\d\d)\.?$"


def read_times(values: pd.Series, order: str | None) -> tuple[Floats, bool]:
    """Return seconds (NaN where unreadable), and whether the column says that they are UTC.

    An offset such as +02:00 is dropped, so that a day's hours are those that people lived.
    """
    if pd.api.types.is_datetime64_any_dtype(values):
        return _seconds(values.dt.tz_localize(None)), str(values.dt.tz) == "UTC"
    if (written := as_text(values)).str.fullmatch(_PLAIN_ISO).all():  # the usual case, and quick
        return _seconds(pd.to_datetime(written, format="ISO8601", errors="coerce")), False
    code, distinct = pd.factorize(written)
    texts = pd.Series(distinct).str.replace(_WEEKDAY, "", regex=True)
    texts = texts.str.replace(_PACKED, r"\1 \2:\3:\4", regex=True).str.removesuffix(":")
    numbers = as_numbers(texts)
    if np.isfinite(numbers).mean() > 0.5 and (counted := _from_numbers(numbers)):
        return counted[0][code], counted[1]
    parts = texts.str.extract(rf"^(?P<date>.*?)(?:[T ,]+{_CLOCK}{_ZONE})?$")
    date_code, dates = pd.factorize(parts["date"].fillna(""))
    clock = np.where(parts["hour"].isna(), 0, _clock_seconds(parts))
    is_utc = parts["zone"].dropna().str.fullmatch(r"Z|UTC|\+00:?0*").all() and parts["zone"].any()
    return (_dates(pd.Series(dates), order)[date_code] + clock)[code], bool(is_utc)


def read_clock(values: pd.Series) -> Floats:
    """Return seconds since midnight from "14:30", "2:30 PM", 1430 or 14; NaN where unreadable."""
    texts = as_text(values).str.replace(r"^(\d{1,2})h(\d\d)$", r"\1:\2", regex=True)
    if texts.str.fullmatch(r"(\d{1,2}\.[0-5]\d)?").all():
        texts = texts.str.replace(".", ":")
    numbers = as_numbers(texts)
    if np.isfinite(numbers).any() and not texts.str.contains(":").any():
        if np.nanmax(numbers) > 2400:
            return read_clock(
                texts.str.zfill(6)
                .str.replace(r"(..)(..)(..)", r"\1:\2:\3", regex=True)
                .where(texts != "")
            )
        if np.nanmax(numbers) < 1:  # a spreadsheet's fraction of a day
            return np.rint(numbers * DAY)
        hour, minute = np.divmod(numbers, 100) if np.nanmax(numbers) > 24 else (numbers, 0)
        return np.where(
            (hour >= 0) & (hour <= 24) & (minute < 60), hour * 3600 + minute * 60, np.nan
        )
    return _clock_seconds(texts.str.extract(_CLOCK))


def _clock_seconds(parts: pd.DataFrame) -> Floats:
    hour = parts["hour"].astype(float)
    minute, second = (parts[name].astype(float).fillna(0) for name in ("minute", "second"))
    hour = hour.where(parts["half"].isna(), hour % 12 + 12 * parts["half"].isin(["P", "p"]))
    seconds = hour * 3600 + minute * 60 + second
    return seconds.where((seconds <= DAY) & (minute < 60)).to_numpy()


def _from_numbers(numbers: Floats) -> tuple[Floats, bool] | None:
    """Tell Unix times and spreadsheets' day numbers by their size. 20240131 is neither."""
    size = np.nanmedian(np.abs(numbers))
    if 10_000 < size < 80_000:
        return np.rint((numbers - EXCEL_1970) * DAY), False
    for unit in (1, 1e3, 1e6, 1e9):
        if 1e8 < size / unit < 4e9:
            return np.floor(numbers / unit), True
    return None


def _dates(texts: pd.Series, order: str | None) -> Floats:
    first, second, year = (texts.str.extract(_THREE_NUMBERS)[each] for each in range(3))
    if year.notna().any():
        if order == ORDERS[2]:
            first, year = year, first
            order = ORDERS[0]
        elif not order and year.str.len().max() == 2 and year.nunique() > max(first.nunique(), 12):
            problem = (
                f"Dates such as {texts[year.notna()].min()} could have the year first or last."
            )
            raise AmbiguousInput(problem, "date_order", ORDERS)
        is_day_first = _order(first.astype(float), second.astype(float), texts, order) == ORDERS[0]
        day, month = (first, second) if is_day_first else (second, first)
        century = np.where(year.str.len() == 4, "", np.where(year < "69", "20", "19"))
        texts = (century + year + "-" + month.str.zfill(2) + "-" + day.str.zfill(2)).fillna(texts)
    # Without a year, the parser would supply the present one.
    texts = texts.str.removesuffix(".0").where(texts.str.contains(r"\d{4}|\d\W\w{3}\W\d\d$"))
    seconds = _seconds(pd.to_datetime(texts, format="ISO8601", errors="coerce", utc=True))
    worded = texts.str.contains(r"[^\W\d]{3}", na=False).to_numpy()
    seconds[worded] = _seconds(
        pd.to_datetime(texts[worded], format="mixed", errors="coerce", utc=True)
    )
    return seconds


def _order(first: pd.Series, second: pd.Series, texts: pd.Series, stated: str | None) -> str:
    """One order holds for the whole column."""
    if stated in ORDERS:
        return stated
    day_first, month_first = (first > 12).any(), (second > 12).any()
    differing = texts[first.notna() & (first != second)]
    if day_first != month_first or differing.empty:
        return ORDERS[0] if day_first else ORDERS[1]
    problem = f"Dates such as {differing.min()} could have the day or the month first."
    if day_first:
        problem = (
            f"Its dates mix two orders, as {texts[first > 12].min()} and "
            f"{texts[second > 12].min()} show. Mend the file, or say which order to read."
        )
    raise AmbiguousInput(problem, "date_order", ORDERS[:2])


def _seconds(times: pd.Series) -> Floats:
    moments = times.dt.tz_localize(None).to_numpy("datetime64[s]")
    return np.where(np.isnat(moments), np.nan, moments.astype(np.int64))
