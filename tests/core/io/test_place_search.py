from concurrent.futures import ThreadPoolExecutor

import pytest
import shapely

from core import InputError, SettingError, download_streets, read_streets
from tests.support.map_services import TOWN, found_place, map_services, ways

BOX = ",".join(map(str, TOWN.bounds))


@pytest.fixture
def services(monkeypatch, tmp_path):
    monkeypatch.setenv("CITYPATTERNS_HOME", str(tmp_path / "home"))
    (tmp_path / "here").mkdir()
    monkeypatch.chdir(tmp_path / "here")
    with map_services(monkeypatch) as server:
        yield server


def test_places_come_by_name_a_second_apart_under_our_own_name(services, tmp_path):
    with ThreadPoolExecutor() as pool:
        found = list(pool.map(lambda name: download_streets(f"{name}.osm.pbf", name), "ab"))
    assert found[0].startswith("Gridtown")
    streets = read_streets("a.osm.pbf")
    assert (len(streets), streets.cut.sum(), set(streets.names)) == (18, 5, {"Main"})
    first, second = (time for command, time, _ in services.requests if command == "GET")
    assert second - first >= 1
    assert all(agent.startswith("CityPatterns/") for *_, agent in services.requests)
    assert sorted(file.name for file in (tmp_path / "here").iterdir()) == ["a.osm.pbf", "b.osm.pbf"]
    assert any((tmp_path / "home").rglob("osmnx/*.json"))


@pytest.mark.parametrize(
    ("command", "reply", "cause"),
    [
        ("GET", 429, "too many requests"),
        ("GET", [], "No place called"),
        ("GET", found_place(shapely.Point(10, 1)), "only as a point"),
        ("GET", found_place(shapely.box(10, 1, 11, 2)), "the limit is 1,000"),
        ("POST", 504, "busy"),
        ("POST", "slow", "within 3 seconds"),
        ("POST", "cut", "cut short"),
        ("POST", {"elements": []}, "no streets"),
        ("POST", ways() | {"remark": "runtime error: Query timed out"}, "only part"),
        ("POST", {"elements": ways()["elements"][3:]}, "only part"),
    ],
)
def test_a_failing_service_ends_in_a_clear_message(
    services, monkeypatch, tmp_path, command, reply, cause
):
    monkeypatch.setenv("CITYPATTERNS_SEARCH_SECONDS", "3" if reply == "slow" else "60")
    services.replies[command] = reply
    with pytest.raises(InputError, match=cause):
        download_streets("town.osm.pbf", **({"name": "Town"} if command == "GET" else {"box": BOX}))
    assert len(services.requests) == 1
    assert not any((tmp_path / "here").iterdir())


def test_offline_is_said_plainly(services, monkeypatch):
    monkeypatch.setenv("CITYPATTERNS_OVERPASS_URL", f"http://127.0.0.1:{services.server_port}")
    services.shutdown()
    services.server_close()
    with pytest.raises(InputError, match="offline"):
        download_streets("town.osm.pbf", box=BOX)
    with pytest.raises(SettingError, match="either"):
        download_streets("town.osm.pbf")
