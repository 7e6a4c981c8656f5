"""Which column of a table of links holds what."""

import re
from collections.abc import Mapping

import numpy as np
import pandas as pd

from core.errors import InputError
from core.io.columns import ask_for
from core.io.edge_lists import USUAL_NAMES
from core.io.gis import as_text
from core.io.options import LINK_COLUMNS, NO_COLUMN
from core.io.tables import as_numbers, find_column, plain_name

ENDS = ("source_column", "target_column")
END_WORDS = (
    {"source", "src", "from", "start", "origin"},
    {"target", "dst", "to", "end", "destination"},
)
MOST_NUMBERED_LABELS = 12
SAMPLE = 5000
_DATE, _CLOCK = r"\d+[-/.]\d+[-/.]\d+", r"\d\d?:\d\d.*|[AaPp][Mm]"


def tidied(table: pd.DataFrame) -> pd.DataFrame:
    """Join a time of day to the date before it, and drop a column of arrows or dashes."""
    table, dated = table.rename(columns=str), None
    for column in table.columns:
        if _mostly(table[column], r"<?(--?|=)>?|→"):
            table = table.drop(columns=column)
        elif dated and _mostly(table[column], _CLOCK):
            joined = as_text(table[dated]) + " " + as_text(table[column])
            table = table.assign(**{dated: joined}).drop(columns=column)
        else:
            dated = column if _mostly(table[column], _DATE) else None
    return table


def says_directed(table: pd.DataFrame) -> bool:
    """Tell whether a column of arrows, or Gephi's column "Type", gives the links a direction."""
    return any(_mostly(values, "(?i)--?>|=>|→|directed") for _, values in table.items())


def _mostly(values: pd.Series, pattern: str) -> bool:
    return bool(as_text(values.iloc[:SAMPLE]).str.fullmatch(pattern).mean() > 0.9)


def link_roles(table: pd.DataFrame, has_header: bool, options: Mapping[str, str]) -> dict[str, str]:
    """Return the column for each role that one has: chosen, named for it, or fit for it."""
    columns, roles = list(table.columns), {}
    for role in filter(options.get, LINK_COLUMNS):
        wanted = options[role]
        by_number = dict(zip(map(str, range(1, len(columns) + 1)), columns, strict=True))
        found = wanted if wanted in (*columns, NO_COLUMN) else by_number.get(wanted)
        roles[role] = found or find_column(columns, [plain_name(wanted)]) or ""
        if not roles[role]:
            raise ask_for(role, f"It has no column {wanted!r}.", columns)
    roles = {role: own for role, own in roles.items() if role not in ENDS or own != NO_COLUMN}

    def free() -> list[str]:
        return [
            c
            for c in columns
            if c not in roles.values() and not _mostly(table[c], "(?i)(un)?directed")
        ]

    for role, names in USUAL_NAMES.items():
        if role not in roles and (found := find_column(free(), names.split())):
            roles[role] = found
    for role, words in zip(ENDS, END_WORDS, strict=True):
        hinted = [c for c in free() if words & _words(c) and not _is_time(table[c])]
        if role not in roles and len(hinted) == 1:
            roles[role] = hinted[0]
    for role in ENDS:
        if role not in roles:
            roles[role] = _end_by_place(table, free(), roles, role, has_header)
    if (rest := free()) and (not has_header or len(columns) == 3):
        # Under a header, a column before the ends is the rows' number or id, unless it is a time.
        first = columns.index(roles[ENDS[0]]) if has_header else 0
        rest = [c for c in rest if columns.index(c) > first or not has_header or _is_time(table[c])]
        roles = _by_content(table, rest, roles) | roles
    return {role: roles[role] for role in LINK_COLUMNS if roles.get(role, NO_COLUMN) != NO_COLUMN}


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall("[A-Z]?[a-z]+|[A-Z]+", name)}


def _is_time(values: pd.Series) -> bool:
    """Unix times differ from long ids, such as telephone numbers, by being in order."""
    numbers = as_numbers(values.iloc[:SAMPLE])
    is_unix = bool(numbers.min() > 3e8 and (np.diff(numbers) >= 0).all() and len(set(numbers)) > 2)
    return is_unix or _mostly(values, _DATE + r"([ T]\d.*)?")


def _end_by_place(
    table: pd.DataFrame, free: list[str], roles: dict[str, str], role: str, has_header: bool
) -> str:
    """Take the next column, unless the content suggests another; then ask."""
    columns, title = list(table.columns), LINK_COLUMNS[role].lower()
    after = [
        c
        for c in free
        if columns.index(c) > columns.index(roles.get(ENDS[0], columns[0])) - (role == ENDS[0])
    ]
    free = after or free
    if len(free) > (2 if role == ENDS[0] else 1):
        is_index = has_header and re.fullmatch(r"1|Unnamed: 0|index|(?i:id)", free[0])
        free = free[1:] if is_index or _is_time(table[free[0]]) > _is_time(table[free[1]]) else free
    if not free:
        raise InputError("Each row needs two cells: a link's source and its target.")
    if has_header and role == ENDS[0] and len(free) > 3:
        raise ask_for(role, f"No column was recognised as the {title}.", columns)
    trio = free[:3] if role == ENDS[0] else [roles[ENDS[0]], *free[:2]]
    if len(trio) == 3 and len(table) >= 10:
        first, second, third = (set(as_text(table[column].iloc[:SAMPLE])) for column in trio)
        usual = len(first & second) / len(first | second)
        other = second if role == ENDS[0] else first
        is_key = role == ENDS[0] and len(first) == min(len(table), SAMPLE)
        if len(other & third) / len(other | third) > (usual if is_key else 2 * usual) + 0.15:
            problem = (
                f"Column {trio[2]} seems to hold nodes, so column {free[0]} may not be the {title}."
            )
            raise ask_for(role, problem, columns)
    return free[0]


def _by_content(table: pd.DataFrame, free: list[str], roles: dict[str, str]) -> dict[str, str]:
    """An unnamed column takes every role that it could have. Each question uses only its own."""
    found: dict[str, str] = {}
    pairs = table[[roles["source_column"], roles["target_column"]]]
    for column in free:
        texts = as_text(table[column].iloc[:100_000])
        numbers, kinds = as_numbers(texts), texts.nunique()
        is_numeric, is_date = (
            np.isfinite(numbers).mean() > 0.9,
            texts.str.match(r"\d+[-/.]\d+[-/.]\d").mean() > 0.9,
        )
        is_date = is_date or (is_numeric and np.nanmedian(numbers) > 3e8)
        could = {"time_column"} if is_date else {"label_column"}
        if is_numeric and not is_date:
            # Links repeat when they are events, and a weight would then be a sum of times.
            are_events = (
                kinds > MOST_NUMBERED_LABELS and pairs.iloc[:100_000].duplicated().mean() > 0.1
            )
            could = {"time_column"} if column == free[-1] else set()
            could |= set() if are_events or kinds < 2 else {"weight_column"}
            could |= {"label_column"} if 1 < kinds <= MOST_NUMBERED_LABELS else set()
            could = could if kinds > 1 or len(table) < 3 else set()
        found = dict.fromkeys(could, column) | found
    return found
