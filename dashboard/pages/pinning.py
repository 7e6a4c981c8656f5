"""A pinned state beside the live one. ``pin`` in the URL is "?" and that state's own query."""

from dataclasses import replace
from urllib.parse import parse_qsl

from dashboard.figures.changes import Changes, joint_legend, subject_of, with_subject
from dashboard.figures.layers import Atlas
from dashboard.figures.markup import chips, render
from dashboard.pages.page import AnyPage, Page, R, Update
from dashboard.server.visit import Visit

CHANGED = "changed"
LISTED_MOVES = 8


def whole_result(page: Page[R], result: R, visit: Visit) -> Update:
    """Return all that a page shows outside its tabs."""
    return page.about(result, visit) | _with_pin(page, result, visit)


def _with_pin(page: Page[R], result: R, visit: Visit) -> Update:
    """Return the result's view, with the pinned map beside it if there is one."""
    now = page.result(result, visit)
    if not page.tabs:
        return now
    if not visit.query["pin"] or now.atlas is None:
        return now | Update(html={"pin": ""})
    # A legend's entries mean the same on both maps, but a feature's number may not.
    is_shared = any(entry.select == visit.query["select"] for entry in now.atlas.legend)
    query = {**visit.query, **pinned_state(page, visit)} | ({} if is_shared else {"select": ""})
    pinned = result.with_settings(**vars(page.settings.parse(query)))
    then = page.result(pinned, replace(visit, query=query))
    if then.atlas is None:
        return Update(goto={"pin": ""})

    titles = {str(index): scene.title for index, scene in enumerate(now.atlas.scenes)}
    index = int(visit.query["pin_map"]) if visit.query["pin_map"] in titles else 0
    before, after = then.atlas.scenes[index], now.atlas.scenes[index]
    changes = Changes(subject_of(before), subject_of(after))
    layers, marks = [replace(changes.before, pick="pinned:"), changes.after], changes.marks()
    if visit.query["select"] == CHANGED:
        layers = [replace(layer, lit=lit) for layer, lit in zip(layers, marks, strict=True)]
    before = replace(before, place=after.place, bounds=after.bounds, focus=None)
    scenes = [
        replace(with_subject(scene, layer), title=f"{side}: {scene.title}")
        for side, scene, layer in zip(("Pinned", "Now"), (before, after), layers, strict=True)
    ]
    choices = {f"pin_map={key.lstrip('0')}": title for key, title in titles.items()}
    strip = render(
        "pin.html",
        differences=_differences(page, visit),
        sentence=changes.sentence(now.atlas.noun),
        moves=changes.moves(LISTED_MOVES),
        has_changes=any(each.any() for each in marks),
        findings=then.html["findings"],
        chips=chips(choices if len(titles) > 1 else {}),
    )
    legend = joint_legend(then.atlas.legend, now.atlas.legend)
    return now | Update(Atlas(scenes, legend, now.atlas.credits), {"pin": strip})


def pinned_state(page: AnyPage, visit: Visit) -> dict[str, str]:
    """Return every key that a pin keeps. It cannot name other data."""
    kept = page.default_state | dict(parse_qsl(visit.query["pin"][1:], keep_blank_values=True))
    return {key: kept[key] for key in page.pinnable}


def _differences(page: AnyPage, visit: Visit) -> list[tuple[str, str, str]]:
    def spelled(key: str, text: str) -> str:
        parameter = page.parameters.get(key)
        return parameter.describe(parameter.parse(text)) if parameter else text or "the usual"

    sides = (
        (page.pinnable[key], spelled(key, text), spelled(key, visit.query[key]))
        for key, text in pinned_state(page, visit).items()
    )
    return [(label, then, now) for label, then, now in sides if then != now]
