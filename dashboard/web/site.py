"""Whose data a request may see: the owner's, or the visitor's own workspace."""

import hashlib
import os
import re
import secrets
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import flask

from glucoscope.model.errors import GlucoscopeError
from glucoscope.store import scratch, staging
from glucoscope.store.cache import erase_stale
from glucoscope.store.folders import erase
from glucoscope.store.memo import MEMO
from glucoscope.store.opened import Opened
from glucoscope.store.workspace import Workspace, owners_workspace

COOKIE = "glucoscope"
IDLE_S = 24 * 3600
QUOTA_BYTES = 200_000_000

_TIDY_EVERY_S = 300


@dataclass(frozen=True)
class Site:
    """A hosted site keeps to its own folder, so it never sees the library of whoever runs it."""

    home: Path
    hosted: bool = False
    opened: Sequence[Opened] = ()

    @property
    def folder(self) -> Path:
        return self.home / "hosted" if self.hosted else self.home

    def install(self, server: flask.Flask) -> None:
        server.extensions["site"] = self
        if self.hosted:
            server.before_request(self._identify)
            server.after_request(self._hand_out_cookie)

    def workspace(self) -> Workspace:
        if self.hosted:
            return Workspace(flask.g.visitor_folder, self.folder / "cache", quota_bytes=QUOTA_BYTES)
        return owners_workspace(self.home, self.opened)

    def tidy(self) -> None:
        """Erase idle visitors, and whatever a killed job, upload or import left behind."""
        for folder in (self.folder, *(self.folder / "visitors").glob("*")):
            with suppress(OSError, GlucoscopeError):
                if folder == self.folder or not _erase_if_idle(folder):
                    scratch.sweep(folder / "cache")
                    erase_stale(folder / "cache")
                    staging.erase_abandoned(folder)
                    Workspace(folder, folder).library.recover()

    def keep_tidy(self) -> None:
        def repeat() -> None:
            while True:
                self.tidy()
                time.sleep(_TIDY_EVERY_S)

        threading.Thread(target=repeat, daemon=True).start()

    def _identify(self) -> None:
        token = flask.request.cookies.get(COOKIE, "")
        flask.g.token = token if re.fullmatch(r"[\w-]{43}", token, re.ASCII) else secrets.token_urlsafe(32)
        # Named by a hash, so that seeing the server's folders gives nobody a cookie.
        folder = flask.g.visitor_folder = (
            self.folder / "visitors" / hashlib.sha256(flask.g.token.encode()).hexdigest()[:32]
        )
        with suppress(OSError):  # there is no folder until something is stored
            if not _erase_if_idle(folder):
                os.utime(folder)

    def _hand_out_cookie(self, response: flask.Response) -> flask.Response:
        """Only with a page. On a script or a style it could end up in a shared cache."""
        if response.mimetype == "text/html" and response.status_code == 200 and flask.request.method == "GET":
            secure = flask.request.is_secure or flask.request.headers.get("X-Forwarded-Proto") == "https"
            response.set_cookie(
                COOKIE, flask.g.token, max_age=30 * IDLE_S, httponly=True, samesite="Lax", secure=secure
            )
        return response


def current_site() -> Site:
    return flask.current_app.extensions["site"]


def current_workspace() -> Workspace:
    return current_site().workspace()


def _erase_if_idle(folder: Path) -> bool:
    idle = folder.stat().st_mtime < time.time() - IDLE_S
    if idle:
        MEMO.forget(str(folder))
        erase(folder)
    return idle
