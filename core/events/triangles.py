"""Triangles, and the links among each event's neighbours."""

import numpy as np

from core.arrays import Ints
from core.events.network import SlotNetwork
from core.graph.clustering import count_around
from core.jit import kernel


def links_around(network: SlotNetwork, radius: float, links_of: float) -> Ints:
    """Count the links of radius ``links_of`` among each event and its neighbours in ``radius``."""
    return count_around(
        network.starts, network.stops(radius), network.stops(links_of), network.neighbours
    )


def count_triangles(network: SlotNetwork, radius: float) -> int:
    """Count each triangle once."""
    return int(_triangles(network.links_within(radius), len(network), np.empty((0, 3), np.int32)))


def list_triangles(network: SlotNetwork, radius: float, count: int) -> Ints:
    """Return the corners of the ``count`` triangles."""
    corners = np.empty((count, 3), np.int32)
    _triangles(network.links_within(radius), len(network), corners)
    return corners


@kernel
def _triangles(links: Ints, nodes: int, corners: Ints) -> int:
    """Follow links only toward higher numbers, so that each triangle is met once."""
    starts = np.zeros(nodes + 2, np.int64)
    for k in range(len(links)):
        starts[min(links[k, 0], links[k, 1]) + 2] += 1
    starts = np.cumsum(starts)
    higher = np.empty(len(links), np.uint32)
    for k in range(len(links)):
        low = min(links[k, 0], links[k, 1])
        higher[starts[low + 1]] = max(links[k, 0], links[k, 1])
        starts[low + 1] += 1
    count, marked = 0, np.zeros(nodes, np.uint8)
    for a in range(nodes):
        seconds = higher[starts[a] : starts[a + 1]]
        marked[seconds] = 1
        for b in seconds:
            thirds = higher[starts[b] : starts[b + 1]]
            if len(corners):
                for c in thirds:
                    if marked[c]:
                        corners[count] = np.int32(a), np.int32(b), np.int32(c)
                        count += 1
            else:
                for c in thirds:
                    count += marked[c]
        marked[seconds] = 0
    return count
