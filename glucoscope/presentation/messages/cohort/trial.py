"""What a trial's cards and its page for a paper say."""

import pandas as pd

from glucoscope.cohort.trial.adjustment import RESAMPLES
from glucoscope.cohort.trial.comparison import Analysis, Comparison, side_of_zero
from glucoscope.cohort.trial.endpoints import Shortfall
from glucoscope.cohort.trial.trial import Trial
from glucoscope.core.language.message import Message
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import NIGHT_ENDS_MIN
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort.attributes import attribute_label
from glucoscope.presentation.messages.cohort.endpoints import label, number
from glucoscope.presentation.messages.cohort.outliers import first_names
from glucoscope.presentation.messages.review.notation import NOTHING, listed, paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import clock

PARTS = {"all": N_("24 hours"), "day": N_("Daytime"), "night": N_("Night")}
ANALYSES = {
    Analysis.MAIN: N_("As planned"),
    Analysis.WITHOUT_EXCLUSIONS: N_("With excluded readings"),
    Analysis.WITHOUT_WEAR_RULE: N_("Without the wear rule"),
}
SHORTFALLS = {
    Shortfall.NO_READINGS: N_("No readings in the window"),
    Shortfall.NO_SENSOR: N_("Only fingersticks in the window"),
    Shortfall.TWO_TRACES: N_("Two different traces are mixed"),
    Shortfall.SHORT_WINDOW: N_("The window is too short"),
    Shortfall.LITTLE_WEAR: N_("Too little wear"),
    Shortfall.NO_WINDOW: N_("No window"),
}
NO_WINDOWS = Message(
    "A trial needs each person's windows: the dates of each visit, from a file or counted from their start."
)
FILE_HELP = N_(
    "A CSV file or a workbook with the columns person, visit, start and end, and any arm and covariates. "
    "Both dates count. It takes the place of the windows that these people have now."
)
BUILD_HELP = N_("Everyone gets the same visits. Starts, arms and covariates come from the roster on the People page.")
WAITING = Message("Working out everyone's endpoints…")
SENSITIVITY_TEXT = N_(
    "The same differences with the excluded readings put back, and with everyone who has any sensor readings."
)
TYPICAL_DAY_TEXT = N_("The median of people's own median curves, and the band that holds the middle half of them.")
PRIMARY = "in_70_180"

_MOST_NAMES = 10
_HOURS = {"all": N_("24 hours"), "day": N_("Daytime, {dawn} to 24:00"), "night": N_("Night, 00:00 to {dawn}")}
_TITLES_BY_PART = {"all": "{title}", "day": N_("By day: {title}"), "night": N_("At night: {title}")}
_PRIMARY_TITLES = {
    1: N_("Time in range was {size:.1f} percentage points higher in {arm} than in {reference}"),
    -1: N_("Time in range was {size:.1f} percentage points lower in {arm} than in {reference}"),
    0: N_("No clear difference in time in range between {arm} and {reference}"),
}


def windows_title(trial: Trial) -> str:
    return ngettext(
        "There is enough data in {some:,} of {n} window",
        "There is enough data in {some:,} of {n} windows",
        len(trial.measured),
        some=trial.sufficient_windows,
    )


def windows_text(trial: Trial) -> str:
    size = _(
        "{people}, {visits} and {arms}.",
        people=ngettext("{n} person", "{n} people", trial.people),
        visits=ngettext("{n} visit", "{n} visits", len(trial.visits)),
        arms=ngettext("{n} arm", "{n} arms", len(trial.arms)),
    )
    return paragraph(size, rule(trial))


def rule(trial: Trial) -> str:
    return ngettext(
        "A window needs {n} day and {wear:g}% sensor wear over the whole day.",
        "A window needs {n} days and {wear:g}% sensor wear over the whole day.",
        trial.rule.days,
        wear=trial.rule.wear,
    )


def outsiders(trial: Trial) -> str:
    return _("No window is given for {names}.", names=first_names(trial.outsiders, _MOST_NAMES))


def hours_of(part: str) -> str:
    """Which hours a table or a download is about."""
    return _(_HOURS[part], dawn=clock(NIGHT_ENDS_MIN))


def result_title(table: pd.DataFrame) -> str:
    primary = table[table.endpoint == PRIMARY]
    sides = side_of_zero(primary)
    row = primary.iloc[0]
    if len(primary) > 1:
        title = ngettext(
            "Time in range differed clearly from {reference} in {some} of {n} arm",
            "Time in range differed clearly from {reference} in {some} of {n} arms",
            len(primary),
            reference=row.reference,
            some=(sides != 0).sum(),
        )
    elif pd.isna(row.low95):
        title = _("The difference in time in range cannot be judged")
    else:
        title = _(_PRIMARY_TITLES[sides[0]], size=abs(row.difference), arm=row.arm, reference=row.reference)
    return _with_part(title, table)


def result_text(comparison: Comparison, table: pd.DataFrame) -> str:
    sentences = [
        _(
            "{arm}: {points} percentage points, p {p}.",
            arm=row.arm,
            points=difference(row, Unit.MGDL),
            p=p_value(row.p, with_sign=True),
        )
        for row in table[table.endpoint == PRIMARY].dropna(subset="low95").itertuples()
    ]
    sentences.append(compared(comparison))
    excluded = comparison.trial.excluded_readings
    if excluded and comparison.analysis is not Analysis.WITHOUT_EXCLUSIONS:
        sentences.append(
            ngettext("Excluded from the windows: {n} reading.", "Excluded from the windows: {n} readings.", excluded)
        )
    return paragraph(*sentences)


def compared(comparison: Comparison) -> str:
    sizes = listed([_("{people:,} in {arm}", people=people, arm=arm) for arm, people in comparison.sizes.items()])
    plan = comparison.plan
    covariates = [attribute_label(name) for name in comparison.covariates]
    adjusters = listed([plan.baseline, *covariates] if plan.baseline else covariates)
    if adjusters:
        return _(
            "At {visit}, adjusted for {terms}. People: {sizes}.", visit=plan.follow_up, terms=adjusters, sizes=sizes
        )
    return _("At {visit}, not adjusted. People: {sizes}.", visit=plan.follow_up, sizes=sizes)


def method(comparison: Comparison) -> str:
    terms = [_("baseline"), _("arm")] if comparison.plan.baseline else [_("arm")]
    model = _(
        "Each difference is an arm minus {reference}, by least squares from follow-up ~ {terms}, with its 95% t "
        "interval. Time low is skewed, so it also has an interval from {resamples:,} resamples of people within arms. "
        "Only those with enough data at every visit are compared.",
        reference=comparison.plan.reference,
        terms=" + ".join([*terms, *map(attribute_label, comparison.covariates)]),
        resamples=RESAMPLES,
    )
    return paragraph(model, rule(comparison.trial), _("Nothing is corrected for testing many endpoints."))


def difference(row: pd.Series, unit: Unit) -> str:
    """With its interval."""
    estimate = number(row.endpoint, row.difference, unit, signed=True)
    if pd.isna(row.low95):
        return estimate
    return f"{estimate} ({interval(row.endpoint, row.low95, row.high95, unit)})"


def interval(endpoint: str, low: float, high: float, unit: Unit) -> str:
    return _(
        "{low} to {high}", low=number(endpoint, low, unit, signed=True), high=number(endpoint, high, unit, signed=True)
    )


def p_value(p: float, with_sign: bool = False) -> str:
    if pd.isna(p):
        return NOTHING
    if p < 0.001:
        return f"< {format_number(0.001)}"
    shown = format_number(p, ".3f")
    return f"= {shown}" if with_sign else shown


def table_title(table: pd.DataFrame) -> str:
    title = ngettext(
        "The interval does not include zero for {some} of {n} difference",
        "The interval does not include zero for {some} of {n} differences",
        len(table),
        some=(side_of_zero(table) != 0).sum(),
    )
    return _with_part(title, table)


def sensitivity_title(table: pd.DataFrame, unit: Unit) -> str:
    changed = [label(endpoint, unit) for endpoint in table.endpoint[~table.agrees].unique()]
    if table.low95[table.analysis == Analysis.MAIN].isna().all():
        title = _("There is no planned result to compare the others with")
    elif not changed:
        title = _("No conclusion depends on the exclusions or the wear rule")
    elif len(changed) == 1:
        title = _("The conclusion on “{endpoint}” depends on the exclusions or the wear rule", endpoint=changed[0])
    else:
        title = ngettext(
            "The conclusion on {n} endpoint depends on the exclusions or the wear rule",
            "The conclusions on {n} endpoints depend on the exclusions or the wear rule",
            len(changed),
        )
    return _with_part(title, table)


def goals_title(goals: pd.DataFrame) -> str:
    shares = [
        _("{met:,} of {people:,} in {arm}", met=row.met, people=row.n, arm=row.arm)
        for row in goals[goals.goal == PRIMARY].itertuples()
    ]
    return _with_part(_("People who met the goal for time in range: {shares}", shares=listed(shares)), goals)


def typical_day_title(comparison: Comparison) -> str:
    return _("Each arm's day at {visits}", visits=listed(comparison.plan.visits))


def left_out_title(comparison: Comparison) -> str:
    people = comparison.left_out.person.nunique()
    if not people:
        return _("Nobody was left out")
    return ngettext("Left out of the comparison: {n} person", "Left out of the comparison: {n} people", people)


def provenance(version: str) -> str:
    return _(
        "Made by Glucoscope {version}. With the manifest saved as a file, "
        "“glucoscope reproduce MANIFEST PATH” gives these numbers again.",
        version=version,
    )


def left_out_line(person: str, visit: str, shortfall: Shortfall) -> str:
    """For the command line, which is in English."""
    return f"{person} is left out. At {visit}: {SHORTFALLS[shortfall].lower()}."


def _with_part(title: str, table: pd.DataFrame) -> str:
    """For a table about one part of the day."""
    return _(_TITLES_BY_PART[table.part.iloc[0]], title=title)
