"""A comparison's tables as text, alike on the Trial page and on the page for a paper."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from glucoscope.cohort.trial.comparison import GAINS, Analysis, Comparison
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import STANDARD
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.cohort.endpoints import label, limits_in, number
from glucoscope.presentation.messages.review.notation import NOTHING, wear
from glucoscope.presentation.messages.translation import N_, _

CELLS = N_("Each cell is the mean (SD) and, below it, the median (quartiles).")

_GOALS = {
    "in_70_180": N_("Over {in_range}% in {low}–{high}"),
    "below_70": N_("Less than {below}% under {low}"),
    "below_54": N_("Less than {far_below}% under {very_low}"),
}
_GAINS = {f"gain_{points}": points for points in GAINS}


@dataclass(frozen=True)
class TextTable:
    """A cell may hold a second line, after a line break."""

    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


def endpoint_table(comparison: Comparison, table: pd.DataFrame, unit: Unit) -> TextTable:
    """For one part of the day."""
    plan = comparison.plan
    visits = plan.visits_by_role
    header = [_heading(_("Endpoint"), table)]
    for arm, people in comparison.sizes.items():
        header += [f"{arm}\n{_with_count(visit, people)}" for visit in visits.values()]
    for arm in comparison.arms[1:]:
        header += [_("Difference (95% interval)\n{arm} − {reference}", arm=arm, reference=plan.reference), "p"]

    rows = []
    for endpoint, of_endpoint in table.groupby("endpoint", sort=False):
        by_arm = [row for _index, row in of_endpoint.iterrows()]
        cells = [label(endpoint, unit)]
        cells += [
            _described(by_arm[0], "reference_", visit, comparison.sizes[plan.reference], unit) for visit in visits
        ]
        for row in by_arm:
            cells += [_described(row, "", visit, comparison.sizes[row.arm], unit) for visit in visits]
        for row in by_arm:
            cells += [_difference(row, unit), words.p_value(row.p)]
        rows.append(cells)
    return TextTable(header, rows)


def sensitivity_table(table: pd.DataFrame, unit: Unit) -> TextTable:
    """For one part of the day."""
    primary = table[table.endpoint == words.PRIMARY].groupby("analysis", sort=False)
    people = primary.n.sum() + primary.reference_n.first()
    rows = [[_("People compared"), _("All arms"), *(format_number(number, ",") for number in people)]]
    for (endpoint, arm), analyses in table.groupby(["endpoint", "arm"], sort=False):
        rows.append([label(endpoint, unit), arm, *(_under_analysis(row, unit) for row in analyses.itertuples())])
    header = [_heading(_("Endpoint"), table), _("Arm"), *(_(words.ANALYSES[analysis]) for analysis in Analysis)]
    return TextTable(header, rows, text_columns=2)


def goal_table(goals: pd.DataFrame, unit: Unit) -> TextTable:
    rows = []
    for goal, by_arm in goals.groupby("goal", sort=False):
        rows.append([_goal(goal, unit), *map(_share_met, by_arm.itertuples())])
    return TextTable([_heading(_("Goal"), goals), *goals.arm.unique()], rows)


def left_out_table(left_out: pd.DataFrame) -> TextTable:
    rows = [
        [
            row.person,
            row.arm,
            row.visit,
            _(words.SHORTFALLS[row.reason]),
            NOTHING if pd.isna(row.wear) else wear(row.wear),
        ]
        for row in left_out.itertuples()
    ]
    return TextTable([_("Person"), _("Arm"), _("Visit"), _("Reason"), _("Wear")], rows, text_columns=4)


def _heading(title: str, table: pd.DataFrame) -> str:
    return f"{title}\n{words.hours_of(table.part.iloc[0])}"


def _with_count(text: str, people: int) -> str:
    return f"{text}, n = {format_number(people, ',')}"


def _goal(goal: str, unit: Unit) -> str:
    if goal in _GAINS:
        return _("Time in range up by at least {points} percentage points", points=_GAINS[goal])
    goals = STANDARD.goals
    return _(_GOALS[goal], in_range=goals.in_range, below=goals.below, far_below=goals.very_low, **limits_in(unit))


def _share_met(row: Any) -> str:
    if not row.n:
        return NOTHING
    return _("{met:,} of {people:,} ({percent:.0f}%)", met=row.met, people=row.n, percent=row.percent)


def _described(row: pd.Series, whose: str, visit: str, people_in_arm: int, unit: Unit) -> str:
    def shown(statistic: str) -> str:
        return number(row.endpoint, row[f"{whose}{visit}_{statistic}"], unit)

    cell = f"{shown('mean')} ({shown('sd')})\n{shown('median')} ({shown('q1')}–{shown('q3')})"
    people = row[f"{whose}n"]
    return cell if people == people_in_arm else _with_count(cell, people)


def _difference(row: pd.Series, unit: Unit) -> str:
    if pd.isna(row.resampled_low95) or pd.isna(row.low95):
        return words.difference(row, unit)
    resampled = words.interval(row.endpoint, row.resampled_low95, row.resampled_high95, unit)
    return _("{difference}\nresampled: {interval}", difference=words.difference(row, unit), interval=resampled)


def _under_analysis(row: Any, unit: Unit) -> str:
    difference = words.difference(row, unit)
    return difference if row.agrees else _("{difference}\nanother conclusion", difference=difference)
