"""Whose data a request may see: the owner's, the visitor's own workspace, or the library that a clinic shares."""

import threading
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from enum import Enum, auto
from functools import cached_property
from pathlib import Path

import flask
from filelock import FileLock, Timeout

from dashboard.server.access import TokenGuard
from dashboard.server.clinic import ClinicGuard
from dashboard.server.guards import log
from dashboard.server.visitors import Visitors
from glucoscope.core.errors import GlucoscopeError, describe_fault
from glucoscope.folders import ErasureError, logging_failed_erasure, private
from glucoscope.storage.clinic.sessions import USUAL_IDLE_MINUTES, Sessions
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.watching import add_new_exports
from glucoscope.storage.opened import Opened
from glucoscope.storage.space import Allowance
from glucoscope.storage.tidying import erase_leftovers
from glucoscope.storage.workspace import Workspace, owners_workspace

_TIDY_EVERY_S = 300
_WATCH_EVERY_S = 5


class Mode(Enum):
    OWNER = auto()
    VISITORS = auto()
    CLINIC = auto()


@dataclass(frozen=True)
class Site:
    """A hosted site keeps to its own folder, so it never sees the library of whoever runs it."""

    home: Path
    mode: Mode = Mode.OWNER
    opened: Sequence[Opened] = ()
    allowance: Allowance = field(default_factory=Allowance)
    behind_https: bool = False  # a clinic's, whose proxy is then trusted to say who is asking
    idle_minutes: int = USUAL_IDLE_MINUTES

    @property
    def hosted(self) -> bool:
        return self.mode is Mode.VISITORS

    @property
    def loopback_only(self) -> bool:
        return not (self.hosted or self.behind_https)

    @property
    def folder(self) -> Path:
        return self.home / "hosted" if self.hosted else self.home

    @cached_property
    def guard(self) -> TokenGuard:
        return TokenGuard(self.home)

    def install(self, server: flask.Flask) -> None:
        server.extensions["site"] = self
        if self.hosted:
            self._visitors.install(server)
        elif self.mode is Mode.CLINIC:
            ClinicGuard(self.home, Sessions(self.home, self.idle_minutes), self.behind_https).install(server)
        else:
            self.guard.install(server)

    def workspace(self) -> Workspace:
        return self._visitors.current_workspace() if self.hosted else self._owners_workspace

    def tidy(self) -> None:
        """Erase idle visitors, and whatever a killed upload, import or run left behind."""
        erase_leftovers(self.folder)
        for workspace in self._visitors.workspaces() if self.hosted else [self._owners_workspace]:
            # One workspace must not hold up the others.
            with suppress(OSError, GlucoscopeError), logging_failed_erasure():
                erase_leftovers(workspace.folder)
                for batches in Batches.both(workspace):
                    batches.expire()
                workspace.library.recover()

    def keep_tidy(self) -> None:
        """In the background, where the owner's watched folders are looked into as well."""
        _repeat(self.tidy, _TIDY_EVERY_S)
        if not self.hosted:
            _repeat(self.look_into_folders, _WATCH_EVERY_S)

    def look_into_folders(self) -> None:
        """One process at a time, or a clinic's two would both add a new export."""
        with suppress(Timeout), FileLock(private(self.home / "runs") / "watching.lock", blocking=False):
            add_new_exports(self._owners_workspace)

    @cached_property
    def _owners_workspace(self) -> Workspace:
        return owners_workspace(self.home, self.opened)

    @property
    def _visitors(self) -> Visitors:
        return Visitors(self.folder, self.allowance)


def site_for_procfile(home: Path, settings: Mapping[str, str]) -> Site:
    """The Procfile listens on every address, so a clinic's setting has to say that HTTPS is in front."""
    clinic = settings.get("GLUCOSCOPE_CLINIC", "")
    if not clinic:
        return Site(home, Mode.VISITORS)
    if clinic != "behind-https":
        raise GlucoscopeError("A clinic needs a proxy with HTTPS. Once it has one, set GLUCOSCOPE_CLINIC=behind-https.")
    minutes = settings.get("GLUCOSCOPE_IDLE_MINUTES") or str(USUAL_IDLE_MINUTES)
    if not minutes.isdecimal() or int(minutes) < 1:
        raise GlucoscopeError("GLUCOSCOPE_IDLE_MINUTES takes a whole number of minutes, from 1.")
    return Site(home, Mode.CLINIC, behind_https=True, idle_minutes=int(minutes))


def _repeat(chore: Callable[[], None], every_s: float) -> None:
    def run() -> None:
        while True:
            try:
                chore()
            except ErasureError as error:
                log.warning("%s", error)
            except GlucoscopeError:  # a page says what is wrong with a library
                pass
            except Exception as error:  # a thread's own traceback could quote health data
                log.error("Unexpected %s", describe_fault(error))
            time.sleep(every_s)

    threading.Thread(target=run, daemon=True).start()


def current_site() -> Site:
    return flask.current_app.extensions["site"]


def current_workspace() -> Workspace:
    return current_site().workspace()
