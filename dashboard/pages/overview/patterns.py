"""What repeats: the findings, the typical day, meals, and how sure a rate is."""

import dash_mantine_components as dmc
import pandas as pd
from dash import Input, html

from dashboard.pages.panels import HIDDEN, Panel, Props, card, panel
from dashboard.pages.view import VIEW, View, parse_time
from dashboard.pages.widgets import date_range, go_button, segmented, select
from glucoscope.analysis.findings import Finding, findings, require_days
from glucoscope.analysis.meals import meal_responses
from glucoscope.analysis.profile import DAY_CHOICES, profile
from glucoscope.analysis.rates import RATES, occasions, update
from glucoscope.figures.review import belief_curves, meal_curves, profiles
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.period import DAY, Period
from glucoscope.text.words import clock, count, duration

_COMPARISONS = {"alone": "This period alone", "before": "Beside the period before", "dates": "Beside other dates"}


def findings_card() -> html.Section:
    return card("findings", "Findings", 4)


def profile_card() -> html.Section:
    controls = [
        segmented("profile-days", "Which days", DAY_CHOICES),
        select("profile-beside", "Compare with", _COMPARISONS),
        html.Div(date_range("profile-dates", "Dates to compare with"), id="profile-picker", hidden=True),
    ]
    method = (
        "All days are laid over one another. At each half hour, half of the time lies inside the dark band and nine "
        "tenths inside the pale one."
    )
    return card("profile", "The typical day", height=320, controls=controls, method=method)


def meals_card() -> html.Section:
    method = (
        "Meals of 20 g or more, sorted by the clock. The rise is the median of each meal's highest point within three "
        "hours, above its start."
    )
    return card("meals", "Meals", 7, height=290, method=method)


def rate_card() -> html.Section:
    controls = [
        select("rate-of", "Which rate", RATES),
        dmc.Switch(id="rate-prior", label="Count the period before too", size="xs", checked=False),
    ]
    method = (
        "The prior is what was thought beforehand: any rate alike, or what the period before showed. The likelihood is "
        "how well each rate explains this period. Their product is the posterior, and 95% of it is shaded. A night is "
        "00:00 to 06:00. Nights and days with under 70% of their readings are not counted."
    )
    return card("rate", "How sure is it?", 5, height=240, controls=controls, method=method)


def findings_of(view: View) -> list[Finding]:
    key = f"findings:{view.metrics.count}:{view.target}:{view.unit}"
    return view.remember(key, lambda: findings(view.record, view.period, view.target, view.unit))


@panel("findings", graph=False, view=VIEW)
def list_findings(view: View) -> Panel:
    if not (found := findings_of(view)):
        require_days(view.record, view.period)
        text = "Nothing recurs or changes more than chance explains"
        whole = view.period != view.person.original.span
        body = go_button("Look at the whole record", period="all") if whole else None
        return Panel("No pattern stands out", f"{text}{'; a longer period may show more' * whole}.", body=body)
    first, *rest = found
    items = [
        html.Li([html.H3(each.title), html.P(_evidence(each), className="note")], className=each.tone) for each in rest
    ]
    return Panel(first.title, _evidence(first), body=html.Ul(items, className="items") if items else None)


def _evidence(finding: Finding) -> list[object]:
    if len(finding.days) == 1:
        return [f"{finding.evidence} ", go_button("See the day", day=str(finding.days[0]))]
    return [f"{finding.evidence} ", go_button("See those days", days=finding.rule, scroll="calendar")]


@panel("profile", Input("profile-days", "value"), Input("profile-beside", "value"), Input("profile-dates", "value"))
def typical_day(view: View, days: str, beside: str, dates: list[str | None] | None) -> Panel:
    if view.record.is_log:
        return HIDDEN
    own = view.remember(f"profile:{days}", lambda: profile(view.readings, days))
    named, text = [(str(view.period), own)], ""
    first, last = (parse_time(date) for date in [*(dates or ()), None, None][:2])
    other = {"before": view.period.previous(), "dates": Period(first, last + DAY) if first and last else None}.get(
        beside
    )
    if other:
        try:
            named.append((str(other), profile(view.record.sensor.within(other), days)))
        except TooLittleDataError as error:
            text = f" {other} cannot be shown beside it. {error}"
    (low_min, low), (high_min, high) = own.at_extreme(False), own.at_extreme(True)
    title = f"Usually lowest around {clock(low_min // 60 * 60)} and highest around {clock(high_min // 60 * 60)}"
    text = f"The median runs from {view.unit.number(low)} to {view.unit.format(high)}.{text}"
    others: Props = {
        "profile-picker": {"hidden": beside != "dates"},
        "profile-dates": {"defaultDate": str(view.period.start.date())},
    }
    return Panel(title, text, profiles(named, view.look), others=others)


@panel("meals")
def meals(view: View) -> Panel:
    if view.record.is_log:
        return HIDDEN
    found = meal_responses(view.record, view.period)
    most = max(found.responses, key=lambda meal: max(meal.rise_mgdl, -meal.after_3_h_mgdl))
    after, unit = f"after {most.name.lower()}" + "-time doses" * found.from_doses, view.unit
    rise = f"rises {unit.format(most.rise_mgdl)}"
    if most.rise_mgdl >= -most.after_3_h_mgdl:
        title, text = f"Glucose typically {rise} {after}", f"The peak comes after {duration(most.peak_min)}."
    else:
        title = f"Glucose is typically {unit.format(-most.after_3_h_mgdl)} lower 3 hours {after}"
        text = f"It first {rise}, peaking after {duration(most.peak_min)}."
    text += " No meals are recorded, so boluses stand in for them." * found.from_doses
    return Panel(title, text, meal_curves(found, view.look))


@panel("rate", Input("rate-of", "value"), Input("rate-prior", "checked"))
def rate(view: View, which: str, with_prior: bool) -> Panel:
    def seen(period: Period) -> pd.Series:
        return occasions(view.record.glucose.within(period), which, view.target)

    if view.record.is_log:
        return HIDDEN
    if not view.metrics.count or not len(now := seen(view.period)):
        raise TooLittleDataError("No night or day in this period has 70% of its readings.")
    noun, prior, text = "night" if which == "night-low" else "day", None, ""
    if with_prior:
        before = seen(view.period.previous())
        prior, text = (
            update(int(before.sum()), len(before)).posterior,
            f" The prior is {before.sum()} of {count(len(before), noun)}.",
        )
    belief = update(int(now.sum()), len(now), prior)
    low, high = belief.interval
    text = f"The long-run rate is likeliest {belief.mode:.0%}, and 95% sure to be {low:.0%} to {high:.0%}.{text}"
    return Panel(f"{RATES[which]}: {belief.hits} of {belief.tries}", text, belief_curves(belief))
