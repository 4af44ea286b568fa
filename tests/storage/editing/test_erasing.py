"""Nothing of someone who is deleted is left, and nothing of anyone else is lost."""

import errno
import io
import os
import signal
import subprocess
import sys
import threading
import zipfile
from pathlib import Path

import openpyxl
import pytest

import glucoscope
from glucoscope.core.errors import GlucoscopeError
from glucoscope.readers.answers import LayoutAnswer
from glucoscope.readers.roles import Role
from glucoscope.storage.editing.erasing import delete_file, delete_person
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import WAITS_FOR_S, Batches, State
from glucoscope.storage.workspace import open_in_place
from tests.making import at, table_text, zipped
from tests.servers import ROOT
from tests.storage.shelving import AMBIGUOUS_DATES, everything_in, make_old, utc_entries, varied

BATCH = "0123abcd"
SHARED = [
    ["Report on Secretname and others"],
    ["person", "time", "glucose (mg/dL)", "steps"],
    ["Ann", f"{at(0)}", "100", "7001"],
    ["Secretname", f"{at(0)}", "333", "9009"],
    ["Ann", f"{at(5)}", "smudged", "7002"],
    ["Secretname", f"{at(5)}", "Secretsmudge", "9009"],
    ["", f"{at(10)}", "334", "9009"],
    ["Ann", f"{at(10)}", "101", "7003"],
    ["Cy", f"{at(0)}", "120", "7004"],
]


def delimited(rows, separator=","):
    return "".join(separator.join(cells) + "\n" for cells in rows)


def workbook(rows):
    book = openpyxl.Workbook()
    for cells in rows:
        book.active.append(cells)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


def unpacked(data):
    if not data.startswith(b"PK"):
        return data
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return b"".join(name.encode() + unpacked(archive.read(name)) for name in archive.namelist())


def stored_bytes(workspace):
    return b"".join(unpacked(path.read_bytes()) for path in workspace.library.originals.folder.iterdir())


@pytest.mark.parametrize(
    "content",
    [delimited(SHARED), delimited(SHARED, ";"), workbook(SHARED), zipped({"all.csv": delimited(SHARED)})],
    ids=["commas", "semicolons", "workbook", "zip"],
)
def test_the_others_keep_the_rows_and_columns_that_were_not_read(shelf, workspace, content):
    shelf.add(content, "Secretname")
    for name in ("Secretname", "Cy"):
        delete_person(workspace, shelf.id_of(name))
        stored = stored_bytes(workspace)
        assert [text in stored for text in (b"smudged", b"7002", b"Secret", b"9009")] == [True, True, False, False]
        ((contents, _),) = workspace.files(workspace.named("Ann"))
        assert (shelf.values("Ann"), sum(contents.left_out.counts().values())) == ([100, 101], 1)
    assert b"7004" not in stored


def test_the_others_in_a_zip_keep_their_own_files_byte_for_byte(shelf, workspace):
    own = "Ann's meter\r\n" + table_text([100, 101]) + "smudged;row\n"
    members = {"Ann/a.csv": own, "Ann/diary.pdf": "%PDF kept", "Secret/b.csv": table_text([333, 333])}
    shelf.add(zipped(members | {"Secret/diary.pdf": "%PDF", "index.txt": "Ann and Secret"}), "all.zip")
    delete_person(workspace, shelf.id_of("b"))
    assert stored_bytes(workspace) == f"Ann/a.csv{own}Ann/diary.pdf%PDF kept".encode()


def test_dates_that_only_the_deleted_rows_settled_stay_as_they_were(shelf, workspace):
    rows = "Ann,03/04/2024 07:00,100\nAnn,03/04/2024 07:05,smudged\nAnn,03/04/2024 07:10,101\nCy,04/13/2024 07:00,120\n"
    shelf.add("id,time,glucose (mg/dL)\n" + rows)
    delete_person(workspace, shelf.id_of("Cy"))
    assert (shelf.person("Ann").record.rows.time[0].month, b"smudged" in stored_bytes(workspace)) == (3, True)


def test_a_file_that_cannot_be_cut_leaves_each_of_the_others_a_table(shelf, workspace, monkeypatch):
    monkeypatch.setattr("glucoscope.storage.editing.shared_files.cut_to", lambda path, *_: path.read_bytes())
    shelf.add(delimited(SHARED))
    delete_person(workspace, shelf.id_of("Secretname"))
    assert (shelf.values("Ann"), shelf.values("Cy"), b"Secret" in stored_bytes(workspace)) == ([100, 101], [120], False)


@pytest.mark.parametrize("deleted", ["person", "file"])
def test_an_answer_about_columns_goes_with_the_file_that_it_was_given_for(shelf, workspace, deleted):
    diary = table_text([100, 110], start=30).replace("glucose (mg/dL)", "level")
    question = uploads.status_of(workspace, shelf.drop({"diary": diary})).asking[0][1]
    roles = dict(zip((column.key for column in question.columns), (Role.TIME, Role.GLUCOSE), strict=True))
    uploads.answer(workspace, BATCH, 0, question, LayoutAnswer(roles).as_text(question.key), False)
    if deleted == "person":
        delete_person(workspace, shelf.id_of("diary"))
    else:
        delete_file(workspace, workspace.library.files(shelf.id_of("diary"))[0].id)
    assert uploads.status_of(workspace, shelf.drop({"diary": diary}, batch_id="4567abcd")).asking


@pytest.mark.parametrize(
    "files",
    [
        {"next": varied(80, 150), "third": varied(140, 200)},
        {"Secretname log.csv": AMBIGUOUS_DATES},
        {"entries.json": utc_entries(*range(9000, 9100, 5), 9999)},
    ],
    ids=["matching", "by its name", "waiting for a zone"],
)
def test_a_waiting_upload_goes_with_its_person_and_others_go_on_waiting(shelf, workspace, own_home, files):
    shelf.add(varied(0, 100), to="Secretname")
    shelf.add(utc_entries(*range(9000, 9100, 5)), "old.json", to="Secretname", timezone="Asia/Tokyo")
    shelf.add(varied(5000, 5100), to="Ann")
    shelf.drop(files | {"anns": varied(5080, 5150)})
    delete_person(workspace, shelf.id_of("Secretname"))
    assert [upload.name for upload in Batches(workspace).get(BATCH).in_state(State.WAITING)] == ["anns"]
    assert len(list(Batches(workspace).folder(BATCH).glob("0*"))) == 1
    assert b"Secret" not in everything_in(own_home)


@pytest.mark.skipif(sys.platform == "win32", reason="needs SIGKILL")
@pytest.mark.parametrize("is_index_lost", [False, True])
def test_any_use_finishes_a_deletion_that_was_killed_after_its_commit(shelf, workspace, own_home, is_index_lost):
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.add("time,glucose (mg/dL),note\n2024-03-18 08:00,100,Secretnote\n", "b.csv", to="Secretname")
    shelf.drop({"log": AMBIGUOUS_DATES}, to="Secretname")
    script = (
        "import os, sys; from glucoscope.storage import library, workspace;"
        "from glucoscope.storage.editing.erasing import delete_person;"
        "library.Library._finish_change = lambda _: os.kill(os.getpid(), 9);"
        "delete_person(workspace.open_in_place(), sys.argv[1])"
    )
    killed = subprocess.run([sys.executable, "-c", script, shelf.id_of("Secretname")], cwd=ROOT)
    assert (killed.returncode, b"Secret" in everything_in(own_home)) == (-signal.SIGKILL, True)
    if is_index_lost:
        workspace.library.index_path.unlink()
    glucoscope.library()
    assert b"Secret" not in everything_in(own_home)
    assert b"07:05" not in everything_in(own_home)
    assert shelf.names() == ["Kim"]


def test_any_use_erases_an_expired_upload_and_one_that_was_killed_on_its_way(shelf, workspace, own_home):
    shelf.drop({"log": AMBIGUOUS_DATES})
    stalled = own_home / "uploads" / "arriving-0123.partial"
    stalled.write_text(AMBIGUOUS_DATES)
    for path in (stalled, Batches(workspace).folder(BATCH) / "batch.json"):
        make_old(path, WAITS_FOR_S + 60)
    open_in_place()
    assert b"07:05" not in everything_in(own_home)


def test_a_failed_erasure_is_reported_stops_the_deletion_and_is_tried_again(shelf, workspace, own_home, monkeypatch):
    def unlink(path, missing_ok=False):
        if path.name == "0000":
            raise PermissionError(errno.EACCES, "It is in use")
        real_unlink(path, missing_ok)

    real_unlink = Path.unlink
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.drop({"log": AMBIGUOUS_DATES}, to="Kim")
    with monkeypatch.context() as patch:
        patch.setattr(Path, "unlink", unlink)
        with pytest.raises(GlucoscopeError, match="could not be erased"):
            delete_person(workspace, shelf.id_of("Kim"))
    assert (shelf.names(), b"07:05" in everything_in(own_home)) == (["Kim"], True)
    open_in_place()
    assert b"07:05" not in everything_in(own_home)


def open_files_in(folder):
    return [path for link in Path("/proc/self/fd").iterdir() if (path := link.resolve()).is_relative_to(folder)]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs a list of open files")
def test_no_file_of_a_batch_is_open_while_it_is_discarded_even_during_an_upload(workspace, monkeypatch):
    class Interrupted(io.BytesIO):
        def read(self, size):
            batches.discard(BATCH)
            return super().read(size)

    def rmdir(*given, **more):
        still_open.extend(path for path in open_files_in(batches.folder(BATCH)) if not path.is_dir())
        real_rmdir(*given, **more)

    batches, still_open, real_rmdir = Batches(workspace), [], os.rmdir
    monkeypatch.setattr(os, "rmdir", rmdir)
    with pytest.raises(GlucoscopeError, match="no longer waiting"):
        batches.receive(BATCH, "log", Interrupted(b"time"), 4)
    assert (still_open, list((workspace.folder / "uploads").iterdir())) == ([], [])


def test_a_batch_is_not_discarded_while_a_page_reads_its_files(shelf, workspace, monkeypatch):
    def read_once(path, *given):
        discarding.start()
        discarding.join(0.2)
        were_there.append(path.exists())
        return real_read_once(path, *given)

    batch = shelf.drop({"log": AMBIGUOUS_DATES})
    discarding = threading.Thread(target=Batches(workspace).discard, args=[BATCH])
    were_there, real_read_once = [], uploads._read_once
    monkeypatch.setattr(uploads, "_read_once", read_once)
    uploads.status_of(workspace, batch)
    discarding.join()
    assert (were_there, Batches(workspace).all()) == ([True], [])
