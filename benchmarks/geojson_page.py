"""The baseline for repainting: dash-leaflet's GeoJSON layer, restyled in the browser alone."""

import os

import dash
import dash_leaflet as dl

from core import read_streets

STYLES = """<script>window.bench = {
  dot: (feature, latlng, context) => L.circleMarker(latlng, {
    radius: 1, stroke: false, fillOpacity: 1,
    fillColor: ["#26d", "#ea1", "#d32"][(feature.properties.kind + context.hideout.turn) % 3],
  }),
};</script>"""

lonlat = read_streets(os.environ["CITY"]).lonlat
features = [
    {"type": "Feature", "geometry": {"type": "Point", "coordinates": at}, "properties": {"kind": i}}
    for i, at in enumerate(lonlat.tolist())
]
app = dash.Dash(__name__, include_assets_files=False)
app.index_string = app.index_string.replace("</head>", f"{STYLES}</head>")
app.server.add_url_rule(
    "/dots", "dots", lambda: {"type": "FeatureCollection", "features": features}
)
layer = dl.GeoJSON(
    id="dots", url="/dots", pointToLayer={"variable": "bench.dot"}, hideout={"turn": 0}
)
bounds = [lonlat.min(axis=0)[::-1].tolist(), lonlat.max(axis=0)[::-1].tolist()]
app.layout = dl.Map(layer, bounds=bounds, preferCanvas=True, style={"width": 726, "height": 544})
server = app.server
