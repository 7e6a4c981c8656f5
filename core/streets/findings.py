"""A result in plain sentences."""

import pandas as pd

from core.streets.chain import MotifChain
from core.streets.coincidence import TOLERANCE
from core.streets.kinds import MAX_KINDS

NOTABLE_GAP = 0.05


def headline(result: MotifChain, mix: pd.DataFrame) -> str:
    """Say how many motifs there are, and what stands out."""
    settings, motifs = result.settings, result.motifs
    junctions = result.reference[1].sum()
    if settings.threshold > 2 * settings.alpha + TOLERANCE or settings.alpha == 0:
        return (
            f"No motifs: at alpha {settings.alpha:g} no two junctions coincide by more than "
            f"{2 * settings.alpha:g}, so none are linked at T {settings.threshold:g}. "
            "Lower T or raise alpha."
        )
    if not motifs:
        return (
            f"No motifs: no group of alike junctions holds {settings.min_share:g}% of the "
            f"{junctions:,}. Lower T or the smallest share."
        )
    covered = f"{sum(motif.share for motif in motifs):.0%} of {junctions:,} junctions"
    if len(motifs) == 1:
        return f"One motif, “{motifs[0].name}”, covers {covered}."
    first = f"{len(motifs)} motifs cover {covered}."
    shares = mix.iloc[:, :-1]
    gaps = shares.max() - shares.min()
    if gaps.max() < NOTABLE_GAP:
        return f"{first} The commonest is “{motifs[0].name}”, at {motifs[0].share:.0%}."
    widest = shares[gaps.idxmax()]
    return (
        f"{first} The cities differ most in “{widest.name}”: {widest.max():.0%} of "
        f"{widest.idxmax()}, {widest.min():.0%} of {widest.idxmin()}."
    )


def notes(result: MotifChain) -> list[str]:
    """Say what was read, assumed, approximated and left out."""
    sentences = []
    for city, (name, network) in enumerate(zip(result.city_names, result.networks, strict=True)):
        parts = [f"{name}: {len(network):,} junctions, {len(network.graph.via) // 2:,} links."]
        if left_out := len(network) - result.kinds.counts[city].sum():
            parts.append(f"Not counted, at or beyond the edge of the data: {left_out:,}.")
        if city >= result.reference_cities:
            parts.append("Labelled with the other cities' motifs.")
        sentences.append(" ".join([*parts, *network.notes]))
    if result.kinds.exact_share < 1:
        sentences.append(
            f"Approximate: there are more than {MAX_KINDS:,} distinct neighbourhoods, so "
            f"{1 - result.kinds.exact_share:.1%} of junctions are represented by a close match."
        )
    return sentences
