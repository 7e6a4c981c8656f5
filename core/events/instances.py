"""Where a slot's motifs lie."""

from dataclasses import dataclass

import numpy as np

from core.arrays import Flags, Ints
from core.events.network import SlotNetwork
from core.jit import kernel


@dataclass(frozen=True)
class Instances:
    """Instances whose order is certain; one with a link between tied events is not among them.

    Attributes
    ----------
    arrows, tied
        Each link from its earlier event to its later one, and whether their times are equal.
    centres
        By motif and event, how many instances have that event at their centre.
    in_motif
        By motif and link, whether the link is in some instance.
    """

    arrows: Ints
    tied: Flags
    centres: Ints
    in_motif: Flags


def earlier_first(network: SlotNetwork) -> tuple[Ints, Flags]:
    """Return each link from its earlier event to its later one, and whether the two are tied."""
    first, second = network.seconds[network.links.T]
    return np.where(
        (first > second)[:, None], network.links[:, ::-1], network.links
    ), first == second


def find_instances(network: SlotNetwork) -> Instances:
    """Find the links and centres of every In-2-Star, Out-2-Star and 2-Path."""
    centres, in_motif = _open_wedges(
        network.links, network.starts, network.stops(), network.neighbours, network.seconds
    )
    return Instances(*earlier_first(network), centres, in_motif)


@kernel
def _open_wedges(
    links: Ints, starts: Ints, stops: Ints, neighbours: Ints, seconds: Ints
) -> tuple[Ints, Flags]:
    """A link's partners are the centre's other neighbours, less those that its far end touches."""
    link_of, free = np.empty(len(neighbours), np.int32), starts.copy()
    for end, node in enumerate(links.ravel()):
        link_of[free[node]] = end // 2
        free[node] += 1
    centres, in_motif = np.zeros((3, len(starts)), np.int64), np.zeros((3, len(links)), np.bool_)
    side = np.zeros(len(starts), np.int64)  # earlier neighbours count in the low half, later high
    for centre in range(len(starts)):
        members, total = neighbours[starts[centre] : stops[centre]], 0
        for other in members:
            gap = seconds[other] - seconds[centre]
            side[other] = 1 if gap < 0 else 1 << 32 if gap > 0 else 0
            total += side[other]
        for arm, other in enumerate(members):
            if side[other]:
                apart = total - side[other]
                for touched in neighbours[starts[other] : stops[other]]:
                    apart -= side[np.uint32(touched)]
                earlier, later = apart & 0xFFFFFFFF, apart >> 32
                star, alike, unlike = (
                    (0, earlier, later) if side[other] == 1 else (1, later, earlier)
                )
                for motif, partners in ((star, alike), (2, unlike)):
                    centres[motif, centre] += partners
                    in_motif[motif, link_of[starts[centre] + arm]] |= partners > 0
        side[members] = 0
    return centres // 2, in_motif
