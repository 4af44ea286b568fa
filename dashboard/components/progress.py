"""The line that says how a page's slow work is going."""

from collections.abc import Sequence
from typing import Any

import dash_mantine_components as dmc
from dash import html

from dashboard.components.forms import Fields, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, flat
from dashboard.server.runs import Run, Stage
from glucoscope.jobs.job import Job
from glucoscope.presentation.messages.translation import _

# Among `view.progress` while an awaited job has no answer. The page is drawn as soon as it has.
AWAITED = -1


def job_status(view: View, jobs: Sequence[Job[Any]], doing: str) -> Node:
    """For a Block: starts the jobs that have no answer yet. As answers arrive, the page's cards are drawn again.

    `doing` is a heading such as "Fitting the models".
    """
    run = Run.of(view.workspace, jobs)
    state = run.advance(jobs)
    if state.stage is Stage.FINISHED:
        return None
    counts = {"done": state.finished, "total": len(jobs)}
    if state.stage is Stage.STOPPED:
        said = state.problem or _("Stopped, with {done:,} of {total:,} done.", **counts)
        return _line(html.Span(said), action_button(resume, _("Run the rest"), run=run.id))
    if state.stage is Stage.STOPPING:
        return progress(view, state.finished, len(jobs), _("Stopping…"))
    if any(job.is_awaited and job.finished() is None for job in jobs):
        view.progress.append(AWAITED)
    said = _("{doing}: {done:,} of {total:,} done…", doing=doing, **counts)
    return progress(view, state.finished, len(jobs), said, action_button(cancel, _("Cancel"), run=run.id))


def progress(view: View, done: float, total: float, said: str, *buttons: Node) -> Node:
    """Its part is drawn again and again while it holds this, and the whole page when `done` grows."""
    view.progress.append(done)
    bar = dmc.Progress(value=100 * done / (total or 1), w=180, animated=True, **attributes(aria_label=said))
    return _line(bar, html.Span(said), buttons)


def is_stopped(view: View, jobs: Sequence[Job[Any]]) -> bool:
    """For cards that would otherwise say that their answer is on its way. It starts nothing."""
    return Run.of(view.workspace, jobs).is_stopped


@action(who="members")
def cancel(view: View, fields: Fields) -> None:
    Run(view.workspace, fields["run"]).cancel()


@action(who="members")
def resume(view: View, fields: Fields) -> None:
    Run(view.workspace, fields["run"]).allow()


def _line(*nodes: Node) -> html.Div:
    return html.Div(flat(nodes), className="job", role="status")
