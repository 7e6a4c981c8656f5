"""`citypatterns events`."""

from pathlib import Path
from typing import Any

import click

from core.events.settings import PAPER_RADII, EventSettings
from core.io.options import EVENT_OPTIONS
from dashboard.cli.options import out_option, reading_options, settings_options


@click.command()
@click.argument("source")
@out_option
@settings_options(EventSettings, radius=PAPER_RADII)
@reading_options(EVENT_OPTIONS)
def events(source: str, out: Path | None, radius: tuple[float, ...], **options: Any) -> None:
    """Test whether events follow each other in space, how far, and in what shape.

    SOURCE is a table or GIS file with a time and a position for each event, or one of the samples:
    toronto_burglaries, toronto_crimes and synthetic_events.
    """
    from core.events import findings
    from core.events.api import event_networks
    from core.events.export import write_event_networks
    from core.io.source import find_source
    from dashboard.cli.terminal import print_summary, progress_bar

    reading = {name: options.pop(name) for name in EVENT_OPTIONS}
    with progress_bar() as progress:
        result = event_networks(find_source(source, **reading), progress=progress, **options)
        sentences = [findings.motifs(series, result.slotted) for series in result.study(radius)]
        sentences.insert(0, result.findings)
        if out:
            write_event_networks(result, radius, out)
    print_summary([*sentences, ""], [], result.notes, out)
