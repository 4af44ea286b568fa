"""Every page, in the groups of the side bar."""

from importlib import import_module

from dashboard.components.cards import block
from dashboard.components.page import Page
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, notice
from glucoscope.presentation.messages.translation import N_, _


def _ported(*names: str) -> list[Page]:
    """TEMPORARY: leaves out the pages that are not ported yet."""
    pages = []
    for name in names:
        try:
            pages.append(import_module(f"dashboard.pages.{name}").PAGE)
        except (ImportError, AttributeError) as error:
            print(f"{name} is not ported: {error}")
    return [page for page in pages if isinstance(page, Page)]


MENU = {
    N_("Patient"): _ported("overview", "insulin", "trends", "explore", "report"),
    N_("Clinician"): _ported("people", "forecast", "models"),
    N_("Researcher"): _ported("outliers", "trial", "distraction"),
    N_("Library"): _ported("data"),
}


@block("not-found")
def not_found(view: View) -> Node:
    return notice(_("There is no such page."), go_button(_("Go to the Overview"), path="/"))


NOT_FOUND = Page("/not-found", N_("Not found"), [not_found], about_one_person=False)
PAGES = [page for group in MENU.values() for page in group]
