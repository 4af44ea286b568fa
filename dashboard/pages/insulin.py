"""Insulin: what was taken, and what the pump did. The page describes, and never advises."""

from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Pager
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.page import Page
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, row, small_print, stack, table
from dashboard.pages.changes.entering import CHANGED
from dashboard.pages.day import DAY_DIALOG
from dashboard.pages.shared import amount_tiles
from glucoscope.core.kinds import Kind
from glucoscope.presentation.figures import insulin as figures
from glucoscope.presentation.messages.review import insulin as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.changes.changes import proposed_changes
from glucoscope.review.glucose.daily import Step
from glucoscope.review.insulin.doses import Intake
from glucoscope.review.insulin.meal_timing import Timing
from glucoscope.review.insulin.settings import SettingChange

CHANGE_PAGES = Pager("changes-page", N_("Pages of changes"))

_CHANGES_A_PAGE = 4
_LATEST_MEALS = 6
_LATEST_STRETCHES = 8


def _lacks(view: View, *kinds: Kind) -> bool:
    """One card says all that the files do not hold, so the cards that would be empty for it stay away."""
    insulin = view.review.insulin
    return insulin.has_none_in_period or any(kind in insulin.not_recorded for kind in kinds)


def _has_no_pump(view: View) -> bool:
    insulin = view.review.insulin
    return not insulin.has_pump or insulin.has_none_in_period


@card(
    "doses",
    N_("Total daily dose"),
    height=300,
    method=text.total_method,
    downloads={"insulin": N_("Insulin by day (CSV)")},
)
def doses(view: View) -> Panel:
    if not view.review.insulin.is_recorded:
        answer = text.none_recorded()
        return Panel(answer.title, answer.text, empty=True)
    daily = view.review.insulin.require_insulin()
    answer = text.daily_dose(daily)
    step = figures.dose_step(view.period, view.look)
    hint = _("Click a bar to open its day.") if step is Step.DAY else text.bars_are_means(step)
    tiles = amount_tiles([*text.amounts(daily), *text.pump_amounts(daily)])
    plot = figures.daily_doses(daily, view.period, view.look)
    return Panel(answer.title, paragraph(answer.text, hint), plot, stack(tiles, small_print(text.terms())))


@download("insulin", who="members")
def insulin_table(view: View) -> Table:
    by_date = view.review.insulin.daily.by_date
    columns = ["complete", "total", *Intake, "basal_known_min", "automated_min", "suspended_min"]
    rows = by_date[columns].round(3).rename_axis("date").reset_index()
    return Table(rows, view_settings(view, insulin="U", carbs="g"))


@card("basal", N_("Basal through the day"), 7, height=290, method=text.basal_method)
def basal(view: View) -> Panel:
    insulin = view.review.insulin
    if _has_no_pump(view) or insulin.has_only_totals:
        return HIDDEN
    answer = text.basal(insulin.basal_profile, insulin.daily, view.look.notation)
    return Panel(answer.title, answer.text, figures.basal_day(insulin.basal_profile, view.look))


@card("basal-totals", N_("Basal as a total"), 7, hidden=True)
def basal_totals(view: View) -> Panel:
    totals = view.review.insulin.rates_beside_totals
    if not totals.days:
        return HIDDEN
    answer = text.basal_totals(totals.days, len(totals.stretches))
    if totals.stretches.empty:
        return Panel(answer.title, answer.text, empty=True)
    latest = totals.stretches.tail(_LATEST_STRETCHES)[::-1].itertuples(index=False)
    rows = [text.stretch_row(start, end, units, view.look.notation) for start, end, units in latest]
    return Panel(
        answer.title,
        answer.text,
        body=table((_("Starts at"), _("How long"), _("Basal")), rows, _("The latest times in manual mode")),
    )


@card("suspensions", N_("Insulin stops (suspensions)"), 5, height=220)
def suspensions(view: View) -> Panel:
    if _has_no_pump(view):
        return HIDDEN
    stops = view.review.insulin.suspensions
    answer = text.suspensions(stops)
    if stops.table.empty:
        return Panel(answer.title, answer.text, empty=True)
    causes = table(text.suspension_header(), text.suspension_rows(stops), _("Insulin stops by cause"))
    return Panel(answer.title, answer.text, figures.suspension_dots(stops, view.look), causes)


@card("timing", N_("Meals and doses"), 6, method=text.timing_method)
def timing(view: View) -> Panel:
    if _lacks(view, Kind.CARBS, Kind.BOLUS):
        return HIDDEN
    result = view.review.insulin.meal_timing
    answer = text.meal_timing(result)
    rows = [text.timing_row(result, when) for when in Timing]
    body: list[Node] = [table(text.timing_header(), rows, _("When the dose was taken"))]
    undosed = result.meals[result.meals.timing == Timing.NO_DOSE].tail(_LATEST_MEALS)[::-1]
    if len(undosed):
        links = [go_button(view.look.notation.moment(time), day=time.isoformat()) for time in undosed.time]
        body += [small_print(_("The latest meals with no dose recorded:")), row(links)]
    return Panel(answer.title, answer.text, body=stack(body))


@card("sites", N_("Days on one infusion site"), 6, height=280, method=text.site_method)
def sites(view: View) -> Panel:
    if _has_no_pump(view) or _lacks(view, Kind.SITE_CHANGE):
        return HIDDEN
    days = view.review.insulin.site_wear
    answer = text.site_wear(days)
    return Panel(answer.title, answer.text, figures.site_days(days))


@card("settings", N_("Pump settings"), by_period=False)
def settings(view: View) -> Panel:
    if not view.review.insulin.has_settings:
        return HIDDEN
    result = view.review.insulin.settings
    answer = text.settings(result)
    header, rows = text.settings_table(result, view.look.notation)
    changes, pager = CHANGE_PAGES.turn(view, result.changes, _CHANGES_A_PAGE)
    body = [
        table(header, rows, _("Settings by time of day")),
        small_print(terms) if (terms := text.setting_terms(result)) else None,
        html.Ul([_change(view, change) for change in changes], className="items") if changes else None,
        pager,
    ]
    return Panel(answer.title, answer.text, body=stack(body))


def _change(view: View, change: SettingChange) -> html.Li:
    answer = text.setting_change(change, view.look.notation)
    keys = {proposed.on: proposed.key for proposed in proposed_changes(view.person)}
    link = None
    if key := keys.get(change.after.time.normalize()):
        link = go_button(
            _("Compare the days before and after"), to={CHANGED.name: key}, path="/trends", scroll="change"
        )
    return html.Li([html.H3(answer.title), small_print(f"{answer.text} ", link)])


@card("not-held", N_("What is missing"), hidden=True)
def not_held(view: View) -> Panel:
    missing = view.review.insulin.not_recorded
    if not missing or not view.review.insulin.is_recorded:
        return HIDDEN
    answer = text.not_held(missing)
    return Panel(answer.title, answer.text, empty=True)


PAGE = Page(
    "/insulin", N_("Insulin"), [doses, basal, basal_totals, suspensions, timing, sites, settings, not_held, DAY_DIALOG]
)
