"""What repeats: the findings, the typical day, and how sure a rate is."""

from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice, Switch
from dashboard.components.graph import plot
from dashboard.components.view import WHOLE_RECORD, View
from dashboard.components.widgets import (
    Node,
    attributes,
    details,
    field_row,
    flat,
    go_button,
    small_print,
    stack,
)
from dashboard.pages.changes.comparing import verdict_tiles
from dashboard.pages.overview import expert
from dashboard.pages.shared import BESIDE, OTHER_DATES, PERIOD_BEFORE, other_dates, other_dates_fields
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.presentation.figures.before_after import overlaid_typical_days
from glucoscope.presentation.figures.review import belief_curves, profile_plot
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review import comparison as comparison_text
from glucoscope.presentation.messages.review import findings as findings_text
from glucoscope.presentation.messages.review import patterns as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.changes.before_after import BeforeAfter
from glucoscope.review.findings.results import Finding, Pattern
from glucoscope.review.glucose.profile import Days
from glucoscope.review.rates import Rate

WHICH_DAYS = Choice(
    "profile-days",
    N_("Which days"),
    {Days.ALL: N_("All days"), Days.WEEKDAYS: N_("Weekdays"), Days.WEEKENDS: N_("Weekends")},
)
WHICH_RATE = Choice("rate-of", N_("Which rate"), lambda view: text.rate_names(), dropdown=True)
WITH_PRIOR = Switch("rate-prior", N_("Count the period before too"))
WITH_CURVES = Switch("rate-curves", N_("Show the statistics"))

_TONES = {
    Pattern.RECURRING_LOWS: "low",
    Pattern.LOW_FINGERSTICKS: "low",
    Pattern.REBOUNDS: "low",
    Pattern.RECURRING_HIGHS: "high",
    Pattern.HIGH_FINGERSTICKS: "high",
    Pattern.DAWN: "high",
}


def _is_a_log(view: View) -> bool:
    """Such a period has cards of its own in place of the sensor's."""
    return len(view.review.counted) > 0 and not view.review.has_sensor


@card("findings", N_("Findings"), 8)
def findings(view: View) -> Panel:
    review = view.review
    result = review.findings
    if not result.found:
        answer = findings_text.silence(result)
        is_whole_record = view.period == view.person.original.span
        widen = (
            None
            if is_whole_record
            else go_button(_("Look at the whole record"), period=WHOLE_RECORD, scroll="findings")
        )
        if not result.nothing_there:
            return Panel(answer.title, answer.text, body=widen)
        looked_for = details(_("Details"), small_print(answer.text))
        return Panel(answer.title, findings_text.blind_spots(result), body=stack(looked_for, widen and html.P(widen)))

    def described(finding: Finding) -> tuple[str, Node]:
        answer = findings_text.describe(finding, review, view.look.notation)
        return answer.title, [f"{answer.text} ", _way_to_its_days(finding)]

    first, *others = result.found
    items = []
    for finding in others:
        title, evidence = described(finding)
        items.append(html.Li([html.H3(title), small_print(evidence)], className=_TONES.get(finding.rule)))
    blind_spots = findings_text.blind_spots(result)
    body = flat(items and html.Ul(items, className="items columns"), blind_spots and small_print(blind_spots))
    title, evidence = described(first)
    return Panel(title, evidence, body=body and stack(body))


def _way_to_its_days(finding: Finding) -> Node:
    if finding.rule is Pattern.NIGHTS_AFTER:  # its nights may all lie before the period
        return go_button(_("See those nights"), path="/trends", scroll="nights-after")
    if len(finding.days) == 1:
        return go_button(_("See the day"), f"link {finding.rule}", day=str(finding.days[0]))  # several may share a day
    return go_button(_("See those days"), days=finding.rule, scroll="calendar")


def _compared_period(view: View) -> Period | None:
    if view[BESIDE] == PERIOD_BEFORE:
        return view.period.previous()
    return other_dates(view) if view[BESIDE] == OTHER_DATES else None


def _date_fields(view: View) -> Node:
    return other_dates_fields(view) if view[BESIDE] == OTHER_DATES else None


@card(
    "profile",
    N_("The typical day (AGP)"),
    7,
    height=340,
    controls=[WHICH_DAYS, BESIDE],
    settings=_date_fields,
    method=text.profile_method,
)
def typical_day(view: View) -> Panel:
    if _is_a_log(view):
        return HIDDEN
    notation = view.look.notation
    days = Days(view[WHICH_DAYS])
    profile = view.review.typical_day(days)
    answer = text.typical_day(profile, notation)
    why_not = ""
    if other := _compared_period(view):
        try:
            return _beside(view, view.review.against(view.review.over(other)), days)
        except Unavailable as refusal:
            why_not = text.cannot_compare(other, explain(refusal), notation)
    return Panel(answer.title, paragraph(answer.text, why_not), profile_plot(view.period, profile, view.look))


def _beside(view: View, compared: BeforeAfter, days: Days) -> Panel:
    """As on Trends. Weekdays or weekends narrow only the curves."""
    answer = comparison_text.verdict(compared, view.look.notation)
    all_days = "" if days is Days.ALL else _("The figures are for all the days of the week.")
    figure = overlaid_typical_days(compared, view.look, days)
    body = verdict_tiles(view, compared)
    return Panel(answer.title, paragraph(answer.text, all_days), figure, body, method=comparison_text.method())


@card("rate", N_("What to expect"), controls=[WHICH_RATE], method=text.rate_method, hidden=True)
def rate(view: View) -> Panel:
    if not expert.is_shown(view) or _is_a_log(view):
        return HIDDEN
    estimate = view.review.estimate(Rate(view[WHICH_RATE]), view[WITH_PRIOR])
    answer = text.rate(estimate)
    body = [_ten_dots(*estimate.belief.out_of_ten), field_row(WITH_PRIOR.widget(view), WITH_CURVES.widget(view))]
    if view[WITH_CURVES]:
        in_full = text.rate_in_full(estimate)
        body += [small_print(in_full), plot("belief", belief_curves(estimate.belief), in_full, 240)]
    return Panel(answer.title, answer.text, body=stack(body))


def _ten_dots(at_least: int, at_most: int) -> Node:
    looks = ["perhaps surely"] * at_least + ["perhaps"] * (at_most - at_least) + [""] * (10 - at_most)
    dots = html.Div([html.Span(className=look) for look in looks], className="ten-dots")
    return html.Div([dots, small_print(_(text.DOTS_KEY))], **attributes(aria_hidden="true"))
