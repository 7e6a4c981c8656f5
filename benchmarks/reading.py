"""How reading grows with the size of a file, and how quickly a file past a limit is refused."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.harness import Row, in_own_process, seconds, spelled
from benchmarks.synthetic import write_city
from core import InputError, read_events, read_network, read_streets
from core.io.limits import MAX_ROWS


def _table(path: Path, rows: int, padding: int = 0) -> Path:
    random = np.random.default_rng(1)
    columns = {
        "date": np.datetime64("2020-01-01") + random.integers(3 * 10**7, size=rows).astype("m8[s]"),
        "lon": random.uniform(10, 10.2, rows).round(6),
        "lat": random.uniform(50, 50.2, rows).round(6),
        "source": random.integers(rows // 10, size=rows),
        "target": random.integers(rows // 10, size=rows),
        "remark": "x" * padding,
    }
    pd.DataFrame(columns).to_csv(path, index=False)
    return path


def growth(scratch: Path) -> Iterator[Row]:
    """A usual size, and ten times that."""
    tables = [_table(scratch / f"{rows}.csv", rows) for rows in (100_000, 1_000_000)]
    cities = [write_city(scratch / f"{count}.parquet", count) for count in (30_000, 300_000)]
    jobs: dict[str, tuple[Callable[[Path], object], list[Path]]] = {
        "100,000 events": (read_events, tables),
        "100,000 timed links": (read_network, tables),
        "30,000 junctions": (read_streets, cities),
    }
    for what, (read, files) in jobs.items():
        read(files[0])
        small, large = (seconds(partial(read, file)) for file in files)
        yield Row(f"Read {what}, and ten times as many", f"{spelled(small)}, {spelled(large)}")


def limits(scratch: Path) -> Iterator[Row]:
    """A file of the size that an upload must be allowed, and one with too many rows."""
    file = _table(scratch / "wide.csv", 1_000_000, 480)
    duration, memory = in_own_process("inspect", file)
    yield Row(
        f"`inspect`, {file.stat().st_size / 1e6:.0f} MB of events",
        f"{spelled(duration)}, {memory:.2f} GB",
    )
    file.write_text("date,lon,lat\n" + "2020-01-13,10,50\n" * (10 * MAX_ROWS))

    def refuse() -> None:
        with suppress(InputError):
            read_events(file)

    yield Row("Refuse ten times the limit of rows", spelled(seconds(refuse)))


BENCHMARKS = (growth, limits)
