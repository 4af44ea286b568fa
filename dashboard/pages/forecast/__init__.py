"""Forecast: which forecast can I trust for this person, and how far?"""

from dashboard.components.page import Page
from dashboard.pages.forecast import choices, errors, nights, ranking, replay, trust, uncertainty
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/forecast",
    N_("Forecast"),
    [
        choices.status,
        ranking.verdict,
        replay.replay,
        replay.effects,
        trust.warnings,
        nights.nights,
        ranking.leaderboard,
        choices.fold,
        uncertainty.own_uncertainty,
        trust.calibration,
        errors.slices,
        errors.grid,
        errors.misses,
        errors.spread,
        replay.day_ahead,
        replay.components,
    ],
    on_first_screen=3,
)
