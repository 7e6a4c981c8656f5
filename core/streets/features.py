"""What is measured around each junction."""

import numpy as np

from core.arrays import Floats, Ints, ratio
from core.graph.array_graph import ArrayGraph
from core.graph.geometry import mercator
from core.graph.street_network import StreetNetwork
from core.jit import kernel

RING_FEATURES = {
    "hd": "Links outward",
    "hc": "Ring clustering",
    "cr": "Convergence",
    "hn": "Ring size",
    "he": "Links in ring",
}
GEOMETRY_FEATURES = {"length_m": "Street length, m", "squareness": "Right angles"}
FEATURES = RING_FEATURES | GEOMETRY_FEATURES


def ring_features(graph: ArrayGraph, size: int) -> Floats:
    """Return hd, hc, cr, hn and he for each node, as Domingues, Tokuda and Costa define them.

    Ring h is the nodes exactly h steps away, and h = ``size`` - 1. ``hn`` is the size of ring h,
    ``he`` the links inside it, and ``hd`` the links from it to ring h + 1. Then
    ``hc = 2 he / (hn (hn - 1))`` and ``cr = hd / size of ring h + 1``, each 0 where undefined.

    Examples
    --------
    >>> triangle_with_tail = ArrayGraph.from_links(4, np.array([[0, 1], [1, 2], [2, 0], [2, 3]]))
    >>> ring_features(triangle_with_tail, size=2)[0].tolist()
    [1.0, 1.0, 1.0, 2.0, 1.0]
    """
    hd, hn, he, next_ring = _count_rings(graph.starts, graph.neighbours, size).T
    return np.column_stack([hd, ratio(2 * he, hn * (hn - 1)), ratio(hd, next_ring), hn, he])


@kernel
def _count_rings(starts: Ints, neighbours: Ints, size: int) -> Ints:
    """Search breadth-first from each node; marks name their search, so none needs clearing."""
    count = len(starts) - 1
    result = np.zeros((count, 4), np.int64)
    seen_by = np.full(count, -1, np.int32)
    ring_of = np.zeros(count, np.int8)
    queue = np.empty(count, np.int32)
    for centre in range(count):
        seen_by[centre], ring_of[centre], queue[0] = centre, 0, centre
        first, end = 0, 1
        for ring in range(size):
            last, outward, inside = end, 0, 0
            for node in queue[first:last]:
                for other in neighbours[starts[node] : starts[node + 1]]:
                    if seen_by[other] != centre:
                        seen_by[other], ring_of[other], queue[end] = centre, ring + 1, other
                        end += 1
                    outward += int(ring_of[other] == ring + 1)
                    inside += int(ring_of[other] == ring)
            result[centre] = outward, last - first, inside // 2, end - last
            first = last
    return result


def geometry_features(network: StreetNetwork) -> Floats:
    """Return each junction's mean street length in metres, and its squareness.

    Squareness is ``|mean(exp(4 i bearing))|`` over the streets that leave the junction: 1 where
    they meet at right angles or run straight on, and near 0 where they fan out.
    """
    graph, paths = network.graph, network.paths
    tails = graph.tails
    length = ratio(np.bincount(tails, network.lengths_m[graph.via], len(graph)), graph.degree)

    forward = network.ends[graph.via, 0] == tails
    next_vertex = np.where(forward, paths.offsets[graph.via] + 1, paths.offsets[graph.via + 1] - 2)
    way = mercator(paths.lonlat[next_vertex])
    way -= mercator(network.lonlat)[tails]
    has_bearing = np.abs(way).max(axis=1, initial=0) > 1e-3
    turn = 4 * np.arctan2(way[:, 1], way[:, 0])
    cos, sin = (np.bincount(tails, f(turn) * has_bearing, len(graph)) for f in (np.cos, np.sin))
    squareness = ratio(np.hypot(cos, sin), np.bincount(tails, has_bearing, len(graph)), undefined=1)
    # Rounded, so that noise in a perfect grid is not standardised into a difference.
    return np.column_stack([length.round(1), squareness.round(3)])
