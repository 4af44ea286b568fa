"""Many people at once: whom to call first, and a trial's endpoints and comparison."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from glucoscope.api.keywords import PARTS, When, moment, one_of
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.selection import Selection
from glucoscope.cohort.comparison import Analysis, Comparison
from glucoscope.cohort.endpoints import Sufficiency
from glucoscope.cohort.plan import Plan, check_plan
from glucoscope.cohort.sheets import Sheet, SkippedRow, read_roster
from glucoscope.cohort.triage import USUAL_DAYS, Triage
from glucoscope.cohort.trial import Trial
from glucoscope.cohort.windows import Window, read_windows, whole_record
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.cohort.sheets import skipped_line
from glucoscope.presentation.messages.cohort.triage import explained_table
from glucoscope.presentation.reports.many import zipped_reports
from glucoscope.presentation.reports.trial import paper, workbook
from glucoscope.storage.annotations import annotations_of
from glucoscope.storage.manifest import as_json, manifest_of

TableOrPath: TypeAlias = str | os.PathLike[str] | pd.DataFrame

SAVED_AS = (".xlsx", ".html", ".json")

_MOST_DAYS = 3650


@dataclass(frozen=True, repr=False)
class Compared:
    """A trial's arms against each other. Glucose is in mg/dL."""

    people: Selection
    comparison: Comparison

    def __repr__(self) -> str:
        return f"<Compared: {words.compared(self.comparison)}>"

    def table(self) -> pd.DataFrame:
        """Each endpoint's adjusted difference from the reference arm, with each arm's figures."""
        return self.comparison.table()

    def sensitivity(self) -> pd.DataFrame:
        """The table three times: as planned, without the exclusions, and without the wear rule."""
        return self.comparison.sensitivity()

    def goals(self) -> pd.DataFrame:
        """How many people in each arm met each goal."""
        return pd.concat([self.comparison.goals(part) for part in PARTS], ignore_index=True)

    def left_out(self) -> pd.DataFrame:
        """Who was not compared, and why."""
        return self.comparison.left_out.reset_index(drop=True)

    @refuses_in_words
    def save(self, path: str | os.PathLike[str], show_in: str = Unit.MGDL.value) -> None:
        """A workbook (.xlsx), a page for a paper (.html, in the unit `show_in`) or the manifest (.json)."""
        file = Path(path)
        check_suffix(file)
        suffix = file.suffix.lower()
        if suffix == ".xlsx":
            content = workbook(self.comparison, self._manifest)
        elif suffix == ".html":
            unit = one_of({unit.value: unit for unit in Unit}, show_in, "show_in")
            content = paper(self.comparison, self._manifest, unit).encode()
        else:
            content = as_json(self._manifest).encode()
        file.write_bytes(content)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return manifest_of(self.people.workspace, self.people.cohort.members, self.comparison)


class ManyPeople(Selection):
    @refuses_in_words
    def triage(
        self, as_of: When | None = None, days: int = USUAL_DAYS, roster: TableOrPath | None = None
    ) -> pd.DataFrame:
        """Everyone in their group, the most urgent first, over `days` up to `as_of`: by default the last with data.

        `roster` has a column `person`; its other columns are added, in place of those kept on the People page.
        """
        members = self.cohort.members
        if roster is None:
            annotations = annotations_of(self.workspace, members)
            attributes = {person_id: dict(kept.attributes) for person_id, kept in annotations.items()}
        else:
            read = read_roster(_sheet(roster), members)
            self._warn_of(read.skipped)
            attributes = read.attributes
        return explained_table(self._triage(as_of, days), attributes)

    @refuses_in_words
    def reports(self, as_of: When | None = None, days: int = USUAL_DAYS) -> bytes:
        """A zip file of everyone's visit report on the same dates, numbered as `triage` lists them."""
        listed = self._triage(as_of, days)
        members = {member.id: member for member in self.cohort.members}
        return zipped_reports([members[standing.id] for standing in listed.standings], listed.period, self.runner)

    @refuses_in_words
    def endpoints(
        self,
        windows: TableOrPath | None = None,
        least_days: int = ENOUGH_DAYS,
        least_wear: float = ENOUGH_WEAR,
    ) -> pd.DataFrame:
        """A row for each person, visit and part of the day, with whether the data suffice.

        `windows` has `person`, `visit`, `start` and `end`. Without it, each whole record is one window.
        """
        members = self.cohort.members
        chosen = list(map(whole_record, members)) if windows is None else self._windows(windows)
        return self._trial(chosen, least_days, least_wear).endpoints()

    @refuses_in_words
    def compare(
        self,
        windows: TableOrPath,
        *,
        follow_up: str,
        reference: str,
        baseline: str | None = None,
        covariates: Sequence[str] | None = None,
        analysis: str = Analysis.MAIN.value,
        least_days: int = ENOUGH_DAYS,
        least_wear: float = ENOUGH_WEAR,
    ) -> Compared:
        """Each arm of `windows` against the `reference` arm, at the visit `follow_up`.

        Differences are adjusted for the visit `baseline`, if given, and for `covariates`: by default, every further
        column of `windows`. `analysis` is "main", "without-exclusions" or "without-wear-rule".
        """
        chosen = self._windows(windows)
        plan = Plan(follow_up, reference, baseline, _lowered(covariates)).spelled_as_in(chosen)
        check_plan(plan, chosen)
        which = one_of({option.value: option for option in Analysis}, analysis, "analysis")
        comparison = Comparison(self._trial(chosen, least_days, least_wear), plan, which)
        for row in comparison.left_out.itertuples():
            self.voice.warn(words.left_out_line(row.person, row.visit, row.reason))
        comparison.require_answer()
        return Compared(self, comparison)

    def _windows(self, given: TableOrPath) -> list[Window]:
        read = read_windows(_sheet(given), self.cohort.members)
        self._warn_of(read.skipped)
        return read.windows

    def _warn_of(self, skipped: Sequence[SkippedRow]) -> None:
        for row in skipped:
            self.voice.warn(skipped_line(row))

    def _triage(self, as_of: When | None, days: int) -> Triage:
        if not 1 <= days <= _MOST_DAYS:
            raise GlucoscopeError(f"days takes a number from 1 to {_MOST_DAYS:,}.")
        return self.cohort.triage(moment(as_of, "as_of"), days)

    def _trial(self, windows: Sequence[Window], least_days: int, least_wear: float) -> Trial:
        trial = self.cohort.trial(windows, Sufficiency(least_days, least_wear))
        if trial.outsiders:
            self.voice.warn(words.outsiders(trial))
        return trial


def check_suffix(file: Path) -> None:
    if file.suffix.lower() not in SAVED_AS:
        raise GlucoscopeError(f"{file.name}: a comparison is saved as one of: {', '.join(SAVED_AS)}.")


def _sheet(given: TableOrPath) -> Sheet:
    if isinstance(given, pd.DataFrame):
        return given
    try:
        return Path(given).expanduser().read_bytes()
    except OSError as error:
        raise GlucoscopeError(f"{given} cannot be opened: {error.strerror}.") from None


def _lowered(covariates: Sequence[str] | None) -> tuple[str, ...] | None:
    """As the names of a table's columns are read."""
    if covariates is None:
        return None
    names = [covariates] if isinstance(covariates, str) else covariates
    return tuple(name.strip().lower() for name in names)
