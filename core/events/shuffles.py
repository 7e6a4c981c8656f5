"""Shuffles laid side by side, a column each, so that whatever counts them vectorises.

Shuffle b depends on the seed and on b alone. So results do not depend on threads or on how shuffles
are batched, and a longer run begins with a shorter one. Shuffle 0 is the data as observed.
"""

import zlib
from collections.abc import Iterator

import numpy as np

from core.arrays import Ints
from core.jit import kernel

CELLS_PER_BATCH = 1 << 17  # stays in a core's own cache


def seed_for(seed: int, *identity: object) -> int:
    """Derive the seed of one task from what it is, and not from its place in a list."""
    return int(
        np.random.SeedSequence([seed, zlib.crc32(repr(identity).encode())]).generate_state(1)[0]
    )


def narrowed(values: Ints) -> Ints:
    """Return non-negative values in the narrowest type of which many fit in one instruction."""
    top = values.max(initial=0)
    return values.astype(np.int16 if top < 2**15 else np.int32 if top < 2**31 else np.int64)


def batches(events: int, shuffles: int) -> Iterator[range]:
    """Split the observation and its shuffles into batches."""
    width = min(max(CELLS_PER_BATCH // max(events, 1) // 64 * 64, 128), 2048)
    return (range(b, min(b + width, shuffles + 1)) for b in range(0, shuffles + 1, width))


def shuffled(values: Ints, batch: range, seed: int, rows: int, ends: Ints | None = None) -> Ints:
    """Return a column of values for each shuffle of a batch, of which only ``rows`` are needed.

    With ``ends``, row i is shuffled only within its own run of rows, which ends at ``ends[i]``.
    """
    ends = np.full(rows, len(values)) if ends is None else ends
    return _shuffle(values, ends[:rows], batch.start, len(batch), np.uint64(seed))[:rows]


@kernel
def _shuffle(values: Ints, ends: Ints, first: int, width: int, seed: np.uint64) -> Ints:
    """Fisher and Yates's shuffle, with SplitMix64 of (seed, shuffle, row) as its dice."""
    table = np.empty((len(values), width), values.dtype)
    for row in range(len(values)):
        table[row] = values[row]
    keys = (np.arange(first, first + width).astype(np.uint64) << np.uint64(32)) + seed * np.uint64(
        0xD1342543DE82EF95
    )
    draws = np.empty(width, np.uint32)
    for row in range(len(ends)):
        choices = np.uint64(ends[row] - row)
        for lane in range(width):
            z = (keys[lane] + np.uint64(row)) * np.uint64(0x9E3779B97F4A7C15)
            z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
            z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
            draws[lane] = np.uint64(row) + ((z >> np.uint64(32)) * choices >> np.uint64(32))
        if first == 0:
            draws[0] = row
        for lane in range(width):
            other = draws[lane]
            table[row, lane], table[other, lane] = table[other, lane], table[row, lane]
    return table


def strict_order(seconds: Ints, days: float, seed: int) -> tuple[Ints, Ints]:
    """Rank events with ties broken at random; also give the last rank within ``days`` of each rank.

    Events come in an order that ignores the file's, so this ignores it too.
    """
    order = np.lexsort((np.random.default_rng(seed).random(len(seconds)), seconds))
    horizon = seconds[order] + (days * 86_400 if days else np.inf)
    reach = np.searchsorted(seconds[order], horizon, "right") - 1
    return narrowed(np.argsort(order)), narrowed(reach)
