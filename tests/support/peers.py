"""Other programs' answers, in our terms."""

from itertools import product

from raphtory import algorithms

from tests.support.literal_networks import spell


def raphtory_motifs(graph, delta):
    """It lists stars by odd event and direction, then pairs from each end, then triangles."""
    names = []
    for others in ((1, 1, 2), (1, 2, 1), (2, 1, 1), (1, 1, 1)):
        for leaves in product((False, True), repeat=3):
            names.append(
                spell([(0, o) if out else (o, 0) for o, out in zip(others, leaves, strict=True)])
            )
    for second, third in product(("cb", "bc"), ("ac", "ca")):
        names.append(spell(["ab", second, third]))
    for second, third in product(("ca", "ac"), ("bc", "cb")):
        names.append(spell(["ab", second, third]))
    counts = algorithms.global_temporal_three_node_motif(graph, delta)
    return dict(zip(names, counts, strict=True))
