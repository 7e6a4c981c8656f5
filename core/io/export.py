"""Results to files."""

import json
import shutil
import tempfile
from collections.abc import Mapping
from importlib.metadata import version
from pathlib import Path
from typing import Any

import geopandas as gpd
import pandas as pd

from core.errors import InputError

FORMULA_START = r"^(?=[=+\-@\t\r])"
VERSIONED = ("citypatterns", "infomap", "numpy", "numba", "geopandas", "shapely", "osmium")


def to_csv(table: pd.DataFrame) -> str:
    """Write a table so that a spreadsheet shows its text as text, and runs none as a formula."""
    safe = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    for name in safe.select_dtypes(exclude=["number", "bool"]):
        safe[name] = safe[name].astype("str").str.replace(FORMULA_START, "'", regex=True)
    return str(safe.to_csv(index=False, lineterminator="\n"))


def write_results(
    folder: Path,
    name: str,
    tables: Mapping[str, pd.DataFrame],
    layers: Mapping[str, gpd.GeoDataFrame],
    summary: Mapping[str, Any],
) -> None:
    """Write a CSV file per table, ``name``.gpkg and summary.json. A failure replaces no file."""
    summary = {**summary, "versions": {package: version(package) for package in VERSIONED}}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            for title, table in tables.items():
                Path(scratch, f"{title}.csv").write_text(to_csv(table), "utf-8")
            for title, layer in layers.items():
                layer.to_file(Path(scratch, f"{name}.gpkg"), layer=title, use_arrow=True)
            text = json.dumps(summary, indent=2, ensure_ascii=False)
            Path(scratch, "summary.json").write_text(text + "\n", "utf-8")
            for file in Path(scratch).iterdir():
                shutil.move(file, folder / file.name)
    except OSError as error:
        raise InputError(f"Nothing can be written to {folder}: {error.strerror}.") from error
