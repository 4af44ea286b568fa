"""One person's report and figures."""

from dataclasses import replace
from typing import TYPE_CHECKING

from glucoscope.figures.review import typical_day_plot
from glucoscope.figures.trace import trace_plot
from glucoscope.model.limits import TARGETS
from glucoscope.public import keywords
from glucoscope.public.keywords import When, one_of
from glucoscope.public.notebook import for_notebook, look_for
from glucoscope.public.selection import Selection
from glucoscope.public.speaking import refuses_in_words
from glucoscope.report.visit import report_document
from glucoscope.review import Review

if TYPE_CHECKING:
    from plotly.graph_objects import Figure

_REPORT_DAYS = 14


class Visits(Selection):
    @refuses_in_words
    def report(self, days: int = _REPORT_DAYS, target: str = "", show_in: str = "") -> str:
        """One person's visit report on their last `days`, as an HTML document that works offline."""
        person = self.only_person
        if target:
            person = replace(person, target=one_of(TARGETS, target, "target"))
        review = Review(person, person.original.span.last_days(days))
        return report_document(review, look_for(person, show_in))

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
