"""Small panels in a grid, on the same scales."""

from dataclasses import dataclass, field
from typing import Any

from glucoscope.figures.theme import Figure, Trace, figure, label

_GAP_X = 0.025
_TITLE_PX, _TICKS_PX, _LEGEND_PX = 38, 30, 30


@dataclass(frozen=True)
class SmallPanel:
    title: str
    traces: list[Trace]
    shapes: list[dict[str, Any]] = field(default_factory=list)
    xaxis: dict[str, Any] = field(default_factory=dict)


def small_multiples(
    panels: list[SmallPanel], columns: int, row_px: int, yaxis: dict[str, Any], **layout: Any
) -> Figure:
    """A name is shown in the legend once, however many panels have it."""
    rows = -(-len(panels) // columns)
    title_px = _TITLE_PX if any("<br>" in panel.title for panel in panels) else _TITLE_PX - 16
    step_px = row_px + title_px + _TICKS_PX
    total_px = rows * step_px - _TICKS_PX
    traces, shapes, titles, named = [], [], [], set()
    for index, panel in enumerate(panels):
        row, column = divmod(index, columns)
        suffix = str(index + 1) if index else ""
        x, y = f"x{suffix}", f"y{suffix}"
        left, top = column * (1 + _GAP_X) / columns, 1 - (row * step_px + title_px) / total_px
        layout[f"xaxis{suffix}"] = {
            "anchor": y,
            "domain": [left, min(1, left + (1 + _GAP_X) / columns - _GAP_X)],
        } | panel.xaxis
        inner = {"showticklabels": False, "title": {"text": ""}} if column else {}
        layout[f"yaxis{suffix}"] = yaxis | {"anchor": x, "domain": [max(0, top - row_px / total_px), top]} | inner
        for trace in panel.traces:
            shown = bool(trace["name"] and trace["x"]) and trace["name"] not in named
            traces.append(trace | {"xaxis": x, "yaxis": y, "showlegend": shown, "legendgroup": trace["name"]})
            named |= {trace["name"]} if shown else set()
        shapes += [
            shape | {"xref": shape.get("xref", "x").replace("x", x), "yref": shape.get("yref", "y").replace("y", y)}
            for shape in panel.shapes
        ]
        place = {"xref": f"{x} domain", "yref": f"{y} domain", "xanchor": "left", "yanchor": "bottom", "align": "left"}
        titles.append(label(panel.title, 0, 1, **place))
    height = total_px + _TICKS_PX + 20 + _LEGEND_PX * bool(named)
    return figure(traces, shapes=shapes, annotations=titles, height=height, **layout)
