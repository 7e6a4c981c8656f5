"""The largest inputs that are read."""

from core.errors import InputError

MAX_ROWS = 3_000_000
MAX_LINKS = 10_000_000
MAX_WHOLE_BYTES = 600 * 10**6
MOST_LINE = 100_000
MAX_STOP_TIMES = 30_000_000
MAX_VERTICES = 20_000_000
MAX_DEGREE = 100  # rings around a hub grow with the square of its degree


def check_vertices(count: int) -> None:
    """Refuse a network as soon as it is known to be too large."""
    if count > MAX_VERTICES:
        raise InputError(
            f"Its streets have more than the limit of {MAX_VERTICES:,} points. Use a smaller area."
        )


def check_rows(count: int) -> None:
    """Refuse a table as soon as it is known to be too long."""
    if count > MAX_ROWS:
        raise InputError(f"It has more than the limit of {MAX_ROWS:,} rows. Use a shorter period.")


def check_line(characters: int) -> None:
    """Refuse a table whose opening lines could not be rows."""
    if characters >= MOST_LINE:
        raise InputError(f"One of its first lines is over the limit of {MOST_LINE:,} characters.")


def check_whole(size: int) -> None:
    """Refuse a file that must be read whole, which takes many times its size in memory."""
    if size > MAX_WHOLE_BYTES:
        raise InputError(
            f"Files of this format are read whole, and the limit is {MAX_WHOLE_BYTES / 1e6:g} MB. "
            "Save it as GeoPackage, GeoParquet or CSV."
        )


def check_links(count: int) -> None:
    """Refuse a network as soon as it is known to have too many links or events."""
    if count > MAX_LINKS:
        raise InputError(f"It has more than the limit of {MAX_LINKS:,} links. Use a part of it.")


def check_stop_times(count: int) -> None:
    """Refuse a feed as soon as it is known to be too long."""
    if count > MAX_STOP_TIMES:
        raise InputError(f"It has more than the limit of {MAX_STOP_TIMES:,} stop times.")
