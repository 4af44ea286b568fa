import errno
import io
import os
import shutil
import signal
import sqlite3
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period, Stretch
from glucoscope.core.units import Unit
from glucoscope.readers import files as reading_files
from glucoscope.readers.answers import Answers
from glucoscope.storage.editing.corrections import rename_file
from glucoscope.storage.imports.importing import Outcome, add_files, arrivals_of
from glucoscope.storage.migrations.tables import MIGRATIONS
from glucoscope.storage.originals import digest_of
from glucoscope.storage.queries import StoredFile, new_id
from glucoscope.storage.settings import set_target
from tests.making import at, table_text
from tests.readers.test_stored import STORED
from tests.servers import ROOT
from tests.storage.shelving import everything_in, several_people, varied

STUDY = "participant,response time (ms)\na,900\na,950\nb,800\n"


def test_adding_a_file_twice_changes_nothing(shelf):
    outcomes = [shelf.add(table_text([100, 110]))[0].outcome for _ in range(2)]
    assert outcomes == [Outcome.ADDED, Outcome.ALREADY_THERE]
    assert (shelf.names(), shelf.values("first")) == (["first"], [100, 110])


def test_files_are_separate_people_unless_added_to_one(shelf):
    shelf.add(table_text([100, 110, 120]))
    shelf.add(table_text([200, 210]))
    shelf.add(table_text([120, 130], start=10), "later.csv", to="FIRST ")
    assert shelf.values("first") == [100, 110, 120, 130]
    assert shelf.values("first (2)") == [200, 210]


def test_an_arrival_counts_the_readings_that_are_new(shelf, workspace):
    shelf.add(varied(0, 30))
    (arrival,) = arrivals_of(workspace, shelf.add(varied(20, 45), "later.csv", to="first"))
    assert (arrival.readings, arrival.new_readings, arrival.first_name) == (25, 15, "")


def test_imports_side_by_side_make_one_person(shelf, workspace):
    files = [shelf.read(table_text([100 + day], start=1440 * day + 30), f"{day}.csv") for day in range(4)]
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda file: add_files(workspace, [file], "P"), files))
    assert (shelf.names(), shelf.values("P")) == (["P"], [100, 101, 102, 103])


@pytest.mark.parametrize(
    ("content", "to", "cause"),
    [
        (several_people(a=[100, 101], b=[110, 111]), "first", "several people"),
        (STUDY, "first", "is a response-time study"),
        (table_text([120], start=30), "study", "demo or to a study"),
        (table_text([120], start=30), "Pen user (simulated)", "demo or to a study"),
        (table_text([120], start=30), " \n", "cannot be empty"),
    ],
)
def test_what_cannot_join_one_person_is_refused(shelf, content, to, cause):
    shelf.add(table_text([100, 110]))
    shelf.add(STUDY, "study.csv")
    with pytest.raises(GlucoscopeError, match=cause):
        shelf.add(content, "other.csv", to=to)
    assert shelf.names() == ["first", "study"]


def test_a_file_of_many_people_is_parsed_once(shelf, own_home, monkeypatch):
    shelf.add(several_people(a=[100, 101], b=[110, 111], c=[120, 121]))
    shutil.rmtree(own_home / "cache")
    reads = []
    read_file = reading_files.read_file
    monkeypatch.setattr(reading_files, "read_file", lambda *given: reads.append(given) or read_file(*given))
    assert [shelf.values(name) for name in "abc"] == [[100, 101], [110, 111], [120, 121]]
    assert len(reads) == 1


def test_renaming(shelf, workspace):
    (added,) = shelf.add(table_text([100, 110]))
    shelf.add(table_text([120], start=30), "second.csv")
    with workspace.library.changing() as change:
        change.rename_person(added.file.person_id, " Kim\x00  Lee ")
    rename_file(workspace, added.file, "March.csv")
    assert set(shelf.person("Kim Lee").record.rows.file) == {"March.csv"}
    with pytest.raises(GlucoscopeError, match="already called"), workspace.library.changing() as change:
        change.rename_person(added.file.person_id, "SECOND")


def test_decisions_are_stored_whole_and_can_be_undone(shelf, workspace):
    shelf.add(table_text([100, 110]))
    entry = workspace.named("first")
    stretch = Stretch(at(0), at(1), "sensor", fold=1)
    for _double_click in range(2):
        shelf.exclude(entry.id, stretch, note="Wet")
    workspace.choose_stream(entry, "Libre")
    set_target(workspace.library, entry.id, "custom", 80, 160, Unit.MGDL)
    with workspace.library.changing() as change:
        change.add_note(entry.id, Period.day_of(at(0)), "ill", "Fever")
    person = shelf.person("first")
    assert [(exclusion.note, exclusion.stretches) for exclusion in person.exclusions] == [("Wet", (stretch,))]
    assert [(note.period, note.tag, note.text) for note in person.notes] == [(Period.day_of(at(0)), "ill", "Fever")]
    assert (person.stream, person.target.low, person.target.high) == ("Libre", 80, 160)
    assert workspace.person(entry, with_exclusions=False).exclusions == ()
    with workspace.library.changing() as change:
        change.undo_exclusion(entry.id, person.exclusions[0].id)
        change.remove_note(entry.id, person.notes[0].id)
    assert (shelf.person("first").exclusions, shelf.person("first").notes) == ((), ())


def test_a_reversed_custom_target_is_refused(workspace):
    with pytest.raises(GlucoscopeError, match="low to high"):
        set_target(workspace.library, "demo-pens", "custom", 9, 5, Unit.MMOL)


@pytest.mark.parametrize(("is_study", "words"), [(False, "person is not here"), (True, "study is not here")])
def test_an_unknown_id_selects_nobody(workspace, own_home, is_study, words):
    with pytest.raises(GlucoscopeError, match=words):
        workspace.entry("../library", is_study)
    assert not own_home.exists()


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no mode bits")
def test_only_the_owner_can_enter(shelf, own_home):
    shelf.add(table_text([100, 110]))
    folders = [own_home, own_home / "library", own_home / "library" / "originals", own_home / "cache"]
    assert {stat.S_IMODE(folder.stat().st_mode) for folder in folders} == {0o700}


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
def test_a_kill_in_the_middle_of_an_import_leaves_the_library_as_it_was(shelf, workspace, own_home, tmp_path):
    shelf.add(table_text([100, 110]))
    (tmp_path / "second.csv").write_text("time,glucose (mg/dL),note\n2024-03-18 08:00,100,Secretnote\n")
    script = (
        "import os; from glucoscope.cli import main as cli; from glucoscope.storage.queries import Change;"
        "save = Change.save_file; Change.save_file = lambda *given: (save(*given), os.kill(os.getpid(), 9)); cli.main()"
    )
    killed = subprocess.run([sys.executable, "-c", script, "import", tmp_path / "second.csv"], cwd=ROOT)
    assert killed.returncode == -signal.SIGKILL
    workspace.library.recover()
    assert (shelf.names(), shelf.values("first")) == (["first"], [100, 110])
    assert b"Secret" not in everything_in(own_home)


def test_a_full_disk_gives_a_message_and_loses_nothing(shelf, workspace, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    shelf.add(table_text([100, 110]))
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(GlucoscopeError, match=r"No space left.*Nothing stored was lost"):
        shelf.add(table_text([200, 210]), "second.csv")
    assert shelf.values("first") == [100, 110]
    assert len(list(workspace.library.originals.folder.iterdir())) == 1


@pytest.mark.parametrize(
    "harm", [lambda path: path.write_text(table_text([100], start=30)), Path.unlink], ids=["cut", "lost"]
)
def test_a_damaged_original_is_noticed_and_adding_it_again_mends_it(shelf, workspace, own_home, harm):
    (added,) = shelf.add(table_text([100, 110]))
    harm(workspace.library.originals.path(added.file.original))
    shutil.rmtree(own_home / "cache")
    with pytest.raises(GlucoscopeError, match=r"damaged or missing\. Add the file again"):
        shelf.values("first")
    assert shelf.add(table_text([100, 110]))[0].outcome is Outcome.MENDED
    assert (shelf.names(), shelf.values("first")) == (["first"], [100, 110])


def zero_the_tables(path):
    content = path.read_bytes()
    path.write_bytes(content[:4096] + bytes(len(content) - 4096))


def replace_with_an_empty_database(path):
    path.unlink()
    with closing(sqlite3.connect(path)) as index:
        index.execute("VACUUM")


INDEX_HARMS = {
    "replaced": replace_with_an_empty_database,
    "deleted": Path.unlink,
    "emptied": lambda path: path.write_bytes(b""),
    "overwritten": lambda path: path.write_bytes(b"rubbish" * 999),
    "zeroed": zero_the_tables,
}


@pytest.mark.parametrize("harm", INDEX_HARMS)
def test_a_lost_index_comes_back_from_its_spare(shelf, workspace, caplog, harm):
    shelf.add(table_text([100, 110]))
    shelf.exclude(shelf.id_of("first"), Stretch(at(0), at(1)))
    INDEX_HARMS[harm](workspace.library.index_path)
    assert shelf.values("first") == [110]
    assert "spare copy" in caplog.text


@pytest.mark.parametrize("harm", INDEX_HARMS)
def test_with_the_spare_lost_too_nothing_is_touched_and_the_way_back_works(shelf, workspace, tmp_path, harm):
    shelf.add(table_text([100, 110]))
    library = workspace.library
    for path in (library.index_path, library.spare_path):
        INDEX_HARMS[harm](path)
    for attempt in (shelf.names, lambda: shelf.add(table_text([120], start=30))):
        with pytest.raises(GlucoscopeError, match="rename that folder"):
            attempt()
    (original,) = (library.folder.rename(tmp_path / "aside") / "originals").iterdir()
    shelf.add(original.read_bytes(), original.name, to="Back")
    assert shelf.values("Back") == [100, 110]


def test_a_version_1_library_opens_whole_and_is_asked_nothing_new(shelf, workspace, tmp_path):
    log = tmp_path / "log.csv"
    log.write_text("time,glucose\n03/04/2024 08:00,100\n03/04/2024 09:00,300\n")
    digest = digest_of(log)
    workspace.library.originals.folder.mkdir(parents=True)
    log.rename(workspace.library.originals.path(digest))
    with closing(sqlite3.connect(workspace.library.index_path)) as index:
        index.executescript(Path(__file__).with_name("library_v1.sql").read_text().replace("digest", digest))
    person = shelf.person("Kept")
    assert (str(person.record.span), person.record.glucose.mgdl.tolist()) == ("Mon, 4 Mar 2024", [100])
    assert (person.exclusions[0].note, person.target.high) == ("Wet hands", 160)
    assert workspace.library.files("p1")[0].answers == Answers(date_order="month-first")
    assert workspace.library.select("PRAGMA user_version")[0][0] == len(MIGRATIONS)
    workspace.library.recover()
    assert workspace.library.spare_path.read_bytes() == workspace.library.index_path.read_bytes()


@pytest.mark.parametrize("case", STORED)
def test_what_an_earlier_release_stored_opens_though_todays_readers_differ(workspace, case):
    content, key, expected = STORED[case]
    with workspace.library.changing() as change:
        digest = change.originals.keep(io.BytesIO(content.encode() if isinstance(content, str) else content))
        file = StoredFile(new_id(), change.add_person("P"), "export", digest, key, Answers(timezone="UTC"))
        change.save_file(file)
    assert sorted(workspace.parsed.read(file)[1].rows.value.dropna()) == expected


def test_a_newer_library_is_refused_untouched(shelf, workspace):
    shelf.add(table_text([100, 110]))
    path = workspace.library.index_path
    with closing(sqlite3.connect(path)) as index:
        index.execute("PRAGMA user_version = 99")
    before = path.read_bytes()
    with pytest.raises(GlucoscopeError, match="newer Glucoscope"):
        shelf.add(table_text([200, 210]), "second.csv")
    assert path.read_bytes() == before
