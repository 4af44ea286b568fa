import importlib.util
import os
import pickle
import shutil
import subprocess
import sys
import tempfile
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope import folders
from glucoscope.core.cache import Cache
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period, Stretch
from glucoscope.core.units import Unit
from glucoscope.folders import DAY_S
from glucoscope.jobs import memory, versions
from glucoscope.jobs.caching import ResultCache
from glucoscope.jobs.disk import Disk
from glucoscope.jobs.scratch import abandoned_scratch, mark_scratch
from glucoscope.storage.editing.erasing import delete_file, delete_person
from glucoscope.storage.settings import set_target
from glucoscope.storage.tidying import erase_leftovers
from glucoscope.storage.workspace import open_in_place
from tests.making import at, table_text
from tests.storage.shelving import everything_in, make_old, varied


def after_a_restart(results, key):
    memory.forget()
    return results.recall(key)


def test_what_is_kept_is_found_by_a_later_run_and_what_is_remembered_is_not(tmp_path):
    results = ResultCache.on(Disk(tmp_path / "results"))
    assert results.recall("slow") is None
    assert (results.keep("slow", lambda: 1), results.keep("slow", lambda: 2)) == (1, 1)
    assert (results.remember("quick", lambda: 3), results.remember("quick", lambda: 4)) == (3, 3)
    assert (after_a_restart(results, "slow"), after_a_restart(results, "quick")) == (1, None)


def test_requests_that_arrive_together_share_one_computation(tmp_path):
    results = ResultCache(str(tmp_path))
    together = threading.Barrier(6)

    def ask(_):
        together.wait()
        return results.remember("answer", lambda: np.sort(np.random.default_rng(0).random(200_000)))

    with ThreadPoolExecutor(6) as threads:
        assert len({id(answer) for answer in list(threads.map(ask, range(6)))}) == 1


def test_the_least_recently_used_answers_make_room():
    large = {"values": [np.empty(150_000_000, np.uint8)], "table": pd.DataFrame({"a": [1]})}
    for key in "abcde":
        memory.hold("large", key, large)
        memory.recall("large", "a")
    assert [key for key in "abcde" if memory.recall("large", key)] == ["a", "d", "e"]
    memory.forget("large")


@pytest.mark.parametrize("size", [2_000, 200_000], ids=["in the database", "in a file"])
def test_a_zeroed_block_is_a_miss_and_never_a_wrong_number(tmp_path, size):
    results = ResultCache.on(Disk(tmp_path / "results"))
    results.keep("readings", lambda: np.full(size, 123.0))
    block = np.full(64, 123.0).tobytes()
    (path,) = [path for path in tmp_path.rglob("*.*") if block in path.read_bytes()]
    path.write_bytes(path.read_bytes().replace(block, bytes(len(block)), 1))
    assert after_a_restart(results, "readings") is None
    assert results.keep("readings", lambda: "made again") == after_a_restart(results, "readings") == "made again"


@pytest.mark.parametrize("harm", ["deleted", "corrupt"])
def test_a_lost_cache_is_silently_made_again(shelf, own_home, harm):
    shelf.add(table_text([100, 110]))
    if harm == "deleted":
        shutil.rmtree(own_home / "cache")
    for path in (own_home / "cache").rglob("*.*"):
        path.write_bytes(b"rubbish" * 999)
    assert shelf.values("first") == [100, 110]


def test_a_cache_that_cannot_be_written_still_answers(tmp_path):
    (tmp_path / "file").touch()
    assert ResultCache.on(Disk(tmp_path / "file" / "results")).keep("key", lambda: 1) == 1


@pytest.mark.parametrize(
    ("changed", "computes"),
    [
        *((name, True) for name in ("core/record.py", "backtest/any.py", "new/cli/any.py", "data/model.npz")),
        *((name, False) for name in ("presentation/deep/any.py", "presentation/templates/report.html", "cli/any.py")),
    ],
)
def test_fits_depend_on_the_code_that_computes_and_not_on_wording(tmp_path, monkeypatch, changed, computes):
    monkeypatch.setattr(versions, "files", {"glucoscope": tmp_path, "glucoscope.data": tmp_path / "data"}.get)
    path = tmp_path / changed
    path.parent.mkdir(parents=True)
    seen = []
    for content in ("before", "after"):
        path.write_text(content)
        seen.append((versions.code_version.__wrapped__(), versions.wording_version.__wrapped__()))
    assert [before != after for before, after in zip(*seen, strict=True)] == [computes, not computes]


def test_the_packages_that_do_not_compute_exist():
    assert all(importlib.util.find_spec(f"glucoscope.{name}") for name in versions._PRESENTATION)


@pytest.mark.parametrize("library", ["xgboost", "xgboost-cpu", "numpy", "cmdstanpy"])
def test_another_version_of_a_numerical_library_is_another_key(tmp_path, monkeypatch, library):
    before = versions.code_version.__wrapped__()
    about = tmp_path / f"{library.replace('-', '_')}-99.dist-info"
    about.mkdir()
    (about / "METADATA").write_text(f"Name: {library}\nVersion: 99\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert versions.code_version.__wrapped__() != before


def test_a_cache_does_not_travel_to_other_processes(shelf):
    shelf.add(table_text([100, 110]))
    assert isinstance(pickle.loads(pickle.dumps(shelf.person("first").cache)), Cache)


@pytest.mark.parametrize("going", ["person", "file"])
def test_an_answer_that_arrives_after_a_deletion_is_not_kept(shelf, workspace, own_home, going):
    (added,) = shelf.add(table_text([100, 110]))
    shelf.add(table_text([120], start=60), "later.csv", to="first")
    results = shelf.person("first").cache
    if going == "person":
        delete_person(workspace, added.file.person_id)
    else:
        delete_file(workspace, added.file.id)
    assert results.keep("late", lambda: "Secretanswer") == "Secretanswer"
    assert (results.is_wanted(), results.recall("late")) == (False, None)
    assert b"Secret" not in everything_in(own_home)


def test_a_run_over_opened_files_has_nothing_on_disk_at_any_moment(cohort, own_home):
    (cohort / "notes.txt").unlink()
    seen = []

    def look_and_interrupt(backtest):
        seen.append(everything_in(own_home))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        glucoscope.read(cohort).backtest(["last-value"]).scored(look_and_interrupt)
    assert (seen, everything_in(own_home)) == ([b""], b"")


_KILLED_INSIDE_PROPHET = """
import os, signal
from glucoscope.backtest.models.prophet_curve import load_prophet
from tests.backtest.given import run, split
from tests.making import trace, wander
load_prophet()
import cmdstanpy
cmdstanpy.CmdStanModel._run_cmdstan = lambda *_, **__: os.kill(os.getpid(), signal.SIGKILL)
run(split(trace(wander(4, 0))), "prophet")
"""
_KILLED_WITH_A_WORKER = """
import os, signal
from glucoscope.jobs.workers import Worker
(Worker(False)._scratch / "input.json").write_text('"y"')
os.kill(os.getpid(), signal.SIGKILL)
"""


@pytest.mark.parametrize("program", [_KILLED_INSIDE_PROPHET, _KILLED_WITH_A_WORKER], ids=["here", "in a worker"])
def test_prophets_input_goes_at_the_first_use_after_a_kill(tmp_path, monkeypatch, program):
    temporary = tmp_path / "temporary"
    for name in ("in-use", "someone-elses"):
        (temporary / name).mkdir(parents=True)
    mark_scratch(temporary / "in-use")
    monkeypatch.setenv("TMPDIR", str(temporary))
    monkeypatch.setattr(tempfile, "tempdir", str(temporary))
    subprocess.run([sys.executable, "-c", program], check=False)
    assert b'"y"' in everything_in(temporary)
    open_in_place()
    assert sorted(path.name for path in temporary.iterdir()) == ["in-use", "someone-elses"]


def test_what_a_killed_run_left_is_found_while_other_programs_remove_their_folders(tmp_path, monkeypatch):
    for name in ("left", "passing"):
        (tmp_path / name).mkdir()
    mark_scratch(tmp_path / "left")
    os.utime(next((tmp_path / "left").iterdir()), (0, 0))  # by an earlier process with this id
    scan = os.scandir

    def scan_too_late(folder):
        if Path(folder).name == "passing":
            (tmp_path / "passing").rmdir()
        return scan(folder)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.setattr(os, "scandir", scan_too_late)
    assert list(abandoned_scratch()) == [tmp_path / "left"]


def test_a_failed_erasure_stops_a_deletion_and_is_logged_by_tidying(shelf, workspace, own_home, monkeypatch, caplog):
    shelf.add(table_text([100, 110]))
    person = shelf.person("first")
    person.cache.keep("answer", lambda: 1)
    monkeypatch.setattr(shutil, "rmtree", lambda *_, **__: None)  # as when Windows has a file open
    monkeypatch.setattr(folders, "_ERASE_PAUSES_S", (0,))
    make_old(own_home / "cache" / person.id, 40 * DAY_S)
    erase_leftovers(own_home)
    assert f"{person.id} could not be erased" in caplog.text
    with pytest.raises(GlucoscopeError, match="could not be erased"):
        delete_person(workspace, person.id)


def test_tidying_erases_only_what_we_made(own_home):
    ours = ["cache/p0123456789ab", "cache/demo-pens", "cache/o0123456789ab", "runs/r0123456789ab"]
    theirs = {"cache/photos": "cache.db", "cache/pfedcba987654": "notes.txt", "runs/2024": "cache.db"}
    for name, file in (dict.fromkeys(ours, "cache.db") | theirs).items():
        (own_home / name).mkdir(parents=True)
        (own_home / name / file).touch()
        make_old(own_home / name, 40 * DAY_S)
    erase_leftovers(own_home)
    assert {folder.relative_to(own_home).as_posix() for folder in own_home.glob("*/*")} == set(theirs)


@pytest.mark.parametrize(
    ("saved_later", "holds"),
    [(varied(0, 200), True), (varied(40, 400), True), (table_text([140] * 200), False)],
    ids=["the same file", "a later export", "another person"],
)
def test_decisions_about_an_opened_file_follow_its_readings_and_not_its_path(shelf, workspace, saved_later, holds):
    (person,) = shelf.open(export=varied(0, 200))
    shelf.exclude(person.id, Stretch(at(500), at(510)))
    set_target(workspace.library, person.id, "pregnancy", 0, 0, Unit.MGDL)
    with workspace.library.changing() as change:
        change.add_note(person.id, Period(at(600), at(700)), "ill", "")
    assert shelf.open(export=varied(0, 200))[0].excluded_readings == 2
    (person,) = shelf.open(export=saved_later)
    assert (person.excluded_readings, person.target.low, len(person.notes)) == ((2, 63, 1) if holds else (0, 70, 0))
