"""Finding the owner's server that already runs, so that a second double-click opens it and starts no other."""

from pathlib import Path

from filelock import FileLock, Timeout

from glucoscope.folders import private, replacing


class RunningServer:
    """Its port is in a file, which counts for as long as the server holds the lock beside it."""

    def __init__(self, home: Path) -> None:
        self._path = private(home / "secrets") / "serve-port"
        self._lock = FileLock(self._path.with_suffix(".lock"), blocking=False)
        self.starting = FileLock(self._path.with_suffix(".starting"))  # held from `port` to `announce`

    def port(self) -> int | None:
        try:
            with self._lock:
                return None
        except Timeout:
            return int(self._path.read_text(encoding="ascii"))

    def announce(self, port: int) -> None:
        """For as long as this object lives."""
        with replacing(self._path) as file:
            file.write(str(port).encode())
        self._lock.acquire()
