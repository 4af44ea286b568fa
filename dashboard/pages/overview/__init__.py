"""Overview, the home page: how am I doing, when do I go low, and is it better than before?"""

from dashboard.components.page import Page
from dashboard.pages.day import DAY_DIALOG
from dashboard.pages.overview import calendar, episodes, logbook, patterns, ranges
from dashboard.pages.welcome import welcome
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/",
    N_("Overview"),
    [
        ranges.in_range,
        patterns.typical_day,
        logbook.slots_first,
        patterns.findings,
        episodes.lows,
        patterns.rate,
        ranges.metrics,
        logbook.slots_beside_sensor,
        logbook.logbook,
        calendar.calendar,
        episodes.episode_list,
        patterns.meals,
        DAY_DIALOG,
    ],
    on_first_screen=3,
    above_header=[welcome],
)
