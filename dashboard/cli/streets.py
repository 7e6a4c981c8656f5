"""`citypatterns streets`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from core.io.options import READING_OPTIONS
from core.streets.settings import StreetSettings
from dashboard.cli.options import reading_options, settings_options

if TYPE_CHECKING:
    from core.streets.analysis import StreetMotifs


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Write results here.")
@settings_options(StreetSettings)
@click.option(
    "--transfer",
    multiple=True,
    metavar="SOURCE",
    help="A city to label with the motifs of the others. Repeatable.",
)
@click.option("--area", metavar="FILE", help="Polygons of a study area.")
@click.option("--zones", metavar="FILE", help="Polygons to give the motif mix of, in zones.csv.")
@click.option("--zone-column", metavar="NAME", help="The column that names the zones.")
@reading_options
def streets(sources: tuple[str, ...], out: Path | None, **options: Any) -> None:
    """Find the kinds of street neighbourhood that recur in and across cities.

    A SOURCE is an OpenStreetMap, GraphML or GIS line file, or one of the samples: montevideo,
    gothenburg, astana and coquimbo.
    """
    from core.io.source import find_source
    from core.io.zones import read_zones
    from core.streets.api import street_motifs
    from core.streets.export import write_street_motifs
    from dashboard.cli.terminal import progress_bar

    reading = {name: options[name] for name in READING_OPTIONS}
    settings = {name: options[name] for name in StreetSettings.parameters()}
    with progress_bar() as progress:
        cities = [find_source(each, **reading) for each in sources]
        transfer = [find_source(each, **reading) for each in options["transfer"]]
        area = read_zones(options["area"], **reading) if options["area"] else None
        zones = None
        if options["zones"]:
            zones = read_zones(options["zones"], options["zone_column"], **reading)
        result = street_motifs(cities, transfer=transfer, area=area, progress=progress, **settings)
        findings = result.findings
        if out:
            progress("Writing results")
            write_street_motifs(result, out, zones)
    _print(result, findings)
    if zones and not out:
        click.echo("\n" + result.zone_mix(zones).round(3).to_string())
    if out:
        click.echo(f"\nResults are in {out}")


def _print(result: "StreetMotifs", findings: str) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Column, Table

    console = Console(markup=False, highlight=False, emoji=False)
    console.print(findings, soft_wrap=True)
    if result.motifs:
        cities = [Column(name, justify="right") for name in result.city_names]
        table = Table("Motif", *cities, box=box.SIMPLE_HEAD)
        for motif, shares in result.mix.items():
            table.add_row(str(motif), *(f"{share:.1%}" for share in shares))
        console.print(table)
    console.print("\n".join(result.notes), soft_wrap=True)
