"""A district result as files."""

from typing import Any

import geopandas as gpd
import pandas as pd

from core.districts.analysis import Districts
from core.io.export import Blocks
from core.io.graphml import TableGraph
from core.io.outputs import Outputs, Part, describe_input


def _nodes(result: Districts) -> gpd.GeoDataFrame:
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


def district_outputs(result: Districts) -> Outputs:
    """List the files."""
    tables = {
        "nodes": Part("Streets", lambda: _nodes(result)),
        "links": Part("Links and their equilibrium", lambda: _links(result)),
        "districts": Part("Districts", lambda: result.districts.reset_index()),
        "modes": Part("Modes", lambda: result.spectrum.reset_index()),
    }
    if score := result.score:
        tables["contingency"] = Part("Against the reference", score.contingency.reset_index)
        tables["score"] = Part("Scores", score.agreement.reset_index, False)
    layers: dict[str, Part[Blocks]] = {
        "streets": Part(
            "Streets", lambda: [_nodes(result).set_geometry(result.dual.to_lines(), crs=4326)]
        ),
        "districts": Part("District outlines", lambda: [result.outlines.reset_index()]),
    }
    network = Part(
        "The graph that is walked on", lambda: TableGraph(_nodes(result), _links(result))
    )
    return Outputs("districts", lambda: _summary(result), tables, layers, {"streets": network})


def _links(result: Districts) -> pd.DataFrame:
    links = pd.DataFrame(result.dual.graph.links, columns=["start", "end"])
    lengths = result.equilibrium.links.rename(columns={"length": "equilibrium_length"})
    return links.merge(lengths, how="left")


def _summary(result: Districts) -> dict[str, Any]:
    score = result.score
    return {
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
