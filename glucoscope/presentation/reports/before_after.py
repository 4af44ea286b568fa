"""The report's page on before and after: stored changes, two periods, and laboratory results."""

from glucoscope.core.period import Period
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import changes as changes_text
from glucoscope.presentation.messages.review import comparison as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.review.note import cautions
from glucoscope.presentation.messages.review.period_table import comparison_rows
from glucoscope.presentation.messages.translation import _
from glucoscope.presentation.reports import drawings
from glucoscope.presentation.reports.content import Content, or_its_reason
from glucoscope.review.changes.before_after import BeforeAfter
from glucoscope.review.changes.changes import Change, stored_changes
from glucoscope.review.glucose.hba1c import lab_results
from glucoscope.review.review import Review

MOST_CHANGES = 6

_CHART_PX = 115


def before_and_after(review: Review, look: Look, compared_with: Period | None) -> Content:
    changes = stored_changes(review.person)
    return {
        "periods": or_its_reason(lambda: _two_periods(review, look, compared_with or review.period.previous())),
        "changes": [_change(review, change, look) for change in changes[:MOST_CHANGES]],
        "left_out": len(changes[MOST_CHANGES:]),
        "caveat": _(text.BAD_WEEKS),
        "results_header": changes_text.result_header(),
        "results": [changes_text.result_row(result) for result in lab_results(review.person)],
    }


def _two_periods(review: Review, look: Look, period: Period) -> Content:
    other = review.over(period)
    return _verdicts(review.against(other), look) | {
        "cautions": [cautions(one) for one in (other, review)],
        "figures": comparison_rows(other, review, look.notation),
    }


def _change(review: Review, change: Change, look: Look) -> Content:
    def verdicts() -> Content:
        compared = change.compared(review.person)
        return _verdicts(compared, look, changes_text.about(review.person, change, compared.span, look.notation))

    return or_its_reason(verdicts) | {"name": changes_text.name_of(change, look.notation)}


def _verdicts(compared: BeforeAfter, look: Look, about: str = "") -> Content:
    def overlaid() -> Content:
        both = compared.typical_days()
        top_mgdl = max(profile.top_mgdl for profile in both)
        before, after = (drawings.profile_chart(profile, look, top_mgdl, _CHART_PX) for profile in both)
        return {"chart": drawings.Chart(after.height, after.across, after.levels, line=after.line, dashed=before.line)}

    answer = text.verdict(compared, look.notation)
    return {
        "title": answer.title,
        "text": paragraph(answer.text, about),
        "dates": [look.notation.period(side.period) for side in compared.sides],
        "rows": text.effect_table(compared, look.notation),
        "typical_days": or_its_reason(overlaid),
    }
