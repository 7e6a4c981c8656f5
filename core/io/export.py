"""Tables, layers and networks as files."""

from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import geopandas as gpd
import networkx as nx
import pandas as pd
import pyarrow as pa
import pyogrio

FORMULA_START = r"^(?=[=+\-@\t\r])"
NOT_IN_XML = "[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]"
BLOCK = 100_000

Blocks = Iterable[gpd.GeoDataFrame]


class TableGraph(NamedTuple):
    """``nodes`` is indexed by id. The first two columns of ``links`` hold such ids."""

    nodes: pd.DataFrame
    links: pd.DataFrame
    directed: bool = False


def to_csv(table: pd.DataFrame) -> str:
    """Return a table as CSV text."""
    return spreadsheet_safe(table).to_csv(index=False)


def spreadsheet_safe(table: pd.DataFrame) -> pd.DataFrame:
    """Mark text that a spreadsheet would run as a formula."""
    return _with_text_changed(table, FORMULA_START, "'")


def _with_text_changed(table: pd.DataFrame, pattern: str, new: str) -> pd.DataFrame:
    """Replace in the heads and in all cells but numbers, and leave out any geometry."""
    safe = pd.DataFrame(table).drop(columns="geometry", errors="ignore")
    for place, (_, values) in enumerate(safe.items()):
        if not pd.api.types.is_numeric_dtype(values):
            safe.isetitem(place, values.astype("str").str.replace(pattern, new, regex=True))
    return safe.set_axis(safe.columns.astype("str").str.replace(pattern, new, regex=True), axis=1)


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


def write_graphml(path: Path, tables: TableGraph) -> None:
    """Write a network, with each node's and link's known values."""
    graph = nx.DiGraph() if tables.directed else nx.Graph()
    ids = tables.nodes.index.astype("str").str.replace(NOT_IN_XML, "\ufffd", regex=True)
    ends = (ids[tables.nodes.index.get_indexer(tables.links.iloc[:, end])] for end in (0, 1))
    graph.add_nodes_from(zip(ids, _known_values(tables.nodes), strict=True))
    graph.add_edges_from(zip(*ends, _known_values(tables.links.iloc[:, 2:]), strict=True))
    nx.write_graphml_xml(graph, path, prettyprint=False, named_key_ids=False)


def _known_values(table: pd.DataFrame) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = [{} for _ in range(len(table))]
    for name, values in _with_text_changed(table, NOT_IN_XML, "\ufffd").items():
        known = values.reset_index(drop=True).dropna()
        for row, value in zip(known.index.tolist(), known.tolist(), strict=True):
            rows[row][name] = value
    return rows
