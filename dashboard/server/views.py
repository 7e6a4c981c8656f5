"""Answering a page's request for a view: at once if that is quick, and otherwise as a job."""

import hashlib
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from plotly.io.json import to_json_plotly

from core.errors import AmbiguousInput, CityPatternsError
from core.steps import Progress
from dashboard.config import Config
from dashboard.pages.page import View
from dashboard.pages.registry import PAGES
from dashboard.pages.views import view_of
from dashboard.server.jobs import JobDied, Running
from dashboard.server.log import log
from dashboard.server.services import services_for
from dashboard.server.visit import Visit

QUICK_S = 1.0


@dataclass(frozen=True)
class Request:
    """``place`` names the part of the tab that asks; ``have`` the geometry that it holds."""

    viewer: str
    page: str
    view: str
    place: str = ""
    query: dict[str, str] = field(default_factory=dict)
    have: tuple[str, ...] = ()

    @property
    def stamp(self) -> bytes:
        """Tells the answer to this very query."""
        return hashlib.sha256(repr(sorted(self.query.items())).encode()).digest()

    @property
    def job_place(self) -> str:
        """Where this request's job runs. No browser can name another's."""
        return f"{self.viewer}/{self.place}"


class _NotQuick(BaseException):
    """Unwinds a view that should be a job. No handler of ordinary errors may catch it."""


def answer(config: Config, request: Request) -> bytes:
    """Return the view, or its job's progress. The browser asks again until it has the view."""
    jobs, page = services_for(config).jobs, PAGES[request.page]
    heavy = sorted(item for item in request.query.items() if item[0] not in page.glances)
    task = repr((request.page, request.view, heavy))
    try:
        state = jobs.follow(request.job_place, task)
    except JobDied:
        log.error("A job of the page %r ended without an answer", request.page)
        return _error("The work stopped, perhaps for lack of memory. Try again, or use less data.")
    if isinstance(state, Running):
        return _json(status="running", **vars(state))
    # A job that began under another glance has still filled the cache for this one.
    if state is not None and state.startswith(request.stamp):
        return state.removeprefix(request.stamp)
    try:
        return _work(config, request, _only_if_quick())
    except _NotQuick as stage:
        running = jobs.start(request.job_place, task, partial(_job, config, request), str(stage))
        preview = None if request.query.get("pin") else page.preview  # it would be one map of two
        return _json(status="running", **vars(running), partial=_partial(config, request, preview))


def _job(config: Config, request: Request, progress: Progress) -> bytes:
    return request.stamp + _work(config, request, progress)


def _partial(config: Config, request: Request, view: View[Any] | None) -> dict[str, Any] | None:
    """Return what can be shown at once in place of the result, if anything can."""
    if view and request.view == "result":
        visit = _visit(config, request, _only_if_quick())
        with suppress(_NotQuick, CityPatternsError):
            return view(PAGES[request.page].study(visit), visit).for_browser(request.have)
    return None


def _visit(config: Config, request: Request, progress: Progress) -> Visit:
    visit = Visit(services_for(config), request.viewer, request.query, progress)
    return PAGES[request.page].with_defaults(visit)


def _only_if_quick() -> Progress:
    """Stop work that has taken a second, or whose pace says that it will take longer."""
    started = stage_started = time.monotonic()

    def watch(stage: str, done: float | None = None, *, slow: bool = False) -> None:
        nonlocal stage_started
        now = time.monotonic()
        if not done:
            stage_started = now
        spent = now - stage_started
        will_be_slow = done and spent > QUICK_S / 5 and spent / done > 1.5 * QUICK_S
        if slow or will_be_slow or now - started > QUICK_S:
            raise _NotQuick(stage)

    return watch


def _work(config: Config, request: Request, progress: Progress) -> bytes:
    page, visit = PAGES[request.page], _visit(config, request, progress)
    try:
        update = view_of(page, request.view)(visit)
        return _json(status="done", **update.for_browser(request.have))
    except AmbiguousInput as error:
        return _error(str(error), option=error.option, choices=error.choices)
    except CityPatternsError as error:
        return _error(str(error), partial=_partial(config, request, page.about))
    except Exception:
        log.exception("The view %r of the page %r failed", request.view, request.page)
        return _error("Something went wrong on the server. Its log says where.")


def _error(message: str, **details: Any) -> bytes:
    return _json(status="error", message=message, **details)


def _json(**content: Any) -> bytes:
    return str(to_json_plotly(content)).encode()


def warm_up(config: Config, *, rehearse: bool = False) -> None:
    """Work out what each page opens on. Rehearsing further states compiles the other kernels."""
    for page in PAGES.values():
        for query in ({}, *(page.rehearsals if rehearse else ())):
            visit = page.with_defaults(Visit(services_for(config), "", query))
            result = page.study(visit)
            for view in (page.result, *(tab.view for tab in page.tabs)):
                view(result, visit)
