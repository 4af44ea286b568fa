"""Fetching connected sites in the background of the owner's server, which is one process."""

import threading
import time

from dashboard.server.guards import log
from glucoscope.core.errors import GlucoscopeError, describe_fault
from glucoscope.storage.sites.connection import connection_of
from glucoscope.storage.sites.fetching import Fetching, refresh
from glucoscope.storage.workspace import Workspace

EVERY_S = 180
THREAD_NAME = "refresh"

_under_way: dict[str, Fetching] = {}
_asked_for: set[str] = set()
_last_started: dict[str, float] = {}


def under_way(person_id: str) -> Fetching | None:
    """A routine recheck does not count, so that pages show new data without waiting for it."""
    fetching = _under_way.get(person_id)
    if fetching and fetching.is_rechecking and person_id not in _asked_for:
        return None
    return fetching


def start(workspace: Workspace, person_id: str, is_routine: bool = False) -> None:
    """Unless it is under way."""
    if not is_routine:
        _asked_for.add(person_id)
    fetching = Fetching()
    if _under_way.setdefault(person_id, fetching) is fetching:
        _last_started[person_id] = time.time()
        threading.Thread(target=_run, name=THREAD_NAME, args=(workspace, person_id, fetching), daemon=True).start()


def start_if_due(workspace: Workspace, person_id: str) -> None:
    connection = connection_of(workspace.library, person_id)
    if connection is None or connection.progress.is_refused or connection.progress.is_paused:
        return
    last_try = max(connection.progress.tried_at, _last_started.get(person_id, 0))
    if time.time() - last_try >= EVERY_S:
        start(workspace, person_id, is_routine=True)


def _run(workspace: Workspace, person_id: str, fetching: Fetching) -> None:
    try:
        refresh(workspace.library, person_id, fetching, is_routine=person_id not in _asked_for)
    except GlucoscopeError:  # it is stored with the connection, and the pages show it
        pass
    except Exception as error:
        log.error("Unexpected %s", describe_fault(error))
    finally:
        _asked_for.discard(person_id)
        del _under_way[person_id]
