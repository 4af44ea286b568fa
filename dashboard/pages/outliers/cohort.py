"""Unusual stretches by day, and unusual people in the cohort."""

import numpy as np
import pandas as pd
from dash import Input, html

from dashboard.pages.downloads import Table, download, download_button
from dashboard.pages.panels import Panel, card, in_browser, panel
from dashboard.pages.view import View
from dashboard.pages.widgets import column, field, grid, page_of, pager, segmented, slider
from glucoscope.analysis.metrics import Metrics
from glucoscope.figures.flags import day_panels
from glucoscope.model.errors import TooLittleDataError
from glucoscope.quality.old.flags import ARTEFACTS, REASONS
from glucoscope.quality.old.unusual_days import distances, pooled_sd, unusual_days
from glucoscope.store.cohorts import cohort_of
from glucoscope.text.words import count

_DAYS_A_PAGE = 8
_SHARES = {"wear": "Wear", "cv": "CV", "in_70_180": "In range", "below_70": "Low"}
_SHARES |= {name: REASONS[name].label.split()[0] for name in ARTEFACTS}


def cards() -> list[html.Section]:
    spread = segmented("days-spread", "Whose SD", {"person": "This person", "cohort": "The cohort"})
    controls = [
        html.Div(
            [slider("days-k", "Width, in SD", 1, 4, 0.25, 2, (1, 2, 3, 4)), field("Whose SD", spread)],
            className="fields",
        )
    ]
    columns = [
        column("person", "Person", minWidth=200),
        column("unusual", "Against the others", minWidth=260, cellClass="wraps", wrapText=True, autoHeight=True),
        *(column(name, title, number=True, minWidth=88) for name, title in {"days": "Days", "mean": "Mean"}.items()),
        *(column(name, f"{title} %", number=True, minWidth=50 + 9 * len(title)) for name, title in _SHARES.items()),
    ]
    method = (
        "Unusual is more than 3.5 robust SDs from the median of five or more people with the same kind of data. In "
        "range and low use the standard limits. The last four columns are the share of readings flagged."
    )
    return [
        card("unusual", "Unusual stretches", height=350, controls=controls, below=pager("days-page")),
        card(
            "cohort", "Cohort", below=grid("cohort-grid", columns), method=method, actions=[download_button("cohort")]
        ),
    ]


def _cohort(view: View) -> pd.DataFrame:
    return cohort_of(view.workspace, view.workspace.entry(view.person.id))


@panel("unusual", Input("days-k", "value"), Input("days-spread", "value"), Input("days-page", "value"), clicks=True)
def stretches(view: View, k: float, spread: str, page: int) -> Panel:
    readings, people = view.metrics.readings, _cohort(view) if spread == "cohort" else None
    if people is None:
        sd = view.person.cache.remember(
            f"sd:{view.record.digest}", lambda: Metrics.of(view.record, view.record.span).sd
        )
    else:
        sd = pooled_sd(
            people[people.is_log == view.record.is_log].dropna(subset="sd")[["readings", "mean", "sd"]].to_numpy()
        )
    if not sd:
        raise TooLittleDataError("There are too few readings for an SD.")
    dates, paging = page_of(view.remember("dates", lambda: np.unique(readings.day)[::-1]), page, _DAYS_A_PAGE)
    days = unusual_days(readings, np.sort(dates), k, sd)
    share = (view.remember("distances", lambda: distances(readings)) > k * sd).mean()
    text = (
        f"The band is each day's median ± {k:g} SD ({view.unit.format(k * sd)}). "
        "What lies outside it is usually a real "
        "high or low, not an error, and is never excluded."
    )
    title = f"{share:.1%} of {count(len(readings), 'reading')} are unusual for their day"
    return Panel(title, text, day_panels(days, view.look), others={"days-page": paging})


@panel("cohort", graph=False)
def cohort(view: View) -> Panel:
    people = _cohort(view)
    shown = people.round(dict.fromkeys(_SHARES, 1) | dict.fromkeys(ARTEFACTS, 2))
    shown["mean"] = view.unit.convert(people["mean"]).round(view.unit.decimals)
    rows = shown[["id", "person", "unusual", "days", "mean", *_SHARES]].to_dict("records")
    rows = [row | {"go": {"person": row["id"], "scroll": "flagged"}} for row in rows]
    title = f"{(people.unusual != '').sum()} of {count(len(people), 'person', 'people')} stand out"
    text = (
        f"Everyone under “{view.workspace.entry(view.person.id).origin}”, over their whole records, in {view.unit}. "
        "Choose a row to open that person."
    )
    return Panel(title, text, others={"cohort-grid": {"rowData": rows}})


@download("cohort")
def cohort_table(view: View) -> Table:
    return _cohort(view).drop(columns="id").round(3), {"glucose": "mg/dL", "period": "each whole record"}


in_browser("followRow", Input("cohort-grid", "selectedRows"))
