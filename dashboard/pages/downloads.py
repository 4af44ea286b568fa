"""Tables as CSV, each with the settings and the version that made it."""

from collections.abc import Callable, Mapping
from typing import Any

import pandas as pd
from dash import Input, Output, callback, dcc, html

from dashboard.pages.view import VIEW_STATE, View
from glucoscope import __version__
from glucoscope.readers.export import to_csv
from glucoscope.text.quality.cautions import disclosure

Table = tuple[pd.DataFrame, Mapping[str, object]]


def download_button(name: str, text: str = "CSV") -> html.Span:
    button = html.Button(
        text, id=f"{name}-csv", className="quiet", **{"aria-label": f"Download {name.replace('-', ' ')} as CSV"}
    )
    return html.Span([button, dcc.Download(id=f"{name}-file")])


def download(name: str, *states: Any) -> Callable[[Callable[..., Table]], None]:
    """The settings are columns, not comment lines, so that any program reads the file as it is."""

    def register(make: Callable[..., Table]) -> None:
        @callback(
            Output(f"{name}-file", "data"),
            Input(f"{name}-csv", "n_clicks"),
            VIEW_STATE,
            *states,
            prevent_initial_call=True,
        )
        def send(_: int, parameters: dict[str, Any], *values: Any) -> dict[str, str]:
            rows, settings = make(View(parameters), *values)
            stamped = rows.assign(
                settings="; ".join(f"{key}: {value}" for key, value in settings.items()), glucoscope_version=__version__
            )
            return {"content": to_csv(stamped), "filename": f"glucoscope-{name}.csv", "type": "text/csv"}

    return register


def view_settings(view: View, **more: object) -> dict[str, object]:
    period = f"{view.period.start.isoformat()} to {view.period.end.isoformat()}"
    return {
        "person": view.person.name,
        "period": period,
        "glucose": "mg/dL",
        "exclusions": disclosure(view.person, view.period) or "none",
        **more,
    }
