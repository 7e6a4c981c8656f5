"""Results to files."""

import json
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from importlib.metadata import version
from itertools import chain
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd
import pyarrow as pa
import pyogrio

from core.errors import InputError
from core.io.source import Source

FORMULA_START = r"^(?=[=+\-@\t\r])"
BLOCK = 100_000
VERSIONED = ("citypatterns", "infomap", "numpy", "numba", "geopandas", "shapely", "osmium")


def to_csv(table: pd.DataFrame) -> str:
    """Return a table as CSV text."""
    return _spreadsheet_safe(table).to_csv(index=False)


def _spreadsheet_safe(table: pd.DataFrame) -> pd.DataFrame:
    """Mark text that a spreadsheet would run as a formula."""
    safe = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    for place, (_, values) in enumerate(safe.items()):
        if not pd.api.types.is_numeric_dtype(values):
            safe.isetitem(place, values.astype("str").str.replace(FORMULA_START, "'", regex=True))
    return safe.set_axis(
        safe.columns.astype("str").str.replace(FORMULA_START, "'", regex=True), axis=1
    )


def write_results(
    folder: Path,
    name: str,
    tables: Mapping[str, pd.DataFrame],
    layers: Mapping[str, Iterable[gpd.GeoDataFrame]],
    summary: Mapping[str, Any],
) -> None:
    """Write a CSV file per table, ``name``.gpkg and summary.json. A failure replaces no file.

    Each layer comes in blocks of rows, so that its geometry is never in memory all at once.
    """
    summary = {**summary, "versions": {package: version(package) for package in VERSIONED}}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for title, table in tables.items():
                _spreadsheet_safe(table).to_csv(Path(scratch, f"{title}.csv"), index=False)
            for title, layer in layers.items():
                _write_layer(Path(scratch, f"{name}.gpkg"), title, iter(layer))
            text = json.dumps(summary, indent=2, ensure_ascii=False)
            Path(scratch, "summary.json").write_text(text + "\n", "utf-8")
            for file in Path(scratch).iterdir():
                shutil.move(file, folder / file.name)
    except OSError as error:
        raise InputError(f"Nothing can be written to {folder}: {error.strerror}.") from error


def describe_input(data: Any) -> dict[str, Any]:
    """Describe a file, or a data set in memory, for summary.json."""
    if not isinstance(data, Source):
        return {"sha256": data.fingerprint}
    details = {"sha256": data.sha256, "options": dict(data.options), "credit": data.credit}
    return {"file": data.path.name, **details}


def in_blocks(rows: int) -> Iterator[slice]:
    """Split a layer's rows into blocks; an empty layer is one empty block."""
    return (slice(start, start + BLOCK) for start in range(0, max(rows, 1), BLOCK))


def _write_layer(path: Path, title: str, blocks: Iterator[gpd.GeoDataFrame]) -> None:
    first = next(blocks)
    kinds = set(first.geom_type)
    tables = (pa.table(block.to_arrow(index=False)) for block in chain([first], blocks))
    head = next(tables)
    batches = (batch for table in chain([head], tables) for batch in table.to_batches())
    pyogrio.write_arrow(
        pa.RecordBatchReader.from_batches(head.schema, batches),
        path,
        layer=title,
        geometry_name="geometry",
        geometry_type=kinds.pop() if len(kinds) == 1 else "Unknown",
        crs="EPSG:4326",
    )
