import os
import subprocess
import sys
import threading
from concurrent.futures import Future
from pathlib import Path

import psutil
import pytest

from glucoscope.core.cache import Cache
from glucoscope.jobs.job import Job
from glucoscope.jobs.runner import Runner, Stopped, WorkerKilled
from tests import slow_work


def squares(cache, seconds, count=40):
    return [Job("", cache, slow_work.square_where, (number,), seconds) for number in range(count)]


def test_quick_jobs_run_here():
    assert list(Runner(2).run(squares(Cache(), 0.01, 3), "")) == [(n**2, os.getpid()) for n in range(3)]


def test_slow_jobs_run_elsewhere_arrive_in_order_and_are_kept():
    jobs = squares(Cache(), seconds=2)
    answers = list(Runner(2).run(jobs, ""))
    assert [square for square, _ in answers] == [number**2 for number in range(40)]
    assert os.getpid() not in {process for _, process in answers}
    assert [job.finished() for job in jobs] == answers


def test_a_run_goes_on_where_it_stopped():
    jobs = squares(Cache(), seconds=2, count=5)
    jobs[1].run()
    processes = [process for _, process in Runner(2).run(jobs, "")]
    assert [process == os.getpid() for process in processes] == [False, True, False, False, False]


def test_a_finished_job_leaves_no_temporary_file(tmp_path):
    job = Job("", Cache(), slow_work.wait_for, (tmp_path, tmp_path / "started"))
    assert list(Runner(2, in_background=True).run([job], "")) == ["through"]
    assert not Path((tmp_path / "started").read_text().splitlines()[1]).exists()


@pytest.mark.parametrize("cause", ["asked", "deleted"])
def test_stopping_kills_the_work_and_erases_its_temporary_files(tmp_path, cause):
    started = tmp_path / "started"
    cache = Cache()
    if cause == "deleted":
        cache.is_wanted = lambda: not started.exists()
    job = Job("", cache, slow_work.wait_for, (tmp_path / "never", started))
    runner = Runner(2, in_background=True, should_stop=lambda: cause == "asked" and started.exists())
    with pytest.raises(Stopped):
        list(runner.run([job], ""))
    process, temporary = started.read_text().splitlines()
    assert not psutil.pid_exists(int(process))
    assert not Path(temporary).parent.exists()
    assert job.finished() is None


def test_a_killed_worker_is_reported_and_replaced():
    runner = Runner(2, in_background=True)
    with pytest.raises(WorkerKilled):
        list(runner.run([Job("", Cache(), slow_work.die, ())], ""))
    assert [square for square, _ in runner.run(squares(Cache(), 2, 3), "")] == [0, 1, 4]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has classes of priority")
def test_a_worker_of_a_very_nice_server_asks_for_no_more_priority_which_only_root_may():
    script = (
        "import os; from glucoscope.jobs.workers import Worker; os.nice(19); "
        "worker = Worker(yields_to_others=True); print(worker.submit(os.nice, 0).result()); worker.kill()"
    )
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout == "19\n"


def test_a_core_is_left_to_the_page_until_the_awaited_job_is_done(monkeypatch):
    """The awaited job ends once the runner waits for it, or once the next job has begun beside it."""
    may_end = threading.Event()
    order = []
    exception_of = Future.exception

    def compute(workers, job, check):
        if job.is_awaited:
            may_end.wait()
        order.append(job.label)
        may_end.set()
        return job.label

    monkeypatch.setattr(Future, "exception", lambda future: may_end.set() or exception_of(future))
    monkeypatch.setattr("glucoscope.jobs.runner._on_a_worker", compute)
    jobs = [Job(label, Cache(), slow_work.fail, (), is_awaited=label == "awaited") for label in ("awaited", "next")]
    assert list(Runner(2, in_background=True).run(jobs, "")) == order == ["awaited", "next"]
