"""Forecast: which forecast can I trust for this person, and how far?"""

from dash import html

from dashboard.pages.forecast import choices, errors, job, ranking, replay, trust
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    top = job.status(), ranking.verdict_card(choices.controls()), *replay.replay_cards()
    below = [ranking.leaderboard_card(), *trust.cards(), *errors.cards(), *replay.prophet_cards()]
    return page("Forecast", *top, below=below)
