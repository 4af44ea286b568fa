"""Two plain Dash apps to measure ours against. Arguments: `plain` or `floor`, a plain table, and a port.

`plain` draws every reading with px.line, in SVG. In `floor`, one callback redraws one plot of 2,000 points.
"""

import sys

import pandas as pd
import plotly.express as px
import waitress
from dash import Dash, Input, Output, dcc, html

FLOOR_POINTS = 2000

kind, path, port = sys.argv[1:]
readings = pd.read_csv(path, parse_dates=["time"], low_memory=False).query("kind == 'sensor'")
app = Dash(__name__, assets_folder="none")
app.layout = html.Div([html.Button("Draw", id="draw"), html.Div(dcc.Graph(id="graph"), id="trace")])
app.server.add_url_rule("/health", view_func=lambda: "ok")


@app.callback(Output("graph", "figure"), Input("draw", "n_clicks"))
def draw(clicks):
    if kind == "plain":
        return px.line(readings, x="time", y="value", render_mode="svg")
    shown = readings.iloc[100 * (clicks or 0) :].head(FLOOR_POINTS)
    return {"data": [{"type": "scatter", "mode": "lines", "x": shown.time, "y": shown.value}]}


waitress.serve(app.server, host="127.0.0.1", port=int(port))
