"""An event network result as files."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import geopandas as gpd
import numpy as np
import pandas as pd

from core.errors import InputError
from core.events import findings
from core.events.analysis import EventNetworks
from core.events.instances import earlier_first
from core.graph.geometry import Paths, distance_m
from core.io.export import describe_input, write_results

MOST_LINKS = 500_000


def slots_table(result: EventNetworks, radii: Sequence[float]) -> pd.DataFrame:
    """Return a row per slot and radius: the tests, then the network's statistics."""
    tests = pd.concat(series.slots for series in result.study(radii))
    return tests.merge(result.statistics(radii), on=["slot", "radius_m", "events", "links"])


def write_event_networks(result: EventNetworks, radii: Sequence[float], folder: Path) -> None:
    """Write the tables as CSV, the layers as events.gpkg, and summary.json."""
    study = result.study(radii)
    smallest = result.with_settings(radius=study[0].radius)
    tables = {
        "slots": slots_table(result, radii),
        "distances": result.curve.bands,
        "shapes": smallest.shapes.shapes.assign(radius_m=study[0].radius),
    }
    layers = {"events": iter([result.events])}
    notes = result.notes
    try:
        tables["knox"] = result.knox.cells
    except InputError as error:
        notes.append(str(error))
    if study[0].slots["links"].sum() <= MOST_LINKS:
        layers["links"] = _links(smallest)
    else:
        notes.append(f"The layer of links is left out, since it would have over {MOST_LINKS:,}.")
    summary = {
        "analysis": "events",
        "findings": [result.findings, *(findings.motifs(each, result.slotted) for each in study)],
        "notes": notes,
        "settings": vars(result.settings) | {"radius": [each.radius for each in study]},
        "inputs": [describe_input(result.data) | {"columns": dict(result.rows.roles)}],
        "suggested_radius_m": result.curve.suggested_radius,
        "pooled": [
            {"radius_m": each.radius, "p": each.pooled_p, **each.pooled_z.add_prefix("z_")}
            for each in study
            if not np.isnan(each.pooled_p) and each.pooled_z.notna().all()
        ],
    }
    if result.rows.left_out.parts:
        tables["left_out"] = result.rows.left_out.rows
    write_results(folder, "events", tables, layers, summary)


def _links(result: EventNetworks) -> Iterator[gpd.GeoDataFrame]:
    slots, rows, ties = [], [], []
    for slot in result.slotted.labels:
        network = result.network(slot)
        arrows, tied = earlier_first(network)
        slots += [slot] * len(tied)
        rows.append(network.rows[arrows])
        ties.append(tied)
    events, ends = result.slotted.events, np.vstack(rows)
    table = {
        "slot": pd.Series(slots, dtype="str"),
        "distance_m": distance_m(*events.lonlat[ends.T]).round(1),
        "hours": np.diff(events.seconds[ends], axis=1)[:, 0] / 3600,
        "tied": np.concatenate(ties),
    }
    yield gpd.GeoDataFrame(table, geometry=Paths.straight(events.lonlat[ends]).to_lines(), crs=4326)
