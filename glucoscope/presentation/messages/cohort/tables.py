"""A comparison's tables as text, alike on the Trial page and on the page for a paper."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from glucoscope.cohort.comparison import GAINS, Analysis, Comparison
from glucoscope.core.limits import STANDARD
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.cohort.endpoints import label, limits_in, number
from glucoscope.presentation.messages.review.notation import NOTHING, wear

CELLS = "Each cell is the mean (SD) and, below it, the median (quartiles)."

_GOALS = {
    "in_70_180": "Over {goals.in_range}% in {low}–{high}",
    "below_70": "Less than {goals.below}% under {low}",
    "below_54": "Less than {goals.very_low}% under {very_low}",
    **{f"gain_{points}": f"A gain of {points} points in range" for points in GAINS},
}


@dataclass(frozen=True)
class TextTable:
    """A cell may hold a second line, after a line break."""

    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1


def endpoint_table(comparison: Comparison, table: pd.DataFrame, unit: Unit) -> TextTable:
    """For one part of the day."""
    plan = comparison.plan
    visits = (
        {"baseline": plan.baseline, "follow_up": plan.follow_up} if plan.baseline else {"follow_up": plan.follow_up}
    )
    header = [f"Endpoint\n{_hours_of(table)}"]
    for arm, people in comparison.sizes.items():
        header += [f"{arm}\n{visit}, n = {people:,}" for visit in visits.values()]
    for arm in comparison.arms[1:]:
        header += [f"Difference (95% interval)\n{arm} − {plan.reference}", "p"]

    rows = []
    for endpoint, of_endpoint in table.groupby("endpoint", sort=False):
        by_arm = [row for _, row in of_endpoint.iterrows()]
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
    rows = [["People compared", "All", *(f"{number:,}" for number in people)]]
    for (endpoint, arm), analyses in table.groupby(["endpoint", "arm"], sort=False):
        rows.append([label(endpoint, unit), arm, *(_under_analysis(row, unit) for row in analyses.itertuples())])
    header = [f"Endpoint\n{_hours_of(table)}", "Arm", *(words.ANALYSES[analysis] for analysis in Analysis)]
    return TextTable(header, rows, text_columns=2)


def goal_table(goals: pd.DataFrame, unit: Unit) -> TextTable:
    rows = []
    for goal, by_arm in goals.groupby("goal", sort=False):
        shares = [f"{row.met:,} of {row.n:,} ({row.percent:.0f}%)" if row.n else NOTHING for row in by_arm.itertuples()]
        rows.append([_GOALS[goal].format(goals=STANDARD.goals, **limits_in(unit)), *shares])
    return TextTable([f"Goal\n{_hours_of(goals)}", *goals.arm.unique()], rows)


def left_out_table(left_out: pd.DataFrame) -> TextTable:
    rows = [
        [
            row.person,
            row.arm,
            row.visit,
            words.SHORTFALLS[row.reason],
            NOTHING if pd.isna(row.wear) else wear(row.wear),
        ]
        for row in left_out.itertuples()
    ]
    return TextTable(["Person", "Arm", "Visit", "Reason", "Wear"], rows, text_columns=4)


def _hours_of(table: pd.DataFrame) -> str:
    return words.hours_of(table.part.iloc[0])


def _described(row: pd.Series, whose: str, visit: str, people_in_arm: int, unit: Unit) -> str:
    def shown(statistic: str) -> str:
        return number(row.endpoint, row[f"{whose}{visit}_{statistic}"], unit)

    cell = f"{shown('mean')} ({shown('sd')})\n{shown('median')} ({shown('q1')}–{shown('q3')})"
    people = row[f"{whose}n"]
    return cell if people == people_in_arm else f"{cell}, n = {people:,}"


def _difference(row: pd.Series, unit: Unit) -> str:
    if pd.isna(row.resampled_low95) or pd.isna(row.low95):
        return words.difference(row, unit)
    resampled = words.interval(row.endpoint, row.resampled_low95, row.resampled_high95, unit)
    return f"{words.difference(row, unit)}\nresampled: {resampled}"


def _under_analysis(row: Any, unit: Unit) -> str:
    return words.difference(row, unit) if row.agrees else f"{words.difference(row, unit)}\nanother conclusion"
