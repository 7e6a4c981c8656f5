"""Which colour each motif gets. A colour here is a number; the theme says how it looks."""

from collections.abc import Sequence
from itertools import count

import numpy as np
from scipy.optimize import linear_sum_assignment

from core.arrays import Ints

# The familiar kinds look the same in every study.
CUSTOMARY = (
    "four-way grid",
    "branching three-way",
    "dead end",
    "three-way beside a block",
    "three-way beside a triangle",
    "three-way between blocks",
    "four-way beside a triangle",
    "four-way in a loose grid",
)


def colours_by_name(names: Sequence[str]) -> list[int]:
    """Colour the result at default settings. Of motifs of one kind, the first gets its colour."""
    kinds = [name.partition(",")[0] for name in names]
    chosen = {kinds.index(kind): colour for colour, kind in enumerate(CUSTOMARY) if kind in kinds}
    return _completed(chosen, len(names), reserved=())


def colours_by_overlap(overlap: Ints, default_colours: Sequence[int]) -> list[int]:
    """Pass colours on from the default result, so that as many junctions as possible keep theirs.

    ``overlap`` counts junctions by motif (rows) and by default motif (columns).
    """
    pairs = np.transpose(linear_sum_assignment(overlap, maximize=True)).tolist()
    chosen = {motif: default_colours[old] for motif, old in pairs if overlap[motif, old]}
    return _completed(chosen, len(overlap), reserved=default_colours)


def _completed(chosen: dict[int, int], motifs: int, reserved: Sequence[int]) -> list[int]:
    # No other motif borrows the two colours that people remember.
    taken = {*chosen.values(), *reserved, *map(CUSTOMARY.index, ("four-way grid", "dead end"))}
    free = (colour for colour in count() if colour not in taken)
    return [chosen[motif] if motif in chosen else next(free) for motif in range(motifs)]
