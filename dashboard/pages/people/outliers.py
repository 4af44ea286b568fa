"""Unusual people in the cohort."""

from typing import Any

import pandas as pd

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.downloads import Table, download, in_english
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.pages.people.cohort import SHOWN_IN, Everyone, unit_of
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import outliers as words
from glucoscope.presentation.messages.translation import N_, _, translated

_FIGURES = {"days": N_("Days"), "mean": N_("Mean"), **words.SHARES, **words.FLAG_RATES}
_WRAPPED = {"cellClass": "wraps", "wrapText": True, "autoHeight": True}


@card(
    "outliers",
    N_("Who stands out"),
    controls=[SHOWN_IN],
    method=words.method,
    downloads={"cohort": N_("Table (CSV)")},
    by_period=False,
)
def outliers(view: View) -> Panel:
    everyone = Everyone.of(view)
    if everyone.stats.jobs:
        return HIDDEN
    unit = unit_of(view)
    # A damaged file can be mended without any change to the index.
    unread = sum(isinstance(stats, GlucoscopeError) for stats in everyone.finished_stats())
    return everyone.remember(f"outliers in {unit} without {unread}", lambda: _panel(everyone, unit))


def _panel(everyone: Everyone, unit: Unit) -> Panel:
    people = everyone.outliers(leaving_out=everyone.archived)
    if people.empty:
        return HIDDEN
    labels = {entry.id: translated(entry.label) for entry in everyone.entries}
    people = people.assign(person=people.id.map(labels))
    columns = [
        Column("person", _("Person"), width=200),
        Column("unusual", _("Compared with the others"), width=260, more=_WRAPPED),
        *(Column(name, _(title), number=True, width=52 + 8 * len(_(title))) for name, title in _FIGURES.items()),
    ]
    return Panel(words.title(people), words.text(unit), grid=Grid(columns, _grid_rows(people.head(MOST_ROWS), unit)))


@download("cohort", who="admins")
@in_english()
def outlier_download(view: View) -> Table:
    everyone = Everyone.of(view)
    people = everyone.outliers(leaving_out=everyone.archived)
    return Table(people.drop(columns="id").round(3), {"glucose": "mg/dL", "period": "each whole record"})


def _grid_rows(people: pd.DataFrame, unit: Unit) -> list[dict[str, Any]]:
    shown = people[["id", "person", *_FIGURES]].assign(
        mean=unit.convert(people["mean"]).round(unit.decimals),
        unusual=people.unusual.map(words.oddities),
        go=[{"person": person_id, "path": "/outliers", "period": "all"} for person_id in people.id],
    )
    return shown.round(dict.fromkeys(words.SHARES, 1) | dict.fromkeys(words.FLAG_RATES, 2)).to_dict("records")
