"""Inbox: files that patients sent from home, and the links by which they send them."""

from dashboard.components import inbox_count
from dashboard.components.page import Page
from dashboard.pages.inbox import discarding, inviting, waiting
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    inbox_count.PATH,
    N_("Inbox"),
    [waiting.from_home, inviting.invite_card, inviting.open_links, discarding.DIALOG, inviting.DIALOG],
    about_one_person=False,
    who="members",
    clinic_only=True,
)
