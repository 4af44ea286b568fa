"""What is said about connected sites."""

import time
from datetime import UTC, datetime

from glucoscope.core.language.dates import DateStyle, format_date
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.storage.sites.connection import Progress
from glucoscope.storage.sites.fetching import Fetching

NOT_ENCRYPTED = N_(
    "This address is plain HTTP, so others on your network could read the data and the token on their way."
)
DISCONNECTED = N_("{name} is disconnected, and the token erased. What was fetched stays in your library.")

# By the site's collection. "Treatments" and "device statuses" are Nightscout's own terms.
_FETCHING = {
    "entries": N_("Fetching readings, now at {month}…"),
    "treatments": N_("Fetching treatments, now at {month}…"),
    "devicestatus": N_("Fetching device statuses, now at {month}…"),
}
_RECHECKING = {
    "entries": N_("Looking for late changes to readings, now at {month}…"),
    "treatments": N_("Looking for late changes to treatments, now at {month}…"),
    "devicestatus": N_("Looking for late changes to device statuses, now at {month}…"),
}


def how_far(fetching: Fetching) -> str:
    if not fetching.documents:
        return _("Asking the site…")
    month = format_date(datetime.fromtimestamp(fetching.reached_s, UTC), DateStyle.LONG_MONTH)
    if fetching.is_rechecking:
        return _(_RECHECKING[fetching.collection], month=month)
    so_far = ngettext("{n} record so far.", "{n} records so far.", fetching.documents)
    return f"{so_far} {_(_FETCHING[fetching.collection], month=month)}"


def how_it_ended(fetching: Fetching, name: str) -> str:
    if not fetching.has_changed:
        return _("{name} is up to date. Nothing was new.", name=name)
    return ngettext(
        "{name} is up to date. {n} record came from the site.",
        "{name} is up to date. {n} records came from the site.",
        fetching.documents,
        name=name,
    )


def last_refreshed(succeeded_at: float) -> str:
    if not succeeded_at:
        return _("Its history has not all been fetched yet.")
    minutes = (time.time() - succeeded_at) / 60
    if minutes < 1:
        return _("Last refreshed under a minute ago.")
    # Translators: the duration is like "5 min", "2 h" or "3 days".
    return _("Last refreshed {duration} ago.", duration=duration(minutes))


def history_kept(progress: Progress) -> str:
    if not progress.cursors.lost_until_s:
        return ""
    last = datetime.fromtimestamp(progress.cursors.lost_until_s, UTC)
    date = format_date(last, DateStyle.LONG_DATE)
    return _("The site has lost part of its history, up to {date}. Your library keeps it.", date=date)
