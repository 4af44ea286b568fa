"""What is said about connected sites."""

import time
from datetime import UTC, datetime

from glucoscope.presentation.messages.words import count, duration
from glucoscope.storage.sites.connection import Progress
from glucoscope.storage.sites.fetching import Fetching

NOT_ENCRYPTED = "This address is plain HTTP, so others on your network could read the data and the token on their way."
DISCONNECTED = "{name} is disconnected, and the token erased. What was fetched stays in your library."

_COLLECTIONS = {"entries": "readings", "treatments": "treatments", "devicestatus": "device statuses"}


def how_far(fetching: Fetching) -> str:
    if not fetching.documents:
        return "Asking the site…"
    reached = datetime.fromtimestamp(fetching.reached_s, UTC)
    if fetching.is_rechecking:
        return f"Looking for late changes to {_COLLECTIONS[fetching.collection]}, now at {reached:%B %Y}…"
    records = count(fetching.documents, "record")
    return f"{records} so far. Fetching {_COLLECTIONS[fetching.collection]}, now at {reached:%B %Y}…"


def how_it_ended(fetching: Fetching, name: str) -> str:
    if not fetching.has_changed:
        return f"{name} is up to date. Nothing was new."
    return f"{name} is up to date. {count(fetching.documents, 'record')} came from the site."


def last_refreshed(succeeded_at: float) -> str:
    if not succeeded_at:
        return "Its history has not all been fetched yet."
    minutes = (time.time() - succeeded_at) / 60
    if minutes < 1:
        return "Last refreshed under a minute ago."
    return f"Last refreshed {duration(minutes)} ago."


def history_kept(progress: Progress) -> str:
    if not progress.cursors.lost_until_s:
        return ""
    last = datetime.fromtimestamp(progress.cursors.lost_until_s, UTC)
    return f"The site has lost part of its history, up to {last.day} {last:%B %Y}. Your library keeps it."
