"""What a trial's cards and its page for a paper say."""

from collections.abc import Callable
from functools import wraps
from typing import Concatenate, ParamSpec

import pandas as pd

from glucoscope.cohort.adjustment import RESAMPLES
from glucoscope.cohort.comparison import Analysis, Comparison, side_of_zero
from glucoscope.cohort.endpoints import Shortfall
from glucoscope.cohort.trial import Trial
from glucoscope.core.limits import NIGHT_ENDS_MIN
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort.endpoints import label, number
from glucoscope.presentation.messages.review.notation import listed
from glucoscope.presentation.messages.words import clock, count

More = ParamSpec("More")

PARTS = {"all": "24 hours", "day": "Day", "night": "Night"}
ANALYSES = {
    Analysis.MAIN: "As planned",
    Analysis.WITHOUT_EXCLUSIONS: "Without exclusions",
    Analysis.WITHOUT_WEAR_RULE: "Without the wear rule",
}
SHORTFALLS = {
    Shortfall.NO_READINGS: "No readings in the window",
    Shortfall.NO_SENSOR: "Only fingersticks in the window",
    Shortfall.TWO_TRACES: "Two different traces are mixed",
    Shortfall.SHORT_WINDOW: "The window is too short",
    Shortfall.LITTLE_WEAR: "Too little wear",
    Shortfall.NO_WINDOW: "No window",
}
NO_WINDOWS_TITLE = "No trial yet"
NO_WINDOWS = "A trial needs each person's windows: the dates of each visit, from a file or counted from their start."
NO_COMPARISON = "The arms cannot be compared"
NO_VISITS = "Name at least one visit."
FILE_HELP = (
    "A CSV file or a workbook with the columns person, visit, start and end, and any arm and covariates. "
    "Both dates count. It takes the place of the windows that these people have now."
)
BUILD_HELP = "Everyone gets the same visits. Starts, arms and covariates come from the roster on the People page."
WAITING = "Working out everyone's endpoints…"
DOING = "Measuring people"
SENSITIVITY_TEXT = (
    "The same differences with the excluded readings put back, and with everyone who has any sensor readings."
)
TYPICAL_DAY_TEXT = "The median of people's own median curves, and the band that holds the middle half of them."
SIMULATED = "These data are simulated."
PRIMARY = "in_70_180"

_MOST_NAMES = 10
_TITLES_BY_PART = {"all": "{title}", "day": "By day: {title}", "night": "At night: {title}"}
_PRIMARY_TITLES = {
    1: "Time in range was {size} points higher in {arm} than in {reference}",
    -1: "Time in range was {size} points lower in {arm} than in {reference}",
    0: "No clear difference in time in range between {arm} and {reference}",
}


def windows_title(trial: Trial) -> str:
    return f"The data suffice in {trial.sufficient_windows:,} of {count(len(trial.measured), 'window')}"


def windows_text(trial: Trial) -> str:
    people = count(trial.people, "person", "people")
    return f"{people}, {count(len(trial.visits), 'visit')} and {count(len(trial.arms), 'arm')}. {rule(trial)}"


def rule(trial: Trial) -> str:
    days = count(trial.rule.days, "day")
    return f"A window suffices with {days} and {trial.rule.wear:g}% sensor wear over the whole day."


def outsiders(trial: Trial) -> str:
    names = list(trial.outsiders[:_MOST_NAMES])
    if len(trial.outsiders) > _MOST_NAMES:
        names.append(f"{len(trial.outsiders) - _MOST_NAMES:,} more")
    return f"No window is given for {listed(names)}."


def hours_of(part: str) -> str:
    """Which hours a table or a download is about."""
    dawn = clock(NIGHT_ENDS_MIN)
    return {"all": "24 hours", "day": f"Day, {dawn} to 24:00", "night": f"Night, 00:00 to {dawn}"}[part]


def _names_its_part(
    title_of: Callable[Concatenate[pd.DataFrame, More], str],
) -> Callable[Concatenate[pd.DataFrame, More], str]:
    """For the title of a table about one part of the day."""

    @wraps(title_of)
    def title(table: pd.DataFrame, /, *more: More.args, **keywords: More.kwargs) -> str:
        return _TITLES_BY_PART[table.part.iloc[0]].format(title=title_of(table, *more, **keywords))

    return title


@_names_its_part
def result_title(table: pd.DataFrame) -> str:
    primary = table[table.endpoint == PRIMARY]
    sides = side_of_zero(primary)
    if len(primary) > 1:
        arms = count(len(primary), "arm")
        return f"Time in range differed clearly from {primary.reference.iloc[0]} in {(sides != 0).sum()} of {arms}"
    row = primary.iloc[0]
    if pd.isna(row.low95):
        return "The difference in time in range cannot be judged"
    return _PRIMARY_TITLES[sides[0]].format(size=f"{abs(row.difference):.1f}", arm=row.arm, reference=row.reference)


def result_text(comparison: Comparison, table: pd.DataFrame) -> str:
    sentences = [
        f"{row.arm}: {difference(row, Unit.MGDL)} points, p {p_value(row.p, with_sign=True)}."
        for row in table[table.endpoint == PRIMARY].dropna(subset="low95").itertuples()
    ]
    sentences.append(compared(comparison))
    excluded = comparison.trial.excluded_readings
    if excluded and comparison.analysis is not Analysis.WITHOUT_EXCLUSIONS:
        sentences.append(f"Excluded from the windows: {count(excluded, 'reading')}.")
    return " ".join(sentences)


def compared(comparison: Comparison) -> str:
    sizes = listed([f"{people:,} in {arm}" for arm, people in comparison.sizes.items()])
    plan = comparison.plan
    adjusters = [plan.baseline, *comparison.covariates] if plan.baseline else comparison.covariates
    if adjusters:
        return f"At {plan.follow_up}, adjusted for {listed(adjusters)}, with {sizes}."
    return f"At {plan.follow_up}, not adjusted, with {sizes}."


def method(comparison: Comparison) -> str:
    terms = ["baseline", "arm"] if comparison.plan.baseline else ["arm"]
    return (
        f"Each difference is an arm less {comparison.plan.reference}, by least squares from "
        f"follow-up ~ {' + '.join([*terms, *comparison.covariates])}, with its 95% t interval. Time low is skewed, so "
        f"it also has an interval from {RESAMPLES:,} resamples of people within arms. Only those whose data suffice "
        f"at every visit are compared. {rule(comparison.trial)} Nothing is corrected for testing many endpoints."
    )


def difference(row: pd.Series, unit: Unit) -> str:
    """With its interval."""
    estimate = number(row.endpoint, row.difference, unit, signed=True)
    if pd.isna(row.low95):
        return estimate
    return f"{estimate} ({interval(row.endpoint, row.low95, row.high95, unit)})"


def interval(endpoint: str, low: float, high: float, unit: Unit) -> str:
    return f"{number(endpoint, low, unit, signed=True)} to {number(endpoint, high, unit, signed=True)}"


def p_value(p: float, with_sign: bool = False) -> str:
    if pd.isna(p):
        return "–"
    if p < 0.001:
        return "< 0.001"
    return f"= {p:.3f}" if with_sign else f"{p:.3f}"


@_names_its_part
def table_title(table: pd.DataFrame) -> str:
    clear = int((side_of_zero(table) != 0).sum())
    return f"The interval leaves out zero for {clear} of {count(len(table), 'difference')}"


@_names_its_part
def sensitivity_title(table: pd.DataFrame, unit: Unit) -> str:
    planned = table[table.analysis == Analysis.MAIN]
    if planned.low95.isna().all():
        return "There is no planned result to set the others against"
    changed = table.endpoint[~table.agrees].unique()
    if not len(changed):
        return "No conclusion depends on the exclusions or the wear rule"
    if len(changed) == 1:
        return f"The conclusion on “{label(changed[0], unit)}” depends on the exclusions or the wear rule"
    return f"The conclusions on {len(changed)} endpoints depend on the exclusions or the wear rule"


@_names_its_part
def goals_title(goals: pd.DataFrame) -> str:
    shares = [f"{row.met:,} of {row.n:,} in {row.arm}" for row in goals[goals.goal == PRIMARY].itertuples()]
    return f"The goal for time in range was met by {listed(shares)}"


def typical_day_title(comparison: Comparison) -> str:
    return f"Each arm's day at {listed(comparison.plan.visits)}"


def left_out_title(comparison: Comparison) -> str:
    people = comparison.left_out.person.nunique()
    if not people:
        return "Nobody was left out"
    return f"Left out of the comparison: {count(people, 'person', 'people')}"


def provenance(version: str) -> str:
    return (
        f"Made by Glucoscope {version}. With the manifest saved as a file, "
        "“glucoscope reproduce MANIFEST PATH” gives these numbers again."
    )


def left_out_line(person: str, visit: str, shortfall: Shortfall) -> str:
    return f"{person} is left out. At {visit}: {SHORTFALLS[shortfall].lower()}."


def needs_days(visit: str) -> str:
    return f"The visit “{visit}” needs a first day and a number of days."
