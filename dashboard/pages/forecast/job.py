"""Starts the background job when results are missing, and shows its progress.

The job's stores are in the shell, so that it goes on while another page is open.
"""

import time
from typing import Any

from dash import Input, Output, State, callback, dcc, html, no_update, set_props

from dashboard.pages.panels import in_browser
from dashboard.pages.view import VIEW, View
from dashboard.pages.widgets import action_button
from dashboard.web.jobs import run_forecasts
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.forecasts import finished
from glucoscope.text.words import count

RESULTS = Input("results", "data")


def status() -> html.Div:
    return html.Div([html.Div(id="job", className="notice", role="status"), dcc.Store(id="results")], id="job-place")


@callback(
    Output("results", "data"),
    Output("job", "children"),
    VIEW,
    Input("job-news", "data"),
    *(State(name, "data") for name in ("results", "job-request", "job-running", "job-progress", "job-outcome")),
)
def drive(
    parameters: dict[str, Any] | None,
    _news: float | None,
    known: dict[str, Any] | None,
    request: dict[str, Any] | None,
    running: bool | None,
    progress: dict[str, Any] | None,
    outcome: dict[str, Any] | None,
) -> tuple[Any, Any]:
    """The cards redraw when `results` changes. A job that ended early is not started again until the page is."""
    try:
        person = View(parameters or {}).person
        ready, waiting = finished(person)
    except GlucoscopeError:
        return None, None  # the verdict's card gives the reason
    wanted = {"person": person.id, "data": person.record.digest[:16]}
    now = wanted | {"ready": len(ready)}
    asked = bool(request and wanted.items() <= request.items())
    results = no_update if now == known else now
    if not waiting:
        return results, None
    if asked and not running and known and wanted.items() <= known.items():
        text = (outcome or {}).get("error") or f"Stopped with {count(len(waiting), 'model')} still to run."
        return results, [text, action_button("Run the rest", "job-request", **wanted)]
    if not (asked and running):
        set_props("job-request", {"data": wanted | {"nonce": time.time()}})
        progress = None
    progress = progress or {"percent": 0, "text": "Starting"}
    bar = html.Progress(value=str(progress["percent"]), max=100, **{"aria-label": "Forecasts fitted"})
    return results, [bar, html.Span(f"{progress['text']}…"), action_button("Cancel", "job-cancel")]


callback(
    Output("job-outcome", "data"),
    Input("job-request", "data"),
    background=True,
    interval=400,
    progress=Output("job-progress", "data"),
    running=[(Output("job-running", "data"), True, False)],
    cancel=[Input("job-cancel", "data")],
    prevent_initial_call=True,
)(run_forecasts)
in_browser("followProgress", Input("job-progress", "data"))
in_browser("followJob", Input("job-running", "data"))
in_browser("followCancel", Input("job-cancel", "data"))
