"""How much a sum over a group of sites varies, given that neighbours resemble each other.

After Clifford, Richardson and Hémon (1989): sort the pairs of sites into classes by distance, and
estimate the values' covariance in each class from the whole map. The variance of any weighted sum
follows. Listing all pairs would take too long, so they are met on grids that double in size: each
pair on the coarsest grid where its two cells do not touch.
"""

from collections.abc import Iterator

import numpy as np
from scipy.sparse import csr_array, vstack
from scipy.spatial import KDTree

from core.arrays import Floats, Ints, ratio

FINEST_M = 8.0
Pairs = tuple[Ints, Ints]


def excess_variances(xy: Floats, members: csr_array, values: csr_array) -> Floats:
    """Return the variance of each group's (rows) excess in each kind of value (columns).

    Both matrices have a column per site. The excess is the group's sum, less its due share of the
    total. Its variance is never less than independent sites would give.
    """
    sums, pairs = pair_sums(xy, vstack([members, values], "csr", float))
    weights, covariances = sums[: members.shape[0]], ratio(sums[members.shape[0] :], pairs)
    return np.maximum(weights @ covariances.T, np.outer(weights[:, 0], covariances[:, 0]))


def pair_sums(xy: Floats, rows: csr_array) -> tuple[Floats, Floats]:
    """Sum x_i x_j, about each row's mean, over the ordered pairs of each class; and count those.

    Class 0 pairs each site with itself.
    """
    mean, sites = rows.sum(axis=1) / len(xy), np.arange(len(xy))
    sizes = np.ones(len(xy))

    def summed(one: Ints, other: Ints) -> Floats:
        paired = csr_array((np.ones(len(one)), (one, other)), (len(sizes),) * 2)
        around = paired @ sizes + sizes @ paired
        count, products = sizes @ around / 2, rows.multiply(rows @ paired).sum(axis=1)
        return np.append(products - mean * (rows @ around) + mean**2 * count, count)

    found = [summed(sites, sites)]
    for parent, classes in _grids(xy):
        merger = csr_array((np.ones(len(parent)), (np.arange(len(parent)), parent)))
        rows, sizes = rows @ merger, sizes @ merger
        if len(found) == 1:
            cells = np.arange(len(sizes))
            found.append(summed(cells, cells) - found[0])
        found += [2 * summed(*pairs) for pairs in classes]
    table = np.column_stack(found)
    return table[:-1], table[-1]


def _grids(xy: Floats) -> Iterator[tuple[Ints, list[Pairs]]]:
    """Yield, for each grid, the cell that holds each finer one, and its pairs of cells by class."""
    cells, is_finest = ((xy - xy.min(axis=0)) // FINEST_M).astype(np.int64), True
    while is_finest or len(cells) > 1:
        keys, parent = np.unique(cells[:, 0] << 32 | cells[:, 1], return_inverse=True)
        cells = np.column_stack([keys >> 32, keys & 0xFFFFFFFF])
        one, other = KDTree(cells).query_pairs(3, np.inf, output_type="ndarray").T
        halved = cells >> 1
        parents_touch = np.abs(halved[one] - halved[other]).max(axis=1) <= 1
        squared = np.square(cells[one] - cells[other]).sum(axis=1)
        classes = [squared <= 2] * is_finest + [
            parents_touch & (squared > low) & (squared <= high) for low, high in ((2, 5), (5, 18))
        ]
        yield parent, [(one[chosen], other[chosen]) for chosen in classes]
        cells, is_finest = halved, False
