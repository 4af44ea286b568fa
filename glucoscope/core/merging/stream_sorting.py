"""Which sensor readings are one stream: the same sensor exported again, or the next one by the same route."""

from dataclasses import dataclass
from itertools import count

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, epoch_minutes, nearest
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.merging.kept_rows import KeptRows
from glucoscope.core.merging.matching import SAME_GLUCOSE_MGDL, SAME_MINUTE
from glucoscope.core.readings import usual_interval_min
from glucoscope.core.rows import category_type

_UNNAMED_ROUTE = "Sensor"
_MOST_DISAGREEING_SHARE = 0.05  # an app may revise a few of its readings between two exports
_SAME_TURN_SHARE = 0.75  # of the interval: a reading that near to another competes for its place
_MOST_IN_ONE_MINUTE = 4  # a one-minute sensor in a repeated hour


@dataclass(frozen=True)
class _Growing:
    name: str
    route: str
    kept_rows: KeptRows


@dataclass(frozen=True)
class _Comparison:
    twin: Array  # for each offered reading, the same reading in the stream, or -1
    rival: Array  # where there is no twin, a different reading in its place, or -1

    @property
    def agrees(self) -> bool:
        rivals = (self.rival >= 0).sum()
        return bool(rivals <= _MOST_DISAGREEING_SHARE * (rivals + (self.twin >= 0).sum()))


class StreamSorter:
    def __init__(self, rows: pd.DataFrame) -> None:
        self._minutes = epoch_minutes(rows.time.to_numpy())
        self._mgdl = rows.value.to_numpy()
        self._is_second_pass = rows.fold.to_numpy() == 1
        self._given_names = rows.stream.array
        self._streams: list[_Growing] = []
        self._codes = np.zeros(len(rows), np.int32)

    def add(self, source: Array, route: str) -> Array:
        """Put one source's readings in a stream. For each, the row that stands for it there, or -1 if it is new."""
        route = self._given_names[source[0]] or route or _UNNAMED_ROUTE
        stream, twin = self._place(source, route)
        stream.kept_rows.add(source[twin < 0])
        self._codes[source] = 1 + self._streams.index(stream)
        return twin

    def names(self) -> pd.Categorical:
        """Each row's stream, which is empty for what is not a sensor reading."""
        names = category_type("", *(stream.name for stream in self._streams))
        return pd.Categorical.from_codes(self._codes, dtype=names)

    def _place(self, source: Array, route: str) -> tuple[_Growing, Array]:
        comparisons = [(stream, self._compare(stream, source)) for stream in self._streams]
        copies = [(stream, comparison) for stream, comparison in comparisons if (comparison.twin >= 0).any()]
        continuations = [(stream, comparison) for stream, comparison in comparisons if stream.route == route]
        for stream, comparison in copies + continuations:
            if comparison.agrees:
                return stream, np.maximum(comparison.twin, comparison.rival)
        self._streams.append(_Growing(self._unused_name(route), route, KeptRows(self._minutes)))
        return self._streams[-1], np.full(len(source), -1)

    def _compare(self, stream: _Growing, source: Array) -> _Comparison:
        known = stream.kept_rows.around(source, GAP_MIN)
        twin = np.full(len(source), -1)
        if not len(known):
            return _Comparison(twin, twin)
        known_min = self._minutes[known]
        offered_min = self._minutes[source]
        first_candidate = np.searchsorted(known_min, offered_min - SAME_MINUTE)
        for step in range(_MOST_IN_ONE_MINUTE):
            candidate = known[np.minimum(first_candidate + step, len(known) - 1)]
            same_time = np.abs(self._minutes[candidate] - offered_min) <= SAME_MINUTE
            same_value = np.abs(self._mgdl[candidate] - self._mgdl[source]) <= SAME_GLUCOSE_MGDL
            twin = np.where(same_time & same_value, candidate, twin)
        neighbour = nearest(known_min, offered_min, _SAME_TURN_SHARE * usual_interval_min(known_min))
        competes = (neighbour >= 0) & (twin < 0)
        competes &= self._is_second_pass[known[neighbour]] == self._is_second_pass[source]
        # Just past the end of a stream, the next sensor may start off the old one's rhythm.
        competes &= (offered_min >= known_min[0]) & (offered_min <= known_min[-1])
        return _Comparison(twin, np.where(competes, known[neighbour], -1))

    def _unused_name(self, route: str) -> str:
        used = {stream.name for stream in self._streams}
        if route not in used:
            return route
        return next(name for number in count(2) if (name := f"{route} {number}") not in used)
