"""What every analysis can leave behind: its files, and a report."""

import shlex
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.io.options import EXTRA_FILES
from dashboard.cli.options import TYPED, together

if TYPE_CHECKING:
    from core.io.outputs import Outputs
    from core.steps import Analysis, Progress

EXTRAS = EXTRA_FILES | {"svg": "the map, as map.svg"}
USUAL_REPORT = "report.html"


@dataclass(frozen=True)
class Delivery:
    """``show`` and ``pin`` hold keys of the page's address."""

    out: Path | None
    also: tuple[str, ...]
    report: Path | None
    show: dict[str, str]
    pin: dict[str, str]

    def send(
        self,
        page: str,
        result: "Analysis[Any]",
        outputs: "Outputs",
        progress: "Progress",
        **state: str,
    ) -> list[str]:
        """Write what was asked for, and return what to say about it. ``state`` is the page's."""
        said = []
        if self.out:
            said = outputs.write(self.out, EXTRA_FILES.keys() & self.also, progress)
            said.append(f"Results are in {self.out}")
        if self.report or "svg" in self.also:
            from dashboard.cli.pictures import page_of

            with page_of(page, result, state, self.show, self.pin, progress) as pictures:
                if self.out and "svg" in self.also:
                    pictures.write_map(self.out / "map.svg")
                if self.report:
                    typed = click.get_current_context().meta[TYPED]
                    command = shlex.join(["citypatterns", *typed])
                    pictures.write_report(self.report, outputs.summary, command)
                    said.append(f"The report is {self.report}")
        return said


def _pairs(context: click.Context, option: click.Parameter, texts: tuple[str, ...]) -> Any:
    if any("=" not in text for text in texts):
        raise click.BadParameter("It takes KEY=VALUE.")
    return dict(text.split("=", 1) for text in texts)


def _report_name(context: click.Context, option: click.Parameter, text: str | None) -> str | None:
    # The name is optional, so a SOURCE could be taken for it, and must not be overwritten.
    if text and not text.lower().endswith((".html", ".htm")):
        raise click.BadParameter(f"Its file must end in .html, and {text!r} does not.")
    return text


def delivering(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the options of a `Delivery`, which it receives as ``delivery``."""

    @wraps(command)
    def run(out: Path | None, also: tuple[str, ...], report: str | None, **options: Any) -> None:
        if also and not out:
            raise click.UsageError("--also needs --out.")
        path = None if report is None else Path(report) if report else Path(out or "", USUAL_REPORT)
        show, pin = options.pop("show"), options.pop("pin")
        if (show or pin) and not path and "svg" not in also:
            raise click.UsageError("--show and --pin need --report, or --also svg.")
        command(delivery=Delivery(out, also, path, show, pin), **options)

    pairs: dict[str, Any] = {"multiple": True, "metavar": "KEY=VALUE", "callback": _pairs}
    extras = "; ".join(f"{name}: {meaning}" for name, meaning in EXTRAS.items())
    options = [
        click.option(
            "--out", type=click.Path(file_okay=False, path_type=Path), help="Write results here."
        ),
        click.option(
            "--also",
            multiple=True,
            type=click.Choice(list(EXTRAS)),
            help=f"Write more there ({extras}). Repeatable.",
        ),
        click.option(
            "--report",
            is_flag=False,
            flag_value="",
            metavar="[FILE]",
            callback=_report_name,
            help=f"Write an HTML report; by default {USUAL_REPORT}, in --out if that is given.",
        ),
        click.option(
            "--show",
            help="How the map and the report look, as in the page's address. Repeatable.",
            **pairs,
        ),
        click.option(
            "--pin", help="Put a map with this other setting beside the map. Repeatable.", **pairs
        ),
    ]
    return together(options)(run)
