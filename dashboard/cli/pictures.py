"""A page without a server, for the command line's maps and reports."""

import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

from core.errors import SettingError
from core.io.outputs import drafted
from core.io.source import Source, find_source
from core.steps import Analysis, Progress
from dashboard.config import Config
from dashboard.figures.svg_map import svg_map
from dashboard.pages.page import AnyPage
from dashboard.pages.registry import PAGES
from dashboard.report.document import report, shown
from dashboard.server.services import services_for
from dashboard.server.visit import Visit


@dataclass(frozen=True)
class LocalVisit(Visit):
    """Its user owns the machine, so here an id may be a path."""

    reading: Mapping[str, str | None] = field(default_factory=dict)

    def source(self, dataset_id: str) -> Source:
        """Look up a file, a sample or a catalogue entry."""
        return find_source(dataset_id, **self.reading)


@contextmanager
def local_visit(
    query: Mapping[str, str], progress: Progress, **reading: str | None
) -> Iterator[Visit]:
    """Yield a visit that leaves nothing on the disk."""
    with tempfile.TemporaryDirectory() as home:
        services = services_for(Config(Path(home), Path(home)))
        yield LocalVisit(services, "", query, progress, reading)


@dataclass(frozen=True)
class Pictures:
    """A result, as its page would show it."""

    page: AnyPage
    result: Analysis[Any]
    visit: Visit

    def write_map(self, path: Path) -> None:
        """Write the map as SVG."""
        _write(path, svg_map(shown(self.page, self.result, self.visit)[0], self.visit.map_views))

    def write_report(self, path: Path, summary: Mapping[str, Any], command: str) -> None:
        """Write the report."""
        _write(path, report(self.page, self.result, self.visit, summary, command))


def _write(path: Path, text: str) -> None:
    with drafted(path.parent) as draft:
        (draft / path.name).write_text(text, "utf-8")


@contextmanager
def page_of(
    path: str,
    result: Analysis[Any],
    state: Mapping[str, str],
    show: Mapping[str, str],
    pin: Mapping[str, str],
    progress: Progress,
) -> Iterator[Pictures]:
    """Open a page on a finished result."""
    page = PAGES[path]
    for option, given, known in (("--show", show, page.showable), ("--pin", pin, page.pinnable)):
        if unknown := sorted(given.keys() - known):
            raise SettingError(f"{option} has no key {unknown[0]!r}, only {', '.join(known)}.")
    query = page.default_state | dict.fromkeys(page.inputs, "") | {**state, **show}
    query |= {key: page.parameters[key].spell(each) for key, each in vars(result.settings).items()}
    if pin:
        query["pin"] = "?" + urlencode({key: query[key] for key in page.pinnable} | dict(pin))
    with local_visit(query, progress) as visit:
        yield Pictures(page, result, visit)
