"""An answer of the lab as files."""

from collections.abc import Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import shapely

from core.io.export import describe_input, write_results
from core.networks.analysis import MotifLab
from core.networks.answers import Answer
from core.networks.query import Search
from core.networks.questions import COMMON, QUESTIONS


def instance_layer(lab: MotifLab, found: Search) -> gpd.GeoDataFrame:
    """Return each listed instance as lines. The network must have positions."""
    assert lab.network.lonlat is not None
    lines = (
        shapely.linestrings(lab.network.lonlat[found.links])
        if len(found.links)
        else np.empty((0, 1), object)
    )
    return gpd.GeoDataFrame(
        lab.instances(found), geometry=shapely.multilinestrings(lines), crs=4326
    )


def write_answer(
    lab: MotifLab, question: str, answer: Answer, folder: Path, others: Sequence[MotifLab] = ()
) -> None:
    """Write the tables as CSV, what has positions as network.gpkg, and summary.json."""
    layers = {}
    if (lonlat := lab.network.lonlat) is not None:
        for name, table in answer.tables.items():
            if "node" in table:
                numbers = table.astype(dict.fromkeys(table.columns[1:], float))
                layers[name] = [
                    gpd.GeoDataFrame(numbers, geometry=shapely.points(lonlat), crs=4326)
                ]
        if question == "search":
            layers["instances"] = [instance_layer(lab, lab.search())]
    summary = {
        "analysis": f"network {question}",
        "findings": answer.findings,
        "method": answer.method,
        "notes": lab.notes,
        "directed": lab.directed,
        "settings": {
            name: getattr(lab.settings, name) for name in (*COMMON, *QUESTIONS[question].settings)
        },
        "inputs": [
            describe_input(origin) for each in (lab, *others) for origin in each.data.origins
        ],
    }
    write_results(folder, "network", answer.tables, layers, summary)
