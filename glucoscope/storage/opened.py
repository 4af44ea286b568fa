"""People read in place. Their files are never copied, and their answers do not outlive the program.

Such a file is known by its path, and another person's file can be saved under the same one. So each decision about it
carries a hash of the readings near it, and holds only for a file that has those readings, such as a later export.
"""

import hashlib
import json
import secrets
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from glucoscope.core.cache import Cache
from glucoscope.core.kinds import GLUCOSE_KINDS
from glucoscope.core.record import Record
from glucoscope.core.trials import ResponseTrials
from glucoscope.jobs.caching import ResultCache
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.paths import assemble, group_subjects, identity
from glucoscope.storage.library import Library
from glucoscope.storage.queries import stretches_from

_READINGS_EACH_SIDE = 25


@dataclass(frozen=True)
class Opened:
    id: str  # the same for the same path, so that bookmarks and exclusions are found again
    data: Record | ResponseTrials
    files: list[tuple[FileContents, Subject]]
    paths: list[Path]  # of the files, in the same order
    cache: ResultCache  # in memory only


def open_people(read: Iterable[tuple[Path, FileContents]]) -> list[Opened]:
    contents_at = {path.resolve(): contents for path, contents in read}
    subjects = [(path, subject) for path, contents in contents_at.items() for subject in contents.subjects]
    people = []
    for group in group_subjects(subjects):
        first_path, first = group[0]
        person_id = f"o{_short_hash(identity(first_path, first.key, first.belongs_to))}"
        data = assemble(first.name, [subject for _, subject in group])
        files = [(contents_at[path], subject) for path, subject in group]
        cache = ResultCache(f"{person_id}:{secrets.token_hex(8)}")
        people.append(Opened(person_id, data, files, [path for path, _ in group], cache))
    return people


def foreign_decisions(library: Library, person_id: str, record: Record, cache: Cache) -> set[str]:
    """The ids of exclusions and notes, and the names of settings, that were about someone else's readings.

    A decision with no hash yet was just made about this record, and is given one.
    """
    foreign = set()
    for decision in library.decisions(person_id):
        readings_hash = decision["readings_hash"]
        if not readings_hash:
            starts = [stretch.start for stretch in stretches_from(decision["stretches"])]
            readings_hash = _hash_near(record, min(starts, default=record.span.end))
            with library.changing() as change:
                change.set_readings_hash(decision, readings_hash)
        if not cache.remember(readings_hash, partial(_holds, readings_hash, record)):
            foreign.add(decision["id"])
    return foreign


def _hash_near(record: Record, moment: pd.Timestamp) -> str:
    times = _readings(record).time
    middle = times.searchsorted(moment)
    near = times.iloc[max(middle - _READINGS_EACH_SIDE, 0) : middle + _READINGS_EACH_SIDE]
    first = min(near, default=moment).isoformat()
    last = max(near, default=moment).isoformat()
    return json.dumps([first, last, _hash_between(record, first, last)])


def _holds(readings_hash: str, record: Record) -> bool:
    first, last, expected = json.loads(readings_hash)
    return _hash_between(record, first, last) == expected


def _hash_between(record: Record, first: str, last: str) -> str:
    readings = _readings(record)
    between = readings[readings.time.between(pd.Timestamp(first), pd.Timestamp(last))]
    seconds = between.time.to_numpy("datetime64[s]").astype(np.int64)
    mgdl = between.value.round().to_numpy(np.int64)
    return hashlib.sha256(seconds.tobytes() + mgdl.tobytes()).hexdigest()


def _readings(record: Record) -> pd.DataFrame:
    rows = record.rows
    return rows.loc[rows.kind.isin(GLUCOSE_KINDS), ["time", "value"]].dropna().sort_values(["time", "value"])


def _short_hash(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:12]
