"""The coincidence network, laid out to be looked at."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Floats, Ints
from core.graph.layout import force_layout
from core.streets.coincidence import blanked, coincidence

MAX_NODES = 300
LINKS_PER_NODE = 4


@dataclass(frozen=True)
class NetworkPicture:
    """The commonest kinds of junction, each with its position, size and motif (-1 for none).

    Every link pulls on the layout; ``links`` lists each node's few strongest, for drawing.
    ``coverage`` is the share of junctions that the nodes stand for.
    """

    kinds: Ints
    positions: Floats
    counts: Ints
    motif: Ints
    links: Ints
    coverage: float


def picture_network(
    vectors: Floats, counts: Ints, motif: Ints, alpha: float, threshold: float
) -> NetworkPicture:
    """Lay out the kinds, from their principal components so that sliders move them but little."""
    kinds = np.argsort(-counts, kind="stable")[: min(MAX_NODES, np.count_nonzero(counts))]
    shown = vectors[kinds]
    weights = blanked(coincidence(shown, shown, alpha), threshold)
    np.fill_diagonal(weights, 0)

    squashed = np.tanh(shown / 2) - np.tanh(shown / 2).mean(axis=0)
    axes = np.linalg.eigh(squashed.T @ squashed)[1][:, :-3:-1]
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), [0, 1]])
    # Pulls within a motif count for more, or the long chains between motifs blur them.
    pull = np.where(motif[kinds, None] == motif[kinds], 1, 0.12) * weights / (2 * alpha or 1)
    positions = force_layout(pull, start=squashed @ axes)

    strongest = np.argsort(-weights, axis=1, kind="stable")[:, :LINKS_PER_NODE]
    links = np.column_stack([np.arange(len(kinds)).repeat(strongest.shape[1]), strongest.ravel()])
    links = np.unique(np.sort(links[weights[tuple(links.T)] > 0], axis=1), axis=0)
    coverage = float(counts[kinds].sum() / counts.sum())
    return NetworkPicture(kinds, positions, counts[kinds], motif[kinds], links, coverage)
