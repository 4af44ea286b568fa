"""Unusual people in the cohort."""

from typing import Any

import pandas as pd

from dashboard.kit import HIDDEN, MOST_ROWS, Column, Grid, Panel, Table, View, card, download, download_button
from dashboard.pages.people.cohort import SHOWN_IN, Everyone, unit_of
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import outliers as words
from glucoscope.presentation.messages.quality.flags import LABELS
from glucoscope.review.quality.reasons import ARTEFACTS

_SHARES = {"wear": "Wear %", "cv": "CV %", "in_70_180": "In range %", "below_70": "Low %"}
_RATES = {reason.value: f"{LABELS[reason].split()[0]} %" for reason in ARTEFACTS}
_FIGURES = {"days": "Days", "mean": "Mean", **_SHARES, **_RATES}
_WRAPPED = {"cellClass": "wraps", "wrapText": True, "autoHeight": True}
_COLUMNS = [
    Column("person", "Person", width=200),
    Column("unusual", "Against the others", width=260, more=_WRAPPED),
    *(Column(name, title, number=True, width=52 + 8 * len(title)) for name, title in _FIGURES.items()),
]


@card(
    "outliers",
    "Who stands out",
    controls=[SHOWN_IN],
    method=words.METHOD,
    downloads=[download_button("cohort")],
    by_period=False,
)
def outliers(view: View) -> Panel:
    everyone = Everyone.of(view)
    if everyone.outlines.jobs:
        return HIDDEN
    people = everyone.outliers()
    unit = unit_of(view)
    return Panel(words.title(people), words.text(unit), grid=Grid(_COLUMNS, _grid_rows(people.head(MOST_ROWS), unit)))


@download("cohort")
def outlier_download(view: View) -> Table:
    people = Everyone.of(view).outliers()
    return Table(people.drop(columns="id").round(3), {"glucose": "mg/dL", "period": "each whole record"})


def _grid_rows(people: pd.DataFrame, unit: Unit) -> list[dict[str, Any]]:
    shown = people[["id", "person", *_FIGURES]].assign(
        mean=unit.convert(people["mean"]).round(unit.decimals),
        unusual=people.unusual.map(words.oddities),
        go=[{"person": person_id, "path": "/outliers", "period": "all"} for person_id in people.id],
    )
    return shown.round(dict.fromkeys(_SHARES, 1) | dict.fromkeys(_RATES, 2)).to_dict("records")
