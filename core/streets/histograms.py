"""Feature histograms of motifs, and how alike they are."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Flags, Floats, Ints, cross_count, ratio
from core.graph.array_graph import components
from core.streets.coincidence import coincidence
from core.streets.features import FEATURES

BINS = 12


@dataclass(frozen=True, eq=False)
class Binning:
    """One feature's bins, which all motifs share, and each junction's bin."""

    feature: str
    centres: Floats
    of_junction: Ints

    def histograms(self, group: Ints, groups: int) -> Floats:
        """Return the share of each group's junctions in each bin."""
        counts = cross_count(group, self.of_junction, (groups, len(self.centres)))
        return ratio(counts, counts.sum(axis=1, keepdims=True))


def bin_features(features: Floats, counted: Flags) -> list[Binning]:
    """Bin each column. The last bin also takes the rare values beyond it."""
    binnings = []
    for name, values in zip(FEATURES, features.T, strict=False):
        low, high = np.quantile(values[counted], [0, 0.995], method="higher")
        width = (high - low) / (BINS - 1) or 1
        if name in ("hd", "hn", "he"):
            width = np.ceil((high - low + 1) / (BINS + 4))
            low += (width - 1) / 2
        centres = low + width * np.arange(max(round((high - low) / width), 0) + 1)
        index = np.rint((values - low) / width).clip(0, len(centres) - 1)
        binnings.append(Binning(name, centres, index.astype(np.int8)))
    return binnings


def similarity(binnings: list[Binning], motif: Ints, motifs: int) -> Floats:
    """Return the coincidence, from 0 to 1, of each two motifs' histograms laid end to end."""
    profiles = np.hstack([binning.histograms(motif, motifs) for binning in binnings])
    return coincidence(profiles, profiles)


def similar_groups(similar: Floats, above: float) -> Ints:
    """Group motifs that are more alike than ``above``, directly or through others."""
    return components(len(similar), np.argwhere(similar > above))
