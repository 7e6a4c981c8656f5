"""Communities of a weighted network, by Infomap."""

import infomap
import numpy as np

from core.arrays import Floats, Ints

LINK_BUDGET = 20_000  # small networks get up to ten trials, for the price of this many links


def find_communities(nodes: int, links: Ints, weights: Floats, seed: int) -> Ints:
    """Return each node's two-level community, from 0; a node with no link gets -1.

    Links are undirected. Infomap counts a self-link's weight once in its node's flow.
    """
    community = np.full(nodes, -1)
    if len(links):
        network = infomap.Network()
        network.add_links(np.column_stack([links, weights]))
        trials = min(max(LINK_BUDGET // len(links), 1), 10)
        modules = infomap.run(network, two_level=True, seed=seed, num_trials=trials).modules()
        community[list(modules)] = np.fromiter(modules.values(), int) - 1
    return community
