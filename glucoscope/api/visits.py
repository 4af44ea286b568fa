"""One person's report and figures."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from glucoscope.api import keywords
from glucoscope.api.keywords import When, one_of
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.notebook import for_notebook, look_for
from glucoscope.api.selection import Selection
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import TARGETS
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.figures.review import typical_day_plot
from glucoscope.presentation.figures.trace import trace_plot
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document, report_text
from glucoscope.review.review import Review

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_REPORT_DAYS = 14
_PARTS = {part.value: part for part in ReportPart}


class Visits(Selection):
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
    ) -> str:
        """One person's visit report, as an HTML document that works offline or, with `text`, as a note.

        It runs from `start`, or else for `days`, to `end` or the last day of data. `parts` adds pages: "insulin",
        "days", "lows", "settings" and "comparison", which is with the period before or with the dates `compare_with`.
        """
        person = self.only_person
        if target:
            person = replace(person, target=one_of(TARGETS, target, "target"))
        chosen = [one_of(_PARTS, part, "parts") for part in _listed(parts)]
        other = None
        if compare_with:
            other = keywords.dates(*compare_with).period_of(person)
            chosen.append(ReportPart.COMPARISON)
        options = ReportOptions(tuple(chosen), name, _listed(questions), other)
        review = Review(person, report_period(person, days, start, end))
        write = report_text if text else report_document
        return write(review, look_for(person, show_in), options)

    @refuses_in_words
    def trace(self, start: When | None = None, end: When | None = None, show_in: str = "") -> "Figure":
        """One person's readings, with their doses and meals. `show_in` is "mg/dL" or "mmol/L"."""
        review = self._review(start, end)
        return for_notebook(trace_plot(review, look_for(review.person, show_in)))

    @refuses_in_words
    def typical_day(self, start: When | None = None, end: When | None = None, show_in: str = "") -> "Figure":
        """One person's percentiles by time of day (AGP)."""
        review = self._review(start, end)
        return for_notebook(typical_day_plot(review, look_for(review.person, show_in)))

    def _review(self, start: When | None, end: When | None) -> Review:
        person = self.only_person
        return Review(person, keywords.dates(start, end).period_of(person))


def report_period(person: Person, days: int, start: When | None, end: When | None) -> Period:
    if days < 1:
        raise GlucoscopeError("days takes 1 or more.")
    period = keywords.dates(start, end).period_of(person)
    if period.end <= period.start:
        raise GlucoscopeError(f"Those dates lie outside the data, which cover {person.original.span}.")
    return period.last_days(days) if start is None else period


def _listed(words: Sequence[str]) -> tuple[str, ...]:
    return (words,) if isinstance(words, str) else tuple(words)
