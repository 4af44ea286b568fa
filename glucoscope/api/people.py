"""Every table, figure and report that a command gives."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from glucoscope.api import review_tables, sharing
from glucoscope.api.across import fold_plan_of, windows_of
from glucoscope.api.compared import Compared
from glucoscope.api.forecasts import Forecasts, models_in
from glucoscope.api.keywords import (
    PARTS,
    TableOrPath,
    When,
    dates,
    listed,
    member_of,
    moment,
    one_of,
    report_period,
    sheet,
)
from glucoscope.api.meal_tables import meals_of
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.nights_after import nights_after_table
from glucoscope.api.notebook import look_for, notebook_figure
from glucoscope.api.report_reader import for_reader, paper_for
from glucoscope.api.rises import rises_of
from glucoscope.api.selection import Selection
from glucoscope.api.triaging import triage_of
from glucoscope.backtest.backtest import Backtest
from glucoscope.backtest.choosing import ModelChoice
from glucoscope.backtest.reasons import Reason
from glucoscope.backtest.windows import CHANNELS, USUAL_STEP_MIN, USUAL_STEPS, Windows, WindowShape
from glucoscope.cohort.members import Member
from glucoscope.cohort.sheets import SkippedRow, read_roster
from glucoscope.cohort.triage import USUAL_DAYS, Triage
from glucoscope.cohort.trial.comparison import Analysis, Comparison
from glucoscope.cohort.trial.endpoints import Sufficiency
from glucoscope.cohort.trial.plan import Plan, check_plan
from glucoscope.cohort.trial.trial import Trial
from glucoscope.cohort.trial.windows import Window, read_windows, whole_record
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.limits import ENOUGH_DAYS, ENOUGH_WEAR, TARGETS
from glucoscope.core.person import Person
from glucoscope.presentation.figures.review import typical_day_plot
from glucoscope.presentation.figures.trace import trace_plot
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.cohort.sheets import skipped_line
from glucoscope.presentation.messages.cohort.triage import explained_table
from glucoscope.presentation.messages.quality.cautions import fault_cautions
from glucoscope.presentation.messages.quality.exclusion_labels import exclusion_label
from glucoscope.presentation.reports.fhir import fhir_bundle
from glucoscope.presentation.reports.many import reports_as_pdf, zipped_reports
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.pdf import as_pdf
from glucoscope.presentation.reports.visit import report_document, report_text
from glucoscope.readers.answers import Answers
from glucoscope.readers.export import plain_table
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.study import Study
from glucoscope.review.changes.changes import change_rows, parse_hours
from glucoscope.review.glucose.autocorrelation import Series
from glucoscope.review.meals.foods import Naming
from glucoscope.review.quality.artefacts.unsteady import MOST_UNSTEADY_PERCENT, USUAL_UNSTEADY_PERCENT
from glucoscope.review.review import Review
from glucoscope.storage.annotations import annotations_of

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_REPORT_DAYS = 14
_MOST_DAYS = 3650
_EXCLUSION_COLUMNS = ["person", "exclusion", "note", "kind", "start", "before"]


class People(Selection):
    """People from `read`, `library` or `demo`. `people["Name"]`, `people[0]` and a loop give one at a time.

    Tables have the commands' columns. Glucose is in mg/dL, and times are on each person's own clock.
    `start` and `end` are dates, and both count. A method that describes one person refuses several.
    """

    @refuses_in_words
    def convert(self) -> pd.DataFrame:
        """The plain table: every reading and event that is not excluded."""
        return pd.concat([plain_table(person.record) for person in self.loaded], ignore_index=True)

    def summary(self, start: When | None = None, end: When | None = None, part: str = "all") -> pd.DataFrame:
        """A row of clinical metrics for each person. `part` is "all", "day" or "night".

        A figure that the data cannot give is missing. Where none can be given, `withheld` says why.
        """
        return pd.DataFrame(self.summary_rows(start, end, part))

    @refuses_in_words
    def summary_rows(self, start: When | None, end: When | None, part: str) -> list[dict[str, Any]]:
        """The same, as the dictionaries of `summary --json`."""
        summaries = self.cohort.summaries(dates(start, end), one_of(PARTS, part, "part"))
        rows = [dict(row) for row in self.answered(summaries)]
        for row in rows:
            if "withheld" in row:
                row["withheld"] = self.messages.explain(row["withheld"])
                self.messages.warn(f"{row['person']}: {row['withheld']}")
        return rows

    @refuses_in_words
    def episodes(self, start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """A row for each low and high episode. A low fingerstick outside any episode has a row with no length."""
        return review_tables.table_of(self, review_tables.episodes, dates(start, end))

    @refuses_in_words
    def days(self, start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """A row for each date with readings: mean, SD, the percent in each band of the person's target, and wear."""
        return review_tables.table_of(self, review_tables.days, dates(start, end))

    @refuses_in_words
    def percentiles(self, start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """The numbers behind `typical_day`: five percentiles for each half hour, whose middle is `minute`."""
        return review_tables.table_of(self, review_tables.percentiles, dates(start, end))

    @refuses_in_words
    def share(self, folder: str | os.PathLike[str], key: str | os.PathLike[str]) -> pd.DataFrame:
        """Write pseudonymised plain tables into a new or empty `folder`, and the `key` to a new file outside it.

        Gives the key: each `person`, their `id`, and the `shift_days` that were added to their dates.
        """
        return sharing.share(self, Path(folder), Path(key))

    @refuses_in_words
    def meals(self, start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """A row for each meal, with what glucose did after it. Where it is not `usable`, `reason` says why."""
        return meals_of(self, dates(start, end))

    @refuses_in_words
    def foods(self, start: When | None = None, end: When | None = None, by: str = "word") -> pd.DataFrame:
        """Each person's foods, ranked by their median rise. `by` is "word" or "label"."""
        return meals_of(self, dates(start, end), member_of(Naming, by, "by"))

    @refuses_in_words
    def rises(self, start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """A row for each steep rise with no meal noted."""
        return rises_of(self, dates(start, end))

    @refuses_in_words
    def nights_after(self, tag: str = "sport", start: When | None = None, end: When | None = None) -> pd.DataFrame:
        """For each person, how many nights went low after days with `tag`, and after the others.

        Exercise counts as "sport". `difference` and its interval are in percentage points.
        """
        return nights_after_table(self, tag, dates(start, end))

    @refuses_in_words
    def flags(self, unsteady: float = USUAL_UNSTEADY_PERCENT) -> pd.DataFrame:
        """A row for each flagged reading and reason, excluded or not.

        At most `unsteady` percent of a person's readings are flagged as unsteady.
        """
        if not 0 <= unsteady <= MOST_UNSTEADY_PERCENT:
            raise GlucoscopeError(f"unsteady takes a percentage from 0 to {MOST_UNSTEADY_PERCENT:g}.")
        tables = list(self.answered(self.cohort.flags(unsteady)))
        if not tables:
            raise GlucoscopeError("Nobody's readings could be inspected.")
        for person in self.people:
            for caution in fault_cautions(person):
                self.messages.warn(f"{person.name}: {caution.title}. {caution.text}")
        return pd.concat(tables, ignore_index=True)

    @refuses_in_words
    def outliers(self) -> pd.DataFrame:
        """A row for each person, those who stand out from the others first. `unusual` says how."""
        return self.cohort.outliers().drop(columns="id")

    @refuses_in_words
    def exclusions(self) -> pd.DataFrame:
        """A row for each stretch that was excluded on the Outliers page."""
        rows = [
            (person.name, label, exclusion.note, stretch.kind or "glucose", stretch.start, stretch.end)
            for person in self.loaded
            for exclusion in person.exclusions
            for label in [str(exclusion_label(exclusion.label, exclusion.stretches))]
            for stretch in exclusion.stretches
        ]
        return pd.DataFrame(rows, columns=_EXCLUSION_COLUMNS)

    @refuses_in_words
    def autocorrelation(self, series: str = "levels") -> pd.DataFrame:
        """One person's r at each lag. `series` is "levels", "logs" or "changes"."""
        chosen = member_of(Series, series, "series")
        curve = Review(self.only_person).autocorrelation(chosen)
        return pd.DataFrame({"lag_min": curve.lag_min, "r": curve.r, "pairs": curve.pairs})

    @refuses_in_words
    def distractions(self, k: float = 2.0, spread: str = "group", robust: bool = False) -> pd.DataFrame:
        """Each trial of a response-time study, and whether it lies more than `k` SDs from its test's median.

        `spread` says whose SD: "group", "everyone" or "test". `robust` uses the median and MAD of log times.
        """
        if not k > 0:
            raise GlucoscopeError("k must be more than 0.")
        rule = DistractionRule(k, member_of(Spread, spread, "spread"), robust)
        return pd.concat([Study(trials, rule).table() for trials in self.studies], ignore_index=True)

    @refuses_in_words
    def report(
        self,
        days: int = _REPORT_DAYS,
        target: str = "",
        show_in: str = "",
        *,
        start: When | None = None,
        end: When | None = None,
        parts: Sequence[str] = (),
        name: str = "",
        questions: Sequence[str] = (),
        compare_with: tuple[When, When] | None = None,
        text: bool = False,
        language: str = "en",
        carbs_in: str = "g",
    ) -> str:
        """One person's visit report, as an HTML document that works offline or, with `text`, as a note.

        It runs from `start`, or else for `days`, to `end` or the last day of data. `parts` adds pages: "meals",
        "insulin", "days", "lows", "settings" and "comparison", which is with the period before or with the dates
        `compare_with`. `language` is such as "de" or "fr-CA", and `carbs_in` is "g", "KE" (10 g) or "BE" (12 g).
        """
        person = self.only_person
        if target:
            person = replace(person, target=one_of(TARGETS, target, "target"))
        chosen = [member_of(ReportPart, part, "parts") for part in listed(parts)]
        other = None
        if compare_with:
            other = dates(*compare_with).period_of(person)
            chosen.append(ReportPart.COMPARISON)
        options = ReportOptions(tuple(chosen), name, listed(questions), other)
        review = Review(person, report_period(person, days, start, end))
        write = report_text if text else report_document
        with for_reader(language, carbs_in):
            return write(review, look_for(person, show_in), options)

    def pdf(self, paper: str | None = None, *, language: str = "en", **keywords: Any) -> bytes:
        """One person's visit report as a PDF, with the keywords of `report`.

        `paper` is "a4" or "letter": by default, that of the language's country, or else of this computer's locale.
        """
        size = paper_for(paper, language)
        keywords |= {"text": False, "language": language}
        document = self.report(**keywords)
        with for_reader(language):  # for the file's title
            return as_pdf([document], size)

    @refuses_in_words
    def fhir(
        self,
        patient: str,
        *,
        start: When | None = None,
        end: When | None = None,
        days: int = _REPORT_DAYS,
        show_in: str = "",
        pdf: bool = True,
        paper: str | None = None,
    ) -> dict[str, Any]:
        """One person's sensor figures and report as a FHIR bundle, to HL7's CGM guide. It is sent nowhere.

        `patient` is their id in the system that will take it, as "Patient/123". The dates work as in `report`.
        """
        person = self.only_person
        review = Review(person, report_period(person, days, start, end))
        size = paper_for(paper)
        return fhir_bundle(review, look_for(person, show_in), str(patient), size if pdf else None)

    @refuses_in_words
    def trace(self, start: When | None = None, end: When | None = None, show_in: str = "") -> "Figure":
        """One person's readings, with their doses and meals. `show_in` is "mg/dL" or "mmol/L"."""
        review = self._review(start, end)
        return notebook_figure(trace_plot(review, look_for(review.person, show_in)))

    @refuses_in_words
    def typical_day(self, start: When | None = None, end: When | None = None, show_in: str = "") -> "Figure":
        """One person's percentiles by time of day (AGP)."""
        review = self._review(start, end)
        return notebook_figure(typical_day_plot(review, look_for(review.person, show_in)))

    @refuses_in_words
    def backtest(
        self,
        models: Sequence[ModelChoice] | None = None,
        test_from: When | None = None,
        outside: TableOrPath | None = None,
        *,
        split: str = "time",
        folds: int | TableOrPath | None = None,
        seed: int = 0,
    ) -> Forecasts:
        """Forecasts of data that the models were not fitted to.

        `models` holds names, or objects with scikit-learn's `fit` and `predict`; by default, all of ours.
        The test part starts at `test_from`, by default after two thirds of the readings.
        `outside` is a table of anyone's predictions, with the first five columns of `Forecasts.predictions`.
        With `split="people"`, models are trained on the people of the other folds. `folds` is a number (5), dealt
        by `seed`; "each", for one person at a time; or a table of `person` and `fold`.
        """
        chosen = [models] if isinstance(models, str) else models
        others = () if outside is None else models_in(outside, Answers(), self)
        return Forecasts.of(
            self, chosen, moment(test_from, "test_from"), others, fold_plan_of(self, split, folds, seed)
        )

    @refuses_in_words
    def windows(
        self,
        steps: int = USUAL_STEPS,
        step_min: int = USUAL_STEP_MIN,
        channels: Sequence[str] = CHANNELS,
        every: int = 1,
    ) -> Windows:
        """Arrays for a sequence model: the last `steps` up to each sensor reading, or to each `every`th."""
        return windows_of(self, WindowShape.of(steps, step_min, channels), every)

    @refuses_in_words
    def nights(self) -> pd.DataFrame:
        """For each night, the chance at 23:00 of a reading under 70 mg/dL by 06:00, and whether there was one."""
        tables = list(self.answered(self.cohort.answers("Nights", _nights)))
        if not tables:
            raise Unavailable(Reason.NONE_WORKED)
        return pd.concat(tables, ignore_index=True)

    @refuses_in_words
    def change(self, on: When, days: int = ENOUGH_DAYS, hours: str = "") -> pd.DataFrame:
        """Each figure in the `days` before and after the date `on`, with a 95% interval and a verdict.

        The day itself is left out. `hours`, such as "06:00-11:00", are those that the change concerns.
        """
        date = moment(on, "on")
        if date is None or not pd.Timestamp.min < date < pd.Timestamp.max:
            raise GlucoscopeError("on takes the date of the change.")
        if not 1 <= days <= _MOST_DAYS:
            raise GlucoscopeError(f"days takes a number from 1 to {_MOST_DAYS:,}.")
        answers = self.cohort.answers("Before and after", change_rows, date.normalize(), parse_hours(hours), days)
        rows = [row for own in self.answered(answers) for row in own]
        if not rows:
            raise GlucoscopeError("Nobody has readings to compare around that date.")
        return pd.DataFrame(rows)

    @refuses_in_words
    def triage(
        self,
        as_of: When | None = None,
        days: int = USUAL_DAYS,
        roster: TableOrPath | None = None,
        *,
        latest: bool = False,
        archived: bool = False,
    ) -> pd.DataFrame:
        """Everyone in their group, the most urgent first, over `days` up to `as_of`: by default the last with data.

        `roster` has a column `person`; its other columns are added, in place of those kept on the People page.
        With `latest`, each is judged on their own latest `days` of data, and `data_age_days` says how old those are.
        With `archived`, it lists those who are in the archive in place of the others.
        """
        triage, by_id = self._triage(as_of, days, latest, archived)
        members = list(by_id.values())
        if roster is None:
            annotations = annotations_of(self.workspace, members)
            attributes = {person_id: dict(kept.attributes) for person_id, kept in annotations.items()}
        else:
            read = read_roster(sheet(roster), members)
            self._warn_of(read.skipped)
            attributes = read.attributes
        return explained_table(triage, attributes)

    @refuses_in_words
    def reports(
        self,
        as_of: When | None = None,
        days: int = USUAL_DAYS,
        *,
        pdf: bool = False,
        paper: str | None = None,
        latest: bool = False,
        archived: bool = False,
        language: str = "en",
        carbs_in: str = "g",
    ) -> bytes:
        """Everyone's visit report, as `triage` lists them: a zip of HTML files or, with `pdf`, one PDF."""
        size = paper_for(paper, language)
        triage, members = self._triage(as_of, days, latest, archived)
        chosen = [(members[result.id], result.period, result.patient) for result in triage.results]
        with for_reader(language, carbs_in):
            return reports_as_pdf(chosen, self.runner, size) if pdf else zipped_reports(chosen, self.runner)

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
        columns = None if covariates is None else tuple(name.strip().lower() for name in listed(covariates))
        plan = Plan(follow_up, reference, baseline, columns).spelled_as_in(chosen)
        check_plan(plan, chosen)
        which = member_of(Analysis, analysis, "analysis")
        comparison = Comparison(self._trial(chosen, least_days, least_wear), plan, which)
        for row in comparison.left_out.itertuples():
            self.messages.warn(words.left_out_line(row.person, row.visit, row.reason))
        comparison.require_answer()
        return Compared(self, comparison)

    def _review(self, start: When | None, end: When | None) -> Review:
        person = self.only_person
        return Review(person, dates(start, end).period_of(person))

    def _windows(self, given: TableOrPath) -> list[Window]:
        read = read_windows(sheet(given), self.cohort.members)
        self._warn_of(read.skipped)
        return read.windows

    def _warn_of(self, skipped: Sequence[SkippedRow]) -> None:
        for row in skipped:
            self.messages.warn(skipped_line(row))

    def _triage(self, as_of: When | None, days: int, latest: bool, archived: bool) -> tuple[Triage, dict[str, Member]]:
        if not 1 <= days <= _MOST_DAYS:
            raise GlucoscopeError(f"days takes a number from 1 to {_MOST_DAYS:,}.")
        return triage_of(self, moment(as_of, "as_of"), days, latest, archived)

    def _trial(self, windows: Sequence[Window], least_days: int, least_wear: float) -> Trial:
        trial = self.cohort.trial(windows, Sufficiency(least_days, least_wear))
        if trial.outsiders:
            self.messages.warn(words.outsiders(trial))
        return trial


def _nights(person: Person) -> pd.DataFrame:
    return Backtest(person).nights()
