"""Who stored something and when, on the browser's clock."""

from datetime import UTC, date, datetime, tzinfo
from zoneinfo import ZoneInfo

from dash import html

from dashboard.components.view import View
from dashboard.components.widgets import Node
from glucoscope.core.authorship import Authorship
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import _

_LENGTH_OF_A_DATE = len("YYYY-MM-DD")


def byline(view: View, authorship: Authorship) -> str:
    """Empty for what an earlier release stored with neither."""
    when = time_text(view, authorship.written_at) if authorship.written_at else ""
    return _("{author}, {time}", author=authorship.author, time=when) if authorship.author else when


def signature(view: View, authorship: Authorship) -> Node:
    """A line of small print under what was written."""
    text = byline(view, authorship)
    return html.Span(_("Saved: {byline}", byline=text), className="note signature") if text else None


def time_text(view: View, stored: str) -> str:
    if len(stored) == _LENGTH_OF_A_DATE:
        return _("{day:date}", day=date.fromisoformat(stored))
    time = datetime.fromisoformat(stored).astimezone(reader_zone(view))
    clock = Notation(twelve_hour=bool(view.parameters.get("hour12"))).time(time)
    return _("{day:date}, {time}", day=time, time=clock)


def reader_zone(view: View) -> tzinfo:
    try:
        return ZoneInfo(view.browser_zone)
    except (KeyError, ValueError, OSError):  # the browser named none that we know
        return UTC
