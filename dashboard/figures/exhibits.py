"""How each of the lab's answers is shown: as tiles, of which one is on the map and in a chart."""

from dataclasses import replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import plotly.graph_objects as go
from markupsafe import Markup

from core.labels import counted
from core.networks.analysis import MotifLab
from core.networks.answers import Answer, answer, spell_count
from core.networks.canonical import are_connected
from core.networks.graph import Graph
from core.networks.graphlets import graphlets
from core.networks.patterns import Palette, Pattern
from core.networks.query import Search
from dashboard.figures import network_charts, theme
from dashboard.figures.galleries import (
    Tile,
    blurred_picture,
    gallery,
    label_colour,
    pattern_key,
    pattern_picture,
)
from dashboard.figures.markup import number_text, plain_table, render
from dashboard.figures.network_charts import show
from dashboard.figures.network_maps import Spots

VERDICT_COLOURS = {"motif": theme.category(0), "anti-motif": theme.category(2), "": ""}
SHARES = ("concentration", "saving", "share")
LOCATING_EFFORT = 30


class Exhibit:
    """An answer whose main table has a row per pattern. ``facts`` names the columns to show."""

    columns, most_tiles = 3, 60
    facts: ClassVar[dict[str, str]] = {}

    def __init__(self, lab: MotifLab, question: str, shown: str = "") -> None:
        self.lab, self.question, self.shown = lab, question, shown

    @cached_property
    def answer(self) -> Answer:
        """The sentences and tables."""
        return answer(self.lab, self.question)

    @property
    def table(self) -> pd.DataFrame:
        """A row per tile."""
        return self.answer.table

    @cached_property
    def keys(self) -> list[str]:
        """What each row is called in a link."""
        return list(self.table["pattern"])

    @cached_property
    def row(self) -> int | None:
        """The row that is shown: the one in the link, or else the first."""
        return self.keys.index(self.shown) if self.shown in self.keys else self.first_row()

    def first_row(self) -> int | None:
        """Return the row to open on."""
        return 0 if self.keys else None

    def pattern(self, row: int) -> Pattern:
        """Return a row's pattern."""
        raise NotImplementedError

    def title(self, row: int) -> str:
        """Return what a row is called in words."""
        return (
            self.pattern(row).name
            or f"{len(self.pattern(row))} nodes, {counted(len(self.pattern(row).arcs), 'link')}"
        )

    def tile(self, row: int) -> Tile:
        """Draw a row."""
        return Tile(
            pattern_picture(self.pattern(row)),
            self.pattern(row).name,
            self.note(row),
            self.keys[row],
        )

    def note(self, row: int) -> str:
        """Return the figure that stands below a row's picture."""
        return spell_count(self.table["count"][row], "low" not in self.table)

    def section(self, row: int) -> str:
        """Return the heading that a row stands under."""
        return ""

    def gallery(self) -> Markup:
        """Return the tiles, by section."""
        sections: dict[str, list[Tile]] = {}
        for row in range(min(len(self.keys), self.most_tiles)):
            tile = replace(self.tile(row), action=show(self.keys[row]), is_shown=row == self.row)
            sections.setdefault(self.section(row), []).append(tile)
        more = len(self.keys) - self.most_tiles
        notes = [f"{more:,} more are in the table."] * (more > 0) + [self.answer.method]
        parts = [gallery(tiles, self.columns, heading) for heading, tiles in sections.items()]
        return Markup("").join([*parts, render("notes.html", notes=notes)])

    def panel(self, row: int) -> Markup:
        """Return the shown row's picture and figures."""
        own = self.table.iloc[row]
        facts = {
            title: f"{own[name]:.1%}" if name in SHARES else number_text(own[name])
            for name, title in self.facts.items()
            if pd.notna(own.get(name))
        }
        return render(
            "shown_pattern.html",
            tile=self.large_tile(row),
            title=self.title(row),
            facts=facts,
            key=self.key(row),
        )

    def large_tile(self, row: int) -> Tile:
        """Draw the shown row, with the letters that head the columns of its instances."""
        return replace(self.tile(row), picture=pattern_picture(self.pattern(row), lettered=True))

    def key(self, row: int) -> dict[str, str]:
        """Return the colour of each label in a row's picture."""
        return pattern_key(self.pattern(row))

    def chart(self, row: int) -> go.Figure | None:
        """Return the shown row's chart, if it has one."""
        return None

    def locate(self, pattern: Pattern, graph: Graph, **settings: Any) -> Search:
        """Search for a pattern, with no more effort than a click can wait for."""
        return self.lab.with_settings(missing=0, effort=LOCATING_EFFORT, **settings).search(
            pattern.text, graph
        )

    def search(self, row: int) -> Search:
        """Find a row's instances."""
        graph = (
            self.lab.labelled_graph
            if self.pattern(row).palette != self.lab.graph.palette
            else self.lab.graph
        )
        return self.locate(self.pattern(row), graph)

    def spots(self, row: int) -> Spots:
        """Return where a row's instances are."""
        found = self.search(row)
        title = f"{self.title(row)}: instances per node" + ", estimated" * (not found.is_exact)
        return Spots(title, found.per_node, found.instances, found.links)

    def instances(self, row: int) -> pd.DataFrame:
        """Return a row's listed instances, to export."""
        return self.lab.instances(self.search(row))


class CensusExhibit(Exhibit):
    """Counts."""

    facts: ClassVar = {
        "count": "Count",
        "low": "At least (95%)",
        "high": "At most",
        "concentration": "Concentration",
        "expected_from_degrees": "From degrees alone",
    }

    def pattern(self, row: int) -> Pattern:
        return self.lab.census.patterns[row]


class SignificanceExhibit(Exhibit):
    """Motifs, anti-motifs and the rest."""

    facts: ClassVar = {
        "count": "Count",
        "expected": "Expected",
        "z": "z",
        "p": "p",
        "p_tail": "p, from a fitted tail",
        "q": "The lesser, adjusted",
    }

    def pattern(self, row: int) -> Pattern:
        return self.lab.significance.patterns[row]

    def section(self, row: int) -> str:
        headings = {
            "motif": "Motifs: more than by chance",
            "anti-motif": "Anti-motifs: fewer than by chance",
        }
        return headings.get(self.table["verdict"][row], "As chance would have it")

    def note(self, row: int) -> str:
        count, z = self.table["count"][row], self.table["z"][row]
        return spell_count(count, self.lab.significance.plan.is_exact) + f" · z {z:+,.1f}" * bool(
            pd.notna(z)
        )

    def tile(self, row: int) -> Tile:
        return replace(super().tile(row), colour=VERDICT_COLOURS[self.table["verdict"][row]])

    def chart(self, row: int) -> go.Figure:
        nulls, count = self.lab.significance.null_counts[:, row], float(self.table["count"][row])
        return network_charts.null_distribution(nulls, count, self.tile(row).colour)


class SearchExhibit(Exhibit):
    """One pattern, and its frequencies."""

    @cached_property
    def table(self) -> pd.DataFrame:
        return pd.DataFrame(
            {"pattern": [self.lab.search().pattern.text], "count": [self.lab.search().count]}
        )

    def pattern(self, row: int) -> Pattern:
        return self.lab.search().pattern

    def search(self, row: int) -> Search:
        return self.lab.search()

    def panel(self, row: int) -> Markup:
        return Markup()

    def gallery(self) -> Markup:
        rows = [[rule.capitalize(), str(found)] for rule, found in self.lab.frequencies.items()]
        return plain_table(("Instances", "Frequency"), rows) + render(
            "notes.html", notes=[self.answer.method]
        )


class OrbitExhibit(Exhibit):
    """Each orbit, marked in its graphlet."""

    columns, most_tiles = 4, 73
    facts: ClassVar = {"nodes": "Nodes that have it", "most": "Most at one node"}

    @cached_property
    def table(self) -> pd.DataFrame:
        counts = self.lab.orbits.iloc[:, 1:]
        return pd.DataFrame(
            {
                "pattern": counts.columns,
                "nodes": (counts > 0).sum().to_numpy(),
                "most": counts.max().to_numpy(),
            }
        )

    def first_row(self) -> int:
        return 8 if len(self.keys) > 8 and self.table["nodes"][8] else 0

    def pattern(self, row: int) -> Pattern:
        return next(pattern for pattern, own in graphlets() if row in own)

    def title(self, row: int) -> str:
        return f"orbit {row}, in the {self.pattern(row).name or 'graphlet shown'}"

    def tile(self, row: int) -> Tile:
        own = next(own for _, own in graphlets() if row in own)
        colours = [theme.category(2) if orbit == row else "" for orbit in own]
        return Tile(pattern_picture(self.pattern(row), colours), str(row), "", self.title(row))

    large_tile = tile

    def spots(self, row: int) -> Spots:
        return Spots(f"orbit {row}", self.lab.orbits[f"o{row}"].to_numpy(float))

    def instances(self, row: int) -> pd.DataFrame:
        return self.lab.orbits[["node", f"o{row}"]]


class ComparisonExhibit(Exhibit):
    """Significance profiles, and distances."""

    @cached_property
    def _found(self) -> Any:
        return self.lab.compare(self.lab.others)

    @property
    def table(self) -> pd.DataFrame:
        return self._found.profiles

    def pattern(self, row: int) -> Pattern:
        return self._found.patterns[row]

    def note(self, row: int) -> str:
        return " / ".join(f"{self.table[name][row]:+.1f}" for name in self._found.names[:4])

    def panel(self, row: int) -> Markup:
        rows = [
            [f"{a} and {b}", f"{c:.2f}", f"{d:.1f}"]
            for a, b, c, d in self._found.distances.itertuples(index=False)
        ]
        return plain_table(
            ("Graphlet distance", "By correlation", "By frequency"), rows[: len(self.lab.beside)]
        )

    def chart(self, row: int) -> go.Figure:
        return network_charts.profiles(self._found)

    def search(self, row: int) -> Search:
        graph = self.lab.graph if self.pattern(row).palette.directed else self.lab.graph.plain()
        return self.locate(self.pattern(row), graph)


class WeightExhibit(Exhibit):
    """Intensity and coherence."""

    facts: ClassVar = {
        "count": "Count",
        "intensity": "Intensity",
        "intensity_z": "Its z",
        "coherence": "Coherence",
        "coherence_z": "And its z",
    }

    def pattern(self, row: int) -> Pattern:
        return self.lab.weighted.patterns[row]

    def note(self, row: int) -> str:
        return f"intensity {number_text(self.table['intensity'][row])}"

    def search(self, row: int) -> Search:
        return self.locate(self.pattern(row), self.lab.graph, non_induced=False)


class TreeExhibit(Exhibit):
    """Larger trees."""

    most_tiles, facts = 106, CensusExhibit.facts

    def pattern(self, row: int) -> Pattern:
        return self.lab.trees.patterns[row]

    def search(self, row: int) -> Search:
        return self.locate(self.pattern(row), self.lab.graph.plain(), non_induced=True)


class MixtureExhibit(Exhibit):
    """Each component, located by its likelier links."""

    facts: ClassVar = {"share": "Share of the sets"}

    @cached_property
    def keys(self) -> list[str]:
        return [f"component {number}" for number in self.table["component"]]

    def pattern(self, row: int) -> Pattern:
        chances = self.lab.mixture.probabilities[row]
        cuts = (cut for cut in (0.5, *np.unique(chances)[::-1]) if cut <= 0.5)
        cells = next(
            c for cut in cuts if are_connected((c := (chances >= cut).astype(int))[None])[0]
        )
        return Pattern(cells, Palette(self.lab.directed))

    def title(self, row: int) -> str:
        name = self.pattern(row).name
        return f"{self.keys[row]}, near the {name}" if name else self.keys[row]

    def tile(self, row: int) -> Tile:
        picture = blurred_picture(self.lab.mixture.probabilities[row], self.lab.directed)
        return Tile(picture, f"{self.table['share'][row]:.0%}", "", self.keys[row])

    large_tile = tile

    def search(self, row: int) -> Search:
        return self.locate(self.pattern(row), self.lab.graph, non_induced=False)


class FrequentExhibit(Exhibit):
    """Labelled patterns, by their number of links."""

    facts: ClassVar = {"support": "Support", "closed": "Closed", "maximal": "Maximal"}

    def pattern(self, row: int) -> Pattern:
        return getattr(self.lab, self.question).patterns[row]

    def section(self, row: int) -> str:
        return counted(self.table["links"][row], "link")

    def note(self, row: int) -> str:
        return f"support {'' if self.table['exact'][row] else '≥ '}{self.table['support'][row]:,}"

    def search(self, row: int) -> Search:
        return self.locate(self.pattern(row), self.lab.labelled_graph, non_induced=True)

    def spots(self, row: int) -> Spots:
        return replace(super().spots(row), title=self.title(row), by_label=True)


class CompressionExhibit(Exhibit):
    """Each level's best substructures."""

    columns = 4
    facts: ClassVar = {"instances": "Instances", "saving": "Share saved"}

    @cached_property
    def keys(self) -> list[str]:
        return [
            f"{level}:{rank}"
            for level, rank in zip(self.table["level"], self.table["rank"], strict=True)
        ]

    def _place(self, row: int) -> tuple[Any, int]:
        levels = {level.label: level for level in self.lab.hierarchy.levels}
        return levels[self.table["level"][row]], int(self.table["rank"][row]) - 1

    def pattern(self, row: int) -> Pattern:
        level, rank = self._place(row)
        return level.best[rank].pattern

    def section(self, row: int) -> str:
        return f"{self.table['level'][row]}, and its runners-up"

    def tile(self, row: int) -> Tile:
        (level, rank), own = self._place(row), self.table.iloc[row]
        later = (*self.pattern(row).palette.nodes, level.label)
        picture, colour = (
            pattern_picture(self.pattern(row)),
            "" if rank else label_colour(level.label, later),
        )
        return Tile(
            picture, f"{own['saving']:.1%}", f"{own['instances']:,} times", own["pattern"], colour
        )

    def spots(self, row: int) -> Spots:
        (level, rank), links = self._place(row), self.lab.network.links
        owner = level.instance_of(rank)
        inner = links[(owner[links[:, 0]] == owner[links[:, 1]]) & (owner[links[:, 0]] >= 0)]
        return Spots(self.title(row), (owner >= 0).astype(float), links=inner[None], by_label=True)

    def instances(self, row: int) -> pd.DataFrame:
        level, rank = self._place(row)
        table = pd.DataFrame(
            {"instance": level.instance_of(rank) + 1, "node": self.lab.network.ids}
        )
        return table.query("instance > 0").sort_values("instance", kind="stable")
