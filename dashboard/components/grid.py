"""Tables that sort and filter."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import dash_ag_grid as dag

from glucoscope.core.language.numbers import symbols
from glucoscope.presentation.messages.translation import _

MOST_ROWS = 500  # in one grid; a download has them all

_NO_TABBING = {"function": "false"}  # Tab leaves the grid, and the arrow keys move inside it
_ROW_PX = 34
_HEADER_PX = 38
_OPTIONS = {
    "rowHeight": _ROW_PX,
    "headerHeight": _HEADER_PX,
    "animateRows": False,
    "tabToNextCell": _NO_TABBING,
    "tabToNextHeader": _NO_TABBING,
    "suppressContentVisibilityAuto": True,  # or a grid below the screen would print blank
}
_COLUMN_DEFAULTS = {
    "filter": True,
    "filterParams": {"filterOptions": ["contains", "notContains"], "maxNumConditions": 1},
    "flex": 1,
    "resizable": False,
    "suppressMovable": True,
    "cellDataType": False,
}
_NUMBER_FILTER = {"filterOptions": ["greaterThan", "lessThan", "equals", "inRange"], "maxNumConditions": 1}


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
            "headerTooltip": self.title,  # a translation may not fit
        }
        shown_text = {"function": f"params.data.{self.shown}"}
        if self.shown:
            definition["valueFormatter"] = shown_text
        elif self.number:
            definition["valueFormatter"] = {"function": _decimal_formatter()}
        if self.number:
            definition["filter"] = "agNumberColumnFilter"
            definition["filterParams"] = _NUMBER_FILTER
        elif self.shown:
            definition["filterValueGetter"] = shown_text
        return {**definition, **self.more}


@dataclass(frozen=True)
class Grid:
    """Each row has a text `id`, and may have `go`: the URL changes that a click or Enter on it makes."""

    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    height: int = 330  # at most: a few rows take only what they need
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
        is_short = _HEADER_PX + _ROW_PX * len(rows) < self.height
        options = {"localeText": _own_words(), "domLayout": "autoHeight" if is_short else "normal"}
        return dag.AgGrid(
            id={"grid": name},
            className="grid",
            columnDefs=[column.definition for column in self.columns],
            rowData=rows,
            getRowId="params.data.key",
            rowClassRules={"chosen": "params.data.isChosen", "leads": "params.data.go"},
            defaultColDef=_COLUMN_DEFAULTS,
            dashGridOptions=_OPTIONS | options,
            scrollTo={"rowId": chosen, "rowPosition": "middle"} if chosen else None,
            style={"height": None if is_short else self.height},
        )


def _decimal_formatter() -> str:
    return f"params.value == null ? '' : params.value.toString().replace('.', '{symbols().decimal}')"


def _own_words() -> dict[str, str]:
    """What AG Grid says by itself, to the eye and to a screen reader."""
    return {
        "contains": _("Contains"),
        "notContains": _("Does not contain"),
        "greaterThan": _("More than"),
        "lessThan": _("Less than"),
        "equals": _("Equal to"),
        "inRange": _("Between"),
        "inRangeStart": _("From"),
        "inRangeEnd": _("To"),
        "filterOoo": _("Filter"),
        "loadingOoo": _("Loading…"),
        "noRowsToShow": _("Nothing to show"),
        "noMatchingRows": _("Nothing to show"),
        "ariaSortableColumn": _("Press Enter to sort"),
        "ariaFilterColumn": _("Press Ctrl and Enter to filter"),
        "ariaColumnFilter": _("Filter"),
        "ariaLabelColumnFilter": _("Filter"),
        "ariaFilteringOperator": _("Kind of filter"),
        "ariaFilterValue": _("Value"),
        "ariaFilterFromValue": _("From"),
        "ariaFilterToValue": _("To"),
    }
