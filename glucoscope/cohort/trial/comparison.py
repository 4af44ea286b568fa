"""A trial's arms against each other."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from functools import cache, cached_property
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.cohort.reasons import NoComparison
from glucoscope.cohort.trial.adjustment import Design, Difference, differences, resampled_intervals
from glucoscope.cohort.trial.endpoints import ANY_DATA, EPISODE_RATES, INDICES, PARTS, Measurement, Shortfall
from glucoscope.cohort.trial.plan import FEWEST_IN_AN_ARM, Plan, check_plan, covariate_table
from glucoscope.cohort.trial.trial import Trial
from glucoscope.cohort.trial.windows import by_person
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import STANDARD

SHARES = ("in_70_180", "in_70_140", "below_70", "below_54", "above_180", "above_250")
MAIN_ENDPOINTS = (*SHARES, "mean", "cv", "gmi", "low_level_1_per_week", "low_level_2_per_week")
ENDPOINTS = tuple(
    dict.fromkeys([*MAIN_ENDPOINTS, *EPISODE_RATES, "sd", "gri", "lbgi", "hbgi", "mage", "modd", "conga_24", *INDICES])
)
SKEWED = ("below_70", "below_54")
GAINS = (5, 10)  # points of time in range

_STATISTICS = ("mean", "sd", "median", "q1", "q3")


class Analysis(StrEnum):
    MAIN = "main"
    WITHOUT_EXCLUSIONS = "without-exclusions"  # the excluded readings are put back
    WITHOUT_WEAR_RULE = "without-wear-rule"  # any sensor readings suffice


@dataclass(frozen=True)
class ArmDay:
    """Percentiles across people of each person's median at each time of day."""

    arm: str
    people: int
    minute: Array
    lower_quartile: Array
    median: Array
    upper_quartile: Array


@dataclass(frozen=True)
class _Values:
    """One endpoint of everyone who is compared and has it."""

    arm: Array
    covariates: Array
    by_visit: dict[str, Array]  # "follow_up", and any "baseline"

    def design(self, arms: list[str]) -> Design:
        baselines = [values for visit, values in self.by_visit.items() if visit == "baseline"]
        return Design.of(self.arm, arms, np.column_stack([self.covariates, *baselines]))

    def described(self, arm: str) -> dict[str, float]:
        is_in_arm = self.arm == arm
        described: dict[str, float] = {"n": int(is_in_arm.sum())}
        for visit, values in self.by_visit.items():
            statistics = zip(_STATISTICS, _statistics(values[is_in_arm]), strict=True)
            described |= {f"{visit}_{name}": value for name, value in statistics}
        return described


@dataclass(frozen=True)
class Comparison:
    """Only those whose data suffice at every visit of the plan are compared. `left_out` names the others."""

    trial: Trial
    plan: Plan
    analysis: Analysis = Analysis.MAIN

    def __post_init__(self) -> None:
        check_plan(self.plan, self.trial.windows)

    @cached_property
    def arms(self) -> list[str]:
        """The reference first."""
        return sorted(self.trial.arms, key=lambda arm: arm != self.plan.reference)

    @property
    def covariates(self) -> list[str]:
        return self._covariates.columns.tolist()

    @property
    def sizes(self) -> dict[str, int]:
        return {arm: int((self._arm_of_person == arm).sum()) for arm in self.arms}

    def require_answer(self) -> None:
        for arm, people in self.sizes.items():
            if people < FEWEST_IN_AN_ARM:
                raise Unavailable(NoComparison.FEW_LEFT, arm=arm, people=people, needed=FEWEST_IN_AN_ARM)
        if not self._values("mean", "all").design(self.arms[1:]).is_estimable:
            raise Unavailable(NoComparison.NOT_ESTIMABLE)

    def table(self, endpoints: Sequence[str] = ENDPOINTS, parts: Sequence[str] = tuple(PARTS)) -> pd.DataFrame:
        """As the `compare` command gives it: a row for each endpoint, part, and arm but the reference."""
        rows = [row for endpoint in endpoints for part in parts for row in self._known_rows(endpoint, part)]
        return pd.DataFrame(rows)

    def sensitivity(self, endpoints: Sequence[str] = ENDPOINTS, parts: Sequence[str] = tuple(PARTS)) -> pd.DataFrame:
        """The table under each analysis, with `agrees`: whether its interval lies as the main one does about zero."""
        tables = {analysis: self._under(analysis).table(endpoints, parts) for analysis in Analysis}
        main_side = side_of_zero(tables[Analysis.MAIN])
        return pd.concat(
            [
                table.assign(analysis=analysis.value, agrees=side_of_zero(table) == main_side)
                for analysis, table in tables.items()
            ],
            ignore_index=True,
        )

    def goals(self, part: str = "all") -> pd.DataFrame:
        """For each goal and arm, how many people met it at follow-up."""
        goals = STANDARD.goals
        in_range = self._values("in_70_180", part)
        at_follow_up = in_range.by_visit["follow_up"]
        met = {
            "in_70_180": at_follow_up > goals.in_range,
            "below_70": self._values("below_70", part).by_visit["follow_up"] < goals.below,
            "below_54": self._values("below_54", part).by_visit["follow_up"] < goals.very_low,
        }
        if self.plan.baseline:
            met |= {f"gain_{points}": at_follow_up - in_range.by_visit["baseline"] >= points for points in GAINS}
        rows = []
        for goal, has_met in met.items():
            for arm in self.arms:
                in_arm = has_met[in_range.arm == arm]
                percent = 100 * in_arm.mean() if len(in_arm) else np.nan
                rows.append((goal, part, arm, len(in_arm), int(in_arm.sum()), percent))
        return pd.DataFrame(rows, columns=["goal", "part", "arm", "n", "met", "percent"])

    def typical_days(self, visit: str) -> list[ArmDay]:
        days = []
        for arm in self.arms:
            people = self._arm_of_person.index[self._arm_of_person == arm]
            measurements = [self._measurements[person_id][visit] for person_id in people]
            profiles = [measurement.typical_day for measurement in measurements if measurement.typical_day]
            if profiles:
                medians = pd.DataFrame([profile.percentile(50) for profile in profiles])
                quartiles = medians.quantile([0.25, 0.5, 0.75]).to_numpy()
                days.append(ArmDay(arm, len(profiles), profiles[0].minute, *quartiles))
        return days

    @cached_property
    def left_out(self) -> pd.DataFrame:
        """A row for each person of the trial and each visit that kept them out."""
        rule = ANY_DATA if self.analysis is Analysis.WITHOUT_WEAR_RULE else self.trial.rule
        rows: list[tuple[Any, ...]] = []
        for person_id, (window, *_) in by_person(self.trial.windows).items():
            for visit in self.plan.visits:
                measurement = self._measurements[person_id].get(visit)
                shortfall = measurement.shortfall(rule) if measurement else Shortfall.NO_WINDOW
                if shortfall:
                    wear = measurement.figures["all"]["wear"] if measurement else None
                    rows.append((person_id, window.person, window.arm, visit, shortfall.value, wear))
        table = pd.DataFrame(rows, columns=["id", "person", "arm", "visit", "reason", "wear"])
        return table.astype({"wear": float}).set_index("id")

    def _under(self, analysis: Analysis) -> "Comparison":
        if analysis is Analysis.WITHOUT_EXCLUSIONS and not self.trial.excluded_readings:
            analysis = Analysis.MAIN
        return self if analysis is self.analysis else replace(self, analysis=analysis)

    @cached_property
    def _known_rows(self) -> Callable[[str, str], list[dict[str, Any]]]:
        """A workbook, a paper and a manifest ask for the same rows."""
        return cache(self._rows)

    @cached_property
    def _measurements(self) -> dict[str, dict[str, Measurement]]:
        """By person and visit."""
        measurements: dict[str, dict[str, Measurement]] = {}
        for window, measured in self.trial.measured.items():
            is_before = self.analysis is Analysis.WITHOUT_EXCLUSIONS
            measurement = measured.before_exclusions if is_before else measured.after_exclusions
            measurements.setdefault(window.person_id, {})[window.visit] = measurement
        return measurements

    @cached_property
    def _arm_of_person(self) -> pd.Series:
        """Of those who are compared."""
        arms = pd.Series({window.person_id: window.arm for window in self.trial.measured})
        return arms[~arms.index.isin(self.left_out.index)]

    @cached_property
    def _covariates(self) -> pd.DataFrame:
        return covariate_table(self.plan, self.trial.windows)

    @cached_property
    def _covariate_columns(self) -> Array:
        """Of those who are compared. Text gets a column for each of its values."""
        if not self.covariates:
            return np.zeros((len(self._arm_of_person), 0))
        return pd.get_dummies(self._covariates).loc[self._arm_of_person.index].to_numpy(float)

    def _values(self, endpoint: str, part: str) -> _Values:
        people = [self._measurements[person_id] for person_id in self._arm_of_person.index]
        by_visit = {
            role: np.array([measurements[visit].figures[part][endpoint] for measurements in people], float)
            for role, visit in self.plan.visits_by_role.items()
        }
        has_it = np.isfinite(list(by_visit.values())).all(axis=0)
        return _Values(
            arm=self._arm_of_person.to_numpy()[has_it],
            covariates=self._covariate_columns[has_it],
            by_visit={role: values[has_it] for role, values in by_visit.items()},
        )

    def _rows(self, endpoint: str, part: str) -> list[dict[str, Any]]:
        values = self._values(endpoint, part)
        reference, *others = self.arms
        described = {arm: values.described(arm) for arm in self.arms}
        estimates = dict.fromkeys(others, Difference())
        resampled = dict.fromkeys(others, (np.nan, np.nan))
        if min(figures["n"] for figures in described.values()) >= FEWEST_IN_AN_ARM:
            design = values.design(others)
            estimates = differences(design, values.by_visit["follow_up"])
            if endpoint in SKEWED and design.is_estimable:
                resampled = resampled_intervals(design, values.by_visit["follow_up"])
        of_reference = {f"reference_{name}": value for name, value in described[reference].items()}
        return [
            {
                "endpoint": endpoint,
                "part": part,
                "arm": arm,
                **asdict(estimates[arm]),
                "resampled_low95": resampled[arm][0],
                "resampled_high95": resampled[arm][1],
                **described[arm],
                "reference": reference,
                **of_reference,
            }
            for arm in others
        ]


def side_of_zero(table: pd.DataFrame) -> Array:
    """For each row of a comparison's table: 1 or -1 where its interval lies above or below zero, and otherwise 0."""
    return np.select([table.low95 > 0, table.high95 < 0], [1, -1], 0)


def _statistics(values: Array) -> list[float]:
    if not len(values):
        return [np.nan] * len(_STATISTICS)
    sd = values.std(ddof=1) if len(values) > 1 else np.nan
    return [values.mean(), sd, *np.percentile(values, [50, 25, 75])]
