"""Overview, the home page: how am I doing, at one glance."""

from dashboard.components.page import Page
from dashboard.pages.access_log import who_opened
from dashboard.pages.day import DAY_DIALOG
from dashboard.pages.overview import calendar, episodes, expert, logbook, patterns, questions, ranges
from dashboard.pages.welcome import welcome
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/",
    N_("Overview"),
    [
        questions.questions,
        ranges.in_range,
        patterns.typical_day,
        logbook.slots_first,
        ranges.metrics,
        patterns.findings,
        episodes.lows,
        calendar.calendar,
        logbook.slots_beside_sensor,
        logbook.logbook,
        expert.toggle,
        episodes.episode_list,
        patterns.rate,
        who_opened,
        DAY_DIALOG,
    ],
    on_first_screen=4,
    above_header=[welcome],
)
