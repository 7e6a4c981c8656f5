"""The slowest modes of the walk, in a form that no choice of the eigensolver's can change."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.linalg import eigh
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator, eigsh

from core.arrays import Floats, Ints
from core.districts.walk import Walk
from core.parallel import one_thread

DENSE_UP_TO = 500
SPARE_MODES = 8  # so that a set of equal rates at the end of the list is found whole
EQUAL = 1e-7


@dataclass(frozen=True, eq=False)
class Modes:
    """``rates`` are 1 - mu, rising from the stationary 0. ``vectors`` has a column for each."""

    rates: Floats
    vectors: Floats

    def whole(self, count: int) -> int:
        """Round a number of modes up, so that it does not part modes of equal rate."""
        breaks = _breaks(self.rates)
        return int(breaks[np.searchsorted(breaks, min(count, len(self.rates)))])

    def embedding(self, count: int) -> Floats:
        """Return each node's z over the modes after the first, up to ``count`` in all."""
        return self.vectors[:, 1:count] / self.vectors[:, :1] / np.sqrt(self.rates[1:count])

    @cached_property
    def participation(self) -> Floats:
        """The share of the nodes that each mode really involves."""
        return 1 / np.square(self.vectors**2).sum(axis=0) / len(self.vectors)


def slowest_modes(matrix: csr_array, walk: Walk, count: int) -> Modes:
    """Return at least ``count`` modes, or all that the graph has."""
    root = np.sqrt(walk.degree)
    stationary = root / np.linalg.norm(root)
    with one_thread():
        if len(root) <= max(DENSE_UP_TO, 3 * count):
            rates, vectors = eigh(np.eye(len(root)) - matrix.toarray() / np.outer(root, root))
            rates, vectors = rates[1:], vectors[:, 1:]
        else:
            rates, vectors = _by_inverse_iteration(walk, root, stationary, count + SPARE_MODES)
        modes = Modes(np.append(0, rates), np.column_stack([stationary, vectors]))
        return canonical(modes, modes.whole(count))


def _by_inverse_iteration(
    walk: Walk, root: Floats, stationary: Floats, count: int
) -> tuple[Floats, Floats]:
    """Lanczos on the pseudo-inverse of 1 - T, whose largest eigenvalues are far apart."""

    def apply(vector: Floats) -> Floats:
        solved = root * walk.solve(root * (vector - stationary * (stationary @ vector)))
        return solved - stationary * (stationary @ solved)

    inverse = LinearOperator((len(root), len(root)), apply, dtype=float)
    start = np.random.default_rng(0).standard_normal(len(root))
    times, vectors = eigsh(inverse, count, v0=start)
    order = np.argsort(-times)
    return 1 / times[order], vectors[:, order]


def canonical(modes: Modes, count: int) -> Modes:
    """Keep ``count`` modes. Fix the basis among equal rates, and make largest entries positive."""
    rates, vectors = modes.rates[:count].copy(), modes.vectors[:, :count].copy()
    for start, stop in pairwise(_breaks(rates)):
        if stop - start > 1:
            probes = np.random.default_rng(0).standard_normal((stop - start, len(vectors))).T
            span = vectors[:, start:stop]
            vectors[:, start:stop] = span @ np.linalg.qr(span.T @ probes)[0]
            rates[start:stop] = rates[start:stop].mean()
    return Modes(rates, largest_positive(vectors))


def largest_positive(vectors: Floats) -> Floats:
    """Flip columns so that their largest entry, or the first of equal ones, is positive."""
    sizes = np.abs(vectors)
    leading = (sizes >= sizes.max(axis=0) * (1 - 1e-6)).argmax(axis=0)
    return vectors * np.where(vectors[leading, np.arange(vectors.shape[1])] < 0, -1, 1)


def _breaks(rates: Floats) -> Ints:
    """Return where each set of equal rates starts, and where the last ends."""
    return np.flatnonzero(np.concatenate([[True], np.diff(rates) > EQUAL * rates[1:], [True]]))
