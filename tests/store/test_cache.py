import pickle
import shutil
import threading
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest

from glucoscope.model.caching import MemoryCache
from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.period import Period, Stretch
from glucoscope.model.units import Unit
from glucoscope.store import cache, memory
from glucoscope.store.cache import Disk, ResultCache
from glucoscope.store.erasing import delete_file, delete_person
from glucoscope.store.folders import DAY_S
from glucoscope.store.opened import resumable
from glucoscope.store.settings import set_target
from glucoscope.store.tidying import erase_leftovers
from tests.making import at, table_text
from tests.store.shelving import everything_in, make_old, varied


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


@pytest.mark.parametrize("changed", ["model/record.py", "backtest/any.py", "text/deep/any.py", "data/model.npz"])
def test_any_change_to_the_library_changes_the_code_version(tmp_path, monkeypatch, changed):
    monkeypatch.setattr(cache, "files", {"glucoscope": tmp_path, "glucoscope.data": tmp_path / "data"}.get)
    path = tmp_path / changed
    path.parent.mkdir(parents=True)
    versions = set()
    for content in ("before", "after"):
        path.write_text(content)
        versions.add(cache.code_version.__wrapped__())
    assert len(versions) == 2


def test_a_cache_does_not_travel_to_other_processes(shelf):
    shelf.add(table_text([100, 110]))
    assert isinstance(pickle.loads(pickle.dumps(shelf.person("first").cache)), MemoryCache)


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


def test_opened_files_leave_nothing_on_disk(shelf, own_home):
    (person,) = shelf.open(Secretname=table_text([100, 110]))
    with resumable([person.cache], "backtest"):
        person.cache.keep("answer", lambda: 1)
    assert (person.cache.recall("answer"), person.cache.is_wanted()) == (1, True)
    assert not own_home.exists()


def run_cohort(shelf, ending=None, label="backtest"):
    """Gives what an earlier run left."""
    people = shelf.open(a=table_text([100, 110]), b=table_text([120, 130]))
    with resumable([person.cache for person in people], label):
        left = [person.cache.recall("answer") for person in people]
        people[0].cache.keep("answer", lambda: "Secretanswer")
        if ending:
            raise ending
    return left


def killed_worker():
    error = GlucoscopeError("A worker was killed.")
    error.__context__ = BrokenExecutor()
    return error


@pytest.mark.parametrize("ending", [KeyboardInterrupt(), SystemExit(), killed_worker()])
def test_an_interrupted_cohort_run_resumes_and_then_leaves_nothing(shelf, own_home, ending):
    with pytest.raises(type(ending)):
        run_cohort(shelf, ending)
    assert run_cohort(shelf, label="summary") == [None, None]
    assert run_cohort(shelf) == ["Secretanswer", None]
    assert everything_in(own_home) == b""


def test_a_cohort_run_that_fails_leaves_nothing(shelf, own_home):
    with pytest.raises(GlucoscopeError):
        run_cohort(shelf, GlucoscopeError("No forecast could be made."))
    assert everything_in(own_home) == b""


def test_an_interrupted_run_is_erased_after_a_day_by_any_command(shelf, own_home):
    with pytest.raises(KeyboardInterrupt):
        run_cohort(shelf, KeyboardInterrupt())
    (folder,) = (own_home / "runs").iterdir()
    make_old(folder, DAY_S + 60)
    shelf.open()
    assert everything_in(own_home) == b""


def test_tidying_erases_only_what_we_made(own_home):
    ours = ["cache/p0123456789ab", "cache/demo-pens", "cache/o0123456789ab"]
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
