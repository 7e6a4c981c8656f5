"""Links among each node's neighbours."""

import numpy as np

from core.arrays import Floats, Ints, ratio
from core.jit import kernel


def clustering(around: Ints, degree: Ints) -> Floats:
    """Return the share of each node's pairs of neighbours that are linked, from `count_around`."""
    return ratio(2 * (around - degree), degree * (degree - 1))


@kernel
def count_around(starts: Ints, stops: Ints, inner_stops: Ints, neighbours: Ints) -> Ints:
    """Count the links among each node and its neighbours, by marking those nodes.

    Node i's neighbours run from ``starts[i]`` to ``stops[i]``; the links that count end at
    ``inner_stops[i]``.
    """
    counts, marked = np.zeros(len(starts), np.int64), np.zeros(len(starts), np.uint8)
    for centre in range(len(starts)):
        members = neighbours[starts[centre] : stops[centre]]
        marked[members], marked[centre] = 1, 1
        ends = inner_stops[centre] - starts[centre]
        for member in members:
            for other in neighbours[starts[member] : inner_stops[member]]:
                ends += marked[np.uint32(other)]
        counts[centre] = ends // 2
        marked[members], marked[centre] = 0, 0
    return counts
