"""The rings around one junction, with the real course of their streets."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.graph.geometry import Paths
from core.graph.street_network import StreetNetwork


@dataclass(frozen=True)
class Neighbourhood:
    """Junctions and streets, each with its ring. A street has the ring of its farther end."""

    lonlat: Floats
    ring: Ints
    streets: Paths
    street_ring: Ints
    street_names: tuple[str, ...]


def neighbourhood(network: StreetNetwork, centre: int, size: int) -> Neighbourhood:
    """Return the centre (first), its rings up to ``size``, and the streets that are measured."""
    graph = network.graph
    ring_of = {centre: 0}
    street_ring: dict[int, int] = {}
    for ring in range(size):
        for node in [node for node, its_ring in ring_of.items() if its_ring == ring]:
            arms = slice(graph.starts[node], graph.starts[node + 1])
            for other, street in zip(graph.neighbours[arms].tolist(), graph.via[arms], strict=True):
                street_ring.setdefault(street, ring_of.setdefault(other, ring + 1))
    own = graph.via[graph.starts[centre] : graph.starts[centre + 1]]
    return Neighbourhood(
        network.lonlat[list(ring_of)],
        np.fromiter(ring_of.values(), int),
        network.paths.take(np.fromiter(street_ring, int)),
        np.fromiter(street_ring.values(), int),
        tuple(sorted({network.names[street] for street in own} - {""})),
    )


def unevenness(network: StreetNetwork) -> Floats:
    """Return how far the streets within two steps of each junction are from the usual length."""
    graph, log_length = network.graph, np.log1p(network.lengths_m)
    away = np.abs(log_length - np.median(log_length))[graph.via]
    own = np.bincount(graph.tails, away, len(graph))
    return np.bincount(graph.tails, own[graph.neighbours], len(graph)).astype(float)
