"""Which addresses may be contacted."""

import ipaddress
import re
import socket
from dataclasses import dataclass
from urllib.parse import parse_qs, urlsplit

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message

_OWN_NETWORKS = [
    ipaddress.ip_network(network)
    for network in ("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7")
]
# What follows a site's own address on one of its pages, or in its API.
_PAGE_PATH = re.compile(
    r"/(api|api3?-docs|admin|clock|food|pebble|profile|report|split)(/.*)?$|/[^/]*\.html$", re.IGNORECASE
)

# Translators: "Admin Tools", "Add new Subject", "readable" and "Access Token" are Nightscout's own words.
TOKEN_STEPS = Message(
    "To make a read-only token, open your site's menu and choose Admin Tools, then Add new "
    "Subject. Give it a name and the role “readable”, save it, and copy its Access Token."
)


class SiteError(GlucoscopeError):
    """A site cannot be read. Nothing stored is lost."""


@dataclass(frozen=True)
class Address:
    url: str  # with no token, no query and no final slash
    token: str = ""  # one that was pasted as part of the address

    @classmethod
    def parse(cls, text: str) -> "Address":
        """Messages never quote the text, which may hold a secret."""
        text = text.strip()
        try:
            parts = urlsplit(text if "://" in text else f"https://{text}")
            is_usable = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
        except ValueError:
            is_usable = False
        if not is_usable or re.search(r"\s", text):
            raise SiteError(Message("That is not a web address. Give the address that you use to open your site."))
        if "@" in parts.netloc:
            raise SiteError(
                Message(
                    "That address holds the API secret. Give the address without it, and a token. {steps}",
                    steps=TOKEN_STEPS,
                )
            )
        path = _PAGE_PATH.sub("", parts.path).rstrip("/")
        token = parse_qs(parts.query).get("token", [""])[0]
        return cls(f"{parts.scheme}://{parts.netloc.lower()}{path}", token)

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_encrypted(self) -> bool:
        return self.url.startswith("https://")

    def check(self) -> None:
        """Before every contact, since a name can come to stand for another address."""
        if not self.is_encrypted and not _is_on_own_network(self.host):
            raise SiteError(
                Message("Plain HTTP is only for this computer and your own network. Use the https:// address.")
            )


def _is_on_own_network(host: str) -> bool:
    try:
        places = socket.getaddrinfo(host, None)
    except (OSError, UnicodeError):
        return False
    addresses = [ipaddress.ip_address(place[4][0]) for place in places]
    return all(any(address in network for network in _OWN_NETWORKS) for address in addresses)
