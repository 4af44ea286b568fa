"""Whose data a request may see: the owner's, or the visitor's own workspace."""

import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

import flask

from dashboard.web.access import TokenGuard, owners_token
from dashboard.web.visitors import Visitors
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.batches import Batches
from glucoscope.store.opened import Opened
from glucoscope.store.space import Allowance
from glucoscope.store.tidying import erase_leftovers
from glucoscope.store.workspace import Workspace, owners_workspace

_TIDY_EVERY_S = 300


@dataclass(frozen=True)
class Site:
    """A hosted site keeps to its own folder, so it never sees the library of whoever runs it."""

    home: Path
    hosted: bool = False
    opened: Sequence[Opened] = ()
    allowance: Allowance = field(default_factory=Allowance)

    @property
    def folder(self) -> Path:
        return self.home / "hosted" if self.hosted else self.home

    @cached_property
    def guard(self) -> TokenGuard:
        return TokenGuard(owners_token(self.home))

    def install(self, server: flask.Flask) -> None:
        server.extensions["site"] = self
        if self.hosted:
            self._visitors.install(server)
        else:
            self.guard.install(server)

    def workspace(self) -> Workspace:
        return self._visitors.current_workspace() if self.hosted else self._owners_workspace

    def tidy(self) -> None:
        """Erase idle visitors, and whatever a killed upload, import or run left behind."""
        erase_leftovers(self.folder)
        for workspace in self._visitors.workspaces() if self.hosted else [self._owners_workspace]:
            with suppress(OSError, GlucoscopeError):  # a page says what is wrong with a library
                erase_leftovers(workspace.folder)
                Batches(workspace).expire()
                workspace.library.recover()

    def keep_tidy(self) -> None:
        def repeat() -> None:
            while True:
                self.tidy()
                time.sleep(_TIDY_EVERY_S)

        threading.Thread(target=repeat, daemon=True).start()

    @cached_property
    def _owners_workspace(self) -> Workspace:
        return owners_workspace(self.home, self.opened)

    @property
    def _visitors(self) -> Visitors:
        return Visitors(self.folder, self.allowance)


def current_site() -> Site:
    return flask.current_app.extensions["site"]


def current_workspace() -> Workspace:
    return current_site().workspace()
