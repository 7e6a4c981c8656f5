"""A result in plain sentences. They describe association, and predict nothing."""

import numpy as np

from core.events.counting import MEANINGS, MOTIFS
from core.events.ergen import NO_PATTERN, Series
from core.events.near_repeats import Curve
from core.events.slots import Slotted, precision


def near_repeats(curve: Curve, slotted: Slotted) -> str:
    """Say how far the excess of pairs in one slot reaches, or that there is none."""
    bands, run, word = curve.bands, curve.run, slotted.word
    if bands["high"].isna().all():
        return (
            f"Near repeats cannot be tested: that needs events within {bands['to_m'].max():,} m of "
            f"each other in neighbouring {word}s. Try a shorter slot or more events."
        )
    address = bands.iloc[0]
    if run.empty:
        text = (
            f"No near repeats: at no distance up to {bands['to_m'].max():,} m do events share a "
            f"{word} clearly more often than by chance."
        )
        if address["significant"]:
            text += f" Only those at one address do, {address['ratio'] - 1:.0%} more often."
        return text
    start, end = run["from_m"].iloc[0], run["to_m"].iloc[-1]
    apart = f"{start:,} to {end:,} m apart" if start else f"within {end:,} m of each other"
    excess = run["observed"].sum() / run["expected"].sum() - 1
    often = f"{excess:.0%} more often than by chance"
    text = f"Near repeats: events {apart} fall in the same {word} {often}"
    if address["significant"]:
        text += f", and those at one address {address['ratio'] - 1:.0%} more often"
    return f"{text}."


def motifs(series: Series, slotted: Slotted) -> str:
    """Say which slots have a pattern, and what the test over all of them shows."""
    dominant, word = series.slots["dominant"], slotted.word
    scored, at = np.count_nonzero(dominant != ""), f"At {series.radius:,g} m"
    if not scored:
        return f"{at} no {word} has linked events whose order could differ. Try a larger radius."
    counts = dominant[dominant.isin(list(MOTIFS))].value_counts()
    text = f"{at} none of the {scored:,} {word}s has a motif in excess beyond chance."
    if len(counts):
        kinds = ", ".join(f"{count} {MEANINGS[motif]}" for motif, count in counts.items())
        text = f"{at} a motif dominates in {counts.sum():,} of {scored:,} {word}s: {kinds}."
    p = "p < 0.001" if series.pooled_p < 0.001 else f"p = {series.pooled_p:.2g}"
    if series.pooled_pattern == NO_PATTERN:
        return f"{text} Taken together they favour no motif ({p})."
    leading = series.pooled_z.abs().idxmax()
    how = "more" if series.pooled_z[leading] > 0 else "fewer"
    return f"{text} Taken together they have {how} {MOTIFS[leading]}s than chance gives ({p})."


def notes(slotted: Slotted, curve: Curve) -> list[str]:
    """Say what was read, assumed, merged and left out."""
    events, labels = slotted.events, slotted.labels
    sentences = [f"{len(events):,} events in {len(labels):,} slots, {labels[0]} to {labels[-1]}."]
    sentences += [*events.notes, *slotted.notes]
    if (told := precision(events)) != "clock":
        sentences.append(f"Times give only the {told}. Links within one {told} have no direction.")
    if curve.sampled < 1:
        sentences.append(f"The distance curve uses a random {curve.sampled:.0%} of the events.")
    return sentences
