"""Where data and cached results live: under CITYPATTERNS_HOME, or in the user's usual folders."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    """Return the folder for what must be kept."""
    return _within_home("data") or platformdirs.user_data_path("citypatterns")


def cache_folder() -> Path:
    """Return the folder for what can be made or fetched again."""
    return _within_home("cache") or platformdirs.user_cache_path("citypatterns")


def _within_home(name: str) -> Path | None:
    home = os.environ.get("CITYPATTERNS_HOME")
    return Path(home, name).absolute() if home else None
