"""The routes beside Dash's own: health, views, uploads, sharing and downloads."""

import hashlib
import io
import secrets
import tempfile
from typing import Any
from urllib.parse import unquote

from flask import Blueprint, Response, abort, g, request, send_file

from core.errors import CityPatternsError
from core.io.export import to_csv
from dashboard.config import Config
from dashboard.pages.library import preview_of
from dashboard.pages.registry import PAGES
from dashboard.server import views
from dashboard.server.log import log
from dashboard.server.services import services_for
from dashboard.server.store import MAX_UPLOAD_BYTES, Unavailable, check_upload
from dashboard.server.visit import Visit

COOKIE = "citypatterns"
COOKIE_AGE_S = 400 * 24 * 3600  # the most that browsers allow; each visit renews it
MAX_JSON_BYTES = 10**6


def viewer() -> str:
    """Name the browser by a hash of its secret cookie, so that the disk holds no secret."""
    if "secret" not in g:
        g.secret = request.cookies.get(COOKIE) or secrets.token_urlsafe(32)
    return hashlib.sha256(g.secret.encode()).hexdigest()


def _body() -> dict[str, Any]:
    # Another site cannot send JSON here without a preflight, which is never granted.
    request.max_content_length = MAX_JSON_BYTES
    body = request.get_json()
    return body if isinstance(body, dict) else abort(400)


def _view_request() -> views.Request:
    body = _body()
    try:
        return views.Request(
            viewer(),
            PAGES[body["page"]].path,
            str(body["view"]),
            str(body["place"])[:80],
            {name: str(value) for name, value in body.get("query", {}).items()},
            tuple(map(str, body.get("have", ()))),
        )
    except (KeyError, TypeError, AttributeError):
        abort(400)


def blueprint(config: Config) -> Blueprint:
    """Return the routes, under the configured prefix."""
    api = Blueprint("api", __name__, url_prefix=f"{config.prefix}api")
    services = services_for(config)

    @api.after_app_request
    def finish(response: Response) -> Response:
        if "secret" in g:
            response.headers["Cache-Control"] = "no-store"
            response.set_cookie(
                COOKIE,
                g.secret,
                max_age=COOKIE_AGE_S,
                path=config.prefix,
                secure=request.is_secure,
                httponly=True,
                samesite="Lax",
            )
        response.headers["X-Content-Type-Options"] = "nosniff"
        # Tile servers ask for the origin, and must not learn the data set ids in the address.
        response.headers["Referrer-Policy"] = "strict-origin"
        return response

    @api.errorhandler(CityPatternsError)
    def refuse(error: CityPatternsError) -> tuple[dict[str, str], int]:
        status = 404 if isinstance(error, Unavailable) else 400
        return {"status": "error", "message": str(error)}, status

    @api.get("/health")
    def health() -> tuple[dict[str, str], int]:
        try:
            for folder in (config.data_folder, config.cache_folder):
                with tempfile.TemporaryFile(buffering=0, dir=folder) as probe:
                    probe.write(b"?")
        except OSError:
            log.exception("The data or cache folder cannot be written")
            return {"status": "cannot write"}, 503
        return {"status": "ok"}, 200

    @api.post("/view")
    def view() -> Response:
        return Response(views.answer(config, _view_request()), mimetype="application/json")

    @api.post("/cancel")
    def cancel() -> dict[str, str]:
        services.jobs.cancel(_view_request().job_place)
        return {}

    @api.put("/datasets")
    def upload() -> dict[str, str]:
        name, size = unquote(request.headers.get("X-File-Name", "")), request.content_length or 0
        if request.mimetype != "multipart/form-data":
            return {"id": services.store.add(name, request.stream, size, viewer()).id}
        check_upload(size)
        request.max_content_length = MAX_UPLOAD_BYTES  # parts are spooled to unnamed files
        parts = [(part.filename or "", part.stream) for part in request.files.getlist("part")]
        return {"id": services.store.add_bundle(name, parts, viewer()).id}

    @api.get("/datasets/<dataset_id>/left_out.csv")
    def left_out(dataset_id: str) -> Response:
        dataset = services.store.own(dataset_id, viewer())
        if not dataset.kind:
            raise Unavailable
        rows = preview_of(dataset, Visit(services, viewer(), {})).left_out.rows
        return send_file(
            io.BytesIO(to_csv(rows).encode()), as_attachment=True, download_name="left_out.csv"
        )

    @api.patch("/datasets/<dataset_id>")
    def share(dataset_id: str) -> dict[str, bool]:
        shared = _body().get("shared") is True
        return {"shared": services.store.change(dataset_id, viewer(), shared=shared).shared}

    @api.delete("/datasets/<dataset_id>")
    def delete(dataset_id: str) -> dict[str, str]:
        services.cache.forget(services.store.delete(dataset_id, viewer()).sha256)
        services.outbox.empty(viewer())
        return {}

    @api.get("/download/<token>/<file_name>")
    def download(token: str, file_name: str) -> Response:
        file = services.outbox.take(viewer(), token)
        return send_file(file, "application/octet-stream", True, file_name)

    return api
