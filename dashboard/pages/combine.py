"""The page that crosses two layers."""

from functools import partial
from typing import Any

from dash import html

from core.crossing.analysis import Crossing
from core.crossing.export import crossing_outputs
from core.crossing.settings import LAYERS, CrossingSettings
from core.parameters import Parameter
from dashboard.components.charts import (
    chart,
    number_column,
    section,
    show_chart,
    show_table,
    table,
    text_column,
)
from dashboard.components.controls import control, data_input, only_when, setting
from dashboard.components.shell import analysis_layout
from dashboard.figures import crossing_charts
from dashboard.figures.crossing_maps import COLOURINGS, Reading, crossing_atlas
from dashboard.figures.markup import download_buttons, render
from dashboard.pages.inputs import sources
from dashboard.pages.page import AnyPage, DataInput, Page, Tab, Update, outcome
from dashboard.server.visit import Visit

INPUTS = {kind: DataInput(kind, 8 if kind == "transit" else 1) for _, kind in LAYERS.values()}
DISPLAY = {
    "colour": Parameter("ratio", "Colour by", "", choices=COLOURINGS),
    "dots": Parameter(False, "Show what is counted", ""),
}
# The settings of the analysis that makes each layer.
MADE_WITH = {
    "motifs": ("alpha", "threshold", "min_share"),
    "districts": ("districts", "graph"),
    "roles": ("roles",),
    "surroundings": ("neighbourhood_roles", "d1"),
    "roles surroundings": ("d0",),
    "motifs districts": ("network",),
    "events": ("start", "end", "repeats"),
}


def _layout(page: AnyPage, visit: Visit) -> Any:
    own = partial(setting, page, visit)
    data = []
    for kind in INPUTS:
        using = [name for name, (_, its) in LAYERS.items() if its == kind]
        chooser = data_input(page, visit, kind, kind.title(), "", upload=f"Upload {kind}")
        data.append(only_when("count by", using + ["surroundings"] * (kind == "places"), chooser))
    settings = [
        only_when("count by", layers.split(), own(name))
        for layers, names in MADE_WITH.items()
        for name in names
    ]
    reach = only_when("by", LAYERS.keys() - {"zones"}, own("reach"))
    return analysis_layout(
        page,
        visit,
        data=[own("count"), own("by"), *data],
        main=[reach, *(control(name, each, visit) for name, each in DISPLAY.items())],
        folds={"How the layers are made": settings},
        more=[*map(own, ("measure", "everywhere", "seed"))],
    )


def _study(visit: Visit) -> Crossing:
    data = {kind: sources(visit, kind, wanted.most) for kind, wanted in INPUTS.items()}
    settings = CrossingSettings.parse(visit.query)
    return Crossing(data, settings, cache=visit.services.cache, progress=visit.progress)


def _result(result: Crossing, visit: Visit) -> Update:
    reading = Reading(result, visit.query["kind"])
    group = visit.selected("group", len(result.groups.names))
    if (feature := visit.selected("feature", len(reading.group_of_feature))) is not None:
        group = int(reading.group_of_feature[feature])
    colour, dots = (each.parse(visit.query[name]) for name, each in DISPLAY.items())
    atlas = crossing_atlas(reading, str(colour), bool(dots), group)
    return outcome(result, atlas, crossing_charts.group_card(reading, group))


def _groups_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        html.Div(id="kinds", className="columns on-screen"),
        section(
            "Each group against the whole",
            "The bar is the 95% interval, and the dotted line the overall figure. A solid dot "
            "differs from it by more than chance allows. Click one to see the group.",
            chart("intervals"),
        ),
        section(
            "The figures",
            "q is the p-value, adjusted for all the tests. Select a row to see the group.",
            table("groups"),
            html.Div(id="group-files", className="button-row"),
        ),
    ]


def _groups(result: Crossing, visit: Visit) -> Update:
    reading = Reading(result, visit.query["kind"])
    rows = reading.rows.assign(action=[f"select=group:{each}" for each in reading.rows.index])
    spec, unit = (",.3~r", "Rate") if result.as_rate else (".1%", "Share")
    columns = [
        text_column("group", result.groups.noun.capitalize(), flex=1),
        *(
            number_column(name, title, spec, 58)
            for name, title in (("value", unit), ("low", "From"), ("high", "To"))
        ),
        number_column("q", "q", ".2~g", 66),
    ]
    choice = ("kind", result.things.noun.capitalize(), reading.kind, False)
    markup = {
        "kinds": render(
            "columns.html", roles=[choice] * (len(reading.kinds) > 1), columns=reading.kinds
        ),
        "group-files": download_buttons("combined", ["csv"]) + download_buttons("groups", ["gpkg"]),
    }
    props = [
        show_chart("intervals", crossing_charts.intervals(reading)),
        show_table("groups", rows, columns, 12),
    ]
    return Update(html=markup, props=props)


def _kinds_layout(page: AnyPage, visit: Visit) -> list[Any]:
    return [
        section(
            "Every kind in the largest groups",
            "As a multiple of the whole: blue is more, and brown fewer. A star marks a difference "
            "beyond chance. Click a row to put it on the map.",
            chart("kinds"),
        )
    ]


def _kinds(result: Crossing, visit: Visit) -> Update:
    return Update(props=[show_chart("kinds", crossing_charts.kinds_by_group(Reading(result)))])


_NOTHING = dict.fromkeys(INPUTS, "")
COMBINE = Page(
    path="combine",
    title="Combine",
    layout=_layout,
    study=_study,
    outputs=lambda result, visit: crossing_outputs(result),
    result=_result,
    glances=("select", "kind", *DISPLAY),
    tabs=(
        Tab("groups", "Groups", _groups_layout, _groups),
        Tab("kinds", "Kinds", _kinds_layout, _kinds),
    ),
    settings=CrossingSettings,
    inputs={"streets": INPUTS["streets"], **INPUTS},
    display=DISPLAY,
    looks={"kind": "Kind shown"},
    defaults={"streets": "montevideo", "places": "montevideo_places"},
    resets={"select": (*INPUTS, "by"), "kind": (*INPUTS, "count", "measure")},
    spelled_out=("count", "by"),
    offers=["aachen"],
    examples={
        "Motifs by district": {"count": "motifs", "by": "districts"},
        "Monaco's stops": _NOTHING
        | {
            "streets": "monaco",
            "transit": "monaco",
            "count": "places",
            "by": "roles",
            "places": "monaco",
        },
        "Aachen": _NOTHING
        | {"streets": "aachen", "transit": "aachen", "count": "roles", "by": "districts"},
    },
)
