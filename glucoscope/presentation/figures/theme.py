"""The one palette and template. Figures are plain dicts in Plotly's schema, which are far quicker to build.

The colours work on light and dark; the stylesheet colours the grid lines, and the text for dark.
"""

import html
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from itertools import pairwise
from typing import Any

import numpy as np

from glucoscope.core import limits
from glucoscope.core.arrays import Array, runs
from glucoscope.core.language.dates import DateStyle
from glucoscope.core.limits import STANDARD, Target
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.plot_locale import plot_date
from glucoscope.presentation.messages.review.notation import Notation

Figure = dict[str, Any]
Trace = dict[str, Any]
Shape = dict[str, Any]
Axis = dict[str, Any]


class Colour(StrEnum):
    VERY_LOW = "#a81d43"
    LOW = "#e5484d"
    IN_RANGE = "#22a06b"
    HIGH = "#f2b632"
    VERY_HIGH = "#e2711d"
    GLUCOSE = "#3b74d9"
    METER = "#d6409f"
    BOLUS = "#8b5cf6"
    AUTOMATIC = "#4aa8e8"  # whatever a pump did by itself
    SLOW = "#0e9aa7"
    CARBS = "#c77c0a"
    MUTED = "#8391a7"
    CHOSEN = "#e8590c"  # whatever the user has picked out


BAND_COLOURS = (Colour.VERY_LOW, Colour.LOW, Colour.IN_RANGE, Colour.HIGH, Colour.VERY_HIGH)
SERIES = (
    *(Colour.GLUCOSE, Colour.CHOSEN, Colour.SLOW, Colour.BOLUS, Colour.METER, "#7a9a1f"),
    *("#b0703c", "#4aa8e8", "#c99a06", "#6b7bd6", "#3f9e83", Colour.MUTED),
)
SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "cross", "triangle-down", "star", "pentagon", "hexagon")

_TEXT = "#536078"
INK = "#1c2433"
_CLEAR = "rgba(0,0,0,0)"
# With no grid colour: one that is given would draw a grid across bars too.
_AXIS = {"zeroline": False, "automargin": True, "fixedrange": True, "title": {"standoff": 8}}
TEMPLATE = {
    "layout": {
        "font": {"family": "Inter, system-ui, -apple-system, Segoe UI, sans-serif", "size": 12, "color": _TEXT},
        "colorway": SERIES,
        "paper_bgcolor": "#ffffff",  # seen only in downloaded images
        "plot_bgcolor": _CLEAR,
        "margin": {"l": 46, "r": 12, "t": 8, "b": 30},
        "xaxis": _AXIS,
        "yaxis": _AXIS | {"ticklabelstandoff": 4},
        "legend": {"orientation": "h", "x": 0, "y": 1.01, "yanchor": "bottom", "bgcolor": _CLEAR},
        "hoverlabel": {"bgcolor": INK, "bordercolor": INK, "font": {"color": "#ffffff"}},
        "hovermode": "closest",
        "dragmode": False,
    }
}

_FIXED_LEFT_PX = 58
_DAY_MS = 86_400_000
_CLOCK_24 = "%H:%M"
_CLOCK_12 = "%-I:%M %p"
_LEAST_TOP_MGDL = 265
_LEAST_TOP_WITHOUT_DIABETES_MGDL = 165
_TICKS_WITHOUT_DIABETES_MGDL = (100, limits.HIGH)
_ROUND_TICKS_FROM_MGDL = 350


@dataclass(frozen=True)
class Look:
    """How this viewer wants things drawn."""

    unit: Unit = Unit.MGDL
    target: Target = STANDARD
    narrow: bool = False
    twelve_hour: bool = False

    @property
    def notation(self) -> Notation:
        return Notation(self.unit, self.twelve_hour)

    @property
    def clock_format(self) -> str:
        return _CLOCK_12 if self.twelve_hour else _CLOCK_24

    @property
    def least_top_mgdl(self) -> float:
        """Without diabetes, the usual axis would leave the curve in its lowest third."""
        return _LEAST_TOP_MGDL if self.target.has_diabetes else _LEAST_TOP_WITHOUT_DIABETES_MGDL

    @property
    def ticks_mgdl(self) -> list[float]:
        between = () if self.target.has_diabetes else _TICKS_WITHOUT_DIABETES_MGDL
        return sorted([self.target.low, self.target.high, *between, limits.VERY_HIGH])

    @property
    def band_edges_mgdl(self) -> list[float]:
        """The four limits between the five bands."""
        return [limits.VERY_LOW, self.target.low, self.target.high, limits.VERY_HIGH]

    def values(self, mgdl: Any) -> Any:
        return np.round(self.unit.convert(np.asarray(mgdl, float)), self.unit.decimals + 1).tolist()

    def hover(self, axis: str = "y") -> str:
        return f"%{{{axis}:.{self.unit.decimals}f}} {self.unit}"

    def glucose_axis(self, highest_mgdl: float, lowest_mgdl: float = limits.SENSOR_FLOOR, tall: bool = False) -> Axis:
        """Ticks at the clinical limits, and round numbers above them."""
        bottom = min(lowest_mgdl, limits.SENSOR_FLOOR) - 10
        top = max(highest_mgdl * 1.04, self.least_top_mgdl)
        ticks = [tick for tick in self.ticks_mgdl if tick <= top] + list(range(_ROUND_TICKS_FROM_MGDL, int(top), 100))
        if tall:
            ticks.insert(0, limits.SENSOR_FLOOR)
        return {
            "range": self.values([bottom, top]),
            "tickvals": self.values(ticks),
            "ticktext": [self.unit.number(tick) for tick in ticks],
            "title": {"text": self.unit.value},
        }

    def target_band(self) -> Shape:
        low, high = self.values([self.target.low, self.target.high])
        return box(0, 1, low, high, faded(Colour.IN_RANGE, 0.11), xref="x domain", yref="y")

    def by_range(self, opacity: float) -> dict[str, Any]:
        """A trace's `fillgradient`, which gives each height the colour of its band."""
        edges = np.array([0, *self.band_edges_mgdl, limits.SENSOR_CEILING]) / limits.SENSOR_CEILING
        colorscale = [
            [float(edge), faded(colour, opacity)]
            for colour, ends in zip(BAND_COLOURS, pairwise(edges), strict=True)
            for edge in ends
        ]
        return {"type": "vertical", "start": 0, "stop": self.values(limits.SENSOR_CEILING), "colorscale": colorscale}

    def time_axis(self, **more: Any) -> Axis:
        return time_axis(self.clock_format, **more)

    def day_axis(self, every_h: int = 3, **more: Any) -> Axis:
        """Hours from midnight to midnight."""
        if self.narrow:
            every_h = max(every_h, 6)
        hours = list(range(0, 25, every_h))
        labels = [self.notation.hour(hour) for hour in hours]
        return {"range": [0, 24], "tickvals": hours, "ticktext": labels, "tickangle": 0} | more


def figure(traces: Sequence[Trace], **layout: Any) -> Figure:
    return {"data": list(traces), "layout": {"template": TEMPLATE, **layout}}


def with_fixed_margins(drawn: Figure, top: int, bottom: int, right: int = 22) -> Figure:
    """For a plot that is redrawn often, whose ticks are short. Margins that Plotly has to find triple its time."""
    unmeasured = {"automargin": False, "ticklabeloverflow": "allow"}
    layout = drawn["layout"]
    axes = {name: value | unmeasured for name, value in layout.items() if name.startswith(("xaxis", "yaxis"))}
    margin = {"autoexpand": False, "l": _FIXED_LEFT_PX, "r": right, "t": top, "b": bottom}
    return drawn | {"layout": layout | axes | {"margin": margin}}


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
    x = list(x)
    low = np.asarray(low, float)
    high = np.asarray(high, float)
    outline_x: list[Any] = []
    outline_y: list[float | None] = []
    for start, stop in zip(*runs(np.isfinite(low + high)), strict=True):
        outline_x += [*x[start:stop], *reversed(x[start:stop]), None]
        outline_y += [*high[start:stop].tolist(), *reversed(low[start:stop].tolist()), None]
    style = {"mode": "none", "fill": "toself", "fillcolor": colour}
    return _trace("scatter", outline_x, outline_y, name, style | more)


def box(x0: Any, x1: Any, y0: Any, y1: Any, colour: str, **more: Any) -> Shape:
    corners = {"x0": x0, "x1": x1, "y0": y0, "y1": y1}
    return {"type": "rect", **corners, "fillcolor": colour, "line": {"width": 0}, "layer": "below"} | more


def strokes(time: Array, y: Sequence[float], starts: Array, colour: str, width: float) -> Shape:
    """A line in many pieces as one shape. As a trace, each piece would be an element of its own."""
    commands = np.where(starts, "M", "L")
    moments = [str(moment).replace("T", "_") for moment in iso(time)]
    path = "".join(f"{command}{x},{value}" for command, x, value in zip(commands, moments, y, strict=True))
    return {"type": "path", "path": path, "line": {"color": colour, "width": width}}


def upright(x: Any, colour: str = Colour.MUTED, dash: str = "dot", **more: Any) -> Shape:
    ends = {"x0": x, "x1": x, "y0": 0, "y1": 1, "yref": "y domain"}
    return {"type": "line", **ends, "line": {"color": colour, "width": 1.5, "dash": dash}} | more


def level(y: float, colour: str = Colour.MUTED, dash: str = "dot", **more: Any) -> Shape:
    ends = {"x0": 0, "x1": 1, "y0": y, "y1": y, "xref": "x domain"}
    return {"type": "line", **ends, "line": {"color": colour, "width": 1, "dash": dash}} | more


def label(text: str, x: Any, y: Any, **more: Any) -> dict[str, Any]:
    return {"text": text, "x": x, "y": y, "showarrow": False} | more


def axis(title: str, **more: Any) -> Axis:
    return {"title": {"text": title}} | more


def time_axis(clock_format: str = _CLOCK_24, **more: Any) -> Axis:
    formats = [
        {"dtickrange": [None, _DAY_MS - 1], "value": f"{clock_format}<br>{plot_date()}"},
        {"dtickrange": [_DAY_MS - 1, 27 * _DAY_MS], "value": plot_date(DateStyle.DAY_MONTH)},
        {"dtickrange": [27 * _DAY_MS, None], "value": "%b<br>%Y"},
    ]
    hover_format = f"{plot_date(DateStyle.DAY_DATE)}, {clock_format}"
    return {"type": "date", "tickformatstops": formats, "hoverformat": hover_format, "tickangle": 0} | more


def faded(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def iso(time: Array) -> list[str | None]:
    """Plotly would shift a number of milliseconds into the browser's own zone."""
    texts = np.datetime_as_string(time.astype("datetime64[s]")).tolist()
    return [None if text == "NaT" else text for text in texts]


def plain(text: object, longest: int = 60) -> str:
    """Plotly reads tags and placeholders in text, so a user's own words are escaped."""
    words = str(text)
    if len(words) > longest:
        words = words[: longest - 1] + "…"
    return html.escape(words, quote=False).replace("%{", "%&#123;")


def wrapped(label: str, width: int) -> str:
    """Plotly breaks no line by itself."""
    return "<br>".join(textwrap.wrap(label, width, break_long_words=False))


def _trace(kind: str, x: Any, y: Any, name: str, style: dict[str, Any]) -> Trace:
    hover = style.pop("hover", None)
    tip = {"hovertemplate": f"{hover}<extra></extra>"} if hover else {"hoverinfo": "skip"}
    return {"type": kind, "x": _listed(x), "y": _listed(y), "name": name, "showlegend": bool(name)} | tip | style


def _listed(values: Any) -> list[Any]:
    if not hasattr(values, "dtype"):
        return list(values)
    array = np.asarray(values)
    if np.issubdtype(array.dtype, np.datetime64):
        return iso(array)
    if np.issubdtype(array.dtype, np.floating):
        return array.round(4).tolist()
    return array.tolist()
