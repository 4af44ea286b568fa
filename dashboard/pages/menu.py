"""Every page, in the groups of the side bar."""

from dashboard.components.cards import block
from dashboard.components.page import Page
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, notice
from dashboard.pages import (
    access_log,
    accounts,
    data,
    distraction,
    explore,
    forecast,
    inbox,
    insulin,
    meals,
    models,
    outliers,
    overview,
    people,
    report,
    trends,
    trial,
)
from glucoscope.presentation.messages.translation import N_, _

MENU = {
    N_("Patient"): [overview.PAGE, meals.PAGE, insulin.PAGE, trends.PAGE, explore.PAGE, report.PAGE],
    N_("Clinician"): [people.PAGE, inbox.PAGE, forecast.PAGE, models.PAGE],
    N_("Researcher"): [outliers.PAGE, trial.PAGE, distraction.PAGE],
    N_("Library"): [data.PAGE],
    N_("Clinic"): [access_log.PAGE, accounts.PAGE, accounts.OWN_PAGE],
}


@block("not-found")
def not_found(view: View) -> Node:
    return notice(_("There is no such page."), go_button(_("Go to the Overview"), path="/"))


NOT_FOUND = Page("/not-found", N_("Not found"), [not_found], about_one_person=False)
ALL_PAGES = [page for group in MENU.values() for page in group]
PAGES = [page for page in ALL_PAGES if not page.clinic_only]  # those of every mode
