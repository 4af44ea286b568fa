"""Distraction: which trials of a response-time test are odd, and what do they say about the groups?"""

from dashboard.components.page import Page
from dashboard.pages.distraction import groups, participants, study
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/distraction",
    N_("Distraction"),
    [
        study.counts,
        participants.panels,
        participants.times,
        participants.rates,
        groups.sizes,
        groups.scores,
        groups.scores_against_points,
        groups.separation,
    ],
    about_one_person=False,
    on_first_screen=2,
)
