"""Maps as SVG, with legend, scale and credits, from the description that the canvas draws."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

import numpy as np
from markupsafe import Markup

from core.arrays import Floats, Ints
from core.graph.geometry import Paths, mercator
from dashboard.figures.layers import DIMMED, Atlas, Bounds, Layer, Scene
from dashboard.figures.markup import render

WIDTH, HEIGHT, PADDING = 800, 600, 28
THUMBNAIL_POINTS = 40_000
LEGEND_COLUMN = 400


def svg_map(atlas: Atlas, views: Mapping[int, Bounds]) -> str:
    """Draw every map, whole or within the bounds that ``views`` gives for its index."""
    maps = [_scene(each, views.get(index, each.bounds)) for index, each in enumerate(atlas.scenes)]
    columns = min(len(maps), 2 if len(maps) == 4 else 3)
    return str(
        render(
            "map.svg",
            atlas=atlas,
            maps=maps,
            columns=columns,
            width=WIDTH,
            height=HEIGHT,
            legend_columns=columns * WIDTH // LEGEND_COLUMN,
            legend_column=LEGEND_COLUMN,
        )
    )


def _scene(scene: Scene, bounds: Bounds) -> dict[str, Any]:
    low, high = mercator(np.reshape(bounds, (2, 2)))
    room = np.array([WIDTH, HEIGHT]) - 2 * PADDING
    unit = max(((high - low) / room).max(), 0.1)
    metres_per_pixel = unit * math.cos(math.radians((bounds[1] + bounds[3]) / 2))
    marks: list[dict[str, Any]] = []
    for layer in scene.layers:
        xy = (mercator(layer.lonlat) - (low + high) / 2) / [unit, -unit] + [WIDTH / 2, HEIGHT / 2]
        marks += _marks(layer, xy, layer.size.pixels(metres_per_pixel))

    longest = 120 * metres_per_pixel
    decade = 10 ** math.floor(math.log10(longest))
    metres = max(step * decade for step in (1, 2, 5) if step * decade <= longest)
    scale = f"{metres / 1000:g} km" if metres >= 1000 else f"{metres:g} m"
    scale = "" if scene.is_layout else scale
    return {
        "title": scene.title,
        "note": scene.note,
        "marks": marks,
        "scale": scale,
        "bar": metres / metres_per_pixel,
    }


def _marks(layer: Layer, xy: Floats, size: float) -> Iterator[dict[str, Any]]:
    """Yield one mark for each class, and for its dimmed features, so that editors can select it."""
    offsets = layer.shapes.offsets if isinstance(layer.shapes, Paths) else np.arange(len(xy) + 1)
    if not len(xy):
        return
    low, high = (extreme.reduceat(xy, offsets[:-1]) for extreme in (np.minimum, np.maximum))
    visible = np.all((high >= 0) & (low <= (WIDTH, HEIGHT)), axis=1)
    classes = np.zeros(len(visible), int) if layer.classes is None else layer.classes
    lit = np.ones(len(visible), bool) if layer.lit is None else layer.lit
    for is_lit in (False, True):
        for index, style in enumerate(layer.styles):
            chosen = np.flatnonzero(visible & (lit == is_lit) & (classes == index))
            if not len(chosen):
                continue
            mark = {"style": style, "size": size, "opacity": 1 if is_lit else DIMMED}
            if layer.kind == "points":
                yield mark | {"points": xy[chosen].round(1).tolist(), "path": ""}
                continue
            lines = Paths(xy, offsets).take(chosen)
            path = path_data(lines.lonlat, lines.offsets)
            if layer.kind == "arrows":
                path += _heads(lines.lonlat, lines.offsets, size)
            yield mark | {"points": [], "path": path}


def thumbnail(shapes: Floats | Paths) -> Markup:
    """Draw data small, or an even sample of them. A point is a line of no length."""
    paths = (
        shapes if isinstance(shapes, Paths) else Paths.straight(np.stack([shapes, shapes], axis=1))
    )
    if not len(paths):
        return Markup()
    paths = paths.take(np.arange(0, len(paths), len(paths.lonlat) // THUMBNAIL_POINTS + 1))
    xy = mercator(paths.lonlat) * [1, -1]
    xy = (xy - xy.min(axis=0)) * 300 / (np.ptp(xy, axis=0).max() or 1)
    width, height = xy.max(axis=0).round() + 8
    return render(
        "thumbnail.svg",
        path=path_data(xy, paths.offsets),
        width=width,
        height=height,
        are_points=not isinstance(shapes, Paths),
    )


def path_data(xy: Floats, offsets: Ints) -> str:
    """Spell lines as the ``d`` of an SVG path."""
    points = [f"{x:.1f} {y:.1f}" for x, y in xy.tolist()]
    return "".join("M" + "L".join(points[start:end]) for start, end in pairwise(offsets.tolist()))


def _heads(xy: Floats, offsets: Ints, width: float) -> str:
    end, before = (xy[offsets[1:] - back] @ [1, 1j] for back in (1, 2))
    tip = end + 0.35 * (before - end)
    barb = np.minimum(4 + 2 * width, np.abs(before - end) / 3) * np.exp(1j * np.angle(before - end))
    corners = np.column_stack(
        [tip + barb * np.exp(0.45j), tip, tip + barb * np.exp(-0.45j)]
    ).ravel()
    return path_data(np.column_stack([corners.real, corners.imag]), np.arange(len(tip) + 1) * 3)
