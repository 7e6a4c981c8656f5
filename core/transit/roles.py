"""Roles: k-means clusters of supernodes, and one more class for those that cannot take part."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from core.arrays import Flags, Floats, Ints, ratio
from core.kmeans import k_means
from core.steps import Progress
from core.transit import naming
from core.transit.features import Features

DISCONNECTED, NO_PLACES = "disconnected", "no places"
SILHOUETTE_SAMPLE = 2000


@dataclass(frozen=True, eq=False)
class Roles:
    """One set of roles.

    Attributes
    ----------
    vectors, labels
        What was clustered, and each supernode's role; -1 for those set aside, called ``apart``.
    centres, names
        Each role's mean vector and name.
    """

    vectors: pd.DataFrame
    labels: Ints
    centres: Floats
    names: list[str]
    apart: str

    def named(self, labels: Ints | None = None) -> pd.Categorical:
        """Return each supernode's role by name."""
        codes = (self.labels if labels is None else labels) % (len(self.names) + 1)
        return pd.Categorical.from_codes(codes, [*self.names, self.apart])

    @property
    def profiles(self) -> pd.DataFrame:
        """Each role's mean vector."""
        return pd.DataFrame(self.centres, self.names, self.vectors.columns)


def _clustered(
    vectors: pd.DataFrame, members: Flags, k: int, seed: int, rank: Floats
) -> tuple[Ints, Floats]:
    """Return labels and centres, with the role of the highest mean ``rank`` first."""
    found = k_means(vectors[members].to_numpy(), k, seed)
    means = np.bincount(found, rank[members]) / np.bincount(found)
    labels = np.full(len(vectors), -1)
    labels[members] = np.argsort(np.argsort(-means, kind="stable"))[found]
    return labels, vectors[members].groupby(labels[members]).mean().to_numpy()


def scaled(table: pd.DataFrame, like: Features) -> pd.DataFrame:
    """Scale each feature so that it runs from 0 to 1 in the network ``like``."""
    known = like.table
    span = (known.max() - known.min()).to_numpy()
    varies = span > 1e-9 * known.max().to_numpy()
    return pd.DataFrame(
        ratio((table - known.min()).to_numpy(), span * varies), columns=table.columns
    )


def network_roles(features: Features, lonlat: Floats, k: int, seed: int) -> Roles:
    """Cluster the main piece's supernodes by their six features. The best linked come first."""
    vectors, members = scaled(features.table, features), features.connected
    labels, centres = _clustered(vectors, members, k, seed, vectors["closeness_hops"].to_numpy())
    described = vectors.assign(inner=naming.innerness(lonlat, vectors["degree"].to_numpy()))
    ranks = (described[members].round(9).rank() - 0.5) / max(members.sum(), 1)
    names = naming.network_names(ranks.groupby(labels[members]).mean())
    return Roles(vectors, labels, centres, names, DISCONNECTED)


def neighbourhood_roles(counts: pd.DataFrame, k: int, seed: int) -> Roles:
    """Cluster supernodes by the shares of their places. Those with most places come first."""
    total = counts.sum(axis=1).to_numpy()
    shares = pd.DataFrame(ratio(counts.to_numpy(), total[:, None]), columns=counts.columns)
    labels, centres = _clustered(shares, total > 0, k, seed, total)
    names = naming.neighbourhood_names(pd.DataFrame(centres, columns=counts.columns))
    return Roles(shares, labels, centres, names, NO_PLACES)


def nearest_roles(roles: Roles, base: Features, changed: Features) -> Ints:
    """Give a changed network the roles of the base one, with its scaling and centres held fixed."""
    if not roles.names:
        return roles.labels

    def squared_distances(features: Features) -> Floats:
        return ((scaled(features.table, base).to_numpy()[:, None] - roles.centres) ** 2).sum(axis=2)

    # k-means stops a little short of its fixed point, which must not pass for a change of role.
    before, after = (squared_distances(each).argmin(axis=1) for each in (base, changed))
    labels = np.where((before == after) & base.connected, roles.labels, after)
    return np.where(changed.connected, labels, -1)


def silhouettes(roles: Roles, seed: int, progress: Progress) -> pd.Series:
    """Return the mean silhouette for each number of roles from 2 to 10 that the data allow."""
    vectors = roles.vectors[roles.labels >= 0].to_numpy()
    vectors = np.random.default_rng(seed).permutation(vectors)[:SILHOUETTE_SAMPLE]
    scores = {}
    for k in range(2, min(11, len(vectors))):
        progress("Trying each number of roles", (k - 2) / 9)
        if len(set(labels := k_means(vectors, k, seed))) == k:
            scores[k] = silhouette_score(vectors, labels)
    return pd.Series(scores, dtype=float)
