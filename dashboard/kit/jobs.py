"""The line that says how a page's slow work is going."""

from collections.abc import Sequence
from typing import Any

import htpy as h

from dashboard.kit.actions import Fields, action, action_button
from dashboard.kit.view import View
from dashboard.web.runs import Run, Stage
from glucoscope.model.jobs import Job


def job_status(view: View, jobs: Sequence[Job[Any]], doing: str) -> h.Node:
    """For a Block: starts the jobs that have no answer yet. As answers arrive, the page's cards are drawn again.

    `doing` is a phrase such as "Fitting the models".
    """
    run = Run.of(view.workspace, jobs)
    state = run.advance(jobs)
    if state.stage is Stage.FINISHED:
        return None
    counted = f"{state.finished:,} of {len(jobs):,}"
    line = h.div(".notice.job", role="status", data_news=state.finished)
    if state.stage is Stage.STOPPED:
        said = state.problem or f"Stopped, with {counted} done."
        return line[h.span[said], action_button(resume, "Run the rest", run=run.id)]
    bar = h.progress(value=state.finished, max=len(jobs), aria_label=doing)
    if state.stage is Stage.STOPPING:
        return line[bar, h.span["Stopping…"]]
    return line[bar, h.span[f"{doing}: {counted} done…"], action_button(cancel, "Cancel", run=run.id)]


@action
def cancel(view: View, fields: Fields) -> None:
    Run(view.workspace, fields["run"]).cancel()


@action
def resume(view: View, fields: Fields) -> None:
    Run(view.workspace, fields["run"]).allow()
