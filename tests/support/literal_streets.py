"""The street motif method as it is written: every junction, every pair, no short cuts."""

import infomap
import networkx as nx
import numpy as np


def features(graph, size):
    rows = []
    for node in graph:
        steps = nx.single_source_shortest_path_length(graph, node, size)
        ring = {other for other, count in steps.items() if count == size - 1}
        beyond = {other for other, count in steps.items() if count == size}
        hd = sum(other in beyond for member in ring for other in graph[member])
        he = sum(other in ring for member in ring for other in graph[member]) // 2
        hn = len(ring)
        hc = 2 * he / (hn * (hn - 1)) if hn > 1 else 0
        rows.append((hd, hc, hd / len(beyond) if beyond else 0, hn, he))
    return np.array(rows, float)


def standardised(values):
    spread = values.std(axis=0)
    constant = spread < 1e-12
    return np.where(constant, 0, (values - values.mean(axis=0)) / np.where(constant, 1, spread))


def coincidence(f, others, alpha):
    """One vector against many."""
    least = np.minimum(np.abs(f), np.abs(others))
    same = np.sign(f) == np.sign(others)
    agree, oppose = (least * same).sum(axis=1), (least * ~same).sum(axis=1)
    union = np.maximum(np.abs(f), np.abs(others)).sum(axis=1)
    smaller = np.minimum(np.abs(f).sum(), np.abs(others).sum(axis=1))
    with np.errstate(invalid="ignore"):
        jaccard = 2 * (alpha * agree - (1 - alpha) * oppose) / union
        value = jaccard * least.sum(axis=1) / smaller
    return np.where(union == 0, 2 * alpha, np.where(smaller == 0, 0, value))


def weights(vectors, alpha, threshold):
    matrix = np.array([coincidence(f, vectors, alpha) for f in vectors])
    matrix[matrix < max(threshold - 1e-9, 1e-9)] = 0
    np.fill_diagonal(matrix, 0)
    return matrix


def communities(matrix):
    """Numbered from 1; a junction with no link gets 0."""
    matrix = np.triu(matrix)
    network = infomap.Network()
    network.add_links(np.column_stack([*np.nonzero(matrix), matrix[matrix > 0]]))
    modules = infomap.run(network, two_level=True, seed=1).modules()
    labels = np.zeros(len(matrix), int)
    labels[list(modules)] = list(modules.values())
    return labels


def code_length(matrix, labels):
    """The map equation, in bits."""

    def plogp(p):
        return np.sum(p[p > 0] * np.log2(p[p > 0]))

    flow = matrix / matrix.sum()
    visits = flow.sum(axis=1)
    exits = np.bincount(labels, (flow * (labels[:, None] != labels)).sum(axis=1))
    inside = np.bincount(labels, visits)
    return (
        plogp(exits.sum(keepdims=True)) - 2 * plogp(exits) - plogp(visits) + plogp(exits + inside)
    )


def motifs(vectors, alpha=0.5, threshold=0.6, min_share=3.6):
    labels = communities(weights(vectors, alpha, threshold))
    is_large = 100 * np.bincount(labels) / len(labels) >= min_share
    return np.where(is_large[labels] & (labels > 0), labels, -1)
