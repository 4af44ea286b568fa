import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.clinic import access_log
from glucoscope.storage.clinic.access_log import AccessLog, Action, LogFilter
from glucoscope.storage.clinic.acting import Actor, acting_as

NOON = datetime(2025, 3, 3, 12, tzinfo=UTC)


@pytest.fixture
def log(tmp_path):
    (tmp_path / "clinic").mkdir()
    return AccessLog(tmp_path)


@pytest.fixture
def add_at(log, monkeypatch):
    def add(minute, user, *event):
        monkeypatch.setattr(access_log, "now", lambda: NOON + timedelta(minutes=minute))
        with acting_as(Actor(user, False)):
            log.add(*event)

    return add


def test_a_home_that_is_no_clinics_gets_no_log(tmp_path):
    log = AccessLog(tmp_path / "home")
    log.add(Action.VIEW, "p1")
    assert (log.rows(), log.count(), log.ids_of("p1"), (tmp_path / "home").exists()) == ([], 0, ["p1"], False)


def test_a_visit_has_one_row_and_every_export_has_its_own(log, add_at):
    for minute, user, person in [(0, "ana", "p1"), (1, "ben", "p1"), (2, "ana", "p2"), (29, "ana", "p1")]:
        add_at(minute, user, Action.VIEW, person)
    add_at(30, "ana", Action.VIEW, "p1")
    add_at(31, "ana", Action.EXPORT, "p1", "csv")
    add_at(31, "ana", Action.EXPORT, "p1", "csv")
    assert log.rows()[::-1] == [
        ("2025-03-03T12:00:00+00:00", "ana", "view", "p1", ""),
        ("2025-03-03T12:01:00+00:00", "ben", "view", "p1", ""),
        ("2025-03-03T12:02:00+00:00", "ana", "view", "p2", ""),
        ("2025-03-03T12:30:00+00:00", "ana", "view", "p1", ""),
        *[("2025-03-03T12:31:00+00:00", "ana", "export", "p1", "csv")] * 2,
    ]


def test_rows_are_filtered_by_user_action_person_and_time(log, add_at):
    add_at(0, "ana", Action.VIEW, "p1")
    add_at(1, "ben", Action.VIEW, "p2")
    add_at(2, "ben", Action.MERGE, "p1", "p2")
    add_at(3, "ana", Action.MERGE, "p2", "p3")

    def minutes(**wanted):
        return [int(row.time[14:16]) for row in log.rows(LogFilter(**wanted))]

    assert (minutes(user="ben"), minutes(actions=["view"]), minutes(people=["p1"])) == ([2, 1], [1, 0], [2, 0])
    assert minutes(since=NOON + timedelta(minutes=1), before=NOON + timedelta(minutes=3)) == [2, 1]
    assert (log.count(LogFilter(user="ana")), len(log.rows(latest=3)), log.users()) == (2, 3, ["ana", "ben"])
    assert (log.ids_of("p3"), log.ids_of("p1")) == (["p3", "p2", "p1"], ["p1"])


@pytest.mark.parametrize(
    "statement",
    ["UPDATE log SET user = 'x'", "DELETE FROM log", "REPLACE INTO log VALUES (1, '', 'x', '', '', '')"],
)
def test_no_row_can_be_changed_or_taken_out(log, statement):
    log.add(Action.SIGN_IN, user="ana")
    with closing(sqlite3.connect(log.path)) as file, pytest.raises(sqlite3.IntegrityError, match="append-only"):
        file.execute(statement)
    assert log.path.stat().st_mode & 0o077 == 0


def test_processes_that_start_the_log_together_lose_no_row_and_share_one_visit(log):
    script = """if True:
        import pathlib, sys
        from glucoscope.storage.clinic.access_log import AccessLog, Action
        for number in range(10):
            AccessLog(pathlib.Path(sys.argv[1])).add(Action.VIEW, f"p{number}", user="ana")
            AccessLog(pathlib.Path(sys.argv[1])).add(Action.CHANGE, "p1", user="ana")
    """
    writers = [subprocess.Popen([sys.executable, "-c", script, log.home]) for _ in range(3)]
    assert [writer.wait() for writer in writers] == [0, 0, 0]
    assert (log.count(LogFilter(actions=["view"])), log.count(LogFilter(actions=["change"]))) == (10, 30)


def test_a_damaged_log_refuses(log):
    log.path.write_bytes(b"not a database" * 100)
    with pytest.raises(GlucoscopeError, match="access log cannot be used"):
        log.add(Action.VIEW, "p1")
