"""Files as text."""

from functools import partial
from pathlib import Path

import charset_normalizer

from core.errors import InputError

ENCODINGS = ["utf_8", "utf_16", "cp1252"]


def encoding_of(path: Path) -> str:
    """Return the name of a file's encoding, one that passes over a byte-order mark."""
    found = charset_normalizer.from_path(path, cp_isolation=ENCODINGS, threshold=1).best()
    if found is None:
        raise InputError("It is not text in a known encoding. Save it in UTF-8.")
    return found.encoding.replace("utf_8", "utf_8_sig")


def read_text(path: Path) -> str:
    """Return a file's text."""
    return path.read_text(encoding_of(path))


def count_lines(path: Path) -> int:
    """Count line ends without holding the file."""
    with path.open("rb") as stream:
        blocks = iter(partial(stream.read, 1 << 22), b"")
        return sum(block.count(b"\n") or block.count(b"\r") for block in blocks)
