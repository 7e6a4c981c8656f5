"""The three motifs, counted in the data and in each shuffle."""

from collections.abc import Sequence

import numpy as np

from core.arrays import Floats, Ints
from core.errors import SettingError
from core.events.network import SlotNetwork
from core.events.shuffles import batches, narrowed, shuffled, strict_order
from core.events.triangles import count_triangles, list_triangles
from core.jit import kernel

MOTIFS = {"in_star": "In-2-Star", "out_star": "Out-2-Star", "path": "2-Path"}
MEANINGS = {"in_star": "converging", "out_star": "spreading", "path": "moving on"}
MAX_TRIANGLES = 3_000_000


def count_motifs(
    network: SlotNetwork, radii: Sequence[float], shuffles: int, seed: int, days: float = 0
) -> Floats:
    """Return counts by radius (ascending), motif and shuffle; shuffle 0 is the observation.

    Tied events count as the mean over all their orders. With a time radius of ``days``, links
    change from shuffle to shuffle, and ties are broken at random.
    """
    if days:
        return np.array([_count_timed(network, radius, shuffles, seed, days) for radius in radii])
    stops = np.column_stack([network.stops(radius) for radius in radii])
    degree = stops.T - network.starts
    wedges = (degree * (degree - 1) // 2).sum(axis=1)[:, None]
    triangles = np.array([[count_triangles(network, radius)] for radius in radii])
    sums = np.zeros((len(radii), 2, shuffles + 1), np.int64)
    if (wedges > 3 * triangles).any():
        ranks = narrowed(np.unique(network.seconds, return_inverse=True)[1])
        for batch in batches(len(network), shuffles):
            table = shuffled(ranks, batch, seed, network.linked)
            sums[:, :, batch.start : batch.stop] = _sum_balances(
                table, network.starts, stops, network.neighbours
            )
    # For a centre with d neighbours, s of them tied, and u more of them earlier than later:
    # 2 (in - out) = u (d - 1), and 12 (in + out) = 3 d (d - 2) + 3 u^2 + s (s + 2).
    stars = (3 * degree * (degree - 2) * (degree > 1)).sum(axis=1)[:, None] + sums[:, 1]
    lean = 6 * sums[:, 0]
    counts = np.stack([stars + lean, stars - lean, 24 * wedges - 2 * stars], axis=1)
    has_open_wedge = (wedges > 3 * triangles)[:, None]
    return (counts - 24 * triangles[:, None]) * has_open_wedge / 24


@kernel
def _sum_balances(ranks: Ints, starts: Ints, stops: Ints, neighbours: Ints) -> Ints:
    """Count each centre's earlier and later neighbours, adding those of each radius in turn."""
    width = ranks.shape[1]
    sums = np.zeros((stops.shape[1], 2, width), np.int64)
    earlier, later = np.empty(width, np.int16), np.empty(width, np.int16)
    for centre in range(len(ranks)):
        own, arm = ranks[centre], starts[centre]
        if stops[centre, -1] - arm < 2:
            continue
        earlier[:], later[:] = 0, 0
        for radius, stop in enumerate(stops[centre]):
            while arm + 4 <= stop:  # four at a time, to save loads and stores of the totals
                a, b = ranks[neighbours[arm]], ranks[neighbours[arm + 1]]
                c, d = ranks[neighbours[arm + 2]], ranks[neighbours[arm + 3]]
                for k in range(width):
                    t = own[k]
                    earlier[k] += (a[k] < t) + (b[k] < t) + (c[k] < t) + (d[k] < t)
                    later[k] += (a[k] > t) + (b[k] > t) + (c[k] > t) + (d[k] > t)
                arm += 4
            while arm < stop:
                a = ranks[neighbours[arm]]
                for k in range(width):
                    earlier[k] += a[k] < own[k]
                    later[k] += a[k] > own[k]
                arm += 1
            degree = stop - starts[centre]
            if degree > 1:
                lean, spread = sums[radius, 0], sums[radius, 1]
                for k in range(width):
                    u, s = earlier[k] - later[k], degree - earlier[k] - later[k]
                    lean[k] += np.int32(u * (degree - 1))
                    spread[k] += np.int32(3 * u * u + s * (s + 2))
    return sums


def _count_timed(
    network: SlotNetwork, radius: float, shuffles: int, seed: int, days: float
) -> Floats:
    if (count := count_triangles(network, radius)) > MAX_TRIANGLES:
        raise SettingError(
            f"A time radius must follow every triangle, and one slot has {count:,}; the limit is "
            f"{MAX_TRIANGLES:,}. Choose a smaller radius D or a shorter slot."
        )
    triangles, stops = list_triangles(network, radius, count), network.stops(radius)
    ranks, reach = strict_order(network.seconds, days, seed)
    counts = np.empty((3, shuffles + 1))
    for batch in batches(len(network), shuffles):
        table = shuffled(ranks, batch, seed, network.linked)
        counts[:, batch.start : batch.stop] = _timed_motifs(
            table, reach.take(table), network.starts, stops, network.neighbours, triangles
        )
    return counts


@kernel
def _timed_motifs(
    ranks: Ints, reach: Ints, starts: Ints, stops: Ints, neighbours: Ints, triangles: Ints
) -> Ints:
    """Count pairs of links at each centre, less the triangles that fit within the time radius."""
    width = ranks.shape[1]
    counts = np.zeros((3, width), np.int64)
    earlier, later = np.empty(width, np.int16), np.empty(width, np.int16)
    for centre in range(len(ranks)):
        if stops[centre] - starts[centre] < 2:
            continue
        own, own_reach = ranks[centre], reach[centre]
        earlier[:], later[:] = 0, 0
        for other in neighbours[starts[centre] : stops[centre]]:
            rank, its_reach = ranks[other], reach[other]
            for k in range(width):
                earlier[k] += (rank[k] < own[k]) & (own[k] <= its_reach[k])
                later[k] += (own[k] < rank[k]) & (rank[k] <= own_reach[k])
        for k in range(width):
            counts[0, k] += earlier[k] * (earlier[k] - 1) >> 1
            counts[1, k] += later[k] * (later[k] - 1) >> 1
            counts[2, k] += earlier[k] * later[k]
    closed = np.zeros(width, np.int32)
    for corner in triangles:
        a, b, c = ranks[corner[0]], ranks[corner[1]], ranks[corner[2]]
        x, y, z = reach[corner[0]], reach[corner[1]], reach[corner[2]]
        for k in range(width):
            closed[k] += max(max(a[k], b[k]), c[k]) <= min(min(x[k], y[k]), z[k])
    return counts - closed
