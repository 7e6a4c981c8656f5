import momepy
import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import InputError, SettingError, find_districts, read_streets, read_zones
from core.districts.dual import twins
from core.districts.strokes import strokes
from core.graph.array_graph import ArrayGraph
from tests.support.references import same_strokes
from tests.support.towns import as_lines, boxes, grid, lines, lonlat, osm_xml, town


def names_and_links(result):
    names = result.dual.names
    return sorted(names), sorted(tuple(sorted(names[link])) for link in result.dual.graph.links)


def test_a_street_is_one_node_however_it_bends_and_two_where_its_name_changes():
    courses = [(0, 0), (100, 0)], [(100, 0), (100, 90)], [(100, 0), (200, 0)], [(200, 0), (300, 0)]
    result = find_districts(lines(*courses, name=["A", "A", "B", "C"]))
    assert names_and_links(result) == (["A", "B", "C"], [("A", "B"), ("B", "C")])
    assert result.nodes["length_m"].tolist() == pytest.approx([190, 100, 100], abs=0.2)


@pytest.mark.parametrize(("apart", "nodes"), [(30, 2), (400, 3)])
def test_namesakes_are_one_street_only_if_a_short_walk_joins_them(apart, nodes):
    courses = [(0, 0), (0, 500)], [(-90, 10), (0, 10)], [(0, 10 + apart), (90, 10 + apart)]
    assert len(find_districts(lines(*courses, name=["Main", "Side", "Side"])).nodes) == nodes


def test_a_name_does_not_bridge_a_barrier():
    courses = [(0, 0), (99, 0)], [(110, 0), (200, 0)], [(0, 0), (0, 50)]
    assert find_districts(lines(*courses, name=["A", "A", "B"])).nodes["piece"].max() == 2


def test_ids_serve_as_names_and_zero_is_none():
    courses = [(0, 0), (100, 0)], [(100, 0), (100, 90)], [(100, 0), (200, 0)], [(200, 0), (200, 90)]
    frame = lines(*courses, Code=[7.0, 7.0, 0, None], kind=list("aabb"))
    assert sorted(find_districts(frame, name_column="code").dual.names) == ["", "7"]
    assert sorted(find_districts(frame, name_column="kind+code").dual.names) == ["a 7", "b"]
    with pytest.raises(InputError, match=r"no column 'nome'.*Code, kind"):
        find_districts(frame, name_column="nome")


def test_unnamed_streets_go_on_straight():
    avenues = [[(x, -50), (x, 0), (x, 90), (x, 140)] for x in (0, 80, 160)]
    streets = [[(-50, y), (0, y), (80, y), (160, y), (210, y)] for y in (0, 90)]
    nodes = find_districts(lines(*avenues, *streets)).nodes
    assert sorted(nodes["degree"]) == [2, 2, 2, 3, 3]
    assert nodes["twins"].nunique() == 2


@pytest.mark.parametrize("marked", [True, False])
def test_a_roundabout_is_a_node_of_its_own(marked):
    sides = 4 if marked else 16  # only its shape can tell the second
    turns = np.linspace(0, 2 * np.pi, sides + 1)
    ring = (20 * np.column_stack([np.cos(turns), np.sin(turns)])).round(2)
    arms = [[ring[i], 9 * ring[i]] for i in range(0, sides, sides // 4)]
    frame = lines(ring, *arms, name=["A", *"ABCD"], junction=["roundabout" * marked, *[""] * 4])
    assert sorted(find_districts(frame).nodes["degree"]) == [1, 1, 1, 1, 4]


def test_a_square_joins_the_streets_that_end_on_it(tmp_path):
    nodes = {1: (0, 0), 2: (50, 0), 3: (50, 50), 4: (0, 50), 5: (-99, 0), 6: (150, 50)}
    square = {"highway": "pedestrian", "area": "yes", "name": "Campo"}
    ways = [([1, 2, 3, 4, 1], square), ([5, 1], {"highway": "footway", "name": "A"})]
    ways.append(([3, 6], {"highway": "footway", "name": "B"}))
    (path := tmp_path / "town.osm").write_text(osm_xml(nodes, ways))
    assert names_and_links(find_districts(path, network="walk"))[1] == [
        ("A", "Campo"),
        ("B", "Campo"),
    ]
    assert len(read_streets(path, "walk").ends) == 2


@pytest.mark.parametrize("seed", range(4))
def test_strokes_equal_those_of_momepy(seed):
    graph, random = town(10, seed), np.random.default_rng(seed)
    graph = graph.subgraph(max(nx.connected_components(graph), key=len))
    for _, data in graph.nodes(data=True):
        data["x"], data["y"] = random.normal((data["x"], data["y"]), 2e-4)
    frame = as_lines(graph).to_crs(32632)
    theirs, network = momepy.COINS(frame).stroke_attribute().to_numpy(), read_streets(frame)
    assert same_strokes(frame, theirs, network, strokes(network)) == len(set(theirs))


def test_a_stroke_stops_at_a_turn_sharper_than_allowed():
    fork = read_streets(lines([(0, 0), (0, -99)], [(0, 0), (70, 70)], [(0, 0), (-99, 9)]))
    assert [strokes(fork, turn).max() + 1 for turn in (40, 50)] == [3, 2]


@given(st.integers(0, 999))
def test_twins_and_the_core_equal_a_literal_search(seed):
    graph = nx.gnp_random_graph(9, 0.15 + seed % 7 / 10, seed)
    arrays = ArrayGraph.from_links(9, np.array(graph.edges, int).reshape(-1, 2))
    found = twins(arrays)
    for a, b in nx.complete_graph(9).edges:
        alike = set(graph[a]) - {b} == set(graph[b]) - {a} and graph.degree[a] > 0
        assert (found[a] == found[b] >= 0) == alike
    assert set(np.flatnonzero(arrays.core())) == set(nx.k_core(graph, 2))


def test_a_junction_is_drawn_as_half_of_each_of_its_streets():
    result = find_districts(
        lines([(0, 0), (30, 0), (30, 70)], [(30, 70), (30, 90)], [(30, 70), (70, 70)]),
        graph="junctions",
    )
    assert result.dual.paths.lengths_m() == pytest.approx(result.dual.lengths_m, abs=0.01)
    assert sorted(result.nodes["length_m"]) == pytest.approx([10, 20, 50, 80], abs=0.1)


def test_a_study_area_limits_the_network():
    area = boxes(west=(-10, -10, 210, 999), east=(790, -10, 999, 999))
    result = find_districts(grid(10), graph="junctions", area=area, area_names="West", margin=0)
    assert len(result.nodes) == 40  # three columns, and the far ends of the streets that leave
    outline = ",".join(map(str, lonlat([(-10, -10), (999, 110)]).ravel()))
    assert len(result.with_settings(outline=outline).nodes) == 3 * 3 + 2
    with pytest.raises(InputError, match="No street lies"):
        result.with_settings(outline="0,0,1,1").nodes  # noqa: B018
    with pytest.raises(InputError, match=r"No polygon is named 'wset'.*west"):
        result.with_settings(area_names="wset").nodes  # noqa: B018
    with pytest.raises(SettingError, match="corners"):
        result.with_settings(outline="1,2,3").nodes  # noqa: B018


def test_zones_come_from_the_boundaries_in_an_osm_file():
    assert {"Fontvieille", "Monte-Carlo"} < set(read_zones("monaco").names)


def test_a_single_street_gets_a_message():
    with pytest.raises(InputError, match="No two streets meet"):
        find_districts(lines([(0, 0), (99, 0)])).nodes  # noqa: B018
    assert len(find_districts(lines([(0, 0), (99, 0)]), graph="junctions").nodes) == 2


def test_a_street_of_no_length_has_an_outline_too():
    graph = town(8)
    first = next(iter(graph))
    graph.add_node("twin", **graph.nodes[first])
    graph.add_edges_from([("twin", first), ("twin", max(town(8))), ("twin", sorted(town(8))[20])])
    result = find_districts(graph, graph="strokes", districts=2)
    assert (result.dual.lengths_m == 0).any()
    assert not result.outlines.is_empty.any()
