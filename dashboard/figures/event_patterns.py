"""Motifs and shapes as small drawings. Their events are numbered in order of time."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from markupsafe import Markup

from core.events.counting import MEANINGS, MOTIFS
from core.events.scores import LEVEL
from core.events.shapes import ShapeTest, catalogue
from dashboard.figures import theme
from dashboard.figures.event_maps import COLOURS
from dashboard.figures.markup import render
from dashboard.figures.svg_map import path_data

LEFT, TOP, RIGHT = (14, 66), (50, 14), (86, 66)
MOTIF_DRAWINGS = {
    "in_star": ((LEFT, RIGHT, TOP), ((0, 2), (1, 2))),
    "out_star": ((TOP, LEFT, RIGHT), ((0, 1), (0, 2))),
    "path": ((LEFT, TOP, RIGHT), ((0, 1), (1, 2))),
}
SQUARE = ((20, 12), (80, 12), (20, 68), (80, 68))


def motif_key() -> Markup:
    """Show the three motifs. A click on one lights up its instances."""
    patterns = [
        _drawing(*MOTIF_DRAWINGS[name])
        | {"title": title, "note": MEANINGS[name], "colour": COLOURS[name]}
        | {"action": f"select=motif:{name}", "hint": f"Light up each {title}"}
        for name, title in MOTIFS.items()
    ]
    return render("patterns.html", patterns=patterns, columns=3)


def shape_gallery(test: ShapeTest) -> Markup:
    """Show each shape with its count as a multiple of chance; coloured if that is significant."""
    patterns = []
    for arrows, row in zip(catalogue()[0], test.shapes.itertuples(), strict=True):
        hint = f"{row.shape}: {row.observed:,} seen, {row.expected:,.1f} by chance"
        colour = theme.category(0 if row.z > 0 else 8) if row.q <= LEVEL else ""
        patterns.append(
            _drawing(SQUARE, arrows)
            | {"title": "–" if np.isnan(row.ratio) else f"{row.ratio:.2f}×", "action": ""}
            | {"note": f"{row.observed:,} seen", "colour": colour}
            | {"hint": hint if np.isnan(row.q) else f"{hint}, z {row.z:.1f}, q {row.q:.2g}"}
        )
    return render("patterns.html", patterns=patterns, columns=4)


def _drawing(nodes: Sequence[tuple[int, int]], arrows: Sequence[tuple[int, int]]) -> dict[str, Any]:
    start, end = (np.array(nodes) @ [1, 1j])[np.transpose(arrows)]
    way = (end - start) / np.abs(end - start)
    tip = end - 12 * way
    strokes = [
        start + 11 * way,
        tip,
        tip - 8 * way * np.exp(0.5j),
        tip,
        tip - 8 * way * np.exp(-0.5j),
    ]
    points = np.column_stack(strokes).ravel()
    offsets = np.arange(len(arrows) + 1) * len(strokes)
    return {
        "nodes": nodes,
        "arrows": path_data(np.column_stack([points.real, points.imag]), offsets),
    }
