from dataclasses import replace
from pathlib import Path

import psutil

from dashboard.components.forms import Fields
from dashboard.components.progress import cancel, job_status, resume
from dashboard.components.widgets import words_of
from dashboard.server.runs import Run, Stage
from glucoscope.core.cache import Cache
from glucoscope.jobs.job import Job
from tests import slow_work
from tests.slow_work import until


def test_stopped_is_said_only_once_the_work_has_ended_and_lasts_until_the_rest_is_asked_for(view_of, tmp_path):
    gate = tmp_path / "gate"
    started = tmp_path / "started"
    jobs = [Job("", Cache(), slow_work.wait_for, (gate, started))]
    fields = Fields({"run": Run.of(view_of().workspace, jobs).id})

    def status():
        return words_of(job_status(view_of(), jobs, "Fitting"))  # a new View each time, as after a reload

    assert status() == "Fitting: 0 of 1 done… Cancel"
    until(started.exists)
    cancel(view_of(), fields)
    until(lambda: status() != "Stopping…")
    assert status() == "Stopped, with 0 of 1 done. Run the rest"
    assert not psutil.pid_exists(int(started.read_text().splitlines()[0]))

    gate.touch()
    resume(view_of(), fields)
    until(lambda: not status())
    assert jobs[0].finished() == "through"


def test_one_workspace_cannot_stop_anothers_run(view_of, tmp_path):
    gate = tmp_path / "gate"
    jobs = [Job("", Cache(), slow_work.wait_for, (gate, tmp_path / "started"))]
    run = Run.of(view_of().workspace, jobs)
    run.advance(jobs)
    Run(replace(run.workspace, folder=tmp_path / "other"), run.id).cancel()
    gate.touch()
    assert until(jobs[0].finished) == "through"


def test_a_failed_run_says_so_without_quoting_data_and_is_not_started_again(view_of):
    jobs = [Job("", Cache(), slow_work.fail, ())]

    def status():
        return words_of(job_status(view_of(), jobs, "Fitting"))

    until(lambda: "Run the rest" in status())
    assert status().startswith("Something went wrong")
    assert "Anna" not in status()


def test_a_run_ends_and_can_be_resumed_where_open_files_cannot_be_removed(view_of, monkeypatch):
    def refuse(path, **_):
        raise PermissionError("The file is in use, as Windows says")

    jobs = [Job("", Cache(), slow_work.fail, ())]
    run = Run.of(view_of().workspace, jobs)
    real_unlink = Path.unlink
    monkeypatch.setattr(
        Path, "unlink", lambda path, **how: (refuse if path.suffix in (".count", ".stop") else real_unlink)(path, **how)
    )
    until(lambda: run.advance(jobs).stage is Stage.STOPPED, seconds=60)
    run.allow()
    assert run.advance(jobs).stage is Stage.RUNNING
    until(lambda: run.advance(jobs).stage is Stage.STOPPED, seconds=60)
