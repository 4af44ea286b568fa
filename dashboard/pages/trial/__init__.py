"""Trial: did the arms differ, and do the odd points change the answer?"""

from dashboard.kit import Page
from dashboard.pages.trial import results, windows

PAGE = Page(
    "/trial",
    "Trial",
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
