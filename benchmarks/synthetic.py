"""Large made-up inputs."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely


def write_city(path: Path, junctions: int) -> Path:
    """Write a bent grid, with streets missing and some diagonals, of at least so many junctions."""
    random = np.random.default_rng(0)
    side = int(np.sqrt(junctions / 0.81)) + 2
    node = np.arange(side * side).reshape(side, side)
    lonlat = (
        np.indices((side, side)).reshape(2, -1).T + random.uniform(-0.2, 0.2, (side**2, 2))
    ) / 1200
    kinds = ((node[:-1], node[1:], 0.76), (node[:, :-1], node[:, 1:], 0.76))
    links = []
    for start, end, share in (*kinds, (node[:-1, :-1], node[1:, 1:], 0.05)):
        pairs = np.column_stack([start.ravel(), end.ravel()])
        links.append(pairs[random.random(len(pairs)) < share])
    start_at, end_at = lonlat[np.vstack(links).T]
    bend = (start_at + end_at) / 2 + random.uniform(-3e-5, 3e-5, start_at.shape)
    courses = shapely.linestrings(np.stack([start_at, bend, end_at], axis=1))
    gpd.GeoDataFrame(geometry=courses, crs=4326).to_parquet(path)
    return path
