"""A clinic's accounts: one's own, and everyone's for an administrator."""

from dashboard.components.page import Page
from dashboard.pages.accounts import managing, own
from glucoscope.presentation.messages.translation import N_

OWN_PAGE = Page(
    "/account",
    N_("Your account"),
    [own.password_card, own.code_card],
    about_one_person=False,
    on_first_screen=2,
    clinic_only=True,
)
PAGE = Page(
    "/accounts",
    N_("Accounts"),
    [managing.listing, managing.adding, managing.DIALOG],
    about_one_person=False,
    on_first_screen=2,
    who="admins",
    clinic_only=True,
)
