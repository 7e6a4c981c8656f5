"""What a slot's network looks like, and how that changes with the radius."""

from collections.abc import Sequence

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from core.arrays import Ints
from core.events.network import SlotNetwork
from core.events.triangles import links_around
from core.graph.array_graph import components
from core.graph.clustering import clustering
from core.jit import kernel


def describe(network: SlotNetwork, radii: Sequence[float]) -> list[dict[str, float]]:
    """Return the statistics of each of some ascending radii, with links taken as undirected.

    ``rise`` is the scan statistic: the most links that any event's neighbourhood gains over those
    that the same events had at the radius before.
    """
    rows, events = [], len(network)
    for radius, before in zip(radii, [-1.0, *radii], strict=False):
        links, stops = network.links_within(radius), network.stops(radius)
        degree = stops - network.starts
        around = links_around(network, radius, radius)
        piece = components(events, links) if events else np.zeros(0, int)
        row = {
            "radius_m": radius,
            "events": events,
            "links": len(links),
            "triangles": (around - degree).sum() // 3,
            "density": len(links) / (events * (events - 1) / 2) if events > 1 else np.nan,
            "components": piece.max(initial=-1) + 1,
            "isolated": np.count_nonzero(degree == 0),
            "mean_degree": degree.mean() if events else np.nan,
            "clustering": clustering(around, degree).mean() if events else np.nan,
            "diameter": _diameter(
                network.starts, stops, network.neighbours, np.bincount(piece)[piece]
            ),
            "rise": (around - links_around(network, radius, before)).max(initial=0),
        }
        rows.append(row)
    return rows


@kernel
def _diameter(starts: Ints, stops: Ints, neighbours: Ints, piece_size: Ints) -> int:
    """Each search bounds how far every node can be from any other, so few need their own."""
    bound = np.where(
        stops - starts == piece_size - 1, np.minimum(piece_size - 1, 1), piece_size - 1
    )
    steps, queue = np.full(len(starts), -1), np.empty(len(starts), np.int32)
    longest = 0
    for source in np.argsort(starts - stops):
        # From a well-linked node to the farthest one, which tends to raise the record.
        while bound[source] > longest:
            steps[source], queue[0], end = 0, source, 1
            for head in range(piece_size[source]):
                node = queue[head]
                for other in neighbours[starts[node] : stops[node]]:
                    if steps[other] < 0:
                        steps[other], queue[end] = steps[node] + 1, other
                        end += 1
            source = queue[end - 1]
            farthest = steps[source]
            longest = max(longest, farthest)
            for node in queue[:end]:
                bound[node], steps[node] = min(bound[node], farthest + steps[node]), -1
    return longest


def radius_groups(links: Ints, radii: Sequence[float]) -> str:
    """Split a slot's radii in two by edge difference distance, as in "500 1000 | 1500".

    The networks are nested, so the Frobenius distance between two is the root of the difference in
    their links. Clustering is by complete linkage.
    """
    if len(radii) < 2 or links[0] == links[-1]:
        return ""
    distances = np.sqrt(pdist(links[:, None].astype(float), "cityblock"))
    first = hierarchy.to_tree(hierarchy.linkage(distances, "complete")).left
    inside = np.isin(np.arange(len(radii)), first.pre_order())
    words = np.array([f"{radius:g}" for radius in radii])
    return " | ".join(" ".join(words[inside == part]) for part in (inside[0], not inside[0]))
