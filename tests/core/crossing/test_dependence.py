import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.sparse import csr_array

from core.crossing.dependence import FINEST_M, excess_variances, pair_sums


def class_of(one, other):
    """The class of a pair of different sites, from their cells on the finest grid."""
    if np.abs(one - other).max() <= 1:
        return 1 if (one == other).all() else 2
    level = max(n for n in range(40) if np.abs((one >> n) - (other >> n)).max() > 1)
    return 3 + 2 * level + (np.square((one >> level) - (other >> level)).sum() > 5)


@given(st.integers(0, 10**6), st.integers(1, 40), st.sampled_from([5, 100, 30_000]))
def test_the_sums_are_those_over_every_pair(seed, count, extent):
    random = np.random.default_rng(seed)
    xy, rows = random.normal(0, extent, (count, 2)), random.poisson(1, (3, count)).astype(float)
    sums, pairs = pair_sums(xy, csr_array(rows))
    cells = ((xy - xy.min(axis=0)) // FINEST_M).astype(int)
    centred = rows - rows.mean(axis=1, keepdims=True)
    expected, counted = np.zeros_like(sums), np.zeros_like(pairs)
    for i, j in np.ndindex(count, count):
        own = 0 if i == j else class_of(cells[i], cells[j])
        expected[:, own] += centred[:, i] * centred[:, j]
        counted[own] += 1
    assert pairs.tolist() == counted.tolist()
    assert sums == pytest.approx(expected, abs=1e-7)


def test_independent_sites_vary_as_a_sample_without_replacement():
    random = np.random.default_rng(1)
    xy, values = random.uniform(0, 5000, (3000, 2)), random.poisson(2, (20, 3000))
    members = random.random((1, 3000)) < 0.3
    found = excess_variances(xy, csr_array(members * 1.0), csr_array(values * 1.0))
    size = members.sum()
    assert found[0] == pytest.approx(size * (1 - size / 3000) * values.var(axis=1), rel=0.02)
