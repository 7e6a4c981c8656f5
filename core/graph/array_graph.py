"""An undirected simple graph held in arrays."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.sparse import coo_array, csgraph, csr_array

from core.arrays import Flags, Floats, Ints, offsets_of
from core.jit import kernel


def distinct_links(ends: Ints) -> Ints:
    """Return the first row of each pair of different nodes, sorted by that pair."""
    low, high = np.minimum(*ends.T).astype(np.int64), np.maximum(*ends.T)
    first = np.unique(low << 32 | high, return_index=True)[1]
    proper: Ints = first[low[first] != high[first]]
    return proper


def components(nodes: int, links: Ints) -> Ints:
    """Number the connected pieces in order of their first node, and return each node's piece."""
    matrix = coo_array((np.ones(len(links), bool), tuple(links.T)), shape=(nodes, nodes))
    piece: Ints = csgraph.connected_components(matrix, directed=False)[1]
    return piece


@dataclass(frozen=True)
class ArrayGraph:
    """Node i's neighbours are ``neighbours[starts[i]:starts[i + 1]]``.

    ``via`` runs alongside ``neighbours``: the row of the input that made each link.
    """

    starts: Ints
    neighbours: Ints
    via: Ints

    @classmethod
    def from_links(cls, nodes: int, ends: Ints) -> Self:
        """Build from rows of two node numbers. Loops are dropped, and repeats count once."""
        rows = distinct_links(ends).astype(np.int32)
        low, high = np.sort(ends[rows], axis=1).astype(np.int32).T
        tails = np.concatenate([high, low])
        order = np.argsort(tails, kind="stable")
        starts = offsets_of(np.bincount(tails, minlength=nodes))
        return cls(starts, np.concatenate([low, high])[order], np.tile(rows, 2)[order])

    def __len__(self) -> int:
        return len(self.starts) - 1

    @property
    def degree(self) -> Ints:
        """Each node's number of neighbours."""
        return np.diff(self.starts)

    @property
    def tails(self) -> Ints:
        """The node that each entry of ``neighbours`` belongs to."""
        return np.repeat(np.arange(len(self), dtype=np.int32), self.degree)

    @property
    def links(self) -> Ints:
        """Each link once, lower node first."""
        both_ways = np.column_stack([self.tails, self.neighbours])
        return np.compress(both_ways[:, 0] < both_ways[:, 1], both_ways, axis=0)

    def matrix(self, weights: Floats | None = None) -> csr_array:
        """Return the adjacency matrix. ``weights`` has one for each row that ``via`` names."""
        values = np.ones(len(self.via)) if weights is None else weights[self.via]
        return csr_array((values, self.neighbours, self.starts), shape=(len(self), len(self)))

    def among(self, kept: Flags) -> "ArrayGraph":
        """Return the graph of some nodes, numbered anew in their order."""
        inner = kept[self.tails] & kept[self.neighbours]
        starts = offsets_of(np.bincount(self.tails[inner], minlength=len(self))[kept])
        number = np.cumsum(kept, dtype=np.int32) - 1
        return ArrayGraph(starts, number[self.neighbours[inner]], self.via[inner])

    def core(self) -> Flags:
        """Mark what is left once dead ends are peeled away: the 2-core."""
        return _peel(self.starts, self.neighbours, self.degree) >= 2

    def within(self, sources: Flags, steps: int) -> Flags:
        """Mark the nodes at most so many steps from any source."""
        reached, degree = sources.copy(), self.degree
        for _ in range(steps):
            reached[self.neighbours[np.repeat(reached, degree)]] = True
        return reached


@kernel
def _peel(starts: Ints, neighbours: Ints, degree: Ints) -> Ints:
    """Remove nodes of one link, follow each dead end back, and return the degrees left."""
    for node in range(len(degree)):
        while degree[node] == 1:
            degree[node] = 0
            for other in neighbours[starts[node] : starts[node + 1]]:
                if degree[other]:
                    degree[other] -= 1
                    node = other
                    break
    return degree
