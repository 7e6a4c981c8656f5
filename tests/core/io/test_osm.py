import bz2

import networkx as nx
import osmnx
import pytest

from core import InputError, read_streets
from tests.support.data import real
from tests.support.osmnx_peer import write_drivable_xml
from tests.support.towns import degrees, lonlat, osm_xml

STREET = {"highway": "residential"}
NODES = {1: (0, 0), 2: (100, 0), 3: (200, 0), 4: (100, 100), 5: (100, -100), 6: (100, 0)}
CROSSING = [([1, 2, 3], STREET), ([4, 2, 5], STREET)]


@pytest.fixture
def read(tmp_path):
    def read(nodes, ways, network="drive", **layout):
        (tmp_path / "t.osm.bz2").write_bytes(bz2.compress(osm_xml(nodes, ways, **layout).encode()))
        return read_streets(tmp_path / "t.osm.bz2", network)

    return read


def test_ways_meet_at_a_shared_node_and_not_at_a_shared_position(read):
    assert degrees(read(NODES, CROSSING)) == [1, 1, 1, 1, 4]
    assert degrees(read(NODES, [([1, 2, 3], STREET), ([4, 6, 5], STREET)])) == [1, 1, 1, 1]


def test_ways_before_nodes_and_an_editors_negative_ids_are_read(read):
    assert degrees(read(NODES, CROSSING, ways_first=True)) == [1, 1, 1, 1, 4]
    negative = [([-node for node in course], tags) for course, tags in CROSSING]
    assert degrees(read({-node: at for node, at in NODES.items()}, negative)) == [1, 1, 1, 1, 4]


def test_a_clipped_way_is_never_joined_across_its_gap(read):
    network = read(NODES, [([1, 2, 99, 3, 4], STREET)])
    assert sorted(map(sorted, network.to_networkx().edges)) == [[1, 2], [3, 4]]
    assert sorted(network.ids[network.cut]) == [2, 3]


def test_what_lies_beyond_the_stated_bounds_is_cut(read):
    (west, south), (east, north) = lonlat([(-10, -150), (150, 150)])
    bounds = f'<bounds minlon="{west}" minlat="{south}" maxlon="{east}" maxlat="{north}"/>'
    network = read(NODES, CROSSING, header=bounds)
    assert network.ids[network.cut].tolist() == [3]


@pytest.mark.parametrize(
    ("tags", "networks"),
    [
        (STREET, {"drive", "walk", "cycle"}),
        ({"highway": "motorway"}, {"drive"}),
        ({"highway": "footway"}, {"walk"}),
        ({"highway": "cycleway", "foot": "designated"}, {"walk", "cycle"}),
        (STREET | {"access": "private"}, set()),
        (STREET | {"access": "no", "foot": "yes"}, {"walk"}),
        ({"highway": "pedestrian", "area": "yes"}, set()),
        ({"waterway": "canal"}, {"water"}),
    ],
)
def test_each_network_takes_the_ways_open_to_it(read, tags, networks):
    for network in ("drive", "walk", "cycle", "water"):
        if network in networks:
            assert len(read(NODES, [([1, 2], tags)], network)) == 2
        else:
            with pytest.raises(InputError, match="Choose another network"):
                read(NODES, [([1, 2], tags)], network)


def test_a_real_clipped_extract_has_its_cuts_marked():
    network = read_streets(real("osm/campo-grande.osm.gz"))
    assert 100 < network.cut.sum() < 2 * 189  # 189 of its highways name absent nodes


@pytest.mark.parametrize("name", ["aachen", "liechtenstein"])
def test_junctions_agree_with_osmnx_but_for_explained_differences(tmp_path, name):
    source = real(f"osm/{name}.osm.pbf")
    ours = read_streets(source).to_networkx()
    xml = write_drivable_xml(source, tmp_path / "same.osm")
    raw = osmnx.graph_from_xml(xml, retain_all=True, simplify=False)
    theirs = osmnx.simplify_graph(raw)
    assert set(ours) <= set(theirs)

    theirs.remove_nodes_from(list(nx.isolates(raw)))  # ways of a single node
    extra = set(theirs) - set(ours)
    for node in extra:
        assert len(set(nx.all_neighbors(raw, node))) == 2
        direction_changes = raw.degree(node) == 3 or 0 in (
            raw.in_degree(node),
            raw.out_degree(node),
        )
        mapped_twice = raw.degree(node) > 4
        assert direction_changes or mapped_twice

    streets = nx.MultiGraph(osmnx.convert.to_undirected(theirs).edges())
    for node in extra:
        ends = {other for _, other in streets.edges(node)} - {node}
        streets.remove_node(node)
        if len(ends) == 2:
            streets.add_edge(*ends)
    links = {frozenset(link) for link in streets.edges() if link[0] != link[1]}
    assert links == set(map(frozenset, ours.edges))
