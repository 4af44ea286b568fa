"""People: whom to call first, and who stands out."""

from dashboard.kit import Page
from dashboard.pages.people import listing, member, outliers, roster

PAGE = Page(
    "/people",
    "People",
    [listing.progress, listing.people, roster.groups, outliers.outliers, member.DIALOG],
    about_one_person=False,
)
