"""The nights after sport or a tag, on the report's page of lows."""

from typing import Any

from glucoscope.core.errors import Unavailable
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import nights_after as text
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import _
from glucoscope.presentation.reports import drawings
from glucoscope.review.glucose.nights_after import NightReview
from glucoscope.review.review import Review

MOST_TAGS = 3


def nights_after_sections(review: Review, look: Look) -> list[dict[str, Any]]:
    """For the most telling tags. The list of lows stands without them."""
    nights = NightReview.up_to(review)
    try:
        results = [result for result in nights.after_every_tag if result.tagged.nights]
    except Unavailable:
        return []
    sections = []
    for result in results[:MOST_TAGS]:
        curves = nights.median_curve(result.tagged), nights.median_curve(result.others)
        key = _(
            "The typical (median) night. Solid: after “{tag}”. Dotted: after other days.", tag=shown_tag(result.tag)
        )
        answer = text.answer(result, look.notation)
        sections.append({"answer": answer, "key": key, "chart": drawings.night_chart(*curves, look)})
    return sections
