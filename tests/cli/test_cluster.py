import os
import subprocess

import pytest
from distributed import LocalCluster

from tests.making import table_text, wander
from tests.servers import GLUCOSCOPE, ROOT


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as cluster:
        yield cluster


@pytest.mark.parametrize(
    "command", [["summary", "--json"], ["flags"], ["backtest", "--model", "default"]], ids=lambda c: c[0]
)
def test_a_cluster_gives_identical_results(cluster, tmp_path, command):
    (folder := tmp_path / "cohort").mkdir()
    for seed in range(4):
        values = wander(3, seed)
        values[100] += 60
        (folder / f"{seed}.csv").write_text(table_text(values))

    def run(home, *more):
        environment = os.environ | {"GLUCOSCOPE_HOME": str(tmp_path / home)}
        return subprocess.check_output([*GLUCOSCOPE, *command, folder, *more], env=environment, cwd=ROOT, text=True)

    tasks_before = cluster.scheduler.n_tasks
    here = run("here")
    assert run("there", "--scheduler", cluster.scheduler_address) == here
    assert len(here.splitlines()) > 4
    assert cluster.scheduler.n_tasks - tasks_before == 4
