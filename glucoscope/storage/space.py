"""How much a workspace may store: all that fits for the owner, and a share of the server for a visitor."""

from dataclasses import dataclass
from pathlib import Path

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.folders import erase, size_of
from glucoscope.readers.limits import MB


class NoRoomError(GlucoscopeError):
    """Nothing more may be stored."""


class Space:
    """No limit but the disk's own."""

    def admit(self) -> None:
        """Raise unless this workspace may exist on disk."""

    def claim(self, size: int) -> None:
        """Raise unless this many more bytes of the user's own may be stored. The cache gives way to them."""

    def has_room(self, size: int) -> bool:
        """Whether this many more bytes may be cached."""
        return True


UNLIMITED = Space()


class NoSpace(Space):
    """For a browser that sent no cookie, and so could never find again what it stored."""

    def admit(self) -> None:
        raise NoRoomError(
            Message("This site needs a cookie to keep your files apart from other people's. Allow cookies, and reload.")
        )

    def claim(self, size: int) -> None:
        self.admit()

    def has_room(self, size: int) -> bool:
        return False


@dataclass(frozen=True)
class Allowance:
    visitor_bytes: int = 200 * MB
    total_bytes: int = 10_000 * MB
    visitors: int = 500


@dataclass(frozen=True)
class VisitorSpace(Space):
    """One of the folders that stand side by side, one for each visitor."""

    folder: Path
    allowance: Allowance

    def admit(self) -> None:
        if not self.folder.exists() and len(list(self.folder.parent.glob("*"))) >= self.allowance.visitors:
            raise _server_is_full()

    def claim(self, size: int) -> None:
        self.admit()
        if self._fits(size):
            return
        erase(self.folder / "cache")
        if not self._fits_own_share(size):
            megabytes = self.allowance.visitor_bytes // MB
            raise NoRoomError(
                Message(
                    "This does not fit in your {megabytes} MB of space here. Delete something first.",
                    megabytes=megabytes,
                )
            )
        if not self._fits(size):
            raise _server_is_full()

    def has_room(self, size: int) -> bool:
        return self.folder.exists() and self._fits(size)

    def _fits(self, size: int) -> bool:
        return self._fits_own_share(size) and size_of(self.folder.parent) + size <= self.allowance.total_bytes

    def _fits_own_share(self, size: int) -> bool:
        return size_of(self.folder) + size <= self.allowance.visitor_bytes


def _server_is_full() -> NoRoomError:
    return NoRoomError(Message("This server is full. Try again later, or run Glucoscope on your own computer."))
