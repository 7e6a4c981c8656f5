"""Named polygons: districts to summarise by, or a study area."""

import hashlib
import os
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from functools import cached_property
from itertools import compress
from typing import Any, TypeAlias

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from core.arrays import Floats, Ints
from core.errors import InputError, SettingError
from core.graph.geometry import Paths
from core.io.formats import FORMATS, opened
from core.io.gis import as_text, parts_of, read_frames, to_lonlat
from core.io.limits import check_rows
from core.io.options import NO_COLUMN, given_options
from core.io.osm_boundaries import read_boundaries
from core.io.source import Source, find_source
from core.left_out import LeftOut

ZoneData: TypeAlias = str | os.PathLike[str] | gpd.GeoDataFrame | Source


@dataclass(frozen=True, eq=False)
class Zones:
    """Areas in longitude and latitude, sorted by name."""

    names: tuple[str, ...]
    shapes: NDArray[Any]
    columns: tuple[str, ...] = ()
    name_column: str | None = None
    left_out: LeftOut = field(default_factory=LeftOut)
    credit: str = ""

    @cached_property
    def fingerprint(self) -> str:
        """A hash of the names and shapes."""
        content = b"".join([repr(self.names).encode(), *shapely.to_wkb(self.shapes)])
        return hashlib.sha256(content).hexdigest()

    def only(self, names: Sequence[str]) -> "Zones":
        """Return the zones with these names, in any letter case; all of them if none is named."""
        known = [name.casefold() for name in self.names]
        for name in names:
            if name.casefold() not in known:
                close = get_close_matches(name, self.names, cutoff=0)
                raise InputError(
                    f"No polygon is named {name!r}. The nearest are {', '.join(close)}."
                )
        kept = np.isin(known, [name.casefold() for name in names] or known)
        return Zones(tuple(compress(self.names, kept)), self.shapes[kept], credit=self.credit)

    @property
    def outlines(self) -> Paths:
        """Every ring of every zone."""
        return Paths.around(self.shapes)

    def members(self, lonlat: Floats) -> tuple[Ints, Ints]:
        """Return (zone, point) pairs. Zones may overlap, so a point may be in several."""
        zone, point = shapely.STRtree(shapely.points(lonlat)).query(self.shapes, "intersects")
        return zone, point


def read_zones(data: ZoneData, name_column: str | None = None, **options: str | None) -> Zones:
    """Read polygons from a GIS file, a GeoDataFrame, or OpenStreetMap's boundaries.

    Rows with one name form one zone.

    Without a ``name_column``, the names come from the column called "name" or else from the text
    column with the most different values. ``options`` are ``crs`` and ``layer``.
    """
    if isinstance(data, gpd.GeoDataFrame):
        return _zones(data, name_column, given_options(options))
    source = data if isinstance(data, Source) else find_source(data, **options)
    zones = _from_file(source, name_column or source.options.get("name_column"))
    return replace(zones, credit=source.credit)


def _from_file(source: Source, name_column: str | None) -> Zones:
    with source.blamed(), opened(source.path, source.options.get("layer")) as path:
        if FORMATS[path.suffix.lower()] == "osm":
            return _zones(read_boundaries(path, source.options.get("layer")), name_column, {})
        if FORMATS[path.suffix.lower()] != "gis":
            raise InputError("Zones must be polygons in GeoJSON, GeoPackage, Parquet or Shapefile.")
        frames = []
        for frame in read_frames(path, "Polygon", source.options):
            frames.append(frame)
            check_rows(sum(map(len, frames)))
        frame = pd.concat(frames) if frames else gpd.GeoDataFrame(geometry=[])
        return _zones(frame, name_column, dict(source.options))


def as_zones(data: ZoneData | Zones | None) -> Zones | None:
    """Read polygons, unless they have been read or there are none."""
    return data if data is None or isinstance(data, Zones) else read_zones(data)


def drawn_polygon(corners: str) -> shapely.Geometry:
    """Read "lon,lat,lon,lat,...". Two corners make a box."""
    with suppress(ValueError):
        lonlat = np.array(corners.split(","), float).reshape(-1, 2)
        if (np.abs(lonlat) <= (180, 90)).all():
            shape = shapely.box(*lonlat.ravel()) if len(lonlat) == 2 else shapely.Polygon(lonlat)
            if (shape := shapely.make_valid(shape, method="structure", keep_collapsed=False)).area:
                return shape
    raise SettingError("A drawn area needs the longitude and latitude of each of its corners.")


def _zones(frame: gpd.GeoDataFrame, name_column: str | None, options: dict[str, str]) -> Zones:
    polygons, rows = parts_of(frame, shapely.GeometryType.POLYGON)
    if not len(polygons):
        raise InputError("It holds no polygons. Zones must be areas, not lines or points.")
    polygons = shapely.transform(polygons, lambda xy: to_lonlat(xy, frame.crs, options))
    polygons = shapely.make_valid(polygons, method="structure", keep_collapsed=False)
    table, left_out = frame.drop(columns=frame.geometry.name).reset_index(drop=True), LeftOut()
    left_out.sift(table, {"no polygon": np.bincount(rows, minlength=len(table)) == 0})
    names, used = _names(table, name_column)
    zones = gpd.GeoDataFrame({"name": names[rows]}, geometry=polygons).dissolve("name")
    return Zones(
        tuple(zones.index), zones.geometry.to_numpy(), tuple(map(str, table)), used, left_out
    )


def _names(table: pd.DataFrame, wanted: str | None) -> tuple[NDArray[Any], str | None]:
    columns = {str(name).lower(): table[name] for name in table.columns}
    if wanted == NO_COLUMN:
        columns, wanted = {}, None
    if wanted and wanted.lower() not in columns:
        raise InputError(f"It has no column {wanted!r}, only {', '.join(map(str, table.columns))}.")
    chosen = columns.get((wanted or "name").lower())
    if chosen is None:
        texts = [each for each in columns.values() if pd.api.types.is_string_dtype(each.dropna())]
        chosen = max(texts, key=pd.Series.nunique, default=pd.Series([""] * len(table)))
    names = as_text(chosen).to_numpy(object)
    return np.where(
        names == "", [f"Zone {row + 1}" for row in range(len(names))], names
    ), chosen.name
