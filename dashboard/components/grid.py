"""Tables that sort and filter."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import dash_ag_grid as dag

MOST_ROWS = 500  # in one grid; a download has them all

_NO_TABBING = {"function": "false"}  # Tab leaves the grid, and the arrow keys move inside it
_OPTIONS = {
    "rowHeight": 34,
    "headerHeight": 38,
    "animateRows": False,
    "tabToNextCell": _NO_TABBING,
    "tabToNextHeader": _NO_TABBING,
    "suppressContentVisibilityAuto": True,  # or a grid below the screen would print blank
}
_COLUMN_DEFAULTS = {"filter": True, "flex": 1, "resizable": False, "suppressMovable": True, "cellDataType": False}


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

    @property
    def cells(self) -> list[list[str]]:
        """As they are shown, under their titles."""
        shown = [[str(row.get(column.shown or column.name, "")) for column in self.columns] for row in self.rows]
        return [[column.title for column in self.columns], *shown]

    def component(self, name: str) -> dag.AgGrid:
        # A click tells Dash nothing of its row but the id, so the id holds where the row leads.
        rows = [
            {**row, "key": json.dumps([row["id"], row.get("go")], default=str), "isChosen": row["id"] == self.chosen}
            for row in self.rows
        ]
        chosen = next((row["key"] for row in rows if row["isChosen"]), None)
        return dag.AgGrid(
            id={"grid": name},
            className="grid",
            columnDefs=[column.definition for column in self.columns],
            rowData=rows,
            getRowId="params.data.key",
            rowClassRules={"chosen": "params.data.isChosen", "leads": "params.data.go"},
            defaultColDef=_COLUMN_DEFAULTS,
            dashGridOptions=_OPTIONS,
            scrollTo={"rowId": chosen, "rowPosition": "middle"} if chosen else None,
            style={"height": self.height},
        )
