"""Distraction: which trials of a response-time test are odd, and what do they say about the groups?"""

from dash import html

from dashboard.pages.distraction import groups, participants, study
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    return page("Distraction", study.rule_card(), below=[*participants.cards(), *groups.cards()])
