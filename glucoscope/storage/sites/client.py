"""Asking a site. Only GET, with no redirect, no proxy and no second try."""

import json
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from http import HTTPStatus
from typing import TYPE_CHECKING, Any

from glucoscope.core.language.message import Message
from glucoscope.storage.sites.address import TOKEN_STEPS, Address, SiteError

if TYPE_CHECKING:  # every start loads this module, and few of them ask a site
    import httpx

Document = dict[str, Any]

CONNECT_S = 10
SILENCE_S = 40
LONGEST_ANSWER_S = 120
LARGEST_ANSWER_BYTES = 100_000_000

_NOT_NIGHTSCOUT = Message("That address answers, but not as a Nightscout site does.")
TOKEN_REFUSED = Message("The site refused the token. Connect with another one. {steps}", steps=TOKEN_STEPS)
SITE_CLOSED = Message("The site is closed to visitors. Connect with a token. {steps}", steps=TOKEN_STEPS)
_CUT_OFF = Message("The site's answer was cut off. Try again later.")
_TOO_SLOW = Message("The site is too slow to answer. Try again later.")


class TokenRefusedError(SiteError):
    """Asking again would make the site hold up every request from this address, the owner's too."""


@dataclass(frozen=True)
class Client:
    http: "httpx.Client"
    check_cancelled: Callable[[], None]

    def check_is_nightscout(self) -> None:
        status = self._get("status.json", {})
        if not isinstance(status, dict) or "version" not in status or "settings" not in status:
            raise SiteError(_NOT_NIGHTSCOUT)

    def may_write(self) -> bool:
        answer = self._get("verifyauth", {})
        rights = answer.get("message") if isinstance(answer, dict) else None
        if isinstance(rights, dict):
            return bool(rights.get("isAdmin") or rights.get("canWrite"))
        return rights == "OK"  # what sites before 14.1 tell an administrator

    def documents(self, collection: str, query: Mapping[str, str | int]) -> list[Document]:
        answer = self._get(f"{collection}.json", query)
        if answer is None:
            raise SiteError(
                Message("The site answered “null”, as it does when its database has a fault. Try again later.")
            )
        if not isinstance(answer, list) or not all(isinstance(document, dict) for document in answer):
            raise SiteError(_NOT_NIGHTSCOUT)
        return answer

    def _get(self, path: str, query: Mapping[str, str | int]) -> Any:
        """The library's own messages are dropped, since they can quote what was sent or received."""
        import httpx

        self.check_cancelled()
        try:
            with self.http.stream("GET", path, params=query) as response:
                self._check_status(response)
                content = self._content(response)
        except httpx.TimeoutException:
            raise SiteError(_TOO_SLOW) from None
        except httpx.ConnectError as error:
            raise SiteError(_why_unreachable(error)) from None
        except httpx.HTTPError:
            raise SiteError(_CUT_OFF) from None
        try:
            return json.loads(content)
        except (ValueError, RecursionError):
            was_cut = content.lstrip().startswith((b"[", b"{"))
            raise SiteError(_CUT_OFF if was_cut else _NOT_NIGHTSCOUT) from None

    def _check_status(self, response: "httpx.Response") -> None:
        status = response.status_code
        if status == HTTPStatus.UNAUTHORIZED:
            raise TokenRefusedError(TOKEN_REFUSED if "api-secret" in self.http.headers else SITE_CLOSED)
        if status == HTTPStatus.FORBIDDEN:  # never Nightscout's own answer
            raise SiteError(
                Message(
                    "The site's host refused to answer (HTTP 403). This happens while a site is stopped or has "
                    "used up its quota. Try again later."
                )
            )
        if response.is_redirect:
            raise SiteError(
                Message(
                    "The site sends visitors on to another address, and Glucoscope does not follow. Open the site "
                    "in a browser, and give the address that the browser then shows, with https:// if it has "
                    "that."
                )
            )
        if response.is_server_error or status == HTTPStatus.TOO_MANY_REQUESTS:
            raise SiteError(Message("The site is down or busy (HTTP {status}). Try again later.", status=status))
        if status != HTTPStatus.OK:
            raise SiteError(_NOT_NIGHTSCOUT)

    def _content(self, response: "httpx.Response") -> bytearray:
        deadline = time.monotonic() + LONGEST_ANSWER_S
        content = bytearray()
        for block in response.iter_bytes():
            self.check_cancelled()
            content += block
            if len(content) > LARGEST_ANSWER_BYTES:
                raise SiteError(Message("The site's answer does not end, so Glucoscope stopped reading it."))
            if time.monotonic() > deadline:
                raise SiteError(_TOO_SLOW)
        return content


@contextmanager
def client_for(address: Address, token: str, check_cancelled: Callable[[], None] = lambda: None) -> Iterator[Client]:
    import httpx

    address.check()
    headers = {"Accept": "application/json", "Accept-Encoding": "gzip", "User-Agent": "Glucoscope"}
    if token:
        headers["api-secret"] = token
    try:
        http = httpx.Client(
            base_url=f"{address.url}/api/v1/",
            headers=headers,
            timeout=httpx.Timeout(SILENCE_S, connect=CONNECT_S),
            verify=_trusted_certificates(),
            trust_env=False,
        )
    except httpx.InvalidURL:
        raise SiteError(
            Message("That is not a web address. Give the address that you use to open your site.")
        ) from None
    with http:
        yield Client(http, check_cancelled)


@cache
def _trusted_certificates() -> ssl.SSLContext:
    """Loading them takes longer than a request."""
    import httpx

    return httpx.create_ssl_context()


def _why_unreachable(error: BaseException | None) -> str:
    while error is not None:
        if isinstance(error, ssl.SSLCertVerificationError):
            return Message("The site's certificate cannot be trusted, so nothing was sent to it.")
        error = error.__cause__ or error.__context__
    return Message("The site cannot be reached. Check the address and your connection.")
