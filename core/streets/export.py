"""A street motif result as files."""

from collections.abc import Iterable
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from core.io.export import describe_input, in_blocks, write_results
from core.io.zones import Zones
from core.streets.analysis import StreetMotifs


def write_street_motifs(result: StreetMotifs, folder: Path, zones: Zones | None = None) -> None:
    """Write the tables as CSV, the layers as streets.gpkg, and summary.json."""
    motifs = pd.DataFrame(map(vars, result.motifs), columns=["name", "junctions", "share"])
    tables = {
        "junctions": result.junctions,
        "motifs": motifs.rename(columns={"name": "motif"}),
        "cities": result.mix.reset_index(),
        "patches": result.patches,
        "adjacency": _adjacency(result),
    }
    layers: dict[str, Iterable[gpd.GeoDataFrame]] = {
        "junctions": [result.junctions.astype({"city": "str", "motif": "str", "id": "str"})],
        "streets": (
            network.to_geodataframe(rows).astype({"name": "str"}).assign(city=name)
            for name, network in zip(result.city_names, result.networks, strict=True)
            for rows in in_blocks(len(network.ends))
        ),
    }
    if zones:
        tables["zones"] = result.zone_mix(zones).reset_index()
        layers["zones"] = [gpd.GeoDataFrame(tables["zones"], geometry=zones.shapes, crs=4326)]
    summary = {
        "analysis": "streets",
        "findings": result.findings,
        "notes": result.notes,
        "settings": vars(result.settings),
        "inputs": [
            {"name": city.name, **describe_input(city.data)}
            | {"transfer": index >= result.reference_cities}
            for index, city in enumerate(result.cities)
        ],
        "area_sha256": result.area.fingerprint if result.area else None,
        "zones_sha256": zones.fingerprint if zones else None,
        "motifs": motifs.to_dict("records"),
    }
    write_results(folder, "streets", tables, layers, summary)


def _adjacency(result: StreetMotifs) -> pd.DataFrame:
    counts, names = result.adjacency(), np.array(result.motif_names, object)
    one, other = np.triu_indices(len(names))
    ends = np.where(one == other, 2, 1)
    table = {
        "motif": names[one],
        "neighbour": names[other],
        "links": counts.observed[one, other] // ends,
        "expected": counts.expected[one, other] / ends,
    }
    return pd.DataFrame(table)
