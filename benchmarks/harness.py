"""Measuring, and the row that a benchmark reports."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import NamedTuple

from tests.support.data import DATA


class Skipped(Exception):
    """A benchmark's input is not on this machine."""


class Row(NamedTuple):
    """One line of the table."""

    what: str
    ours: str
    baseline: str = ""
    ratio: str = ""
    target: str = ""


def real(name: str) -> Path:
    """Return a real data file, or skip the benchmark."""
    if not (DATA / name).exists():
        raise Skipped(f"{name} is not in CITYPATTERNS_TEST_DATA")
    return Path(DATA / name)


def seconds(work: Callable[[], object]) -> float:
    """Time one call."""
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def median_seconds(works: Iterable[Callable[[], object]]) -> float:
    """Time each call, and return the median."""
    return statistics.median(map(seconds, works))


def spelled(duration: float) -> str:
    """Write a time with a fitting unit."""
    if duration > 7200:
        return f"{duration / 3600:.1f} h"
    if duration < 0.001:
        return f"{duration * 1e6:.0f} µs"
    return f"{duration * 1000:.0f} ms" if duration < 1 else f"{duration:.1f} s"


def versus(what: str, ours: float, baseline: str, theirs: float, goal: float = 0) -> Row:
    """Compare two times, against a ratio to reach."""
    target = f"{goal:,g}×: {verdict(theirs / ours >= goal)}" if goal else ""
    return Row(
        what, spelled(ours), f"{baseline}: {spelled(theirs)}", f"{theirs / ours:,.0f}×", target
    )


def verdict(is_met: bool) -> str:
    """Say whether a target is met."""
    return "met" if is_met else "MISSED"


def in_own_process(*arguments: str | Path) -> tuple[float, float]:
    """Run the installed command, and return its seconds and its peak memory in GB."""
    # A small go-between starts it: a child's peak begins at the size of the process that forks it.
    script = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    command = Path(sys.executable).with_name("citypatterns")
    start = time.perf_counter()
    peak = subprocess.check_output([sys.executable, "-c", script, command, *arguments])
    unit = 1 if os.uname().sysname == "Darwin" else 1024
    return time.perf_counter() - start, int(peak) * unit / 1e9
