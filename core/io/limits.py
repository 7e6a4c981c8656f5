"""The largest street network that is read."""

from core.errors import InputError

MAX_VERTICES = 20_000_000
MAX_DEGREE = 100  # rings around a hub grow with the square of its degree


def check_vertices(count: int) -> None:
    """Refuse a network as soon as it is known to be too large."""
    if count > MAX_VERTICES:
        raise InputError(
            f"Its streets have more than the limit of {MAX_VERTICES:,} points. Use a smaller area."
        )
