"""The one palette and template. Figures are plain dicts in Plotly's schema, which are far quicker to build.

The colours work on light and dark; the stylesheet recolours only text and grid lines for dark.
"""

import html
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from glucoscope.model.arrays import Array, runs
from glucoscope.model.limits import SENSOR_FLOOR, STANDARD, Target
from glucoscope.model.units import Unit

Figure = dict[str, Any]
Trace = dict[str, Any]


class Colour(StrEnum):
    VERY_LOW = "#a81d43"
    LOW = "#e5484d"
    IN_RANGE = "#22a06b"
    HIGH = "#f2b632"
    VERY_HIGH = "#e2711d"
    GLUCOSE = "#3b74d9"
    METER = "#d6409f"
    BOLUS = "#8b5cf6"
    SLOW = "#0e9aa7"
    CARBS = "#c77c0a"
    MUTED = "#8391a7"
    CHOSEN = "#e8590c"  # whatever the user has picked out


BAND_COLOURS = ("#a81d43", "#e5484d", "#22a06b", "#f2b632", "#e2711d")
VERY_LOW, LOW, IN_RANGE, HIGH, VERY_HIGH = BAND_COLOURS
GLUCOSE, METER, BOLUS, SLOW, CARBS, MUTED = "#3b74d9", "#d6409f", "#8b5cf6", "#0e9aa7", "#c77c0a", "#8391a7"
SERIES = (
    GLUCOSE,
    VERY_HIGH,
    SLOW,
    BOLUS,
    METER,
    "#7a9a1f",
    "#b0703c",
    "#4aa8e8",
    "#c99a06",
    "#6b7bd6",
    "#3f9e83",
    MUTED,
)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "triangle-down", "star", "pentagon", "hexagon")

_TEXT, _GRID = "#536078", "#e8ecf2"
_AXIS = {"gridcolor": _GRID, "zeroline": False, "automargin": True, "fixedrange": True, "title": {"standoff": 8}}
TEMPLATE = {
    "layout": {
        "font": {"family": "Inter, system-ui, -apple-system, Segoe UI, sans-serif", "size": 12, "color": _TEXT},
        "colorway": SERIES,
        "paper_bgcolor": "#ffffff",  # seen only in downloaded images
        "plot_bgcolor": "rgba(0,0,0,0)",
        "margin": {"l": 46, "r": 12, "t": 8, "b": 30},
        "xaxis": _AXIS,
        "yaxis": _AXIS,
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "bgcolor": "rgba(0,0,0,0)"},
        "hoverlabel": {"bgcolor": "#1c2433", "bordercolor": "#1c2433", "font": {"color": "#ffffff"}},
        "hovermode": "closest",
        "dragmode": False,
    }
}


@dataclass(frozen=True)
class Look:
    """How this viewer wants things drawn."""

    unit: Unit = Unit.MGDL
    target: Target = STANDARD
    narrow: bool = False
    twelve_hour: bool = False

    def values(self, mgdl: Any) -> Any:
        return np.round(self.unit.convert(np.asarray(mgdl, float)), self.unit.decimals + 1).tolist()

    def hover(self, axis: str = "y") -> str:
        return f"%{{{axis}:.{self.unit.decimals}f}} {self.unit}"

    def glucose_axis(self, highest_mgdl: float, lowest_mgdl: float = 40, tall: bool = False) -> dict[str, Any]:
        """Ticks at the clinical limits, and round numbers above them."""
        top = max(highest_mgdl * 1.04, 265)
        ticks = [*[SENSOR_FLOOR] * tall, self.target.low, self.target.high, 250, *range(350, int(top), 100)]
        return {
            "range": self.values([min(lowest_mgdl, 40) - 10, top]),
            "tickvals": self.values(ticks),
            "ticktext": [self.unit.number(tick) for tick in ticks],
            "title": {"text": self.unit.value},
        }

    def target_band(self) -> dict[str, Any]:
        low, high = self.values([self.target.low, self.target.high])
        return box(0, 1, low, high, faded(IN_RANGE, 0.11), xref="x domain", yref="y")


def figure(traces: Sequence[Trace], **layout: Any) -> Figure:
    return {"data": list(traces), "layout": {"template": TEMPLATE, **layout}}


def leads_to(parameter: str, scroll: str = "") -> dict[str, str]:
    """For layout.meta: a click on a point puts its customdata, or else its x, in this URL parameter."""
    return {"parameter": parameter, "scroll": scroll}


def line(x: Any, y: Any, colour: str, name: str = "", width: float = 2, dash: str = "solid", **more: Any) -> Trace:
    style = {"mode": "lines", "line": {"color": colour, "width": width, "dash": dash}}
    return _trace("scatter", x, y, name, style | more)


def dots(x: Any, y: Any, colour: Any, name: str = "", size: Any = 6, symbol: Any = "circle", **more: Any) -> Trace:
    style = {"mode": "markers", "marker": {"color": colour, "size": size, "symbol": symbol, "line": {"width": 0}}}
    return _trace("scatter", x, y, name, style | more)


def bars(x: Any, y: Any, colour: Any, name: str = "", **more: Any) -> Trace:
    return _trace("bar", x, y, name, {"marker": {"color": colour}} | more)


def ribbon(x: Any, low: Any, high: Any, colour: str, name: str = "", **more: Any) -> Trace:
    """A filled band, closed on its own around each stretch that has values."""
    x, low, high = list(x), np.asarray(low, float), np.asarray(high, float)
    edges = np.column_stack(runs(np.isfinite(low + high)))
    xs = [value for start, stop in edges for value in (*x[start:stop], *x[start:stop][::-1], None)]
    ys = [
        value for start, stop in edges for value in (*high[start:stop].tolist(), *low[start:stop][::-1].tolist(), None)
    ]
    return _trace("scatter", xs, ys, name, {"mode": "none", "fill": "toself", "fillcolor": colour} | more)


def box(x0: Any, x1: Any, y0: Any, y1: Any, colour: str, **more: Any) -> dict[str, Any]:
    return {
        "type": "rect",
        "x0": x0,
        "x1": x1,
        "y0": y0,
        "y1": y1,
        "fillcolor": colour,
        "line": {"width": 0},
        "layer": "below",
    } | more


def strokes(time: Array, y: Sequence[float], starts: Array, colour: str, width: float) -> dict[str, Any]:
    """A line in many pieces as one shape. As a trace, each piece would be an element of its own."""
    points = zip(starts, iso(time), y, strict=True)
    path = "".join(f"{'M' if start else 'L'}{str(x).replace('T', '_')},{value}" for start, x, value in points)
    return {"type": "path", "path": path, "line": {"color": colour, "width": width}}


def upright(x: Any, colour: str = MUTED, dash: str = "dot", **more: Any) -> dict[str, Any]:
    return {
        "type": "line",
        "x0": x,
        "x1": x,
        "y0": 0,
        "y1": 1,
        "yref": "y domain",
        "line": {"color": colour, "width": 1.5, "dash": dash},
    } | more


def level(y: float, colour: str = MUTED, dash: str = "dot", **more: Any) -> dict[str, Any]:
    return {
        "type": "line",
        "x0": 0,
        "x1": 1,
        "y0": y,
        "y1": y,
        "xref": "x domain",
        "line": {"color": colour, "width": 1, "dash": dash},
    } | more


def label(text: str, x: Any, y: Any, **more: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False} | more


def axis(title: str, **more: Any) -> dict[str, Any]:
    return {"title": {"text": title}} | more


def time_axis(**more: Any) -> dict[str, Any]:
    day_ms = 86_400_000
    stops = [
        (None, day_ms - 1, "%H:%M<br>%a %-d %b"),
        (day_ms - 1, 27 * day_ms, "%-d %b"),
        (27 * day_ms, None, "%b<br>%Y"),
    ]
    formats = [{"dtickrange": [shortest, longest], "value": text} for shortest, longest, text in stops]
    return {"type": "date", "tickformatstops": formats, "hoverformat": "%a %-d %b %Y, %H:%M", "tickangle": 0} | more


def day_axis(every_h: int = 3, **more: Any) -> dict[str, Any]:
    hours = list(range(0, 25, every_h))
    return {"range": [0, 24], "tickvals": hours, "ticktext": [f"{hour:02}:00" for hour in hours], "tickangle": 0} | more


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def iso(time: Array) -> list[str | None]:
    """Plotly would shift a number of milliseconds into the browser's own zone."""
    return [None if text == "NaT" else text for text in np.datetime_as_string(time.astype("datetime64[s]")).tolist()]


def plain(text: object, longest: int = 60) -> str:
    """Plotly reads tags in text, so a user's own words are escaped."""
    text = str(text)
    return html.escape(text if len(text) <= longest else text[: longest - 1] + "…", quote=False).replace(
        "%{", "%&#123;"
    )


def _trace(kind: str, x: Any, y: Any, name: str, style: dict[str, Any]) -> Trace:
    hover = style.pop("hover", None)
    tip = {"hovertemplate": f"{hover}<extra></extra>"} if hover else {"hoverinfo": "skip"}
    return {"type": kind, "x": _listed(x), "y": _listed(y), "name": name, "showlegend": bool(name)} | tip | style


def _listed(values: Any) -> list[Any]:
    if hasattr(values, "dtype"):
        values = np.asarray(values)
        return (
            iso(values)
            if values.dtype.kind == "M"
            else (values.round(4) if values.dtype.kind == "f" else values).tolist()
        )
    return list(values)
