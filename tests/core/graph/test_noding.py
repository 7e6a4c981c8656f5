"""Each way that GIS files draw a meeting of streets, with the right junctions."""

import pytest

from core import read_streets
from tests.support.towns import degrees, lines

ROAD = [(0, 0), (200, 0)]
TEE, CROSS, APART = [1, 1, 1, 3], [1, 1, 1, 1, 4], [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("courses", "expected"),
    [
        pytest.param(
            [[(0, 0), (100, 0), (200, 0)], [(100, -50), (100, 0), (100, 50)]], CROSS, id="vertex"
        ),
        pytest.param([ROAD, [(100, 0), (100, 50)]], TEE, id="ends on the middle"),
        pytest.param([ROAD, [(100, 0.08), (100, 50)]], TEE, id="falls short"),
        pytest.param([ROAD, [(100, -0.08), (100, 50)]], TEE, id="overshoots"),
        pytest.param([ROAD, [(100, 1), (100, 50)]], APART, id="a real gap"),
        pytest.param([ROAD, [(200.05, 0.03), (300, 0)]], [1, 1], id="end misses end"),
        pytest.param([ROAD, [(100, 0), (100, 50)], [(100, 0), (100, -50)]], CROSS, id="two halves"),
        pytest.param(
            [ROAD, [(100.03, 0.05), (100, 50)], [(99.96, -0.04), (100, -50)]], CROSS, id="both miss"
        ),
        pytest.param(
            [
                [(x * 0.05, y * 0.05), (x * 99, y * 99)]
                for x, y in ((1, 0), (0, 1), (-1, 0), (0, -1))
            ],
            CROSS,
            id="all four miss",
        ),
        pytest.param([[(0, 0), (99.9, 0), (99.95, 0), (100, 0)]], [1, 1], id="tiny last segments"),
        pytest.param([ROAD, [(100, -50), (100, 50)]], APART, id="a lone bridge"),
    ],
)
def test_lines_meet_where_streets_do(courses, expected):
    assert degrees(read_streets(lines(*courses))) == expected


def unsplit_grid(**columns):
    across = [[(-50, y), (250, y)] for y in (0, 100, 200)]
    return lines(*across, *[[(y, x) for x, y in course] for course in across], **columns)


def test_a_file_that_is_not_split_at_crossings_gets_its_junctions():
    network = read_streets(unsplit_grid())
    assert degrees(network) == [1] * 12 + [4] * 9
    assert "junctions were added: 9" in network.notes[0]
    assert degrees(read_streets(unsplit_grid(), crossings="apart")) == [1] * 12


@pytest.mark.parametrize(
    "columns",
    [
        {"bridge": ["yes", None, "no", None, None, None]},
        {"TUNNEL": ["T", "F", "F", "F", "F", "F"]},
        {"layer": [1, 0, 0, 0, 0, 0]},
    ],
)
def test_bridges_and_tunnels_stay_apart_even_then(columns):
    assert degrees(read_streets(unsplit_grid(**columns))) == [1] * 12 + [4] * 6


def test_a_bridge_that_shares_a_vertex_in_passing_stays_apart_but_its_ends_join():
    frame = lines(
        [(0, 0), (100, 0), (200, 0)],
        [(100, -50), (100, 0), (100, 50)],
        [(100, 50), (100, 200)],
        bridge=["no", "yes", "no"],
    )
    assert degrees(read_streets(frame)) == APART


def test_three_lines_through_one_point_make_one_junction():
    frame = lines(ROAD, [(100, -70), (100, 50)], [(40, -60), (170, 70)])
    assert degrees(read_streets(frame, crossings="join")) == [1] * 6 + [6]
