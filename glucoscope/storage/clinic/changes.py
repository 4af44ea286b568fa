"""Logging whom a change to a clinic's library touched.

SQLite itself says so, through temporary triggers on every table with a `person_id`. So a new table or statement is
logged without being told to.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from glucoscope.storage.clinic.access_log import AccessLog, Action, Event
from glucoscope.storage.queries import Change

_PEOPLE = "people"
_FROM_A_SITE = "site"
_ROWS_OF = {"INSERT": ["NEW"], "UPDATE": ["OLD", "NEW"], "DELETE": ["OLD"]}
# How far fetching and watching have come is stored also when they find nothing.
_ONLY_WHEN = {
    ("sites", "INSERT"): "NOT EXISTS (SELECT 1 FROM sites WHERE person_id = NEW.person_id AND url = NEW.url)",
    ("watched_folders", "UPDATE"): "NEW.path != OLD.path",
}


@contextmanager
def logging_changes(log: AccessLog, change: Change) -> Iterator[None]:
    """Inside the transaction, so that a change which cannot be logged is not made."""
    if not log.is_kept:
        yield
        return
    tables_by_person: dict[str, set[str]] = defaultdict(set)
    change.index.create_function("touched", 2, lambda person_id, table: tables_by_person[person_id].add(table))
    for table in [_PEOPLE, *_tables_about_people(change)]:
        for event in _ROWS_OF:
            change.index.execute(_trigger(table, event))
    yield
    log.add_all(_events(change, tables_by_person))


def _tables_about_people(change: Change) -> list[str]:
    rows = change.select(
        """SELECT tables.name FROM sqlite_master AS tables JOIN pragma_table_info(tables.name) AS columns
        WHERE tables.type = 'table' AND columns.name = 'person_id'"""
    )
    return [row["name"] for row in rows]


def _trigger(table: str, event: str) -> str:
    calls = []
    for row in _ROWS_OF[event]:
        person = f"{row}.id" if table == _PEOPLE else f"{row}.person_id"
        what = f"iif({row}.site_part = '', 'files', '{_FROM_A_SITE}')" if table == "files" else f"'{table}'"
        calls.append(f"touched({person}, {what})")
    return f"""CREATE TEMP TRIGGER log_{event}_{table} BEFORE {event} ON main.{table}
        WHEN {_ONLY_WHEN.get((table, event), "TRUE")} BEGIN SELECT {", ".join(calls)}; END"""


def _events(change: Change, tables_by_person: dict[str, set[str]]) -> Iterator[Event]:
    """Nothing is logged of the simulated people, who are not in the library."""
    for person_id, tables in tables_by_person.items():
        if person_id in change.merged_into:
            yield Event(Action.MERGE, person_id, change.merged_into[person_id])
        elif tables == {_FROM_A_SITE} and not change.deleted_ids:
            yield Event(Action.REFRESH, person_id)
        elif change.has_person(person_id):
            yield Event(Action.CHANGE, person_id, " ".join(sorted(tables)))
        elif _PEOPLE in tables:
            yield Event(Action.DELETE, person_id)
