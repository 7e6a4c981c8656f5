"""A result in plain sentences."""

import numpy as np
import pandas as pd

from core.labels import counted
from core.transit.chain import RoleChain
from core.transit.comparison import Contingency
from core.transit.features import EXACT_UP_TO, FEATURES, SAMPLED_SOURCES


def headline(table: pd.DataFrame, stops: int, crossed: Contingency) -> str:
    """Say what carries the network, and where its places are worst served."""
    text = f"{stops:,} stops make {counted(len(table), 'supernode')}"
    if table["betweenness"].any():
        text += f"; the main interchange is {table['name'][table['betweenness'].idxmax()]}"
    if not table["places"].any():
        return f"{text}. With no places nearby, there are only network roles."
    if not np.isnan(v := crossed.cramers_v):
        how = "weakly" if v < 0.2 else "moderately" if v < 0.4 else "strongly"
        text += f". The two kinds of role are {how} related (V {v:.2f})"
    if table["mismatch"].max() > 0:
        text += f". Worst served for its places: {table['name'][table['mismatch'].idxmax()]}"
    return f"{text}."


def notes(result: RoleChain) -> list[str]:
    """Say what was read, assumed, approximated and left out."""
    service, now = result.service, result.settings
    sentences = [
        f"{name}: {said}" for name, said in zip(result.feed_names, service.notes, strict=True)
    ]
    sentences.append(
        f"{counted(len(service.routes), 'route')} on "
        f"{counted(service.routes['line'].nunique(), 'line')}: "
        f"{counted(len(result.links.km) // 2, 'link')} in {now.space}-space."
    )
    if result.place_input:
        sentences.append(
            " ".join([f"Places: {len(result.places.lonlat):,}.", *result.places.notes])
        )
    for side, found, asked in (
        ("network", result.network_roles, now.roles),
        ("neighbourhood", result.neighbourhood_roles, now.neighbourhood_roles),
    ):
        if 0 < len(found.names) < asked:
            sentences.append(
                f"There are too few different supernodes for {asked} {side} roles, so there are "
                f"{len(found.names)}."
            )
    if errors := result.features.errors:
        listed = ", ".join(
            f"{FEATURES[name].lower()} {error:.1%}" for name, error in errors.items()
        )
        sentences.append(
            f"Approximate: past {EXACT_UP_TO:,} supernodes, paths start from "
            f"{SAMPLED_SOURCES:,} of "
            f"them. The largest standard error, as a share of the largest value: {listed}."
        )
    return sentences
