"""Stand-ins for Nominatim and Overpass, on loopback."""

import json
import threading
import time
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import shapely

from tests.support.towns import grid, lonlat

TOWN = shapely.box(*lonlat([(-50, -50), (350, 450)]).ravel())  # leaves out the grid's last column


def found_place(shape=TOWN):
    geometry = shapely.geometry.mapping(shape)
    place = {"display_name": "Gridtown, <b>Shire, Land", "importance": 1, "lat": 1, "lon": 10}
    return [place | {"geojson": geometry, "boundingbox": [1, 1, 10, 10]}]


def ways():
    graph = grid(5)
    nodes = [
        {"type": "node", "id": n + 1, "lon": d["x"], "lat": d["y"]}
        for n, d in graph.nodes(data=True)
    ]
    tags = {"highway": "residential", "name": "Main"}
    links = [
        {"type": "way", "id": n + 1, "nodes": [a + 1, b + 1], "tags": tags}
        for n, (a, b) in enumerate(graph.edges)
    ]
    return {"elements": nodes + links}


class Services(BaseHTTPRequestHandler):
    """A reply is content, a status, "slow" or "cut"."""

    def answer(self):
        server, reply = self.server, self.server.replies[self.command]
        self.rfile.read(int(self.headers.get("Content-Length", 0)))
        server.requests.append((self.command, time.monotonic(), self.headers["User-Agent"]))
        body = json.dumps(reply if isinstance(reply, list | dict) else ways()).encode()
        self.send_response(reply if isinstance(reply, int) else 200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        with suppress(OSError):
            for start in range(len(body)) if reply == "slow" else ():
                self.wfile.write(body[start : start + 1])
                time.sleep(0.2)
            self.wfile.write(body[:99] if reply == "cut" else body)

    do_GET = do_POST = answer

    def log_message(self, *_):
        pass


@contextmanager
def map_services(patch):
    """Yield the server, whose `replies` can be changed, with both endpoints set to it."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Services) as server:
        server.replies, server.requests = {"GET": found_place(), "POST": ways()}, []
        for name in ("NOMINATIM", "OVERPASS"):
            patch.setenv(f"CITYPATTERNS_{name}_URL", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()
