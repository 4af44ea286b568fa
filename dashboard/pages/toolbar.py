"""The person, the period and the unit, which all pages about one person share."""

from collections.abc import Mapping
from typing import Any

import dash
import dash_mantine_components as dmc
import pandas as pd
from dash import ClientsideFunction, Input, html

from dashboard.kit import View
from dashboard.kit.view import DEFAULT_PRESET, PRESETS, UNITS
from glucoscope.model.errors import GlucoscopeError

_CONTROLS = ("person", "period", "dates", "unit")
_MOST_PEOPLE_LISTED = 300  # typing finds the others
_THEME = {
    "primaryColor": "blue",
    "primaryShade": 8,
    "defaultRadius": "md",
    "fontFamily": "var(--font)",
    "respectReducedMotion": True,
}


def layout() -> dmc.MantineProvider:
    person = dmc.Select(
        id="person",
        data=[],
        size="xs",
        w=240,
        allowDeselect=False,
        searchable=True,
        limit=_MOST_PEOPLE_LISTED,
        nothingFoundMessage="Nobody by that name",
        **{"aria-label": "Person"},
    )
    dates = dmc.DatePickerInput(
        id="dates",
        type="range",
        allowSingleDateInRange=True,
        size="xs",
        valueFormat="D MMM YYYY",
        placeholder="Choose dates",
        **{"aria-label": "Dates"},
    )
    earlier = html.Button("‹", className="button", **{"data-shift": -1, "aria-label": "Previous period"})
    later = html.Button("›", className="button", **{"data-shift": 1, "aria-label": "Next period"})
    units = {key: unit.value for key, unit in UNITS.items()}
    parts = [
        person,
        _segmented("period", "Period", PRESETS, DEFAULT_PRESET),
        html.Div([earlier, dates, later], className="dates"),
        _segmented("unit", "Unit", units, next(iter(units))),
    ]
    return dmc.MantineProvider(html.Div(parts, className="toolbar"), theme=_THEME, defaultColorScheme="auto")


def register(app: dash.Dash) -> None:
    """The functions are in assets/period.js."""
    app.clientside_callback(ClientsideFunction("glucoscope", "startToolbar"), Input("person", "id"))
    for name in _CONTROLS:
        follow = ClientsideFunction("glucoscope", "followToolbar")
        app.clientside_callback(follow, Input(name, "value"), prevent_initial_call=True)


def state(view: View) -> dict[str, Any]:
    """The browser sets the toolbar from this."""
    people = {"people": _people_by_origin(view)}
    try:
        period = view.period
        span = view.person.original.span
    except GlucoscopeError:  # the notices give the reason
        return people
    last_moment = period.end - pd.Timedelta(seconds=1)
    return people | {
        "person": view.person.id,
        "period": view.preset,
        "dates": [f"{period.start:%Y-%m-%d}", f"{last_moment:%Y-%m-%d}"],
        "unit": next(key for key, unit in UNITS.items() if unit is view.unit),
        "from": period.start.isoformat(),
        "to": period.end.isoformat(),
        "canShift": {"-1": period.start > span.start, "1": period.end < span.end},
    }


def _people_by_origin(view: View) -> list[dict[str, Any]]:
    groups: dict[str, list[dict[str, str]]] = {}
    for entry in view.workspace.entries():
        if not entry.is_study:
            groups.setdefault(entry.origin, []).append({"value": entry.id, "label": entry.name})
    return [{"group": origin, "items": people} for origin, people in groups.items()]


def _segmented(name: str, label: str, options: Mapping[str, str], value: str) -> dmc.SegmentedControl:
    data = [{"value": key, "label": text} for key, text in options.items()]
    return dmc.SegmentedControl(
        id=name, data=data, value=value, size="xs", transitionDuration=0, **{"aria-label": label}
    )
