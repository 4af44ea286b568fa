"""A file opened in place is known by its path, and another person's file can be saved under the same one.

So each decision about such a file carries a witness: a hash of the readings near it. The decision holds for any file
at that path that has those readings, such as a later export, and for no other.
"""

import hashlib
import json
from functools import partial

import numpy as np
import pandas as pd

from glucoscope.core.cache import Cache
from glucoscope.core.kinds import GLUCOSE_KINDS
from glucoscope.core.record import Record
from glucoscope.storage.library import Library
from glucoscope.storage.queries import stretches_from

_READINGS_EACH_SIDE = 25

_DECISIONS = """
    SELECT 'exclusions' AS source, rowid, id, stretches, witness FROM exclusions WHERE person_id = ?1
    UNION ALL SELECT 'notes', rowid, id, stretches, witness FROM notes WHERE person_id = ?1
    UNION ALL SELECT 'settings', rowid, name, '[]', witness FROM settings WHERE person_id = ?1
"""


def foreign_decisions(library: Library, person_id: str, record: Record, cache: Cache) -> set[str]:
    """The ids of exclusions and notes, and the names of settings, that were about someone else's readings.

    A decision with no witness yet was just made about this record, and is given one.
    """
    foreign = set()
    for decision in library.select(_DECISIONS, person_id):
        witness = decision["witness"]
        if not witness:
            starts = [stretch.start for stretch in stretches_from(decision["stretches"])]
            witness = _witness(record, min(starts, default=record.span.end))
            with library.changing() as change:
                statement = f"UPDATE {decision['source']} SET witness = ? WHERE rowid = ?"
                change.execute(statement, witness, decision["rowid"])
        if not cache.remember(witness, partial(_holds, witness, record)):
            foreign.add(decision["id"])
    return foreign


def _witness(record: Record, moment: pd.Timestamp) -> str:
    times = _readings(record).time
    middle = times.searchsorted(moment)
    near = times.iloc[max(middle - _READINGS_EACH_SIDE, 0) : middle + _READINGS_EACH_SIDE]
    first = min(near, default=moment).isoformat()
    last = max(near, default=moment).isoformat()
    return json.dumps([first, last, _hash_between(record, first, last)])


def _holds(witness: str, record: Record) -> bool:
    first, last, expected = json.loads(witness)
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
