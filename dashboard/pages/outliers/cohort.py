"""Unusual people in the cohort."""

from contextlib import suppress
from typing import Any

import pandas as pd

from dashboard.kit import MOST_ROWS, Column, Grid, Panel, Table, View, card, download, download_button
from glucoscope.cohort.outliers import outlier_table
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.units import Unit
from glucoscope.review.inspection import ARTEFACTS
from glucoscope.store.members import members_of, outlier_job
from glucoscope.text.quality import outliers as words
from glucoscope.text.quality.flags import LABELS

_SHARES = {"wear": "Wear %", "cv": "CV %", "in_70_180": "In range %", "below_70": "Low %"}
_RATES = {reason.value: f"{LABELS[reason].split()[0]} %" for reason in ARTEFACTS}
_FIGURES = {"days": "Days", "mean": "Mean", **_SHARES, **_RATES}
_WRAPPED = {"cellClass": "wraps", "wrapText": True, "autoHeight": True}
_COLUMNS = [
    Column("person", "Person", width=200),
    Column("unusual", "Against the others", width=260, more=_WRAPPED),
    *(Column(name, title, number=True, width=52 + 8 * len(title)) for name, title in _FIGURES.items()),
]


def cohort_table(view: View) -> pd.DataFrame:
    rows = []
    for member in members_of(view.workspace, view.workspace.entry(view.person.id).origin):
        with suppress(GlucoscopeError):  # the Data page says what is wrong with their file
            rows.append(outlier_job(view.workspace, member).run())
    return outlier_table(rows)


@card("cohort", "Cohort", method=words.METHOD, downloads=[download_button("cohort")], by_period=False)
def outliers(view: View) -> Panel:
    people = cohort_table(view)
    grid = Grid(_COLUMNS, _grid_rows(people.head(MOST_ROWS), view.unit))
    return Panel(words.title(people), words.text(view.unit), grid=grid)


@download("cohort")
def outlier_download(view: View) -> Table:
    return Table(cohort_table(view).drop(columns="id").round(3), {"glucose": "mg/dL", "period": "each whole record"})


def _grid_rows(people: pd.DataFrame, unit: Unit) -> list[dict[str, Any]]:
    shown = people[["id", "person", *_FIGURES]].assign(
        mean=unit.convert(people["mean"]).round(unit.decimals),
        unusual=people.unusual.map(words.oddities),
        go=[{"person": person_id, "path": "/outliers", "scroll": "flagged"} for person_id in people.id],
    )
    return shown.round(dict.fromkeys(_SHARES, 1) | dict.fromkeys(_RATES, 2)).to_dict("records")
