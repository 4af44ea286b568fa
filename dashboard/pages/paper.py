"""The size of paper, for one person's report and for a list's."""

from dashboard.components.controls import Choice
from dashboard.components.view import View
from glucoscope.core.language.locales import current_locale
from glucoscope.presentation.messages.translation import N_
from glucoscope.presentation.reports.options import Paper, paper_of


def _usual_paper(view: View) -> str:
    """Browsers all over the world say en-US, so the time zone must agree."""
    if not view.browser_zone.startswith("America/"):
        return Paper.A4
    return Paper.LETTER if view.parameters.get("hour12") else paper_of(current_locale().territory)


PAPER = Choice("paper", N_("Paper"), {Paper.A4.value: N_("A4"), Paper.LETTER.value: N_("US Letter")}, _usual_paper)
