"""Where the network and the neighbourhoods agree, and where they do not."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.spatial import KDTree

from core.arrays import Floats, ratio
from core.graph.geometry import in_space

WALK_M = 250


@dataclass(frozen=True)
class Contingency:
    """Supernodes by network role (rows) and neighbourhood role (columns).

    ``residuals`` are adjusted: in deviations from what independence gives. Neighbouring stops
    resemble each other, so they describe and do not test.
    """

    counts: pd.DataFrame
    residuals: pd.DataFrame
    cramers_v: float


def contingency(network: pd.Series, neighbourhood: pd.Series) -> Contingency:
    """Cross the two roles. Cramér's V is NaN if either has a single class."""
    counts = pd.crosstab(network, neighbourhood)
    counts = counts.loc[counts.any(axis=1), counts.any(axis=0)]
    observed = counts.to_numpy()
    total = observed.sum()
    rows, columns = observed.sum(axis=1) / total, observed.sum(axis=0) / total
    expected = total * np.outer(rows, columns)
    residuals = ratio(observed - expected, np.sqrt(expected * np.outer(1 - rows, 1 - columns)))
    chi_square, freedom = ((observed - expected) ** 2 / expected).sum(), min(counts.shape) - 1
    v = np.sqrt(chi_square / (total * freedom)) if freedom else np.nan
    return Contingency(counts, pd.DataFrame(residuals, counts.index, counts.columns), float(v))


def mismatch(features: pd.DataFrame, places: pd.Series, lonlat: Floats) -> pd.DataFrame:
    """Return the percentile of access (both closenesses), and that of places less it.

    Access is the best within a short walk, so a station is not called badly served when the bus
    hub is across its square.
    """
    own = features[["closeness_hops", "closeness_weight"]].round(12).rank().mean(axis=1).to_numpy()
    best, pairs = own.copy(), KDTree(in_space(lonlat)).query_pairs(WALK_M, output_type="ndarray")
    np.maximum.at(best, pairs.ravel(), own[pairs[:, ::-1].ravel()])
    access, many = (100 * (pd.Series(each).rank() - 0.5) / len(own) for each in (best, places))
    return pd.DataFrame({"access": access, "mismatch": many - access if places.any() else np.nan})
