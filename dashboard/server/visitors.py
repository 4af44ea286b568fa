"""On a hosted server each browser has a workspace of its own, behind a cookie."""

import hashlib
import os
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import flask

from glucoscope.folders import DAY_S, idle_s, logging_failed_erasure
from glucoscope.jobs.caching import erase_cache
from glucoscope.storage.space import Allowance, NoSpace, VisitorSpace
from glucoscope.storage.workspace import Workspace

COOKIE = "glucoscope"
IDLE_S = DAY_S

_COOKIE_LASTS_S = 30 * DAY_S
_KEY = re.compile(r"[\w-]{43}", re.ASCII)
_FOLDER_NAME_LENGTH = 32


@dataclass(frozen=True)
class Visitors:
    folder: Path
    allowance: Allowance

    def install(self, server: flask.Flask) -> None:
        server.before_request(self._identify)
        server.after_request(_hand_out_cookie)

    def current_workspace(self) -> Workspace:
        folder = self._folder_of(flask.g.visitor_key)
        if flask.g.sent_cookie:
            return self._workspace(folder)
        return Workspace(folder, self.folder / "cache", space=NoSpace())

    def workspaces(self) -> list[Workspace]:
        """Those that are still in use. The others are erased."""
        folders = (self.folder / "visitors").glob("[0-9a-f]" * _FOLDER_NAME_LENGTH)
        return [self._workspace(folder) for folder in folders if _is_kept(folder)]

    def _identify(self) -> None:
        key = flask.request.cookies.get(COOKIE, "")
        flask.g.sent_cookie = bool(_KEY.fullmatch(key))
        flask.g.visitor_key = key if flask.g.sent_cookie else secrets.token_urlsafe(32)
        folder = self._folder_of(flask.g.visitor_key)
        if _is_kept(folder):
            with suppress(FileNotFoundError):
                os.utime(folder)

    def _folder_of(self, key: str) -> Path:
        # Named by a hash, so that seeing the server's folders gives nobody a cookie.
        return self.folder / "visitors" / hashlib.sha256(key.encode()).hexdigest()[:_FOLDER_NAME_LENGTH]

    def _workspace(self, folder: Path) -> Workspace:
        return Workspace(folder, self.folder / "cache", space=VisitorSpace(folder, self.allowance))


def _is_kept(folder: Path) -> bool:
    try:
        if idle_s(folder) < IDLE_S:
            return True
    except FileNotFoundError:  # there is no folder until something is stored
        return False
    with logging_failed_erasure():
        erase_cache(folder)
    return False


def _hand_out_cookie(response: flask.Response) -> flask.Response:
    """Only with a page. On a script or a style it could end up in a shared cache."""
    request = flask.request
    if response.mimetype == "text/html" and response.status_code == 200 and request.method == "GET":
        is_secure = request.is_secure or request.headers.get("X-Forwarded-Proto") == "https"
        response.set_cookie(
            COOKIE,
            flask.g.visitor_key,
            max_age=_COOKIE_LASTS_S,
            httponly=True,
            samesite="Lax",
            secure=is_secure,
        )
    return response
