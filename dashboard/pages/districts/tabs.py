"""The five tabs: what each holds, and the view that fills it."""

from typing import Any

import numpy as np
import pandas as pd
from dash import html

from core.districts.analysis import Districts
from core.districts.export import sampling_note
from core.labels import counted
from dashboard.components.charts import (
    chart,
    number_column,
    section,
    show_chart,
    show_table,
    table,
    text_column,
)
from dashboard.components.controls import control, setting
from dashboard.figures import district_charts
from dashboard.figures.district_maps import COLOURINGS, district_ids, district_styles, node_name
from dashboard.figures.markup import chips, figure_text, finding, plain_table, render
from dashboard.pages.districts.study import DISPLAY, shown
from dashboard.pages.page import AnyPage, Props, Tab, Update
from dashboard.server.visit import Visit

LISTED = 50


def _colourings(*names: str) -> str:
    return chips(
        {
            f"colour={name}": COLOURINGS[name].partition(" from")[0].partition(" with")[0]
            for name in names
        }
    )


def _ranking(name: str, result: Districts, rows: pd.DataFrame, *columns: dict[str, Any]) -> Props:
    listed = pd.DataFrame(rows[[column["field"] for column in columns]]).astype(float)
    listed["name"] = [node_name(result, node) for node in rows.index]
    listed["action"] = [f"select=find:{node}" for node in rows.index]
    return show_table(name, listed, [text_column("name", "Street", flex=1), *columns])


def _districts_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        section(
            "The districts",
            "Where streets have names, each takes that of its best-connected one. Firmness is 1 "
            "at a district's centre, and 0 where another's centre is as near.",
            table("districts"),
        ),
        section(
            "Against the reference",
            "The adjusted Rand index (ARI) and normalised mutual information (NMI) are 1 for the "
            "same grouping. Position alone is k-means on coordinates. Click a cell to see it.",
            html.Div(id="score"),
            chart("contingency"),
        ),
    ]


def _districts(result: Districts, visit: Visit) -> Update:
    styles = district_styles(result)[:-1]
    rows = result.districts.assign(
        name=[style.label for style in styles],
        colour=[style.colour.light for style in styles],
        action=[f"select=district:{name}" for name in district_ids(result)[:-1]],
    )
    edge = {"function": "({boxShadow: 'inset 4px 0 ' + params.data.colour, paddingLeft: '12px'})"}
    columns = [
        text_column("name", "District", flex=1, cellStyle=edge),
        number_column("length_km", "km", ",.1f", 60),
        number_column("firmness", "Firmness", ".2f", 74),
    ]
    score = ""
    if result.score and result.score.nodes:
        scores = result.score.agreement.iterrows()
        score = plain_table(
            ("Grouping", "ARI", "NMI"),
            [
                [str(name).capitalize(), *(figure_text(v, ".2f") for v in row)]
                for name, row in scores
            ],
        )
    elif result.score:
        score = finding("The reference polygons lie far from these streets.")
    contingency = show_chart("contingency", district_charts.contingency(result))
    return Update(
        html={"score": score}, props=[show_table("districts", rows, columns), contingency]
    )


def _access_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        html.Div(id="access-colours"),
        section(
            "Hardest to reach",
            "The mean number of steps that a random walk needs to get there, in the largest "
            "piece. Select a row to find it.",
            table("hardest"),
        ),
        section("Easiest to reach", "These hold the network together.", table("easiest")),
        html.Div(id="cut-off"),
        html.Div(id="twins"),
    ]


def _access(result: Districts, visit: Visit) -> Update:
    main, twins = result.nodes.iloc[result.pieces[0].nodes], result.twins
    columns = (
        number_column("degree", "Meets", width=60),
        number_column("access_time", "Steps", ",.0f"),
    )
    markup = {"access-colours": _colourings("district", "access", "commute_time", "correlation")}
    cut_off = int(np.isnan(result.access_times).sum())
    text = f"Cut off in small pieces, which no walk reaches: {cut_off:,}."
    markup["cut-off"] = finding(text, "select=district:none", "Show them") if cut_off else ""
    text = (
        f"Twins have the same neighbours, as parallel streets of a grid do. There are "
        f"{(twins >= 0).sum():,}, in {counted(int(twins.max()) + 1, 'set')}."
    )
    markup["twins"] = finding(text, "select=twins" * bool(twins.max() >= 0), "Show them")
    props = [
        _ranking("hardest", result, main.nlargest(LISTED, "access_time"), *columns),
        _ranking("easiest", result, main.nsmallest(LISTED, "access_time"), *columns),
    ]
    return Update(html=markup, props=props)


def _syntax_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        html.Div(id="syntax-colours"),
        section(
            "Integration and choice",
            "Integration is nearness to all other streets, in steps. Choice is the number of "
            "shortest ways that pass through. These are the largest piece's best integrated.",
            table("integrated"),
            html.Div(id="syntax-note"),
        ),
        section(
            "Local against whole-city integration",
            "A street above the trend is a local centre in a remote part. Click one to find it.",
            chart("synergy"),
            setting(page, visit, "radius"),
        ),
    ]


def _syntax(result: Districts, visit: Visit) -> Update:
    rows = result.syntax().iloc[result.pieces[0].nodes].nlargest(LISTED, "integration").dropna()
    columns = (
        number_column("integration", "Integration", ".2f"),
        number_column("choice", "Choice", ".3~s", 64),
    )
    markup = {
        "syntax-colours": _colourings("integration", "choice", "local_integration", "local_choice"),
        "syntax-note": render("notes.html", notes=sampling_note(result)),
    }
    synergy = show_chart("synergy", district_charts.synergy(result))
    return Update(html=markup, props=[_ranking("integrated", result, rows, *columns), synergy])


def _space_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        section(
            "The city as the walk feels it",
            "Each ball is a street of the largest piece, in its district's colour. Its radius is "
            "the square root of its access time. Drag to turn, and click a ball to find it.",
            chart("space"),
            control("space", DISPLAY["space"], visit),
            html.Div(
                [control(f"axis_{n}", DISPLAY[f"axis_{n}"], visit) for n in "xyz"],
                className="side-by-side",
            ),
        )
    ]


def _space(result: Districts, visit: Visit) -> Update:
    axes = [int(shown(visit, f"axis_{name}")) for name in "xyz"]
    drawn = district_charts.space(result, axes, shown(visit, "space") == "connectivity")
    return Update(props=[show_chart("space", drawn)])


def _research_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        section(
            "The ordered matrices",
            "Nodes of the largest piece against each other, over the modes kept, in spectral "
            "order. Blue is positive and brown negative; a district is a blue block.",
            html.Div(id="matrices"),
            chart("matrix"),
        ),
        section(
            "Cluster crossing",
            "The share of pairs on either side of each place that are connected. The principal "
            "components method cuts at the marked valleys.",
            chart("crossing"),
        ),
        section(
            "Participation ratio",
            "The share of the nodes that each mode involves. A low one lives in one corner.",
            chart("participation"),
        ),
        section(
            "Traffic equilibrium",
            "The link lengths, summing to 1, that give the least volume entropy. Links between "
            "well-connected streets get the most.",
            html.Div(id="equilibrium"),
        ),
    ]


def _research(result: Districts, visit: Visit) -> Update:
    found, text = result.equilibrium, finding(result.equilibrium.problem)
    if not found.problem:
        longest = found.links.nlargest(5, "length")
        rows = [
            [f"{node_name(result, start)} and {node_name(result, end)}", f"{length:.2g}"]
            for start, end, length in longest.itertuples(index=False)
        ]
        actions = [f"select=find:{start}" for start in longest["start"]]
        text = finding(
            f"The least volume entropy is {found.entropy:,.1f}, on the {len(found.links):,} links "
            "that are left without dead ends."
        ) + plain_table(("Longest links", "Length"), rows, actions)
    charts = {
        "matrix": district_charts.matrix(result, shown(visit, "matrix")),
        "crossing": district_charts.crossing(result),
        "participation": district_charts.participation(result),
    }
    choices = chips({f"matrix={name}": title for name, title in DISPLAY["matrix"].choices.items()})
    props = [show_chart(name, drawn) for name, drawn in charts.items()]
    return Update(html={"equilibrium": text, "matrices": choices}, props=props)


TABS = (
    Tab("districts", "Districts", _districts_layout, _districts),
    Tab("access", "Access", _access_layout, _access),
    Tab("syntax", "Syntax", _syntax_layout, _syntax, reported=False),
    Tab("space", "3D", _space_layout, _space, reported=False),
    Tab("research", "Research", _research_layout, _research, reported=False),
)
