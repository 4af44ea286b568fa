"""A site's profile documents. They come newest first, and cannot be asked for by time."""

from collections.abc import Sequence

from glucoscope.core.language.message import Message
from glucoscope.storage.sites.address import SiteError
from glucoscope.storage.sites.client import Client, Document
from glucoscope.storage.sites.losses import lost_wholesale
from glucoscope.storage.sites.paging import END_S, id_of, with_times

PROFILES = "profile"

_COUNTS = (10, 100, 1_000, 10_000, 100_000)
_TIME_FIELD = "startDate"


def updated_profiles(client: Client, stored: Sequence[Document], rechecks_all: bool) -> list[Document]:
    """More are asked for until the list ends or, unless all are rechecked, until a known one is reached."""
    known_ids = {id_of(profile) for profile in stored}
    for count in _COUNTS:
        if rechecks_all and count <= len(stored):
            continue
        fetched = client.documents(PROFILES, {"count": count})
        is_whole = len(fetched) < count
        if is_whole or (not rechecks_all and id_of(fetched[-1]) in known_ids):
            return _merged(stored, fetched, is_whole)
    raise SiteError(
        Message("The site has {most:,} profiles or more. That is too many for Glucoscope.", most=_COUNTS[-1])
    )


def _merged(stored: Sequence[Document], fetched: Sequence[Document], is_whole: bool) -> list[Document]:
    on_site = with_times(fetched, _TIME_FIELD, END_S)
    fetched_ids = {timed.id for timed in on_site}
    absent = [timed for timed in with_times(stored, _TIME_FIELD, END_S) if timed.id not in fetched_ids]
    missing = [timed for timed in absent if is_whole or timed.time_s > on_site[-1].time_s]
    if len(absent) == len(stored):  # it was emptied, so a new profile's start says nothing of the old ones
        starts = {timed.time_s for timed in on_site}
        lost = [timed for timed in missing if timed.time_s not in starts]
    else:
        lost = lost_wholesale(missing, on_site, is_history_intact=lambda _: False)
    deleted_ids = {timed.id for timed in missing} - {timed.id for timed in lost}
    kept = [timed.document for timed in absent if timed.id not in deleted_ids]
    return sorted([*fetched, *kept], key=lambda profile: str(profile.get(_TIME_FIELD, "")), reverse=True)
