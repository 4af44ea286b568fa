"""Every table that a command gives."""

from typing import Any

import pandas as pd

from glucoscope.api import keywords
from glucoscope.api.forecasts import Forecasting
from glucoscope.api.keywords import PARTS, When, one_of
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.trial import ManyPeople
from glucoscope.api.visits import Visits
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.quality.cautions import fault_cautions
from glucoscope.readers.export import plain_table
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.study import Study
from glucoscope.review.glucose.autocorrelation import Series
from glucoscope.review.quality.artefacts.unsteady import MOST_UNSTEADY_PERCENT, USUAL_UNSTEADY_PERCENT
from glucoscope.review.review import Review

_EXCLUSION_COLUMNS = ["person", "exclusion", "note", "kind", "start", "before"]


class People(Forecasting, Visits, ManyPeople):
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
        summaries = self.cohort.summaries(keywords.dates(start, end), one_of(PARTS, part, "part"))
        rows = [dict(row) for row in self.answered(summaries)]
        for row in rows:
            if "withheld" in row:
                row["withheld"] = self.voice.explain(row["withheld"])
                self.voice.warn(f"{row['person']}: {row['withheld']}")
        return rows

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
                self.voice.warn(f"{person.name}: {caution.title}. {caution.text}")
        return pd.concat(tables, ignore_index=True)

    @refuses_in_words
    def outliers(self) -> pd.DataFrame:
        """A row for each person, those who stand out from the others first. `unusual` says how."""
        return self.cohort.outliers().drop(columns="id")

    @refuses_in_words
    def exclusions(self) -> pd.DataFrame:
        """A row for each stretch that was excluded on the Outliers page."""
        rows = [
            (person.name, exclusion.label, exclusion.note, stretch.kind or "glucose", stretch.start, stretch.end)
            for person in self.loaded
            for exclusion in person.exclusions
            for stretch in exclusion.stretches
        ]
        return pd.DataFrame(rows, columns=_EXCLUSION_COLUMNS)

    @refuses_in_words
    def autocorrelation(self, series: str = "levels") -> pd.DataFrame:
        """One person's r at each lag. `series` is "levels", "logs" or "changes"."""
        chosen = one_of({option.value: option for option in Series}, series, "series")
        curve = Review(self.only_person).autocorrelation(chosen)
        return pd.DataFrame({"lag_min": curve.lag_min, "r": curve.r, "pairs": curve.pairs})

    @refuses_in_words
    def distractions(self, k: float = 2.0, spread: str = "group", robust: bool = False) -> pd.DataFrame:
        """Each trial of a response-time study, and whether it lies more than `k` SDs from its test's median.

        `spread` says whose SD: "group", "everyone" or "test". `robust` uses the median and MAD of log times.
        """
        if not k > 0:
            raise GlucoscopeError("k must be more than 0.")
        rule = DistractionRule(k, one_of({option.value: option for option in Spread}, spread, "spread"), robust)
        return pd.concat([Study(trials, rule).table() for trials in self.studies], ignore_index=True)
