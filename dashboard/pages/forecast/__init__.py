"""Forecast: which forecast can I trust for this person, and how far?"""

from dashboard.kit import Page
from dashboard.pages.forecast import choices, errors, nights, ranking, replay, trust

PAGE = Page(
    "/forecast",
    "Forecast",
    [
        choices.status,
        ranking.verdict,
        replay.replay,
        replay.parts,
        trust.warnings,
        nights.nights,
        ranking.leaderboard,
        choices.fold,
        trust.calibration,
        errors.slices,
        errors.grid,
        errors.misses,
        errors.spread,
        replay.day_ahead,
        replay.components,
    ],
)
