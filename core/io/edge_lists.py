"""Tables of links or nodes, which unlike other tables often have no header."""

import csv
import io
import re
from collections.abc import Mapping
from pathlib import Path
from statistics import mode

import numpy as np
import pandas as pd

from core.errors import AmbiguousInput, InputError
from core.io.gis import BLOCK, as_text
from core.io.limits import MAX_LINKS, MOST_LINE, check_line, check_links
from core.io.tables import (
    HEAD_ROWS,
    SHEETS,
    as_numbers,
    is_text,
    plain_name,
    read_sheet,
    read_table,
)
from core.io.text import count_lines, read_text

USUAL_NAMES = {
    "source_column": (
        "source sourcenode startnode src from fromnodeid fromnode fromid sourceid sender origin "
        "start tail regulator tf node1 id1 u"
    ),
    "target_column": (
        "target targetnode endnode dst to tonodeid tonode toid targetid receiver recipient "
        "destination dest end head node2 id2 v"
    ),
    "weight_column": "weight weights w strength count value",
    "label_column": (
        "label linklabel edgelabel sign relation interaction kind category class group type"
    ),
    "time_column": "time timestamp datetime date unixtime starttime seconds ts t",
    "duration_column": "duration length_s",
}
_ENDS = {"source", "target", "from", "sender", "receiver", "origin", "destination"}
_KNOWN = {"id", "node", "nodeid", "name", *" ".join(USUAL_NAMES.values()).split()}


def read_rows(path: Path, options: Mapping[str, str]) -> tuple[pd.DataFrame, bool]:
    """Return the rows as text, and whether there is a header. Without, columns count from 1."""
    if is_text(path):
        check_links(count_lines(path) - 10 * HEAD_ROWS)
        cells, comment = _cells(read_text(path))
    elif path.suffix.lower() in SHEETS:
        cells, comment = read_sheet(path, options.get("layer"), has_header=False), []
    else:
        return read_table(path, options).rename(columns=str), True
    check_links(len(cells))
    cells = cells.apply(as_text)
    cells = cells.loc[(cells != "").any(axis=1), (cells != "").any()].reset_index(drop=True)
    if cells.empty:
        raise InputError("It holds no rows.")
    if (links := _from_matrix(cells)) is not None:
        return links, True
    stated = options.get("header")
    if stated not in (None, "yes", "no"):
        raise AmbiguousInput("The header is 'yes' or 'no'.", "header", ("yes", "no"))
    for row in range(1, min(len(cells), 3) if stated != "no" else 0):  # a header below a header
        if sum(len(name) > 2 and plain_name(name) in _ENDS for name in cells.iloc[row]) == 2:
            cells = (
                cells.iloc[row:] if _are_absent(cells.iloc[row], cells.iloc[row + 1 :]) else cells
            )
            break
    names, has_header = [], stated == "yes" if stated else _is_header(cells)
    if has_header:
        names, cells = cells.iloc[0].tolist(), cells.iloc[1:]
    elif len(comment) == cells.shape[1] and {plain_name(each) for each in comment[:2]} <= _KNOWN:
        names = comment
    elif not stated and _is_count_line(cells):
        cells = cells.iloc[1:]
    numbers = [str(place + 1) for place in range(cells.shape[1])]
    columns = [name or number for name, number in zip(names or numbers, numbers, strict=True)]
    table = cells.set_axis(columns, axis=1).reset_index(drop=True)
    return table.loc[:, ~table.columns.duplicated()], bool(names)


def _cells(text: str) -> tuple[pd.DataFrame, list[str]]:
    """Split lines into cells. Also return the last opening comment's words: perhaps a header."""
    opening = re.match(r"(?:[ \t]*(?:[#%].*)?\n)*", text)
    comments = opening[0].strip().splitlines() if opening else []
    # A hashtag can be a node, so below the opening a comment's mark must be followed by a space.
    text = text[
        opening.end() if opening and not _are_data(comments, text[opening.end() :]) else 0 :
    ]
    if "#" in text or "%" in text:
        text = re.sub(r"(?m)^[ \t]*[#%]+(?:[ \t].*)?$", "", text)
    if "{" in text[:2000]:  # NetworkX ends each line with a dict
        text = re.sub(r"(?m)\{(?:.*'weight': ([\d.e+-]+))?.*\}$", r"\1", text)
    if re.match(r"\s*[(\[].*,", text):  # tuples, as Python prints them
        text = re.sub(r"""(?m)^\s*[(\[]|[)\]],?[ \t]*$|(?<=[(\[ ])'|'(?=[,)\]])""", "", text)
    lines = text[: 10 * MOST_LINE].split("\n")[: 5 * HEAD_ROWS]
    check_line(max(map(len, lines)))
    head = [line for line in lines if line.strip()]
    if not head:
        raise InputError("It holds no rows.")
    separator = _separator(head)
    split = csv.reader(lines, delimiter=separator) if separator else map(str.split, lines)
    rows = list(split)
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    usual = mode(filter(None, filled[::-1])) if any(filled) else 1
    # Titles are the opening lines that could not be links.
    is_row = [
        n >= min(usual, 2) and (separator or n <= usual or not _is_prose(row))
        for n, row in zip(filled, rows, strict=True)
    ]
    skipped = next((index for index, fits in enumerate(is_row) if fits), 0)
    blocks = pd.read_csv(
        io.BytesIO(text.encode()),
        sep=separator or r"\s+",
        header=None,
        names=range(max(*map(len, rows[skipped:]), 1)),
        skiprows=skipped,
        nrows=MAX_LINKS + 2,
        dtype="str",
        na_filter=False,
        index_col=False,
        skipinitialspace=separator != "\t",
        chunksize=BLOCK,
    )
    return pd.concat(blocks), re.split(r"[\s,;]+", comments[-1].lstrip("#% \t")) if comments else []


def _are_data(comments: list[str], rest: str) -> bool:
    """Tell links between hashtags from comments, by whether the lines below have hashtags too."""
    is_tagged = bool(comments) and all(re.match(r"#\w", line) for line in comments)
    return is_tagged and (not rest.strip() or bool(re.search(r"[\s,;]#\w", rest[:2000])))


def _is_prose(words: list[str]) -> bool:
    return np.isnan(as_numbers(pd.Series(words, dtype="str"))).mean() > 0.5


def _separator(head: list[str]) -> str:
    """Return the mark that most lines have, or "" for spaces."""
    has_decimal_commas = all(
        re.fullmatch(r"[^\s,]+ +[^\s,]+( +[-\d,]+)+\s*", line) for line in head[1:] or head
    )
    for mark in "\t;|" if has_decimal_commas else "\t;|,":
        if sum(mark in line.strip() for line in head) > len(head) / 2:
            return mark
    return ""


def _from_matrix(cells: pd.DataFrame) -> pd.DataFrame | None:
    """Read a square of numbers with an empty diagonal, perhaps with names along its sides."""
    size = min(cells.shape)
    if size < 5 or max(cells.shape) - size > 1:
        return None
    for nodes in (size, size - 1):
        square = cells.iloc[-nodes:, -nodes:].replace("", "0").to_numpy().ravel()
        weights = as_numbers(pd.Series(square, dtype="str")).reshape(nodes, nodes)
        has_corner = nodes == len(cells) and cells.iloc[0, 0] == ""
        if np.isfinite(weights).all() and (weights.diagonal() == 0).mean() > 0.7 and not has_corner:
            names = np.arange(nodes) if nodes == len(cells) else cells.iloc[0, -nodes:].to_numpy()
            source, target = np.nonzero(weights)
            links = {
                "source": names[source],
                "target": names[target],
                "weight": weights[source, target],
            }
            kind = "Undirected" if (weights == weights.T).all() else "Directed"
            return pd.DataFrame(links).assign(type=kind)[(source <= target) | (kind == "Directed")]
    return None


def _are_absent(names: pd.Series, rows: pd.DataFrame) -> bool:
    return not rows.iloc[:, :2].isin(names.tolist()).any(axis=None)


def _is_header(cells: pd.DataFrame) -> bool:
    """A header has usual names, or words above a column of numbers or dates."""
    first, below = cells.iloc[0], cells.iloc[1 : 1 + HEAD_ROWS]
    usual = [name for name in first if plain_name(name) in _KNOWN]
    if len(usual) >= min(2, len(first)) and not any(
        (cells.iloc[1:, :2] == name).any(axis=None) for name in usual if len(name) == 1
    ):
        return True
    # Such as person1 and person2, where no node is called anything like them.
    stems = {
        re.sub(r"[\W_]*([12]|(?<=[\W_])[abAB]|(?<=[a-z])[AB])$", "", name) for name in first[:2]
    }
    stem = stems.pop()
    if (
        stem
        and not stems
        and first.iloc[0] != stem
        and len(below)
        and not below.iloc[:, :2].stack().str.startswith(stem).any()
    ):
        return True
    numeric = r"[-+]?[\d.,]+([eE][-+]?\d+)?|\d+[-/.]\d+[-/.]\d.*|"
    return any(
        len(below)
        and not re.fullmatch(numeric, name)
        and below[place].str.fullmatch(numeric).all()
        and (below[place] != "").any()
        and not (cells.iloc[1:, :2] == name).any(axis=None)
        for place, name in first.items()
    )


def _is_count_line(cells: pd.DataFrame) -> bool:
    """Some formats open with their numbers of nodes and of links."""
    counts = [each for each in cells.iloc[0] if each]
    if len(counts) not in (2, 3) or not all(each.isdecimal() for each in counts) or len(cells) < 12:
        return False
    if int(counts[-1]) != len(cells) - 1 or len(set(counts[:-1])) > 1:
        return False
    highest = np.max([as_numbers(cells.iloc[1:, place]) for place in (0, 1)])
    return bool(highest < int(counts[0]) + (len(counts) == 3))
