"""What the pages about one person's review have in common."""

import htpy as h
import pandas as pd

from dashboard.kit import PERSON, Choice, Day, View, field, tile
from glucoscope.model.period import DAY, Period
from glucoscope.readers.zones import zone_named
from glucoscope.store.sites.connecting import local_now
from glucoscope.text.review.insulin import Amount

OTHER_DATES = "dates"
PERIOD_BEFORE = "before"

BESIDE = Choice(
    "beside",
    "Compare with",
    {"alone": "This period alone", PERIOD_BEFORE: "Beside the period before", OTHER_DATES: "Beside other dates"},
    dropdown=True,
)
BESIDE_FROM = Day("beside-from", "First date to compare with", cleared_by=(PERSON,))
BESIDE_TO = Day("beside-to", "Last date to compare with", cleared_by=(PERSON,))


def other_dates(view: View) -> Period | None:
    first = view[BESIDE_FROM]
    last = view[BESIDE_TO]
    if first is None or last is None:
        return None
    return Period(min(first, last).normalize(), max(first, last).normalize() + DAY)


def other_dates_fields(view: View) -> h.Node:
    return h.div(".fields")[field("Compare from", BESIDE_FROM.widget(view)), field("To", BESIDE_TO.widget(view))]


def now_for(view: View) -> pd.Timestamp:
    """On a connected person's own clock, or else on the browser's."""
    connected_now = local_now(view.workspace, view.person.id)
    if connected_now is not None:
        return connected_now
    return pd.Timestamp.now(zone_named(view.browser_zone)).tz_localize(None)


def amount_tiles(amounts: list[Amount]) -> h.Element:
    return h.div(".tiles.few")[[tile(amount.label, amount.value, amount.unit, amount.basis) for amount in amounts]]
