"""Force-directed positions for small weighted networks."""

import numpy as np

from core.arrays import Floats
from core.jit import kernel

ROUNDS = 80
GRAVITY = 1.5  # keeps separate pieces in view


def force_layout(weights: Floats, start: Floats | None = None) -> Floats:
    """Lay out a symmetric weight matrix in the manner of Fruchterman and Reingold.

    Nothing is random, so from the same ``start`` (by default a circle) a small change of weights
    makes a small change of picture.
    """
    turn = np.linspace(0, 2 * np.pi, len(weights), endpoint=False)
    positions = np.column_stack([np.cos(turn), np.sin(turn)])
    if start is not None:
        positions = start / (np.abs(start).max(initial=0) or 1) + 0.01 * positions
    x, y = positions.T.copy()
    _relax(np.ascontiguousarray(weights, dtype=np.float64), x, y)
    return np.column_stack([x, y])


@kernel
def _relax(weights: Floats, x: Floats, y: Floats) -> None:
    """All nodes repel, linked nodes attract, and the longest move shrinks round by round."""
    count = len(x)
    spacing = 1 / np.sqrt(max(count, 1))
    for done in range(ROUNDS):
        longest = 0.15 * (1 - done / ROUNDS)
        for i in range(count):
            push_x, push_y = -GRAVITY * x[i], -GRAVITY * y[i]
            for j in range(count):
                dx, dy = x[i] - x[j], y[i] - y[j]
                squared = dx * dx + dy * dy + 1e-9
                force = spacing * spacing / squared
                if weights[i, j] > 0:
                    force -= weights[i, j] * np.sqrt(squared) / spacing
                push_x += force * dx
                push_y += force * dy
            scale = min(0.1, longest / (np.hypot(push_x, push_y) + 1e-12))
            x[i] += scale * push_x
            y[i] += scale * push_y
