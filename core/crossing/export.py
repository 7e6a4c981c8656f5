"""A crossing as files."""

from typing import Any

import geopandas as gpd
import pandas as pd

from core.crossing.analysis import Crossing
from core.io.export import Blocks
from core.io.outputs import Outputs, Part, describe_input
from core.labels import numbered


def crossing_outputs(result: Crossing) -> Outputs:
    """List the files."""
    table = Part("Every group and kind, with intervals", lambda: result.table)
    layer = Part("Groups, with a column for each kind", lambda: _groups(result))
    return Outputs("combined", lambda: _summary(result), {"combined": table}, {"groups": layer})


def _groups(result: Crossing) -> Blocks:
    table = result.table
    kinds, groups = table["kind"].unique(), table["group"].unique()
    wide = table.pivot(index="group", columns="kind", values="value").loc[groups, kinds]
    prefix = "rate" if result.as_rate else "share"
    wide.columns = numbered([f"{prefix}_{kind.lower()}" for kind in kinds])  # a GIS ignores case
    wide.insert(0, "base", table["base"].to_numpy()[: len(groups)])
    shapes = result.groups.shapes()[pd.Index(result.groups.names).get_indexer(groups)]
    return [gpd.GeoDataFrame(wide.reset_index(), geometry=shapes, crs=4326)]


def _summary(result: Crossing) -> dict[str, Any]:
    return {
        "analysis": "combine",
        "findings": result.findings,
        "notes": result.notes,
        "measure": "rate" if result.as_rate else "share",
        "unit": result.groups.unit if result.as_rate else result.things.unit,
        "settings": vars(result.settings),
        "inputs": list(map(describe_input, result.inputs)),
        "finished_results": {
            layer: {"fingerprint": own.fingerprint, "settings": vars(own.settings)}
            for layer, own in result.results.items()
        },
    }
