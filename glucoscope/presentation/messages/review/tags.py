"""The tags that we suggest are stored as codes, and shown in the reader's language. Any other is the user's own."""

from collections.abc import Iterable

from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.tagged_days import SPORT, SUGGESTED_TAGS, tidy_tag

_NAMES = {
    # Translators: a tag on a day: the person was sick.
    "ill": N_("ill"),
    # Translators: a tag on a day.
    SPORT: N_("sport"),
    # Translators: a tag on a day.
    "travel": N_("travel"),
    # Translators: a tag on a day.
    "stress": N_("stress"),
    # Translators: a tag on a day.
    "alcohol": N_("alcohol"),
    # Translators: a tag on a day. Use the everyday word.
    "period": N_("menstruation"),
}


def shown_tag(tag: str) -> str:
    name = _NAMES.get(tidy_tag(tag))
    return _(name) if name else tag


def offered_tags(in_use: Iterable[str]) -> dict[str, str]:
    """Names by stored tag: those in use, then the suggested ones. No two have the same name."""
    by_name: dict[str, str] = {}
    for tag in (*in_use, *SUGGESTED_TAGS):
        by_name.setdefault(tidy_tag(shown_tag(tag)), tag)
    return {tag: shown_tag(tag) for tag in by_name.values()}


def stored_tag(typed: str, in_use: Iterable[str]) -> str:
    """The tag that has this name or code already, in any case. Otherwise it is a new one, as it was typed."""
    wanted = tidy_tag(typed)
    for tag, name in offered_tags(in_use).items():
        if wanted in (tidy_tag(name), tidy_tag(tag)):
            return tag
    return " ".join(typed.split())
