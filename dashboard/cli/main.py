"""The entry point."""

import atexit
import gc
import sys
from typing import Any

import click

from core.errors import AmbiguousInput, CityPatternsError
from dashboard.cli.batch import batch
from dashboard.cli.combine import combine
from dashboard.cli.data import inspect, place
from dashboard.cli.districts import districts
from dashboard.cli.events import events
from dashboard.cli.fetch import fetch
from dashboard.cli.network import network
from dashboard.cli.options import TYPED, flag
from dashboard.cli.serve import prepare, serve
from dashboard.cli.streets import streets
from dashboard.cli.transit import transit


class _Commands(click.Group):
    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        ctx.meta[TYPED] = list(args)
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        """End on one clear message, with no traceback, when the input is at fault."""
        try:
            return super().invoke(ctx)
        except AmbiguousInput as error:
            raise click.ClickException(f"{error} Use {flag(error.option)}.") from error
        except CityPatternsError as error:
            raise click.ClickException(str(error)) from error


@click.group(
    cls=_Commands,
    commands=[
        serve,
        streets,
        events,
        transit,
        districts,
        network,
        combine,
        batch,
        inspect,
        place,
        fetch,
        prepare,
    ],
)
@click.version_option(package_name="citypatterns")
@click.option("--cluster", metavar="ADDRESS", help="Run independent tasks on this Dask cluster.")
def main(cluster: str | None) -> None:
    """Find the patterns that a city repeats."""
    sys.stdout.reconfigure(errors="replace")  # type: ignore[union-attr]
    if click.get_current_context().invoked_subcommand != "serve":
        # Else a fifth of a short command goes on searching the libraries' objects for garbage.
        gc.set_threshold(200_000)
        atexit.register(gc.freeze)
    if cluster:
        from core.parallel import on_cluster

        click.get_current_context().with_resource(on_cluster(cluster))
