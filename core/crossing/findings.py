"""A crossing in words."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.crossing.layers import ALL, Layer
from core.crossing.tally import Tally
from core.events.scores import LEVEL


@dataclass(frozen=True)
class Wording:
    """The two layers, and whether the one is given as a rate."""

    things: Layer
    groups: Layer
    as_rate: bool

    def measure(self, kind: str) -> str:
        """Name the figure of one kind, as in "events per junction"."""
        if not self.as_rate:
            return f"“{kind}” as a share of {self.things.plural}"
        what = self.things.plural if kind == ALL else f"“{kind}” {self.things.plural}"
        return f"{what} per {self.groups.unit}"

    def figure(self, value: float) -> str:
        """Write a rate or a share."""
        if not self.as_rate:
            return f"{value:.0%}" if value >= 0.0995 or not value else f"{value:.1%}"
        if value >= 100:
            return f"{value:,.0f}"
        return np.format_float_positional(value, 2 + (value >= 1), fractional=False, trim="-")


def leading_row(table: pd.DataFrame) -> pd.Series:
    """Return the clearest difference: in the total if that has one, and an excess if it can."""
    is_clear = table["q"] <= LEVEL
    is_total = table["kind"] == ALL
    order = {"clear": ~is_clear, "total": ~is_total, "excess": table["ratio"] < 1, "p": table["p"]}
    return table.loc[pd.DataFrame(order).sort_values(list(order), kind="stable").index[0]]


def headline(table: pd.DataFrame, words: Wording) -> str:
    """Give the clearest difference, and say how many there are."""
    row, clear = leading_row(table), (table["q"] <= LEVEL).sum()
    overall, noun = words.figure(row["overall"]), words.groups.noun
    if not clear:
        what = f"There are {overall} {words.measure(row['kind'])}. No {noun} differs from that"
        if not words.as_rate:
            what = f"No {noun}'s mix of {words.things.noun}s differs from the whole"
        return f"{what} by more than chance allows, given that neighbours are alike."
    value, low, high = map(words.figure, row[["value", "low", "high"]])
    first = (
        f"The {noun} “{row['group']}” has {value} {words.measure(row['kind'])} ({low} to {high})"
    )
    if not words.as_rate:
        first = (
            f"In “{row['group']}”, {value} of {words.things.plural} are “{row['kind']}” "
            f"({low} to {high})"
        )
    tested = table["p"].notna().sum()
    return (
        f"{first}, against {overall} overall. Differences beyond chance: {clear:,} of {tested:,}."
    )


def notes(tally: Tally, words: Wording, reach_m: float) -> list[str]:
    """Say what was counted and left out."""
    things, groups = words.things, words.groups
    placed, total = (count * things.size for count in (tally.placed.sum(), len(tally.placed)))
    sentences = [f"Counted: {placed:,.0f} of {total:,.0f} {things.plural}."]
    if placed < total:
        beyond = f"over {reach_m:,g} m from any {groups.unit.split()[-1]} that has a {groups.noun}"
        sentences[0] += f" The rest are {'in no zone' if groups.zones else beyond}"
        sentences[0] += (
            ", or are not counted on their own page." if things.labels.isna().any() else "."
        )
    if outside := np.count_nonzero(~tally.covered) * groups.size:
        beyond = f"{groups.plural} beyond the outline of the {things.plural}"
        sentences.append(f"Left out are the {beyond}: {outside:,.0f}.")
    sentences.append(
        "Intervals are 95%. They and the tests allow for neighbours being alike. A difference "
        "is an association, and need not be a cause."
    )
    return sentences
