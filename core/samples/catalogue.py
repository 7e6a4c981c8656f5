"""Public data that cannot ship with the project, and is fetched when the user asks."""

from dataclasses import dataclass
from pathlib import Path

from core.folders import cache_folder
from core.samples import OSM_CREDIT


@dataclass(frozen=True)
class RemoteFile:
    """A file at a fixed revision."""

    url: str
    sha256: str
    size: int

    @property
    def name(self) -> str:
        """What it is called once fetched."""
        return self.url.rpartition("/")[2]


@dataclass(frozen=True)
class Entry:
    """A data set of one or more files. ``kinds`` says which inputs it can serve."""

    name: str
    title: str
    kinds: tuple[str, ...]
    credit: str
    files: tuple[RemoteFile, ...]

    @property
    def folder(self) -> Path:
        """Where its files go."""
        return cache_folder() / "catalogue" / self.name

    @property
    def path(self) -> Path:
        """What a reader opens: its only file, or its folder."""
        return self.folder / self.files[0].name if len(self.files) == 1 else self.folder

    @property
    def is_fetched(self) -> bool:
        """Files are put in place only once their hash has been checked."""
        return all((self.folder / file.name).is_file() for file in self.files)


_GITHUB = "https://raw.githubusercontent.com"
_AACHEN = f"{_GITHUB}/motis-project/test-data/1167cf9b6e17056b2b314500a3af8dea10814a8c"
_PETERSBURG = (
    f"{_GITHUB}/AlgoMathITMO/public-transport-network/ed937be480d8fbac848732c73bdf10d4149aa1d5"
    "/data/preprocessed"
)
_ENTRIES = (
    Entry(
        "aachen",
        "Aachen",
        ("transit", "streets"),
        OSM_CREDIT,
        (
            RemoteFile(
                f"{_AACHEN}/aachen.osm.pbf",
                "46c5926fec4d3557176b7841c05046279684b0ceabf463d55b83af9c60c622b3",
                3_271_590,
            ),
        ),
    ),
    Entry(
        "st_petersburg",
        "St Petersburg",
        ("transit",),
        f"AlgoMathITMO, from St Petersburg's open data and {OSM_CREDIT}",
        (
            RemoteFile(
                f"{_PETERSBURG}/stops.json",
                "cd9752abba2078346cfbf4676a99a2daca051b9d56dc73ff1ac3a75674eb7e96",
                1_729_665,
            ),
            RemoteFile(
                f"{_PETERSBURG}/routes.json",
                "310d77cadb4ce54f57fc5affa01f9b99ed42a9338ae9f59bfc3e0f5d3ee9d092",
                1_079_908,
            ),
        ),
    ),
)
CATALOGUE = {entry.name: entry for entry in _ENTRIES}
