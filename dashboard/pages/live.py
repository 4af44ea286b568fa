"""The forecast from now, for someone whose site is connected. It is still a review: nothing here raises an alarm."""

from dashboard.components.cards import block
from dashboard.components.progress import job_status
from dashboard.components.view import View
from dashboard.components.widgets import Node
from glucoscope.backtest.live import Live, LiveForecast
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.sites.connecting import local_now


def _is_live(view: View) -> bool:
    now = local_now(view.workspace, view.person.id)
    return now is not None and view.review.is_current(now)


def forecast_from_now(view: View) -> LiveForecast | None:
    if not _is_live(view):
        return None
    try:
        return Live(view.person).forecast()
    except Unavailable:
        return None


@block("preparing")
def preparing(view: View) -> Node:
    try:
        jobs = Live(view.person).jobs() if _is_live(view) else []
    except GlucoscopeError:
        return None  # with too few readings, the trace simply has no forecast
    return job_status(view, jobs, _("Preparing the forecast")) if jobs else None
