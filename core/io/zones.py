"""Named polygons: districts to summarise by, or a study area."""

import hashlib
import os
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.errors import InputError
from core.graph.geometry import Paths
from core.io.formats import FORMATS, opened
from core.io.gis import as_text, parts_of, read_frames, to_lonlat
from core.io.options import given_options
from core.io.source import Source, find_source

ZoneData: TypeAlias = str | os.PathLike[str] | gpd.GeoDataFrame | Source


@dataclass(frozen=True, eq=False)
class Zones:
    """Areas in longitude and latitude, sorted by name."""

    names: tuple[str, ...]
    shapes: NDArray[Any]

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the shapes."""
        return hashlib.sha256(b"".join(shapely.to_wkb(self.shapes))).hexdigest()

    @property
    def outlines(self) -> Paths:
        """Every ring of every zone."""
        return Paths.from_lines(shapely.get_rings(shapely.get_parts(self.shapes)))

    def members(self, lonlat: Floats) -> tuple[Ints, Ints]:
        """Return (zone, point) pairs. Zones may overlap, so a point may be in several."""
        zone, point = shapely.STRtree(shapely.points(lonlat)).query(self.shapes, "intersects")
        return zone, point


def read_zones(data: ZoneData, name_column: str | None = None, **options: str | None) -> Zones:
    """Read polygons from a GIS file or a GeoDataFrame. Rows with one name form one zone.

    Without a ``name_column``, the names come from the column called "name" or else from the text
    column with the most different values. ``options`` are ``crs`` and ``layer``.
    """
    if isinstance(data, gpd.GeoDataFrame):
        return _zones(data, name_column, given_options(options))
    source = data if isinstance(data, Source) else find_source(data, **options)
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        if FORMATS[path.suffix.lower()] != "gis":
            raise InputError("Zones must be polygons in GeoJSON, GeoPackage, Parquet or Shapefile.")
        frames = list(read_frames(path, "Polygon", source.options))
        frame = pd.concat(frames) if frames else gpd.GeoDataFrame(geometry=[])
        return _zones(frame, name_column, dict(source.options))


def _zones(frame: gpd.GeoDataFrame, name_column: str | None, options: dict[str, str]) -> Zones:
    polygons, rows = parts_of(frame, shapely.GeometryType.POLYGON)
    if not len(polygons):
        raise InputError("It holds no polygons. Zones must be areas, not lines or points.")
    polygons = shapely.transform(polygons, lambda xy: to_lonlat(xy, frame.crs, options))
    polygons = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    names = _names(frame.drop(columns=frame.geometry.name), name_column)[rows]
    zones = gpd.GeoDataFrame({"name": names}, geometry=polygons).dissolve("name")
    return Zones(tuple(zones.index), zones.geometry.to_numpy())


def _names(table: pd.DataFrame, wanted: str | None) -> NDArray[Any]:
    columns = {str(name).lower(): table[name] for name in table.columns}
    if wanted and wanted.lower() not in columns:
        raise InputError(f"It has no column {wanted!r}, only {', '.join(map(str, table.columns))}.")
    chosen = columns.get((wanted or "name").lower())
    if chosen is None:
        texts = [each for each in columns.values() if pd.api.types.is_string_dtype(each.dropna())]
        chosen = max(texts, key=pd.Series.nunique, default=pd.Series([""] * len(table)))
    names = as_text(chosen).to_numpy(object)
    return np.where(names == "", [f"Zone {row + 1}" for row in range(len(names))], names)
