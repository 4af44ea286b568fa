"""The owner's server answers only to a token, because every account on the computer can reach its port."""

import hashlib
import os
import secrets
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlencode

import flask
from filelock import FileLock

from glucoscope.folders import DAY_S, idle_s, private, replacing
from glucoscope.presentation.messages.translation import N_, _

LONGEST_COOKIE_S = 400 * DAY_S  # the most that browsers allow

_SINGLE_USE_LASTS_S = 600
_REFUSAL = N_(
    "This Glucoscope belongs to the person who started it. If that is you, start Glucoscope again, or open the address "
    "with “?token=” in it that `glucoscope serve` printed. This browser will then be remembered."
)


def owners_token(home: Path) -> str:
    """The same at every start, so that cookies and bookmarks go on working."""
    return os.environ.get("GLUCOSCOPE_TOKEN") or stored_secret(home, "serve-token")


def stored_secret(home: Path, name: str) -> str:
    """Made by the first process that asks for it."""
    path = private(home / "secrets") / name
    with FileLock(path.with_suffix(".lock")):
        if not path.exists() or not path.read_bytes().isalnum():
            with replacing(path) as file:
                file.write(secrets.token_hex(24).encode())
        return path.read_text(encoding="ascii")


class TokenGuard:
    def __init__(self, home: Path) -> None:
        self.token = owners_token(home)
        self._pass = _hash_of(f"cookie:{self.token}")
        # Browsers do not keep cookies apart by port, so each library's has a name of its own.
        self._cookie = f"glucoscope-{_hash_of(self._pass)[:8]}"
        self._single_use = home / "secrets" / "single-use"

    def single_use_token(self) -> str:
        """For starting a browser, whose command line other accounts can read. A second start can make one too."""
        token = secrets.token_hex(24)
        (private(self._single_use) / _hash_of(token)).touch()
        return token

    def install(self, server: flask.Flask) -> None:
        server.before_request(self._check)
        server.after_request(self._renew)

    def _check(self) -> flask.typing.ResponseReturnValue | None:
        request = flask.request
        if request.path == "/health":
            return None
        offered = request.args.get("token")
        flask.g.is_owner = self._is_known(request) or (offered is not None and self._accepts(offered))
        if not flask.g.is_owner:
            return flask.Response(_(_REFUSAL), 401, mimetype="text/plain")
        if offered is not None and request.method == "GET":
            return flask.redirect(_address_without_token(request))
        return None

    def _is_known(self, request: flask.Request) -> bool:
        has_cookie = _same(request.cookies.get(self._cookie, ""), self._pass)
        return has_cookie or _same(request.headers.get("Authorization", ""), f"token {self.token}")

    def _accepts(self, offered: str) -> bool:
        path = self._single_use / _hash_of(offered)
        with suppress(FileNotFoundError):
            is_fresh = idle_s(path) < _SINGLE_USE_LASTS_S
            path.unlink()
            return is_fresh
        return _same(offered, self.token)

    def _renew(self, response: flask.Response) -> flask.Response:
        if flask.g.get("is_owner") and response.mimetype == "text/html":
            response.set_cookie(self._cookie, self._pass, max_age=LONGEST_COOKIE_S, httponly=True, samesite="Lax")
        return response


def _hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _same(offered: str, expected: str) -> bool:
    return secrets.compare_digest(offered.encode(), expected.encode())


def _address_without_token(request: flask.Request) -> str:
    query = urlencode([(name, value) for name, value in request.args.items(multi=True) if name != "token"])
    return f"{request.base_url}?{query}" if query else request.base_url
