"""Progress on a terminal."""

from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from core.steps import Progress


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Show the present stage on standard error, if a person is watching it."""
    console = Console(stderr=True)
    columns = bars.SpinnerColumn(), bars.TextColumn("{task.description}", markup=False)
    with bars.Progress(
        *columns, bars.BarColumn(), console=console, transient=True, disable=not console.is_terminal
    ) as display:
        task = display.add_task("Starting", total=None)

        def report(stage: str, done: float | None = None, *, slow: bool = False) -> None:
            display.update(task, description=stage, completed=done or 0, total=1)

        yield report
