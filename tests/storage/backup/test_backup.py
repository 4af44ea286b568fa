import gzip
import io
import json
import random
import sqlite3
import tarfile
from contextlib import closing
from pathlib import PureWindowsPath
from types import SimpleNamespace

import pyrage
import pytest
from click.testing import CliRunner
from filelock import FileLock, Timeout

from glucoscope.cli.backup import backup
from glucoscope.cli.restore import restore
from glucoscope.storage.backup import encryption, making, restoring
from glucoscope.storage.backup.encryption import BackupError
from glucoscope.storage.backup.making import make_backup
from glucoscope.storage.backup.restoring import restore_backup
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.accounts import Accounts
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.workspace import owners_workspace
from tests.clinic import add_accounts
from tests.making import table_text
from tests.storage.shelving import Shelf, everything_in

PHRASE = "four plain words here"


@pytest.fixture(autouse=True)
def quick_age(monkeypatch):
    """A passphrase takes age a second, so each stands for a key here."""
    keys = {phrase: pyrage.x25519.Identity.generate() for phrase in (PHRASE, "a wrong one")}
    quick = SimpleNamespace(
        encrypt=lambda data, phrase: pyrage.encrypt(data, [keys[phrase].to_public()]),
        decrypt=lambda data, phrase: pyrage.decrypt(data, [keys[phrase]]),
    )
    monkeypatch.setattr(encryption, "age", quick)


@pytest.fixture
def file(shelf, tmp_path):
    shelf.add(table_text([101, 102]), "Ada.csv")
    return tmp_path / "backup.age"


@pytest.fixture
def new(tmp_path):
    return Shelf(owners_workspace(tmp_path / "new"), tmp_path / "files")


def contents(file):
    with tarfile.open(fileobj=io.BytesIO(encryption.age.decrypt(file.read_bytes(), PHRASE))) as archive:
        return {member.name: archive.extractfile(member).read() for member in archive}


def rewrite(file, files):
    """None stands for a link."""
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, data in files.items():
            member = tarfile.TarInfo(name)
            member.type, member.size = (tarfile.SYMTYPE, 0) if data is None else (tarfile.REGTYPE, len(data))
            archive.addfile(member, io.BytesIO(data or b""))
    file.write_bytes(encryption.age.encrypt(gzip.compress(packed.getvalue()), PHRASE))


def refused(new, file, words, phrase=PHRASE):
    before = set(file.parent.iterdir())
    with pytest.raises(BackupError, match=words):
        restore_backup(new.workspace.folder, file, phrase)
    assert set(file.parent.iterdir()) == before


def test_the_command_writes_a_tar_that_age_opens_with_the_passphrase(file, monkeypatch):
    monkeypatch.setattr(encryption, "age", pyrage.passphrase)
    said = CliRunner().invoke(backup, [str(file)], input=f"{PHRASE}\n{PHRASE}\n").stderr
    assert "People: 1" in said and "site tokens" in said
    assert table_text([101, 102]).encode() in contents(file).values()


def test_a_clinic_comes_back_with_its_accounts_log_and_waiting_files_but_no_secrets(own_home, file, new, monkeypatch):
    add_accounts(own_home)
    for name in ("clinic/inbox/7/0", "secrets/site-p1", "cache/p1/cache.db"):
        (own_home / name).parent.mkdir(parents=True, exist_ok=True)
        (own_home / name).write_text(name)
    with closing(sqlite3.connect(own_home / "clinic/busy.sqlite")) as busy:
        busy.executescript("PRAGMA journal_mode = WAL; CREATE TABLE t (x); INSERT INTO t VALUES ('saved');")
        busy.execute("INSERT INTO t VALUES ('not yet')")
        make_backup(own_home, file, PHRASE)
    assert {name.partition("/")[0] for name in contents(file)} == {"backup.json", "clinic", "library"}

    home = new.workspace.folder
    result = CliRunner().invoke(restore, [str(file)], env={"GLUCOSCOPE_HOME": str(home), "GLUCOSCOPE_PASSWORD": PHRASE})
    assert "People: 1" in result.stderr
    assert [row.action for row in AccessLog(home).rows(latest=2)] == ["restore", "backup"]
    assert new.values("Ada") == [101, 102]
    assert [account.name for account in Accounts(home).all()] == ["ana", "ben"]
    assert (home / "clinic/inbox/7/0").read_text() == "clinic/inbox/7/0"
    assert (home / "clinic/inbox/7/0").stat().st_mode & 0o077 == 0
    with closing(sqlite3.connect(home / "clinic/busy.sqlite")) as copy:
        assert copy.execute("SELECT x FROM t").fetchall() == [("saved",)]


def test_the_inbox_is_held_still_and_works_after_a_restore(own_home, shelf, file, new, monkeypatch):
    add_accounts(own_home)
    inbox = Inbox(shelf.workspace)
    _invitation, secret = inbox.invite(shelf.id_of("Ada"), 7)
    inbox.receive(secret, [("more.csv", io.BytesIO(table_text([103, 104], start=10).encode()))])
    add_clinic = making._add_clinic

    def while_locked(*arguments):
        with pytest.raises(Timeout):
            FileLock(own_home / "clinic/inbox.lock").acquire(timeout=0)
        add_clinic(*arguments)

    monkeypatch.setattr(making, "_add_clinic", while_locked)
    make_backup(own_home, file, PHRASE)
    restore_backup(new.workspace.folder, file, PHRASE)
    restored = Inbox(new.workspace)
    (waiting,) = restored.batches.root.glob("*/")
    restored.accept(waiting.name, restored.invitation_for(secret).person_id)
    assert new.values("Ada") == [101, 102, 103, 104]


def test_changes_during_a_backup_need_not_wait_and_are_in_it_whole(own_home, shelf, file, new, monkeypatch):
    add_originals = making._add_originals

    def then_change(*arguments):
        monkeypatch.setattr(making, "_add_originals", add_originals)
        damaged = add_originals(*arguments)
        shelf.add(table_text([201, 202]), "Bo.csv")
        delete_person(shelf.workspace, shelf.id_of("Ada"))
        return damaged

    monkeypatch.setattr(making, "_add_originals", then_change)
    make_backup(own_home, file, PHRASE)
    restore_backup(new.workspace.folder, file, PHRASE)
    assert (new.names(), new.values("Bo")) == (["Bo"], [201, 202])
    assert table_text([101, 102]).encode() not in everything_in(new.workspace.folder)
    assert not (new.workspace.folder / "clinic").exists()


def test_a_large_backup_has_volumes_and_none_may_be_missing_or_moved(own_home, file, new, monkeypatch):
    monkeypatch.setattr(encryption, "VOLUME_BYTES", 50_000)
    noise = random.Random(1).randbytes(300_000)
    (own_home / "clinic").mkdir()
    (own_home / "clinic/waiting").write_bytes(noise)
    make_backup(own_home, file, PHRASE)
    whole = file.read_bytes()
    first, second, third, *others, last = [
        encryption.AGE_HEADER + one for one in whole.split(encryption.AGE_HEADER)[1:]
    ]
    for wrong in (
        [first, second, third, *others],
        [first, third, second, *others, last],
        [first, third, *others, last],
    ):
        file.write_bytes(b"".join(wrong))
        refused(new, file, "damaged")
    file.write_bytes(whole)
    restore_backup(new.workspace.folder, file, PHRASE)
    assert (new.workspace.folder / "clinic/waiting").read_bytes() == noise


def test_a_wrong_passphrase_or_a_cut_file_changes_nothing(own_home, file, new):
    make_backup(own_home, file, PHRASE)
    refused(new, file, "passphrase is wrong", "a wrong one")
    whole = file.read_bytes()
    for length in (0, 10, 30, len(whole) // 2, len(whole) - 1):
        file.write_bytes(whole[:length])
        refused(new, file, "Nothing was changed")


@pytest.mark.parametrize(
    ("change", "words"),
    [
        *[
            ({name: b"x"}, "never puts")
            for name in ("../out", "clinic/../../out", "clinic/..", "/clinic/out", "secrets/session-key")
        ],
        ({"clinic/link": None}, "never puts"),
        ({"backup.json": json.dumps({"release": "0.10.0"}).encode()}, "newer Glucoscope"),
        ({"backup.json": b"[]"}, "not a Glucoscope backup"),
        ({"library/index.sqlite": b""}, "damaged"),
        ({"library/index.sqlite": bytes(60) + b"\0\0\0\xff"}, "newer Glucoscope"),
    ],
)
def test_an_archive_that_we_did_not_write_is_refused(own_home, file, new, change, words):
    make_backup(own_home, file, PHRASE)
    rewrite(file, contents(file) | change)
    refused(new, file, words)


@pytest.mark.parametrize("name", ["clinic/..\\..\\out", "clinic/D:out"])
def test_windows_has_more_ways_out_of_the_home(own_home, file, new, name, monkeypatch):
    monkeypatch.setattr(restoring, "PurePath", PureWindowsPath)
    make_backup(own_home, file, PHRASE)
    rewrite(file, contents(file) | {name: b"x"})
    refused(new, file, "never puts")


def test_a_home_that_holds_anyone_is_not_filled(own_home, shelf, file):
    make_backup(own_home, file, PHRASE)
    shelf.add(table_text([201, 202]), "Bo.csv")
    with pytest.raises(BackupError, match="not empty"):
        restore_backup(own_home, file, PHRASE)
    assert shelf.names() == ["Ada", "Bo"]


def test_what_a_killed_restore_left_is_erased_unless_it_still_runs(own_home, file, new, monkeypatch):
    make_backup(own_home, file, PHRASE)
    home = new.workspace.folder
    with monkeypatch.context() as killed, pytest.raises(ZeroDivisionError):
        killed.setattr(restoring, "erase", lambda path: None)
        killed.setattr(restoring.AccessLog, "add", lambda *_: 1 / 0)
        restore_backup(home, file, PHRASE)
    assert new.names() == []
    with FileLock(home / "restoring.lock"):
        new.workspace.tidy()
    assert b"Ada" in everything_in(home)
    new.workspace.tidy()
    assert b"Ada" not in everything_in(home)
    assert restore_backup(home, file, PHRASE) == 1


def test_a_failed_backup_leaves_the_earlier_one(own_home, file):
    make_backup(own_home, file, PHRASE)
    before = file.read_bytes(), set(file.parent.iterdir())
    (own_home / "clinic").mkdir()
    (own_home / "clinic/accounts.sqlite").write_text("no database, but long enough to be read as one")
    with pytest.raises(BackupError, match="cannot be copied"):
        make_backup(own_home, file, PHRASE)
    assert (file.read_bytes(), set(file.parent.iterdir())) == before


def test_a_damaged_original_is_reported_and_costs_nobody_else_their_backup(shelf, file, new):
    (original,) = shelf.workspace.library.originals.folder.iterdir()
    shelf.add(table_text([201, 202]), "Bo.csv")
    original.write_text("damaged")
    result = CliRunner().invoke(backup, [str(file)], env={"GLUCOSCOPE_PASSWORD": PHRASE})
    assert result.exit_code == 1 and "damaged or missing: 1" in result.stderr
    restore_backup(new.workspace.folder, file, PHRASE)
    assert new.values("Bo") == [201, 202]


def test_a_senseless_backup_is_refused(own_home, file, tmp_path):
    for home, target, phrase, words in [
        (tmp_path / "nowhere", file, PHRASE, "nothing to back up"),
        (own_home, own_home / "backup", PHRASE, "lost with it"),
        (own_home, tmp_path / "absent/backup", PHRASE, "no folder"),
        (own_home, tmp_path / "files/Ada.csv", PHRASE, "not an earlier backup"),
        (own_home, tmp_path / "files", PHRASE, "not an earlier backup"),
        (own_home, file, "short", "at least 8"),
    ]:
        with pytest.raises(BackupError, match=words):
            make_backup(home, target, phrase)
