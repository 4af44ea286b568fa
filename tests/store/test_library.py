import errno
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from glucoscope.store.memo import MEMO

from glucoscope.model.errors import GlucoscopeError
from glucoscope.model.period import Stretch
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.store.importing import ReadFile, add_files
from glucoscope.store.settings import target_of
from glucoscope.store.workspace import owners_workspace
from tests.making import at, table_text
from tests.servers import ROOT


@pytest.fixture
def workspace(own_home):
    return owners_workspace(own_home)


@pytest.fixture
def add(workspace, tmp_path):
    def add(text, name="first.csv", to=""):
        (path := tmp_path / name).write_text(text)
        return add_files(workspace, [ReadFile(path, Answers(), read_file(path, Answers()))], to)

    return add


def values(workspace, name):
    MEMO.forget("")
    return workspace.person(workspace.named(name)).record.glucose.mgdl.tolist()


def everything_in(folder):
    return b"".join(path.read_bytes() + path.name.encode() for path in folder.rglob("*") if path.is_file())


def test_adding_a_file_twice_changes_nothing(workspace, add):
    assert [add(table_text([100, 110]))[0].was_there for _ in range(2)] == [False, True]
    assert (len(workspace.library.people()), values(workspace, "first")) == (1, [100, 110])


def test_files_are_separate_people_unless_added_to_one(workspace, add):
    add(table_text([100, 110, 120]))
    add(table_text([200, 210]))
    add(table_text([120, 130], start=10), "later.csv", to="first")
    assert (values(workspace, "first"), values(workspace, "first (2)")) == ([100, 110, 120, 130], [200, 210])


def test_deleting_a_file_keeps_the_others(workspace, add):
    add(table_text([100, 110]))
    (later,) = add(table_text([120, 130], start=10), "later.csv", to="first")
    workspace.delete(workspace.named("first"), later.file.id)
    assert values(workspace, "first") == [100, 110]


def test_deleting_a_person_leaves_no_trace(workspace, add, own_home):
    add("time,glucose,note\n2024-03-18 08:00,100,Secretnote\n", "Secretname.csv")
    entry = workspace.named("Secretname")
    with workspace.library.changing() as change:
        change.exclude(entry.id, "Stretch", "Secretreason", [Stretch(at(0), at(5))])
    workspace.cache(entry.id).put("result", "Secretresult")
    assert everything_in(own_home).count(b"Secret") >= 4
    workspace.delete(entry)
    assert b"Secret" not in everything_in(own_home)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_enter(add, own_home):
    add(table_text([100, 110]))
    folders = [own_home, own_home / "library", own_home / "library" / "originals", own_home / "cache"]
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in folders} == {0o700}


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("step", ["add_person", "add_file"])
def test_a_kill_in_the_middle_of_an_import_leaves_the_library_as_it_was(workspace, add, own_home, tmp_path, step):
    add(table_text([100, 110]))
    (tmp_path / "second.csv").write_text("time,glucose,note\n2024-03-18 08:00,100,Secretnote\n")
    script = (
        "import os; from glucoscope.cli import main as cli; from glucoscope.store.library import Change;"
        f"step = Change.{step}; Change.{step} = lambda *given: (step(*given), os.kill(os.getpid(), 9)); cli.main()"
    )
    killed = subprocess.run([sys.executable, "-c", script, "import", tmp_path / "second.csv"], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    workspace.library.recover()
    assert ([row["name"] for row in workspace.library.people()], values(workspace, "first")) == (["first"], [100, 110])
    assert b"Secret" not in everything_in(own_home)


def test_a_full_disk_gives_a_message_and_loses_nothing(workspace, add, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    add(table_text([100, 110]))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GlucoscopeError, match=r"No space left.*Nothing stored was lost"):
        add(table_text([200, 210]), "second.csv")
    assert values(workspace, "first") == [100, 110]
    assert len(list((workspace.library.folder / "originals").iterdir())) == 1


@pytest.mark.parametrize("harm", ["deleted", "corrupt"])
def test_a_lost_cache_is_silently_made_again(workspace, add, own_home, harm):
    add(table_text([100, 110]))
    if harm == "deleted":
        shutil.rmtree(own_home / "cache")
    for path in (own_home / "cache").rglob("*.*"):
        path.write_bytes(b"rubbish" * 999)
    assert values(workspace, "first") == [100, 110]


def test_a_version_1_library_opens_whole(workspace):
    (workspace.library.folder / "originals").mkdir(parents=True)
    workspace.library.original("digest").write_text("time,glucose\n03/04/2024 08:00,100\n03/04/2024 09:00,300\n")
    with closing(sqlite3.connect(workspace.library.folder / "index.sqlite")) as index:
        index.executescript(Path(__file__).with_name("library_v1.sql").read_text())
    person = workspace.person(workspace.named("Kept"))
    assert (str(person.record.span), person.record.glucose.mgdl.tolist()) == ("Mon 4 Mar 2024", [100])
    assert (person.exclusions[0].note, target_of(workspace.library, "p1").high) == ("Wet hands", 160)


def test_a_newer_library_is_refused_untouched(workspace, add):
    add(table_text([100, 110]))
    with closing(sqlite3.connect(path := workspace.library.folder / "index.sqlite")) as index:
        index.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(GlucoscopeError, match="newer Glucoscope"):
        add(table_text([200, 210]), "second.csv")
    assert path.read_bytes() == before
