"""The page's controls, its map and its downloads."""

from collections.abc import Callable
from functools import partial
from typing import Any

import pandas as pd
from dash import html

from core.events.analysis import EventNetworks
from core.events.export import slots_table
from core.events.settings import EventSettings
from core.io.columns import REQUIRED
from core.io.export import to_csv
from core.io.options import EVENT_COLUMNS, EVENT_OPTIONS
from dashboard.components.controls import data_input, offer, setting
from dashboard.components.shell import analysis_layout
from dashboard.figures.event_maps import SlotView, event_atlas, event_card
from dashboard.figures.markup import render
from dashboard.pages.events.research import RESEARCH
from dashboard.pages.events.study import fullest_slot, shown_slot, study
from dashboard.pages.events.tabs import TABS
from dashboard.pages.page import DataInput, Download, Page, Update
from dashboard.server.visit import Visit

MOST_CATEGORIES = 200
CAUTION = "This describes association in past events. It predicts nothing about people or places."


def _layout(page: Page, visit: Visit) -> Any:
    control = partial(setting, page, visit)
    formats = "CSV, Excel, Parquet or GIS points, with a time and a position."
    return analysis_layout(
        page,
        visit,
        data=[data_input(page, visit, "events", "Events", formats, upload="Upload events")],
        main=[*map(control, ("radius", "slot", "permutations"))],
        folds={
            "Period and category": [*map(control, ("category", "start", "end"))],
            "Columns": [html.Div(id="columns")],
        },
        more=[*map(control, ("time_radius", "repeats", "pair_permutations", "seed"))],
        above_map=[html.Div(id="player")],
        maps=1,
    )


def _about(visit: Visit) -> Update:
    result = study(visit)
    rows = result.rows
    roles = [
        (key, role, rows.roles[key], key not in REQUIRED) for key, role in EVENT_COLUMNS.items()
    ]
    common = rows.category.value_counts().nlargest(MOST_CATEGORIES).index
    return Update(
        html={"columns": render("columns.html", roles=roles, columns=rows.columns)},
        props=[offer("category", result.settings, common)],
    )


def _result(visit: Visit) -> Update:
    result = study(visit)
    view = SlotView(result, shown_slot(visit, result), visit.query["select"])
    markup = {
        "findings": result.findings,
        "player": render("player.html", labels=result.slotted.labels, default=fullest_slot(result)),
        "notes": render("notes.html", notes=[*result.notes, CAUTION]),
        "detail": event_card(view),
    }
    return Update(event_atlas(view), markup)


def _table(title: str, make: Callable[[EventNetworks], pd.DataFrame]) -> Download:
    return Download(f"{title} (CSV)", lambda visit: to_csv(make(study(visit))))


_DATA = ("events", *EVENT_OPTIONS)
EVENTS = Page(
    path="events",
    title="Event networks",
    layout=_layout,
    result=_result,
    about=_about,
    glances=("select", "at"),
    tabs=(*TABS, RESEARCH),
    settings=EventSettings,
    inputs={"events": DataInput("events")},
    defaults={"events": "toronto_burglaries", "at": ""} | dict.fromkeys(EVENT_OPTIONS, ""),
    resets={
        **dict.fromkeys([*EVENT_OPTIONS, "start", "end"], ("events",)),
        "category": ("events", "category_column"),
        "at": ("events", "slot"),
        "select": (*_DATA, "slot", "category", "start", "end", "repeats"),
    },
    rehearsals=[{"events": "synthetic_events", "time_radius": "7", "permutations": "500"}],
    network=("events", study),
    tables={
        "slots.csv": _table("Slots", lambda result: slots_table(result, [result.settings.radius])),
        "distances.csv": _table("Near repeats by distance", lambda result: result.curve.bands),
        "knox.csv": _table("Knox table", lambda result: result.knox.cells),
    },
)
