"""Overview, the home page: how am I doing, when do I go low, and is it better than before?"""

from dash import html

from dashboard.pages.overview import days, episodes, logbook, patterns, ranges
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    top = patterns.findings_card(), ranges.ranges_card(), episodes.lows_card(), ranges.metrics_card()
    below = [
        patterns.profile_card(),
        *logbook.cards(),
        days.calendar_card(),
        episodes.list_card(),
        patterns.meals_card(),
        patterns.rate_card(),
        days.day_dialog(),
    ]
    return page("Overview", *top, below=below)
