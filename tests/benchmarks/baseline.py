"""The plain way: a Dash app that draws every point with px.line, in SVG. Arguments: a plain table and a port."""

import sys

import pandas as pd
import plotly.express as px
import waitress
from dash import Dash, Input, Output, dcc, html

readings = pd.read_csv(sys.argv[1], parse_dates=["time"], low_memory=False).query("kind == 'sensor'")
app = Dash(__name__, assets_folder="none")
app.layout = html.Div([html.Button("Draw", id="draw"), html.Div(dcc.Graph(id="graph"), id="trace")])
app.server.add_url_rule("/health", view_func=lambda: "ok")


@app.callback(Output("graph", "figure"), Input("draw", "n_clicks"))
def draw(clicks):
    """Every other click draws only a week, so that the next has the whole record to draw again."""
    return px.line(readings.tail(2016) if (clicks or 0) % 2 else readings, x="time", y="value", render_mode="svg")


waitress.serve(app.server, host="127.0.0.1", port=int(sys.argv[2]))
