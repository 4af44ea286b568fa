"""What the pages about one person's review have in common."""

import pandas as pd
from dash import html

from dashboard.components.controls import Choice, Day
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, field_row, tile
from glucoscope.core.period import DAY, Period
from glucoscope.presentation.messages.review.insulin import Amount
from glucoscope.presentation.messages.translation import N_
from glucoscope.readers.zones import zone_named
from glucoscope.storage.sites.connecting import local_now

OTHER_DATES = "dates"
PERIOD_BEFORE = "before"

BESIDE = Choice(
    "beside",
    N_("Compare with"),
    {
        "alone": N_("This period alone"),
        PERIOD_BEFORE: N_("Beside the period before"),
        OTHER_DATES: N_("Beside other dates"),
    },
    dropdown=True,
)
BESIDE_FROM = Day("beside-from", N_("First date to compare with"), cleared_by=(PERSON,))
BESIDE_TO = Day("beside-to", N_("Last date to compare with"), cleared_by=(PERSON,))


def other_dates(view: View) -> Period | None:
    first = view[BESIDE_FROM]
    last = view[BESIDE_TO]
    if first is None or last is None:
        return None
    return Period(min(first, last).normalize(), max(first, last).normalize() + DAY)


def other_dates_fields(view: View) -> Node:
    return field_row(BESIDE_FROM.labelled(view), BESIDE_TO.labelled(view))


def now_for(view: View) -> pd.Timestamp:
    """On a connected person's own clock, or else on the browser's."""
    connected_now = local_now(view.workspace, view.person.id)
    if connected_now is not None:
        return connected_now
    return pd.Timestamp.now(zone_named(view.browser_zone)).tz_localize(None)


def amount_tiles(amounts: list[Amount]) -> html.Div:
    return html.Div([tile(one.label, one.value, one.unit, one.basis) for one in amounts], className="tiles few")
