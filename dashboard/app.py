"""The Dash app: one shell, into which each page's layout is put."""

from typing import Any
from urllib.parse import parse_qsl

import flask
from dash import ALL, ClientsideFunction, Dash, Input, Output

from dashboard.components import shell
from dashboard.config import ASSETS, Config
from dashboard.figures.markup import render
from dashboard.pages.registry import PAGES
from dashboard.server import jobs, routes
from dashboard.server.log import keep_warnings_bare
from dashboard.server.services import services_for
from dashboard.server.store import MAX_UPLOAD_BYTES
from dashboard.server.views import warm_up
from dashboard.server.visit import Visit


def create_app(config: Config) -> Dash:
    """Build the app. Workers that build it from equal configurations are interchangeable."""
    app = Dash(
        __name__,
        assets_folder=str(ASSETS),
        assets_path_ignore=["^js$", "^report$"],  # the index page loads the ES modules itself
        url_base_pathname=config.prefix,
        title="City Patterns",
        update_title="",
        suppress_callback_exceptions=True,
        index_string=str(render("index.html", prefix=config.prefix, limit=MAX_UPLOAD_BYTES)),
    )
    app.server.config["TRUSTED_HOSTS"] = list(config.trusted_hosts) or None
    app.server.register_blueprint(routes.blueprint(config))
    app.layout = shell.frame()

    @app.callback(Output("page", "children"), Input("address", "data"), prevent_initial_call=True)
    def open_page(address: dict[str, str]) -> Any:
        page = PAGES.get(address["path"].removeprefix(config.prefix[:-1]).strip("/"))
        query = dict(parse_qsl(address["query"].lstrip("?"), keep_blank_values=True))
        visit = Visit(services_for(config), routes.viewer(), query)
        return shell.page_layout(page, PAGES.values(), visit)

    def in_browser(function: str, *dependencies: Any, **options: Any) -> None:
        app.clientside_callback(ClientsideFunction("city", function), *dependencies, **options)

    in_browser("address", Output("address", "data"), Input("page", "id"))
    held_in = {"control": "value", "text": "value", "switch": "checked"}
    controls = [Input({kind: ALL}, name) for kind, name in held_in.items()]
    # Dash calls it when a page first appears only if it has an output on that page.
    in_browser("controlChanged", Output("shell", "title"), *controls)
    in_browser("chartClicked", Input({"chart": ALL}, "clickData"))
    in_browser("rowSelected", Input({"table": ALL}, "selectedRows"))
    return app


def create_server(config: Config) -> flask.Flask:
    """Build the app, and do the slow first-time work before the first visitor has to."""
    keep_warnings_bare()
    jobs.start_launcher()
    warm_up(config)
    server: flask.Flask = create_app(config).server
    return server
