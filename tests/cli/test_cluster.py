import pytest
from distributed import LocalCluster

from tests.making import table_text, wander
from tests.servers import free_port

PEOPLE = 3


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=1, threads_per_worker=2, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.mark.parametrize(
    "command",
    [
        ["summary", "--json"],
        ["flags"],
        ["backtest", "--model", "smooth-ar"],
        ["backtest", "--split", "people", "--model", "tests.backtest.given.MEAN_CHANGE"],
    ],
    ids=lambda command: command[0],
)
def test_a_cluster_gives_identical_results(run, cluster, tmp_path, command):
    for seed in range(PEOPLE):
        values = wander(3, seed)
        values[100] += 60
        (tmp_path / f"{seed}.csv").write_text(table_text(values))
    tasks_before = cluster.scheduler.n_tasks
    here = run(*command, ".", "--jobs", "1").out
    assert run(*command, ".", "--scheduler", cluster.scheduler_address).out == here
    assert len(here.splitlines()) > PEOPLE
    assert cluster.scheduler.n_tasks - tasks_before == PEOPLE


def test_a_scheduler_that_does_not_answer_is_named(run, cohort, monkeypatch):
    monkeypatch.setattr("glucoscope.jobs.runner._CLUSTER_TIMEOUT_S", 0.2)
    address = f"tcp://127.0.0.1:{free_port()}"
    assert f"No Dask scheduler answers at {address}" in run("flags", cohort, "--scheduler", address, status=1).err


def test_a_cluster_gives_identical_endpoints(run, cluster, cohort):
    tasks_before = cluster.scheduler.n_tasks
    here = run("endpoints", cohort, "--jobs", "1").out
    assert run("endpoints", cohort, "--scheduler", cluster.scheduler_address).out == here
    assert cluster.scheduler.n_tasks - tasks_before == PEOPLE
