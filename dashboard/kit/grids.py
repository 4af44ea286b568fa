"""Tables that sort and filter, drawn by AG Grid."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import htpy as h
from plotly.io.json import to_json_plotly

MOST_ROWS = 500  # in one grid; a download has them all


@dataclass(frozen=True)
class Column:
    """`shown` names another field to display and to search, while this one still decides the order."""

    name: str
    title: str
    shown: str = ""
    number: bool = False
    width: int = 112  # the least
    more: Mapping[str, Any] = field(default_factory=dict)  # AG Grid's own column options

    @property
    def definition(self) -> dict[str, Any]:
        definition: dict[str, Any] = {
            "field": self.name,
            "headerName": self.title,
            "minWidth": self.width,
            "context": {"shown": self.shown or self.name},
        }
        shown_text = {"function": f"params.data.{self.shown}"}
        if self.shown:
            definition["valueFormatter"] = shown_text
        if self.number:
            definition["filter"] = "agNumberColumnFilter"
        elif self.shown:
            definition["filterValueGetter"] = shown_text
        return {**definition, **self.more}


@dataclass(frozen=True)
class Grid:
    """Each row has a text `id`, and may have `go`: the URL changes that a click or Enter on it makes."""

    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    height: int = 330
    chosen: str = ""  # the id of a row to mark and scroll to

    def element(self) -> h.Element:
        content = {
            "columns": [column.definition for column in self.columns],
            "rows": self.rows,
            "chosen": self.chosen,
        }
        return h.div(".grid", style=f"height: {self.height}px", data_grid=to_json_plotly(content))
