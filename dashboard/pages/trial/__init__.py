"""Trial: did the arms differ, and do the odd points change the answer?"""

from dashboard.components.page import Page
from dashboard.pages.trial import results, windows
from glucoscope.presentation.messages.translation import N_

PAGE = Page(
    "/trial",
    N_("Trial"),
    [
        windows.progress,
        results.result,
        windows.sufficiency,
        results.endpoints,
        results.sensitivity,
        results.goals,
        results.left_out,
        results.typical_days,
        windows.DIALOG,
    ],
    about_one_person=False,
)
