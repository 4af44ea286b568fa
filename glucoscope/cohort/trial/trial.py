"""Everyone's endpoints in their windows."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import product

import pandas as pd

from glucoscope.cohort.members import Member
from glucoscope.cohort.trial.endpoints import PARTS, Measured, Sufficiency, measure
from glucoscope.cohort.trial.windows import Window, arms_in, by_person, periods_by_person, visits_in_order
from glucoscope.core.errors import GlucoscopeError
from glucoscope.jobs.job import RunsJobs


@dataclass(frozen=True)
class Trial:
    measured: dict[Window, Measured]  # in the file's order
    outsiders: tuple[str, ...] = ()  # the names of those who have no window
    rule: Sufficiency = field(default_factory=Sufficiency)

    @classmethod
    def of(
        cls,
        members: Sequence[Member],
        windows: Sequence[Window],
        answers: Sequence[list[Measured] | GlucoscopeError],
        rule: Sufficiency,
    ) -> "Trial":
        """From what `measure` gave for each person who has windows."""
        grouped = by_person(windows)
        measured: dict[Window, Measured] = {}
        for own_windows, answer in zip(grouped.values(), answers, strict=True):
            if isinstance(answer, GlucoscopeError):
                raise answer
            measured.update(zip(own_windows, answer, strict=True))
        outsiders = tuple(member.name for member in members if member.id not in grouped)
        return cls({window: measured[window] for window in windows}, outsiders, rule)

    @property
    def windows(self) -> list[Window]:
        return list(self.measured)

    @property
    def visits(self) -> list[str]:
        return visits_in_order(self.windows)

    @property
    def arms(self) -> list[str]:
        return arms_in(self.measured)

    @property
    def people(self) -> int:
        return len(by_person(self.measured))

    @property
    def sufficient_windows(self) -> int:
        return sum(sufficient for _, _, sufficient, _ in self.sufficiency())

    @property
    def excluded_readings(self) -> int:
        return sum(measured.excluded_readings() for measured in self.measured.values())

    def sufficiency(self) -> list[tuple[str, str, int, int]]:
        """For each visit and arm: how many of its windows suffice, and how many it has."""
        verdicts: dict[tuple[str, str], list[bool]] = defaultdict(list)
        for window, measured in self.measured.items():
            verdicts[window.visit, window.arm].append(not measured.after_exclusions.shortfall(self.rule))
        groups = [group for group in product(self.visits, [*self.arms, ""]) if group in verdicts]
        return [(*group, sum(verdicts[group]), len(verdicts[group])) for group in groups]

    def endpoints(self) -> pd.DataFrame:
        """As the `endpoints` command gives it: everyone keeps their rows, with the reason where data fall short."""
        rows = []
        for window, measured in self.measured.items():
            shortfall = measured.after_exclusions.shortfall(self.rule)
            for part in PARTS:
                about = {
                    "person": window.person,
                    "visit": window.visit,
                    "arm": window.arm,
                    "part": part,
                    "sufficient": shortfall is None,
                    "reason": shortfall.value if shortfall else "",
                    "start": window.start,
                    "end": window.end,
                    "excluded_readings": measured.excluded_readings(part),
                }
                rows.append(about | measured.after_exclusions.figures[part])
        return pd.DataFrame(rows)


def run_trial(members: Sequence[Member], windows: Sequence[Window], rule: Sufficiency, runner: RunsJobs) -> Trial:
    by_id = {member.id: member for member in members}
    jobs = [by_id[person_id].job(measure, periods) for person_id, periods in periods_by_person(windows).items()]
    return Trial.of(members, windows, list(runner.run(jobs, "Endpoints")), rule)
