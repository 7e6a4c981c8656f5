"""A study file: many sources under many settings. Each combination is one run of a command."""

import glob
import hashlib
import json
import shutil
import tempfile
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

import pandas as pd

from core.errors import InputError
from core.io.export import spreadsheet_safe, to_csv
from core.io.source import find_source
from core.io.text import read_text

MOST_RUNS = 100_000
Files = dict[str, bytes]


@dataclass(frozen=True)
class Run:
    """``command`` is such as "network census". Paths in it are relative to ``folder``."""

    command: str
    sources: tuple[str, ...]
    options: Mapping[str, Any]
    folder: Path
    id: str

    @property
    def arguments(self) -> list[str]:
        """The options as the command line spells them."""
        spelled = []
        for name, value in self.options.items():
            flag = "--" + name.replace("_", "-")
            for each in _listed(value):
                if name == "directed" and each is False:  # by default the data decide
                    flag, each = "--undirected", True
                spelled += [flag] * each if isinstance(each, bool) else [f"{flag}={each}"]
        return spelled

    @property
    def labels(self) -> dict[str, str]:
        """The columns that tell its rows from those of other runs."""
        values = {f"run_{name}": _text(value) for name, value in self.options.items()}
        return {"run": self.id, "run_source": " + ".join(self.sources), **values}


def _text(value: Any) -> str:
    return ", ".join(map(str, _listed(value)))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def read_study(path: Path) -> list[Run]:
    """Read the runs. Each is named by its command, its options and its files' contents."""
    try:
        parts = tomllib.loads(read_text(path)).get("study")
    except (OSError, ValueError) as error:
        raise InputError(f"{path} cannot be read as TOML: {error}") from error
    if not isinstance(parts, list) or not parts:
        raise InputError(f"{path} has no [[study]] with a command and its sources.")
    folder, runs = path.absolute().parent, {}
    stamp = cache(lambda name: _stamp(name, folder))
    for part in parts:
        for command, sources, options in _combinations(part, folder):
            values = (each for value in options.values() for each in _listed(value))
            files = [stamp(str(each)) for each in (*sources, *values)]
            name = json.dumps([command, sources, options, files], sort_keys=True, default=str)
            run_id = hashlib.sha256(name.encode()).hexdigest()[:12]
            runs[run_id] = Run(command, sources, options, folder, run_id)
    return list(runs.values())


def _combinations(part: Any, folder: Path) -> Iterator[tuple[str, tuple[str, ...], dict[str, Any]]]:
    if not (
        isinstance(part, dict) and isinstance(part.get("command"), str) and part.get("sources")
    ):
        raise InputError('Each [[study]] needs a command, such as "streets", and its sources.')
    listed = {k: _listed(v) for k, v in part.items() if k != "command"}
    groups: list[tuple[str, ...]] = []
    for each in listed.pop("sources"):
        if isinstance(each, list):
            groups.append(tuple(map(str, each)))
        else:  # a name that matches nothing is still run: it is a sample, or its error is reported
            # Path.glob refuses absolute patterns.
            matches = glob.glob(str(each), root_dir=folder)  # noqa: PTH207
            groups += [(name,) for name in sorted(matches) or [str(each)]]
    if empty := [name for name, values in listed.items() if not values]:
        raise InputError(f"The study's {empty[0]} lists no value.")
    if len(groups) * prod(map(len, listed.values())) > MOST_RUNS:
        raise InputError(f"The study has more than the limit of {MOST_RUNS:,} runs.")
    for sources, values in product(groups, product(*listed.values())):
        yield part["command"], sources, dict(zip(listed, values, strict=True))


def _stamp(name: str, folder: Path) -> str:
    try:
        return find_source(folder / name).sha256
    except (InputError, OSError, ValueError):  # it is no file
        return ""


class Results:
    """A folder with a folder for each finished run, and the tables of all of them together."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            (folder / "runs").mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Nothing can be written to {folder}: {error.strerror}.") from error

    def _folder_of(self, run: Run) -> Path:
        return self.folder / "runs" / run.id

    def has(self, run: Run) -> bool:
        """Tell whether a run has finished. Its folder appears whole or not at all."""
        return self._folder_of(run).is_dir()

    def keep(self, run: Run, files: Files) -> None:
        """Store what a run wrote."""
        draft = Path(tempfile.mkdtemp(prefix=".draft", dir=self.folder / "runs"))
        try:
            for name, content in files.items():
                (draft / Path(name).name).write_bytes(content)
            draft.chmod(self.folder.stat().st_mode)
            draft.replace(self._folder_of(run))
        finally:
            shutil.rmtree(draft, ignore_errors=True)

    def gather(self, runs: Sequence[Run], problems: Mapping[str, str]) -> None:
        """Write runs.csv, and each table of each command with the rows of all its runs."""
        rows, tables = [], dict[str, list[tuple[Run, Path]]]()
        for run in runs:
            own, findings = self._folder_of(run), ""
            if self.has(run):
                findings = json.loads((own / "summary.json").read_bytes())["findings"]
                for file in own.glob("*.csv"):
                    tables.setdefault(f"{run.command.split()[0]}_{file.name}", []).append(
                        (run, file)
                    )
            rows.append(
                {
                    "command": run.command,
                    **run.labels,
                    "findings": _text(findings),
                    "problem": problems.get(run.id, ""),
                }
            )
        table = pd.DataFrame(rows)
        order = [*table.columns.drop(["findings", "problem"]), "findings", "problem"]
        (self.folder / "runs.csv").write_text(to_csv(table[order]), "utf-8")
        for name, parts in tables.items():
            _stack(parts, self.folder / name)


def _stack(parts: Sequence[tuple[Run, Path]], target: Path) -> None:
    """Append one run at a time, as text, so that nothing is rounded and little is held."""
    labels = {name: None for run, _ in parts for name in run.labels}
    columns = [*labels, *{name: None for _, file in parts for name in pd.read_csv(file, nrows=0)}]
    draft = target.with_suffix(".draft")
    with draft.open("w", encoding="utf-8", newline="") as out:
        for number, (run, file) in enumerate(parts):
            safe = spreadsheet_safe(pd.DataFrame([run.labels]))
            table = pd.read_csv(file, dtype="str", na_filter=False).assign(**safe.iloc[0])
            table.reindex(columns=columns).to_csv(out, header=not number, index=False)
    draft.replace(target)
