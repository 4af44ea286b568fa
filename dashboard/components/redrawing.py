"""Letting Plotly see what has not changed in a figure, so that it does not draw that again.

Otherwise it draws everything after each zoom, when `dcc.Graph` hands it the figure back, and for a line that has moved.
"""

import hashlib
from typing import Any

from plotly.io.json import to_json_plotly

from glucoscope.presentation.figures.theme import Figure

_AXES = ("xaxis", "yaxis")
_COMPARED_BY_VALUE = ("shapes", "annotations")


def quick_to_redraw(figure: Figure) -> Figure:
    """While `datarevision` stays the same, Plotly takes every array for unchanged."""
    layout = _with_template_applied(figure["layout"])
    with_arrays = {name: value for name, value in layout.items() if name not in _COMPARED_BY_VALUE}
    revision = hashlib.sha256(to_json_plotly([figure["data"], with_arrays]).encode()).hexdigest()
    return figure | {"layout": layout | {"datarevision": revision}}


def _with_template_applied(layout: dict[str, Any]) -> dict[str, Any]:
    """Plotly takes any copy of a template for a new one, and `dcc.Graph` always makes a copy."""
    own = dict(layout)
    defaults = own.pop("template", {}).get("layout", {})
    further_axes = {name: defaults.get(axis, {}) for axis in _AXES for name in own if name.startswith(axis)}
    return _merged(defaults | further_axes, own)


def _merged(defaults: Any, own: Any) -> Any:
    if not (isinstance(defaults, dict) and isinstance(own, dict)):
        return own
    return defaults | {name: _merged(defaults.get(name), value) for name, value in own.items()}
