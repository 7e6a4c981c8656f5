"""The page's controls, its maps and its downloads."""

from functools import partial
from typing import Any

from core.errors import SettingError
from core.io.export import to_csv
from core.streets.settings import StreetSettings
from dashboard.components.controls import data_input, setting
from dashboard.components.shell import analysis_layout
from dashboard.figures.markup import render
from dashboard.figures.street_cards import junction_card
from dashboard.figures.street_maps import street_atlas
from dashboard.pages.inputs import polygons
from dashboard.pages.page import DataInput, Download, Page, Update
from dashboard.pages.streets.selection import spotlight
from dashboard.pages.streets.study import (
    MOST_CITIES,
    MOST_TRANSFERRED,
    study,
)
from dashboard.pages.streets.tabs import TABS
from dashboard.server.visit import Visit


def _layout(page: Page, visit: Visit) -> Any:
    control, data = partial(setting, page, visit), partial(data_input, page, visit)
    formats = "OpenStreetMap, GraphML or GIS lines. You can also drop a file on the page."
    transfer = "These get the motifs of the cities above, and have no say in them."
    area = "Only junctions inside these polygons are counted."
    return analysis_layout(
        page,
        visit,
        data=[data("cities", "Cities", formats, upload="Upload streets")],
        main=[
            control("alpha", dead="below threshold 0.5"),
            control("threshold", dead="above alpha 2"),
            control("size"),
            control("min_share"),
        ],
        more=[
            *map(control, ("merge", "geometry", "network", "scaling", "edges")),
            data("area", "Study area", area, upload="Upload an area"),
            data("transfer", "Label by transfer", transfer),
            control("seed"),
        ],
        maps=MOST_CITIES + MOST_TRANSFERRED,
    )


def _result(visit: Visit) -> Update:
    result, zones = study(visit), polygons(visit, "zones")
    selected = spotlight(result, visit.query["select"], zones)
    markup = {
        "findings": result.findings,
        "notes": render("notes.html", notes=result.notes),
        "detail": junction_card(result, *selected.junction) if selected.junction else "",
    }
    return Update(street_atlas(result, selected, zones), markup)


def _zone_table(visit: Visit) -> str:
    if not (zones := polygons(visit, "zones")):
        raise SettingError("There are no zones yet. Upload some on the Cities tab.")
    return to_csv(study(visit).zone_mix(zones).reset_index())


STREETS = Page(
    path="streets",
    title="Street motifs",
    layout=_layout,
    result=_result,
    glances=("select", "city", "pair"),
    tabs=TABS,
    settings=StreetSettings,
    inputs={
        "cities": DataInput("streets", MOST_CITIES),
        "transfer": DataInput("streets", MOST_TRANSFERRED),
        "zones": DataInput("zones"),
        "area": DataInput("zones"),
    },
    defaults={"cities": "montevideo,gothenburg,astana", "city": "", "pair": "hd,cr"},
    resets={
        "select": ("cities", "transfer", "network", "merge", "zones"),
        "city": ("cities", "transfer"),
    },
    network=("junctions", study),
    tables={
        "zones.csv": Download("Mix by zone (CSV)", _zone_table),
        "junctions.csv": Download("Junctions (CSV)", lambda visit: to_csv(study(visit).junctions)),
    },
)
