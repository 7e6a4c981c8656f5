import io
import json

import pandas as pd
import pytest
from click.testing import CliRunner

from core import transit_roles
from dashboard.cli.main import main
from dashboard.figures.transit_maps import COLOURINGS
from dashboard.pages.registry import PAGES
from tests.support.feeds import GTFS, gtfs_zip

VIEWS = ["result", *(tab.name for tab in PAGES["transit"].tabs)]
HOSTILE = "=<img src=x>"


@pytest.mark.parametrize(
    "query",
    [
        {},
        {"feeds": "cairns", "off": "bus 110,bus 111", "space": "L", "show_places": "true"},
        {"d0": "500", "colour": "both", "select": "node:0"},
        {
            "roles": "1",
            "neighbourhood_roles": "10",
            "alpha": "1",
            "origin": "1",
            "select": "find:30",
        },
        {"show_places": "true", "show_routes": "false", "select": "both:0:9", "origin": "x"},
    ],
    ids=str,
)
def test_every_view_and_download_answers(owner, query):
    for view in VIEWS:
        assert owner.view(view, "transit", **query)["status"] == "done", view
    for file in owner.files("transit", **query):
        assert owner.download("transit", file, **query).data, file


@pytest.mark.parametrize("feeds", ["monaco", "cairns"])
def test_every_colouring_has_a_legend(owner, feeds):
    for colour in COLOURINGS:
        assert (
            "swatch"
            in owner.view("result", "transit", feeds=feeds, colour=colour)["html"]["legend"]
        )


def test_names_from_feeds_and_places_stay_text(owner, tmp_path):
    changes = {
        name: GTFS[name].replace(word, HOSTILE)
        for name, word in (("stops", "Central"), ("routes", "T"))
    }
    query = {
        "feeds": owner.upload(
            "t.zip", gtfs_zip(tmp_path / "t.zip", **changes).read_bytes(), "feeds", "transit"
        ),
        "places": owner.upload(
            "p.csv", f"lon,lat,category\n6,50,{HOSTILE}\n6,50.02,b\n", "places", "transit"
        ),
    }
    for view in VIEWS:
        answer = owner.view(
            view, "transit", select="node:0", origin="3" * (view == "journeys"), **query
        )
        figures = [props["figure"] for _, props in answer["props"] if "figure" in props]
        assert "<img" not in json.dumps([answer["html"], figures]), view
    assert "'=<img" in owner.download("transit", "supernodes.csv", **query).text


def test_a_link_of_the_first_release_means_the_same_for_good():
    assert PAGES["transit"].default_state.items() >= {
        ("feeds", "monaco"), ("d0", "100"), ("space", "P"), ("alpha", "0.2"), ("roles", "5"),
        ("d1", "200"), ("neighbourhood_roles", "5"), ("colour", "network"), ("seed", "1"),
    }  # fmt: skip


def test_the_command_the_page_and_python_agree(owner, tmp_path):
    arguments = ["transit", "monaco", "--d0", "60", "--roles", "3", "--out", str(tmp_path)]
    assert CliRunner().invoke(main, arguments, catch_exceptions=False).exit_code == 0
    written = pd.read_csv(tmp_path / "supernodes.csv")
    assert list(written)[:6] == [
        "lon",
        "lat",
        "stops",
        "betweenness",
        "network_role",
        "neighbourhood_role",
    ]
    sent = owner.download("transit", "supernodes.csv", d0=60, roles=3, neighbourhood_roles=3)
    pd.testing.assert_frame_equal(written, pd.read_csv(io.BytesIO(sent.data)))
    expected = transit_roles("monaco", d0=60, roles=3).supernodes
    assert written["neighbourhood_role"].tolist() == expected["neighbourhood_role"].tolist()


def test_the_command_works_without_places_and_explains_a_day_without_service(tmp_path):
    run = CliRunner().invoke
    assert "only network roles" in run(main, ["transit", "cairns", "--out", str(tmp_path)]).stdout
    assert "no service on" in run(main, ["transit", "cairns", "--day", "2030-01-01"]).stderr


def test_the_stops_to_export_have_many_places_and_poor_access(owner):
    everything, chosen = (
        pd.read_csv(io.BytesIO(owner.download("transit", f"{name}.csv").data))
        for name in ("supernodes", "underserved")
    )
    assert len(chosen)
    assert chosen["places"].min() >= everything["places"].median()
    assert chosen["access"].max() <= everything["access"].median()
    assert f"They are {len(chosen)} of" in owner.view("compare", "transit")["html"]["no-places"]
