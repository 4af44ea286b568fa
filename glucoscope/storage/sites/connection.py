"""What is stored about a connected site. The token is in a file of its own, which only its owner can read."""

import hashlib
import json
from dataclasses import asdict, dataclass, field

from glucoscope.core.language.stored import from_json, to_json
from glucoscope.folders import private, replacing
from glucoscope.storage.library import Library
from glucoscope.storage.queries import Change, Queries, StoredFile, earlier_zone


@dataclass
class Cursors:
    """How far fetching has come. The dictionaries are by collection."""

    newest_s: dict[str, int] = field(default_factory=dict)  # the time of the newest document so far
    unfetched: dict[str, list[list[int]]] = field(default_factory=dict)  # the stretches that a break left
    recent_count: dict[str, int] = field(default_factory=dict)  # how many documents the last days had
    # Where rechecking goes on, in the last month and before it.
    last_month_s: dict[str, int] = field(default_factory=dict)
    older_s: dict[str, int] = field(default_factory=dict)
    rechecked_at: float = 0
    profiles_rechecked_at: float = 0
    lost_until_s: int = 0  # the newest document that the site has lost and we keep


@dataclass
class Progress:
    cursors: Cursors = field(default_factory=Cursors)
    is_whole_fetch_due: bool = True
    tried_at: float = 0
    succeeded_at: float = 0
    problem: str = ""  # of the last try
    is_refused: bool = False  # nothing more is asked until there is a new token
    is_paused: bool = False  # the owner cancelled, so nothing starts by itself

    @classmethod
    def parse(cls, text: str) -> "Progress":
        stored = json.loads(text)
        stored["problem"] = from_json(stored.get("problem", ""))
        return cls(Cursors(**stored.pop("cursors")), **stored)


@dataclass(frozen=True)
class Connection:
    person_id: str
    url: str
    timezone: str
    progress: Progress

    @property
    def key(self) -> str:
        """Tells this site's stored parts from those of one that was connected before."""
        return hashlib.sha256(self.url.encode()).hexdigest()[:12]

    def parts(self, library: Queries) -> list[StoredFile]:
        return [file for file in library.files(self.person_id) if file.site == self.key]

    def current_zone(self, library: Queries) -> str:
        """It may have been corrected since the site was connected."""
        return earlier_zone(self.parts(library)) or self.timezone

    def save(self, change: Change) -> None:
        progress = asdict(self.progress) | {"problem": to_json(self.progress.problem)}
        change.save_site(self.person_id, self.url, self.timezone, progress)


def connections(library: Queries) -> list[Connection]:
    return [Connection(person_id, url, zone, Progress.parse(text)) for person_id, url, zone, text in library.sites()]


def connection_of(library: Queries, person_id: str) -> Connection | None:
    return next((connection for connection in connections(library) if connection.person_id == person_id), None)


def drop_connection(library: Library, change: Change, person_id: str) -> None:
    store_token(library, person_id, "")
    change.delete_site(person_id)


def token_of(library: Library, person_id: str) -> str:
    path = library.token_path(person_id)
    return path.read_text(encoding="ascii") if path.exists() else ""


def store_token(library: Library, person_id: str, token: str) -> None:
    path = library.token_path(person_id)
    if not token:
        path.unlink(missing_ok=True)
        return
    private(path.parent)
    with replacing(path) as file:
        file.write(token.encode("ascii"))
