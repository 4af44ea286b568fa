"""Each author's latest review of a person, with the data that the person had then."""

import json
from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import NamedTuple

from glucoscope.core.authorship import Authorship
from glucoscope.storage.authors import authorship_in, authorship_now, current_author
from glucoscope.storage.queries import Change, Queries, new_id

# A file's id, or a site's key: a site's parts come and go, and what is new in them shows in the last day.
_SOURCE = "iif(files.site_part = '', files.id, substr(files.site_part, 1, instr(files.site_part, ':') - 1))"
_COLUMNS = f"""person_id, author, written_at, last_day, EXISTS (
    SELECT 1 FROM files WHERE files.person_id = reviews.person_id AND NOT instr(reviews.sources, {_SOURCE})
) AS has_new_sources"""
_WANTED = "person_id IN (SELECT value FROM json_each(?1)) AND id NOT IN (SELECT value FROM json_each(?2))"


class DataSeen(NamedTuple):
    last_day: str  # with data, as YYYY-MM-DD; empty if there was none
    sources: list[str]

    @classmethod
    def now(cls, index: Queries, person_id: str, last_data: date | None) -> "DataSeen":
        rows = index.select(f"SELECT DISTINCT {_SOURCE} AS source FROM files WHERE person_id = ?", person_id)
        return cls(_day_of(last_data), [row["source"] for row in rows])

    def within(self, other: "DataSeen") -> "DataSeen":
        return DataSeen(min(self.last_day, other.last_day), [one for one in self.sources if one in other.sources])


class ReviewMark(NamedTuple):
    authorship: Authorship
    last_day: str
    has_new_sources: bool

    def is_outdated(self, last_data: date | None) -> bool:
        """A file has come since, even one of earlier days, or the data now reach a later day."""
        return self.has_new_sources or _day_of(last_data) > self.last_day


def review_marks(index: Queries, person_id: str, ignored_ids: Collection[str] = ()) -> list[ReviewMark]:
    """The newest first."""
    return _marks(index, [person_id], ignored_ids)[person_id]


def latest_and_own_marks(
    index: Queries, person_ids: Collection[str], ignored_ids: Collection[str]
) -> dict[str, list[ReviewMark]]:
    """For each person, the latest by anyone and then, if that is another, the current author's."""
    latest = f"SELECT max(rowid) FROM reviews WHERE {_WANTED} GROUP BY person_id"
    return _marks(index, person_ids, ignored_ids, f"author = ?3 OR rowid IN ({latest})", current_author())


def mark_reviewed(change: Change, person_id: str, seen: DataSeen) -> None:
    unmark_reviewed(change, person_id)
    change.index.execute(
        "INSERT INTO reviews (id, person_id, author, written_at, last_day, sources) VALUES (?, ?, ?, ?, ?, ?)",
        (new_id(), person_id, *authorship_now(), seen.last_day, " ".join(seen.sources)),
    )


def unmark_reviewed(change: Change, person_id: str) -> None:
    change.index.execute("DELETE FROM reviews WHERE person_id = ? AND author = ?", (person_id, current_author()))


def merge_review_marks(change: Change, source_id: str, target_id: str) -> None:
    """Whoever reviewed both has seen the files of both. For the others, the files of one are new."""
    change.index.execute(
        """UPDATE reviews SET
            sources = reviews.sources || ' ' || other.sources,
            last_day = min(reviews.last_day, other.last_day),
            written_at = min(reviews.written_at, other.written_at)
        FROM reviews AS other
        WHERE reviews.person_id = ? AND other.person_id = ? AND other.author = reviews.author""",
        (target_id, source_id),
    )


def _marks(
    index: Queries, person_ids: Collection[str], ignored_ids: Collection[str], condition: str = "TRUE", *values: str
) -> dict[str, list[ReviewMark]]:
    query = f"SELECT {_COLUMNS} FROM reviews WHERE {_WANTED} AND ({condition}) ORDER BY rowid DESC"
    marks = defaultdict(list)
    for row in index.select(query, json.dumps(list(person_ids)), json.dumps(list(ignored_ids)), *values):
        marks[row["person_id"]].append(ReviewMark(authorship_in(row), row["last_day"], bool(row["has_new_sources"])))
    return marks


def _day_of(time: date | None) -> str:
    return "" if time is None else f"{time:%Y-%m-%d}"
