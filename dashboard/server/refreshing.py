"""Fetching connected sites in the background."""

import threading
import time

from dashboard.server.guards import log
from dashboard.server.shared_fetching import SharedFetching
from glucoscope.core.errors import GlucoscopeError, describe_fault
from glucoscope.storage.clinic.acting import Actor, acting_as, current_actor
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
    if fetching is None:
        return SharedFetching(person_id).read()
    return fetching if _is_shown(person_id, fetching) else None


def cancel(person_id: str) -> None:
    if fetching := under_way(person_id):
        fetching.is_cancelled = True
        SharedFetching(person_id).cancel()


def start(workspace: Workspace, person_id: str, is_routine: bool = False) -> None:
    """Unless it is under way."""
    if not is_routine:
        _asked_for.add(person_id)
    fetching = Fetching()
    if _under_way.setdefault(person_id, fetching) is fetching:
        _last_started[person_id] = time.time()
        arguments = (workspace, person_id, fetching, current_actor())
        threading.Thread(target=_run, name=THREAD_NAME, args=arguments, daemon=True).start()


def start_if_due(workspace: Workspace, person_id: str) -> None:
    connection = connection_of(workspace.library, person_id)
    if connection is None or connection.progress.is_refused or connection.progress.is_paused:
        return
    last_try = max(connection.progress.tried_at, _last_started.get(person_id, 0))
    if time.time() - last_try >= EVERY_S:
        start(workspace, person_id, is_routine=True)


def _is_shown(person_id: str, fetching: Fetching) -> bool:
    return not fetching.is_rechecking or person_id in _asked_for


def _run(workspace: Workspace, person_id: str, fetching: Fetching, actor: Actor | None) -> None:
    shared = SharedFetching(person_id)
    fetching.on_page = lambda so_far: shared.publish(so_far, _is_shown(person_id, so_far))
    try:
        with shared.held(), acting_as(actor):
            fetching.on_page(fetching)
            refresh(workspace.library, person_id, fetching, is_routine=person_id not in _asked_for)
    except GlucoscopeError:  # it is stored with the connection, and the pages show it
        pass
    except Exception as error:
        log.error("Unexpected %s", describe_fault(error))
    finally:
        _asked_for.discard(person_id)
        del _under_way[person_id]
