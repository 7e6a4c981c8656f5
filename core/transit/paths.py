"""Shortest paths from a batch of sources: the kernels behind betweenness and closeness."""

import numpy as np

from core.arrays import Floats, Ints
from core.jit import kernel

TOLERANCE = 1e-9  # equal path lengths differ by rounding
BATCH = 64  # sources at a time: one for each bit of a word


@kernel
def _search(
    source: int,
    starts: Ints,
    neighbours: Ints,
    weights: Floats,
    lightest: Floats,
    distance: Floats,
    order: Ints,
    last_arrival: Ints,
    arrivals: Ints,
) -> int:
    """Dijkstra's search without a heap; returns how many nodes it put in ``order``.

    Each round settles every waiting node that no other could improve or tie, given that a link into
    it costs at least ``lightest``. A node's shortest ways in are a chain through ``arrivals``,
    whose rows are (node before, link, previous row), from ``last_arrival``.
    """
    distance[:], distance[source], last_arrival[source] = np.inf, 0, -1
    order[0], settled, reached, used = source, 0, 1, 0
    while settled < reached:
        nearest = np.inf
        for node in order[settled:reached]:
            nearest = min(nearest, distance[node])
        ready = settled
        for place in range(settled, reached):
            node = order[place]
            if distance[node] + 2 * TOLERANCE < nearest + lightest[node]:
                order[place], order[ready] = order[ready], node
                ready += 1
        for node in order[settled:ready]:
            here = distance[node]
            for link in range(np.uint32(starts[node]), np.uint32(starts[node + 1])):
                other, length = np.uint32(neighbours[link]), here + weights[link]
                if length <= distance[other] + TOLERANCE:
                    if distance[other] == np.inf:
                        order[reached] = other
                        reached += 1
                    if length < distance[other] - TOLERANCE:
                        distance[other], last_arrival[other] = length, -1
                    arrivals[used, 0], arrivals[used, 1] = node, link
                    arrivals[used, 2], last_arrival[other] = last_arrival[other], used
                    used += 1
        settled = ready
    return reached


@kernel
def _workspace(starts: Ints, weights: Floats) -> tuple[Floats, Floats, Ints, Ints, Ints]:
    """Return `_search`'s last five arguments."""
    nodes = len(starts) - 1
    lightest = np.ones(nodes)
    for node in np.flatnonzero(np.diff(starts)):
        lightest[node] = weights[starts[node] : starts[node + 1]].min()
    arrivals = np.empty((len(weights), 3), np.int32)
    return lightest, np.empty(nodes), np.empty(nodes, np.int32), np.empty(nodes, np.int32), arrivals


@kernel
def path_sums(sources: Ints, starts: Ints, neighbours: Ints, weights: Floats) -> Floats:
    """Sum over the sources each node's dependency (after Brandes) and its distance."""
    lightest, distance, order, last_arrival, arrivals = _workspace(starts, weights)
    sums = np.zeros((2, len(distance)))
    paths, dependency = np.empty(len(distance)), np.empty(len(distance))
    for source in sources:
        reached = _search(
            source, starts, neighbours, weights, lightest, distance, order, last_arrival, arrivals
        )
        paths[source] = 1
        for node in order[1:reached]:
            paths[node], dependency[node], row = 0, 0, last_arrival[node]
            while row >= 0:
                paths[node] += paths[arrivals[row, 0]]
                row = arrivals[row, 2]
        for node in order[1:reached][::-1]:
            share, row = (1 + dependency[node]) / paths[node], last_arrival[node]
            while row >= 0:
                dependency[arrivals[row, 0]] += paths[arrivals[row, 0]] * share
                row = arrivals[row, 2]
            sums[0, node] += dependency[node]
            sums[1, node] += distance[node]
    return sums


@kernel
def lightest_paths(
    sources: Ints, starts: Ints, neighbours: Ints, weights: Floats, km: Floats
) -> Floats:
    """Return the hops and the km of a lightest path from each source to each node; else zeros."""
    lightest, distance, order, last_arrival, arrivals = _workspace(starts, weights)
    result = np.zeros((2, len(sources), len(distance)))
    for index, source in enumerate(sources):
        reached = _search(
            source, starts, neighbours, weights, lightest, distance, order, last_arrival, arrivals
        )
        for node in order[1:reached]:
            before, link = arrivals[last_arrival[node], 0], arrivals[last_arrival[node], 1]
            result[0, index, node] = result[0, index, before] + 1
            result[1, index, node] = result[1, index, before] + km[link]
    return result


@kernel
def hop_sums(sources: Ints, starts: Ints, neighbours: Ints) -> Floats:
    """Sum each node's hops from up to 64 sources, whose searches advance together as bits."""
    nodes = len(starts) - 1
    seen, sums = np.zeros(nodes, np.uint64), np.zeros(nodes)
    for bit, source in enumerate(sources):
        seen[source] = np.uint64(1) << np.uint64(bit)
    front, hops = seen.copy(), 0
    while front.any():
        before, hops = front.copy(), hops + 1
        for node in range(nodes):
            new = np.uint64(0)
            for other in neighbours[starts[node] : starts[node + 1]]:
                new |= before[np.uint32(other)]
            front[node] = new = new & ~seen[node]
            seen[node] |= new
            while new:
                sums[node] += hops
                new &= new - np.uint64(1)
    return sums
