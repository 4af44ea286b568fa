"""Small panels in a grid, on the same scales."""

import math
from dataclasses import dataclass, field
from typing import Any

from glucoscope.presentation.figures.theme import Figure, Trace, figure, label

_GAP_SHARE = 0.025  # of the width, between columns
_TITLE_LINE_PX = 16
_TITLE_MARGIN_PX = 6
_TICKS_PX = 30
_LEGEND_PX = 30
_MARGINS_PX = 20
_WITHOUT_TICKS = {"showticklabels": False, "title": {"text": ""}}


@dataclass(frozen=True)
class SmallPanel:
    title: str
    traces: list[Trace]
    shapes: list[dict[str, Any]] = field(default_factory=list)
    xaxis: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class _Grid:
    columns: int
    rows: int
    row_px: int
    title_px: int

    @property
    def step_px(self) -> int:
        return self.title_px + self.row_px + _TICKS_PX

    @property
    def height_px(self) -> int:
        return self.rows * self.step_px - _TICKS_PX

    def x_domain(self, column: int) -> list[float]:
        step = (1 + _GAP_SHARE) / self.columns
        left = column * step
        return [left, min(1, left + step - _GAP_SHARE)]

    def y_domain(self, row: int) -> list[float]:
        top = 1 - (row * self.step_px + self.title_px) / self.height_px
        return [max(0, top - self.row_px / self.height_px), top]


def small_multiples(
    panels: list[SmallPanel],
    columns: int,
    row_px: int,
    yaxis: dict[str, Any],
    **layout: Any,
) -> Figure:
    title_lines = max(panel.title.count("<br>") + 1 for panel in panels)
    grid = _Grid(columns, math.ceil(len(panels) / columns), row_px, title_lines * _TITLE_LINE_PX + _TITLE_MARGIN_PX)
    traces, shapes, titles = [], [], []
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        suffix = str(index + 1) if index else ""
        x, y = f"x{suffix}", f"y{suffix}"
        layout[f"xaxis{suffix}"] = {"anchor": y, "domain": grid.x_domain(column)} | panel.xaxis
        layout[f"yaxis{suffix}"] = yaxis | {"anchor": x, "domain": grid.y_domain(row)}
        if column:
            layout[f"yaxis{suffix}"] |= _WITHOUT_TICKS
        traces += [trace | {"xaxis": x, "yaxis": y, "legendgroup": trace["name"]} for trace in panel.traces]
        shapes += [_on_axes(shape, x, y) for shape in panel.shapes]
        titles.append(_title(panel.title, x, y))

    height = grid.height_px + _TICKS_PX + _MARGINS_PX
    if _name_each_once(traces):
        height += _LEGEND_PX
    return figure(traces, shapes=shapes, annotations=titles, height=height, **layout)


def _on_axes(shape: dict[str, Any], x: str, y: str) -> dict[str, Any]:
    return shape | {
        "xref": shape.get("xref", "x").replace("x", x),
        "yref": shape.get("yref", "y").replace("y", y),
    }


def _title(text: str, x: str, y: str) -> dict[str, Any]:
    return label(text, 0, 1, xref=f"{x} domain", yref=f"{y} domain", xanchor="left", yanchor="bottom", align="left")


def _name_each_once(traces: list[Trace]) -> set[str]:
    """A name is shown in the legend once, however many panels have it. Gives the names that are shown."""
    names: set[str] = set()
    for trace in traces:
        trace["showlegend"] = bool(trace["name"] and trace["x"]) and trace["name"] not in names
        if trace["showlegend"]:
            names.add(trace["name"])
    return names
