"""Tables and layers as files."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio

FORMULA_START = r"^(?=[=+\-@\t\r])"
BLOCK = 100_000

Blocks = Iterable[gpd.GeoDataFrame]


def to_csv(table: pd.DataFrame) -> str:
    """Return a table as CSV text."""
    return spreadsheet_safe(table).to_csv(index=False)


def spreadsheet_safe(table: pd.DataFrame) -> pd.DataFrame:
    """Mark text that a spreadsheet would run as a formula."""
    safe = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    for place, (_, values) in enumerate(safe.items()):
        if not pd.api.types.is_numeric_dtype(values):
            safe.isetitem(place, values.astype("str").str.replace(FORMULA_START, "'", regex=True))
    return safe.set_axis(
        safe.columns.astype("str").str.replace(FORMULA_START, "'", regex=True), axis=1
    )


def in_blocks(rows: int) -> Iterator[slice]:
    """Split a layer's rows into blocks; an empty layer is one empty block."""
    return (slice(start, start + BLOCK) for start in range(0, max(rows, 1), BLOCK))


def write_layer(path: Path, name: str, blocks: Blocks) -> None:
    """Write GeoJSON, or add to a GeoPackage. The geometry is never in memory all at once."""
    frames = map(_for_gis, blocks)
    first = next(frames)
    kinds = set(first.geom_type)
    tables = (pa.table(block.to_arrow(index=False)) for block in chain([first], frames))
    head = next(tables)
    batches = (batch for table in chain([head], tables) for batch in table.to_batches())
    pyogrio.write_arrow(
        pa.RecordBatchReader.from_batches(head.schema, batches),
        path,
        layer=name,
        geometry_name="geometry",
        geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
        crs="EPSG:4326",
        layer_options={"RFC7946": "YES"} if path.suffix == ".geojson" else None,
    )


def _for_gis(block: gpd.GeoDataFrame) -> gpd.GeoDataFrame:
    """A GIS would show a category as its number, and has no type for mixed objects."""
    texts = (name for name, kind in block.dtypes.items() if str(kind) in ("category", "object"))
    return block.astype(dict.fromkeys(texts, "str"))
