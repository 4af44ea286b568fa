"""The comparison of the arms."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Switch
from dashboard.components.downloads import File, Table, download, in_english
from dashboard.components.grid import MOST_ROWS
from dashboard.components.view import View
from dashboard.components.widgets import go_button, table
from dashboard.pages.people.cohort import COHORT, SHOWN_IN, Everyone, unit_of, waiting_panel
from dashboard.pages.trial.plan import PART, Enrolled, comparison_of, plan_controls
from dashboard.pages.trial.windows import EDITING
from glucoscope.cohort.trial.comparison import ENDPOINTS, MAIN_ENDPOINTS, SHARES, Comparison
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.figures.trial import arm_days_plot, forest_plot
from glucoscope.presentation.messages.cohort import tables
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.reports.trial import paper, workbook
from glucoscope.storage.manifest import as_json, manifest_of

_DOWNLOADS = {
    "trial-workbook": N_("Workbook (Excel)"),
    "trial-paper": N_("Page for a paper (HTML)"),
    "trial-manifest": N_("Manifest to repeat this (JSON)"),
}

EVERY_ENDPOINT = Switch("every-endpoint", N_("All endpoints"))


def _once_compared(make: Callable[[View, Comparison], Panel]) -> Callable[[View], Panel]:
    """The first card says why there is no comparison, and the others keep out of its way."""

    @wraps(make)
    def panel(view: View) -> Panel:
        try:
            comparison = comparison_of(view)
        except GlucoscopeError:
            return HIDDEN
        return make(view, comparison)

    return panel


@card(
    "result",
    # Translators: an arm is a treatment group of a clinical trial.
    N_("Did the arms differ?"),
    8,
    height=320,
    controls=[COHORT],
    settings=plan_controls,
    downloads=_DOWNLOADS,
    by_period=False,
)
def result(view: View) -> Panel:
    enrolled = Enrolled.of(view)
    if not enrolled.windows:
        add = go_button(_("Set the windows"), "button primary", to={EDITING.name: "1"})
        return Panel(_("No trial yet"), _(words.NO_WINDOWS), body=add, empty=True)
    if enrolled.measured.jobs:
        return waiting_panel(view, enrolled.measured.jobs, _(words.WAITING))
    try:
        comparison = comparison_of(view)
        comparison.require_answer()
    except Unavailable as refusal:
        return Panel(_("The arms cannot be compared"), explain(refusal), empty=True)
    shares = comparison.table(SHARES, [view[PART]])
    drawn = forest_plot(shares, comparison.arms, _look(view))
    return Panel(
        words.result_title(shares), words.result_text(comparison, shares), drawn, method=words.method(comparison)
    )


@card(
    "endpoint-table",
    N_("Endpoints"),
    controls=[EVERY_ENDPOINT, SHOWN_IN],
    downloads={"comparison": N_("Table (CSV)")},
    hidden=True,
)
@_once_compared
def endpoints(view: View, comparison: Comparison) -> Panel:
    rows = comparison.table(ENDPOINTS if view[EVERY_ENDPOINT] else MAIN_ENDPOINTS, [view[PART]])
    body = _table(tables.endpoint_table(comparison, rows, unit_of(view)), _("Endpoints by arm and visit"))
    return Panel(words.table_title(rows), f"{words.compared(comparison)} {_(tables.CELLS)}", body=body)


@card("sensitivity", N_("Do the odd points change it?"), downloads={"sensitivity": N_("Table (CSV)")}, hidden=True)
@_once_compared
def sensitivity(view: View, comparison: Comparison) -> Panel:
    rows = comparison.sensitivity(MAIN_ENDPOINTS, [view[PART]])
    body = _table(tables.sensitivity_table(rows, unit_of(view)), _("The differences under each analysis"))
    return Panel(words.sensitivity_title(rows, unit_of(view)), _(words.SENSITIVITY_TEXT), body=body)


@card("goals", N_("Goals met"), 6, hidden=True)
@_once_compared
def goals(view: View, comparison: Comparison) -> Panel:
    shares = comparison.goals(view[PART])
    return Panel(words.goals_title(shares), body=_table(tables.goal_table(shares, unit_of(view)), _("Goals by arm")))


@card("not-compared", N_("Left out"), 6, downloads={"left-out": N_("Table (CSV)")}, hidden=True)
@_once_compared
def left_out(view: View, comparison: Comparison) -> Panel:
    people = comparison.left_out
    body = None if people.empty else _table(tables.left_out_table(people.head(MOST_ROWS)), _("Who was left out"))
    return Panel(words.left_out_title(comparison), words.rule(comparison.trial), body=body)


@card("arm-days", N_("Typical day"), height=300, hidden=True)
@_once_compared
def typical_days(view: View, comparison: Comparison) -> Panel:
    days = {visit: comparison.typical_days(visit) for visit in comparison.plan.visits}
    if not any(days.values()):
        return HIDDEN
    drawn = arm_days_plot(days, comparison.arms, _look(view))
    return Panel(words.typical_day_title(comparison), _(words.TYPICAL_DAY_TEXT), drawn)


@download("comparison", who="admins")
@in_english()
def comparison_table(view: View) -> Table:
    comparison = comparison_of(view)
    return Table(comparison.table(parts=_parts(view)), _settings(comparison) | _hours(view))


@download("sensitivity", who="admins")
@in_english()
def sensitivity_table(view: View) -> Table:
    comparison = comparison_of(view)
    return Table(comparison.sensitivity(parts=_parts(view)), _settings(comparison) | _hours(view))


@download("left-out", who="admins")
@in_english()
def left_out_table(view: View) -> Table:
    comparison = comparison_of(view)
    return Table(comparison.left_out.reset_index(drop=True), _settings(comparison))


@download("trial-workbook", who="admins")
@in_english()
def trial_workbook(view: View) -> File:
    comparison = comparison_of(view)
    return File("xlsx", workbook(comparison, _manifest(view, comparison)))


@download("trial-paper", who="admins")
def trial_paper(view: View) -> File:
    comparison = comparison_of(view)
    return File("html", paper(comparison, _manifest(view, comparison), unit_of(view), view[PART]).encode())


@download("trial-manifest", who="admins")
@in_english()
def trial_manifest(view: View) -> File:
    return File("json", as_json(_manifest(view, comparison_of(view))).encode())


def _manifest(view: View, comparison: Comparison) -> dict[str, Any]:
    return manifest_of(view.workspace, Everyone.of(view).members, comparison)


def _parts(view: View) -> list[str]:
    """The 24 hours come with both of their parts."""
    return list(words.PARTS) if view[PART] == "all" else [view[PART]]


def _hours(view: View) -> dict[str, str]:
    return {"hours": " / ".join(map(words.hours_of, _parts(view)))}


def _settings(comparison: Comparison) -> dict[str, str]:
    return {"glucose": "mg/dL", "comparison": words.compared(comparison), "rule": words.rule(comparison.trial)}


def _look(view: View) -> Look:
    return Look(unit_of(view), narrow=view.narrow, twelve_hour=bool(view.parameters.get("hour12")))


def _table(text: tables.TextTable, label: str) -> html.Div:
    return html.Div(table(text.header, text.rows, label, text.text_columns), className="trial-table")
