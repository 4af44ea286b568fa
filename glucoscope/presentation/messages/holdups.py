"""What a person's pages say when their newest data cannot arrive. Each message has a title."""

from glucoscope.presentation.messages.sites import last_refreshed
from glucoscope.storage.holdups import SiteHoldup

FOLDER_MISSING = ("The watched folder cannot be found.", "New exports are not being added.")

_SITE = {
    SiteHoldup.REFUSED: ("Refreshing has stopped.", "Nothing new will come until the site is given a new token."),
    SiteHoldup.PAUSED: ("Refreshing has stopped.", "It was cancelled, and nothing new will come until you refresh."),
    SiteHoldup.FAILING: ("The last refresh failed.", "Newer data may be missing. Glucoscope keeps trying."),
}


def site(holdup: SiteHoldup, refreshed_at: float) -> tuple[str, str]:
    title, consequence = _SITE[holdup]
    return title, f"{consequence} {last_refreshed(refreshed_at)}"


def waiting(names: tuple[str, ...]) -> tuple[str, str]:
    if len(names) == 1:
        return "A file waits for your answer.", f"The data in {names[0]} are not shown until then."
    return f"{len(names):,} files wait for your answer.", "Their data are not shown until then."


def refused(names: tuple[str, ...]) -> tuple[str, str]:
    if len(names) == 1:
        return "A file from the watched folder was not added.", f"The data in {names[0]} are not shown."
    return f"{len(names):,} files from the watched folder were not added.", "Their data are not shown."
