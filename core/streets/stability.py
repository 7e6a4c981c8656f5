"""Results over a grid of alpha and T, which shows where they are stable."""

import numpy as np
import pandas as pd

from core.arrays import Floats, Ints
from core.steps import Progress
from core.streets.network import communities_of, is_large, rank_groups

ALPHAS = np.arange(2, 11) / 10
THRESHOLDS = np.arange(2, 21) / 10


def sweep(vectors: Floats, counts: Ints, seed: int, progress: Progress) -> pd.Series:
    """Return the junction counts of all communities, for each alpha and T that leaves links."""
    cells = [(alpha, T) for alpha in ALPHAS for T in THRESHOLDS if 2 * alpha >= T]
    sizes = []
    for done, (alpha, threshold) in enumerate(cells):
        progress("Trying each alpha and T", done / len(cells), slow=True)
        rank = rank_groups(communities_of(vectors, counts, alpha, threshold, seed), counts)
        sizes.append(np.bincount(rank[rank >= 0], counts[rank >= 0]))
    index = pd.MultiIndex.from_tuples(cells, names=["alpha", "threshold"])
    return pd.Series(sizes, index=index, dtype=object)


def stability_table(sizes: pd.Series, junctions: int, min_share: float) -> pd.DataFrame:
    """Count the motifs, and the share left unassigned, in each cell of a sweep."""
    motifs = sizes.map(lambda each: each[is_large(each, junctions, min_share)])
    table = {"motifs": motifs.map(len), "unassigned": 1 - motifs.map(np.sum) / junctions}
    return pd.DataFrame(table).reset_index()
