"""Every view that a browser can ask a page for, by name."""

from collections.abc import Callable
from functools import partial

from core.errors import SettingError
from dashboard.pages.files import FILE_VIEWS
from dashboard.pages.library import LIBRARY_VIEWS
from dashboard.pages.page import AnyPage, Update
from dashboard.pages.pinning import whole_result
from dashboard.server.visit import Visit


def view_of(page: AnyPage, name: str) -> Callable[[Visit], Update]:
    """Return the result's view, a tab's, or one that all pages have."""
    if common := LIBRARY_VIEWS.get(name) or (page.tabs and FILE_VIEWS.get(name)):
        return partial(common, page)
    if name == "result":
        return lambda visit: whole_result(page, page.study(visit), visit)
    for tab in page.tabs:
        if tab.name == name:
            return lambda visit: tab.view(page.study(visit), visit)
    raise SettingError("This link names a tab that does not exist. Choose one above.")
