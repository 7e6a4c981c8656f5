"""All that a result can give as files. Each part is made only when it is written."""

import json
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path
from typing import Any, Generic, TypeVar

import pandas as pd

from core.errors import CityPatternsError, InputError, SettingError
from core.io.export import Blocks, spreadsheet_safe, write_layer
from core.io.graphml import TableGraph, write_graphml
from core.io.options import EXTRA_FILES
from core.io.source import Source
from core.steps import Progress, quiet

T = TypeVar("T")
VERSIONED = ("citypatterns", "infomap", "numpy", "numba", "geopandas", "shapely", "osmium")
SLOW_ROWS = 50_000
SUMMARY = "summary.json"


@dataclass(frozen=True)
class Part(Generic[T]):
    """A table, layer or network. One that is not ``usual`` is written only on request."""

    title: str
    make: Callable[[], T]
    usual: bool = True


@dataclass(frozen=True)
class Outputs:
    """The parts by file name, the main table first. ``name`` is that of the joint GeoPackage."""

    name: str
    describe: Callable[[], dict[str, Any]]
    tables: Mapping[str, Part[pd.DataFrame]]
    layers: Mapping[str, Part[Blocks]] = field(default_factory=dict)
    networks: Mapping[str, Part[TableGraph]] = field(default_factory=dict)

    @property
    def summary(self) -> dict[str, Any]:
        """The findings, notes, settings, inputs and versions."""
        return self.describe() | {"versions": {each: version(each) for each in VERSIONED}}

    def write_file(self, folder: Path, file_name: str, progress: Progress = quiet) -> None:
        """Write one part in the format that its suffix names, or the summary."""
        name, _, suffix = file_name.rpartition(".")
        path, stage = folder / file_name, f"Writing {file_name}"
        if file_name == SUMMARY:
            _write_summary(path, self.summary)
        elif suffix == "csv" and name in self.tables:
            table = self.tables[name].make()
            progress(stage, slow=len(table) > SLOW_ROWS)
            spreadsheet_safe(table).to_csv(path, index=False)
        elif suffix in ("gpkg", "geojson") and name in self.layers:
            blocks = self.layers[name].make()
            progress(stage, slow=not isinstance(blocks, list) or len(blocks[0]) > SLOW_ROWS / 2)
            write_layer(path, name, blocks)
        elif suffix == "graphml" and name in self.networks:
            graph = self.networks[name].make()
            progress(stage, slow=len(graph.links) > 2 * SLOW_ROWS)
            write_graphml(path, graph)
        else:
            raise SettingError("This result has no such file.")

    def write(
        self, folder: Path, also: Collection[str] = (), progress: Progress = quiet
    ) -> list[str]:
        """Write the usual parts and any of `EXTRA_FILES`. A failure replaces no file.

        Only the main table is essential. Return a note on each other part that passed a limit.
        """
        if unknown := sorted(set(also) - EXTRA_FILES.keys()):
            raise SettingError(f"{unknown[0]!r} is not one of {', '.join(EXTRA_FILES)}.")
        tables, layers = (
            [name for name, part in parts.items() if part.usual or "all" in also]
            for parts in (self.tables, self.layers)
        )
        files = [f"{name}.csv" for name in tables[1:]]
        files += [f"{name}.geojson" for name in layers if "geojson" in also]
        files += [f"{name}.graphml" for name in self.networks if "graphml" in also]
        notes: list[str] = []
        with drafted(folder) as draft:
            self.write_file(draft, f"{tables[0]}.csv", progress)
            for file_name in files:
                with _noting(file_name, notes):
                    self.write_file(draft, file_name, progress)
            for name in layers:
                with _noting(f"The layer {name}", notes):
                    progress(f"Writing the layer {name}")
                    write_layer(draft / f"{self.name}.gpkg", name, self.layers[name].make())
            summary = self.summary
            _write_summary(draft / SUMMARY, summary | {"notes": [*summary["notes"], *notes]})
        return notes


@contextmanager
def drafted(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files go to ``folder`` once all of them are whole."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as scratch:
            yield Path(scratch)
            for file in Path(scratch).iterdir():
                shutil.move(file, folder / file.name)
    except OSError as error:
        raise InputError(f"Nothing can be written to {folder}: {error.strerror}.") from error


@contextmanager
def _noting(what: str, notes: list[str]) -> Iterator[None]:
    try:
        yield
    except CityPatternsError as error:
        notes.append(f"{what} is left out. {error}")


def _write_summary(path: Path, summary: Mapping[str, Any]) -> None:
    path.write_text(json.dumps(summary, indent=2, ensure_ascii=False) + "\n", "utf-8")


def describe_input(data: Any) -> dict[str, Any]:
    """Describe a file, or a data set in memory, for the summary."""
    if not isinstance(data, Source):
        return {"sha256": data.fingerprint}
    details = {"sha256": data.sha256, "options": dict(data.options), "credit": data.credit}
    return {"name": data.name, "file": data.path.name, **details}
