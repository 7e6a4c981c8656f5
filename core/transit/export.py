"""A transit role result as files."""

from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from core.graph.geometry import Paths
from core.io.export import describe_input, write_results
from core.transit.analysis import SIDES, TransitRoles


def write_transit_roles(result: TransitRoles, folder: Path) -> None:
    """Write the tables as CSV, the layers as transit.gpkg, and summary.json."""
    service, crossed = result.service, result.contingency
    supernodes = result.supernodes.assign(supernode=result.supernodes.index)
    cells = {"supernodes": crossed.counts.stack(), "residual": crossed.residuals.stack()}
    tables = {
        "supernodes": supernodes,
        "stops": service.stops.assign(supernode=result.nodes.of_stop),
        "places": result.place_counts.rename_axis("supernode").reset_index(allow_duplicates=True),
        "contingency": pd.DataFrame(cells).reset_index(),
    }
    for side in SIDES:
        profiles = result.roles_of(side).profiles.rename_axis("role")
        tables[f"{side}_roles"] = profiles.reset_index(allow_duplicates=True)
    courses = Paths(service.lonlat[service.calls], service.starts).to_lines()
    layers = {
        "supernodes": [
            supernodes.astype(dict.fromkeys(supernodes.select_dtypes("category"), "str"))
        ],
        "routes": [gpd.GeoDataFrame(service.routes, geometry=courses, crs=4326)],
    }
    summary = {
        "analysis": "transit",
        "findings": result.findings,
        "notes": result.notes,
        "settings": vars(result.settings),
        "inputs": list(map(describe_input, result.inputs)),
        "places": describe_input(result.place_input) if result.place_input else None,
        "cramers_v": None if np.isnan(crossed.cramers_v) else crossed.cramers_v,
    }
    write_results(folder, "transit", tables, layers, summary)
