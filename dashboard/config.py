"""How one server is set up."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Self

import platformdirs

if TYPE_CHECKING:
    from core.io.source import Source


@dataclass(frozen=True)
class Config:
    """``files``, each with its kind, were named at start-up and are open to every visitor."""

    data_folder: Path
    cache_folder: Path
    prefix: str = "/"
    files: tuple[tuple[str, "Source"], ...] = ()
    trusted_hosts: tuple[str, ...] = ()

    @classmethod
    def from_environment(cls) -> Self:
        """Read CITYPATTERNS_HOME and CITYPATTERNS_PREFIX."""
        data = platformdirs.user_data_path("citypatterns")
        cache = platformdirs.user_cache_path("citypatterns")
        if home := os.environ.get("CITYPATTERNS_HOME"):
            data, cache = Path(home, "data").absolute(), Path(home, "cache").absolute()
        prefix = os.environ.get("CITYPATTERNS_PREFIX", "").strip("/")
        return cls(data, cache, f"/{prefix}/" if prefix else "/")
