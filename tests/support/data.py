"""Real data that cannot ship with the project. docs/development.md says where it goes."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DATA = Path(os.environ.get("CITYPATTERNS_TEST_DATA", ROOT.parent / "shared" / "data"))


def real(name):
    if not (DATA / name).exists():
        pytest.skip(f"{name} is not in CITYPATTERNS_TEST_DATA")
    return DATA / name
