import doctest
import re

import pytest

from scripts.settings_tables import DOCS, PAGES, updated

MANUAL = [DOCS.parent / "README.md", *sorted(DOCS.glob("*.md"))]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_settings_table_matches_the_declarations(page):
    assert "| Setting |" in page.read_text()
    assert page.read_text() == updated(page), "Run `make docs`"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_python_examples_run(page):
    outcome = doctest.testfile(str(page), module_relative=False, optionflags=doctest.ELLIPSIS)
    assert outcome.attempted
    assert not outcome.failed


def test_links_lead_somewhere():
    for page in MANUAL:
        for target in re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
