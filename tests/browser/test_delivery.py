import re
from xml.etree import ElementTree

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.support.acts import chart, click_map, drag, saved
from tests.support.live import settle, visit

CENTRES = """async () => {
  const path = document.documentElement.dataset.prefix + "assets/js/map/maps.js";
  const shown = (await import(path)).sceneMaps.filter((each) => each.scene);
  return shown.map(({ map }) => [map.getCenter().lng, map.getCenter().lat, map.getZoom()]);
}"""


def words(path):
    return " ".join(ElementTree.parse(path).getroot().itertext())


def test_maps_and_charts_save_with_their_legend_and_credits(tab, site):
    visit(tab, site + "streets?cities=astana&tab=cities")
    for suffix in ("svg", "png"):
        tab.get_by_role("button", name="Download").click()
        of_map = saved(tab, tab.locator(f'[data-download="map.{suffix}"]'))
        chart(tab, "mix").hover()
        of_chart = saved(tab, tab.locator(f'.save-image [value="mix.{suffix}"]'))
        for path in (of_map, of_chart):
            if suffix == "svg":
                assert all(each in words(path) for each in ("Astana", "dead end", "OpenStreetMap"))
            else:
                image = Image.open(path).convert("RGB")
                assert image.width > 2000
                assert (0xD5, 0x35, 0x1F) in {colour for _, colour in image.getcolors(10**6)}


@pytest.mark.parametrize("path", ["events?events=synthetic_events", "districts?tab=space"])
def test_a_report_draws_and_prints_offline(tab, site, path, tmp_path):
    visit(tab, site + path)
    findings = tab.locator("#findings").inner_text()
    (tmp_path / "r.html").write_bytes(
        saved(tab, tab.get_by_role("button", name="Report")).read_bytes()
    )
    tab.context.set_offline(True)
    requests = []
    tab.on("request", lambda request: requests.append(request.url))
    tab.goto((tmp_path / "r.html").as_uri())
    expect(tab.locator(".lead")).to_have_text(findings)
    expect(tab.locator(".js-plotly-plot")).to_have_count(tab.locator(".plot").count())
    assert "Click" not in tab.locator("main").inner_text()
    tab.locator(".plot").first.hover()
    picture = saved(tab, tab.locator(".plot ~ .save-image").first.get_by_text("PNG"))
    assert Image.open(picture).height > 500
    assert tab.pdf(format="A4").count(b"/Type /Page\n") > 1
    assert {url.split(":")[0] for url in requests} <= {"file", "blob", "data"}


def test_a_pinned_map_stays_while_the_other_changes_and_both_move_together(tab, site):
    visit(tab, site + "districts")
    tab.get_by_role("button", name="Zoom in").first.click()
    tab.wait_for_url("**view0=*")
    tab.get_by_role("button", name="Pin and compare").click()
    settle(tab)
    drag(tab, "districts", 0.1)
    expect(tab.locator("#pin")).to_contain_text(re.compile(r"Districts: 8 → \d\.\s+Changed colour"))
    for _ in range(2):
        one, other = tab.evaluate(CENTRES)
        assert one == pytest.approx(other, abs=1e-3)
        tab.locator('[data-map="1"] .leaflet-container').press("ArrowLeft")
        tab.wait_for_timeout(700)
    tab.reload()
    settle(tab)
    expect(tab.locator(".shown .map-title")).to_contain_text(["Pinned", "Now"])
    tab.get_by_role("button", name="Details").click()
    expect(tab.locator("#moves")).to_contain_text("8 districts")
    tab.keyboard.press("Escape")
    tab.get_by_role("button", name="Unpin").click()
    expect(tab.locator(".map-frame.shown")).to_have_count(1)


def test_a_zone_is_explained_on_a_click(tab, site):
    visit(tab, site + "combine?streets=monaco&places=monaco&by=zones")
    click_map(tab, 7.427, 43.74)
    expect(tab.locator("#detail")).to_contain_text("Monte-Carlo")
    tab.get_by_label("Kind of place").select_option("hotels")
    expect(tab.locator("#detail")).to_contain_text("“hotels” places per km²")
