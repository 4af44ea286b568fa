"""People: whom to call first, and who stands out."""

from dashboard.components.page import Page
from dashboard.pages.people import listing, member, outliers, roster, roster_preview
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/people",
    N_("People"),
    [listing.progress, listing.people, roster.groups, outliers.outliers, member.DIALOG, roster_preview.DIALOG],
    about_one_person=False,
    on_first_screen=2,
)
