"""HTML and SVG from templates. Every value is escaped, so users' text stays text."""

from typing import Any

import jinja2
from markupsafe import Markup

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("dashboard"),
    autoescape=True,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
    undefined=jinja2.StrictUndefined,
)
_TEMPLATES.filters["format_as"] = format


def render(template: str, **values: Any) -> Markup:
    """Fill a file of dashboard/templates."""
    return Markup(_TEMPLATES.get_template(template).render(values))
