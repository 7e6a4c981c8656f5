"""A district result as files."""

from pathlib import Path

import geopandas as gpd
import pandas as pd

from core.districts.analysis import Districts
from core.io.export import describe_input, write_results


def node_table(result: Districts) -> gpd.GeoDataFrame:
    """Return the nodes, with their space syntax and their numbers."""
    measures = result.syntax(), result.syntax(local=True).add_prefix("local_")
    table = result.nodes.join(pd.concat(measures, axis=1))
    return table.assign(node=table.index)


def sampling_note(result: Districts) -> list[str]:
    """Say how far space syntax may be off, if its paths were sampled."""
    if not (errors := result.syntax().attrs["errors"]):
        return []
    return [
        "Whole-city integration and choice come from a sample of paths. The largest standard "
        f"errors are {errors[0]:.1%} of a mean depth, and {errors[1]:.1%} of the highest choice."
    ]


def write_districts(result: Districts, folder: Path) -> None:
    """Write the tables as CSV, the layers as districts.gpkg, and summary.json."""
    nodes, score = node_table(result), result.score
    links = pd.DataFrame(result.dual.graph.links, columns=["start", "end"])
    lengths = result.equilibrium.links.rename(columns={"length": "equilibrium_length"})
    tables = {
        "nodes": nodes,
        "links": links.merge(lengths, how="left"),
        "districts": result.districts.reset_index(),
        "modes": result.spectrum.reset_index(),
    }
    if score:
        tables["contingency"] = score.contingency.reset_index()
    streets = nodes.astype(dict.fromkeys(["name", *nodes.select_dtypes("category")], "str"))
    layers = {
        "streets": [streets.set_geometry(result.dual.to_lines(), crs=4326)],
        "districts": [result.outlines.reset_index()],
    }
    summary = {
        "analysis": "districts",
        "findings": result.findings,
        "notes": [*result.notes, *sampling_note(result)],
        "settings": vars(result.settings),
        "inputs": [describe_input(result.streets)],
        "area_sha256": result.area.fingerprint if result.area else None,
        "reference_sha256": result.reference.fingerprint if result.reference else None,
        "score": score.agreement.to_dict("index") if score and score.nodes else None,
        "volume_entropy": None if result.equilibrium.problem else result.equilibrium.entropy,
    }
    write_results(folder, "districts", tables, layers, summary)
