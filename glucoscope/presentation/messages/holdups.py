"""What a person's pages say when their newest data cannot arrive. Each message has a title."""

from glucoscope.presentation.messages.sites import last_refreshed
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.storage.imports.holdups import SiteHoldup

FOLDER_MISSING = (N_("The watched folder cannot be found."), N_("New exports are not being added."))

_SITE = {
    SiteHoldup.REFUSED: (
        N_("Refreshing has stopped."),
        N_("Nothing new will come until the site is given a new token."),
    ),
    SiteHoldup.PAUSED: (
        N_("Refreshing has stopped."),
        N_("It was cancelled, and nothing new will come until you refresh."),
    ),
    SiteHoldup.FAILING: (N_("The last refresh failed."), N_("Newer data may be missing. Glucoscope keeps trying.")),
}


def site(holdup: SiteHoldup, refreshed_at: float) -> tuple[str, str]:
    title, consequence = _SITE[holdup]
    return _(title), f"{_(consequence)} {last_refreshed(refreshed_at)}"


def waiting(names: tuple[str, ...]) -> tuple[str, str]:
    title = ngettext("A file waits for your answer.", "{n} files wait for your answer.", len(names))
    if len(names) == 1:
        return title, _("The data in {file} are not shown until you answer.", file=names[0])
    return title, _("Their data are not shown until you answer.")


def refused(names: tuple[str, ...]) -> tuple[str, str]:
    title = ngettext(
        "A file from the watched folder was not added.", "{n} files from the watched folder were not added.", len(names)
    )
    if len(names) == 1:
        return title, _("The data in {file} are not shown.", file=names[0])
    return title, _("Their data are not shown.")
