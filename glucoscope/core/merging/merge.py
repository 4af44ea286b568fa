"""Several exports of one person become one table, in which nothing counts twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.merging.clock_merging import on_one_clock, repeated_clock_changes
from glucoscope.core.merging.dual_boluses import repeated_totals
from glucoscope.core.merging.matching import EntryMatcher
from glucoscope.core.merging.stream_sorting import StreamSorter
from glucoscope.core.merging.words import with_words_of_twins
from glucoscope.core.rows import NUMBERED_PUMP, is_one_of, join_rows


@dataclass(frozen=True)
class Merged:
    rows: pd.DataFrame
    # For each export, by kind: its rows that an earlier export already had.
    known_before: list[Counter[str]]
    # And its rows that another device or app in the same export also had.
    doubled_within: list[Counter[str]]


def merge(exports: Sequence[pd.DataFrame], routes: Sequence[str] = ()) -> Merged:
    """Each source, which is one device in one export, adds what the earlier ones lack.

    An export's route is the name of its format, and names its streams. Repeats inside one source are its reader's
    business. A source is compared only with the rows of its own dates, so the work grows with the input's size.
    """
    exports = on_one_clock(exports)
    rows = join_rows(exports)
    sizes = [len(export) for export in exports]
    export = np.repeat(np.arange(len(exports), dtype=np.int32), sizes)
    is_reading = is_one_of(rows.kind, Kind.SENSOR)
    is_clock_change = is_one_of(rows.kind, Kind.CLOCK_CHANGE)
    twin = np.full(len(rows), -1)

    sorter = StreamSorter(rows)
    for source in _sources(rows, export, np.flatnonzero(is_reading)):
        route = routes[export[source[0]]] if routes else ""
        twin[source] = sorter.add(source, route)
    entries = np.flatnonzero(~is_reading & ~is_clock_change)
    twin[entries] = _entry_twins(rows, export, entries)
    for row, standing_for_it in repeated_clock_changes(exports).items():
        twin[row] = standing_for_it

    dropped = np.flatnonzero(twin >= 0)
    is_within_one = export[twin[dropped]] == export[dropped]
    later_export = np.maximum(export, np.where(twin >= 0, export[twin], 0))
    known_before = _counts(rows, later_export, dropped[~is_within_one], len(exports))
    doubled_within = _counts(rows, export, dropped[is_within_one], len(exports))
    rows["stream"] = sorter.names()
    if len(dropped):
        rows = with_words_of_twins(_with_what_twins_add(rows, twin), twin)[twin < 0].reset_index(drop=True)
    return Merged(rows, known_before, doubled_within)


def _entry_twins(rows: pd.DataFrame, export: Array, entries: Array) -> Array:
    twin = np.full(len(entries), -1)
    sources = _sources(rows, export, entries)
    if len(sources) > 1:
        table = rows.take(entries)
        matcher = EntryMatcher(table)
        source_number = np.zeros(len(entries), int)
        for number, source in enumerate(sources):
            among_entries = np.searchsorted(entries, source)
            twin[among_entries] = matcher.add(among_entries)
            source_number[among_entries] = number
        for total, extended_part in repeated_totals(table, source_number, twin).items():
            twin[total] = extended_part
    return np.r_[entries, -1][twin]


def _sources(rows: pd.DataFrame, export: Array, wanted: Array) -> list[Array]:
    """The wanted rows of each source: export by export, and in each the largest first."""
    if not len(wanted):
        return []
    keys = np.array([rows.stream.array.codes[wanted], _devices(rows)[wanted], export[wanted]])
    order = np.lexsort(keys)
    starts = np.flatnonzero(np.diff(keys[:, order]).any(axis=0)) + 1
    return sorted(np.split(wanted[order], starts), key=lambda source: (export[source[0]], -len(source)))


def _devices(rows: pd.DataFrame) -> Array:
    """A code for each. A plain table is one source, however many pumps it numbers."""
    devices = rows.device.array
    numbered = [name for name in devices.categories.tolist() if name.startswith(NUMBERED_PUMP)]
    return np.where(is_one_of(rows.device, "", *numbered), -1, devices.codes) if numbered else devices.codes


def _counts(rows: pd.DataFrame, export: Array, counted: Array, exports: int) -> list[Counter[str]]:
    if not len(counted):
        return [Counter() for _ in range(exports)]
    kinds = rows.kind.array
    numbers = np.zeros((exports, len(kinds.categories)), int)
    np.add.at(numbers, (export[counted], kinds.codes[counted]), 1)
    # Adding to a Counter drops its zeros.
    return [Counter() + Counter(dict(zip(kinds.categories, row, strict=True))) for row in numbers.tolist()]


def _with_what_twins_add(rows: pd.DataFrame, twin: Array) -> pd.DataFrame:
    """One source may know a dose's type, that it was automatic, or a length, where the first source does not."""
    dropped = np.flatnonzero((twin >= 0) & is_one_of(rows.kind, Kind.BOLUS, Kind.LONG_ACTING))
    kept = twin[dropped]
    completed = {}
    for name, unknown in (("kind", Kind.INSULIN), ("detail", "")):
        column = rows[name].array.copy()
        says_more = (column[kept] == unknown) & (column[dropped] != unknown)
        column[kept[says_more]] = column[dropped[says_more]]
        completed[name] = column
    dropped = np.flatnonzero((twin >= 0) & is_one_of(rows.kind, Kind.BOLUS, Kind.LONG_ACTING, Kind.EXERCISE))
    kept = twin[dropped]
    duration_min = rows.duration_min.to_numpy(copy=True)
    duration_min[kept] = np.fmax(duration_min[kept], duration_min[dropped])
    return rows.assign(duration_min=duration_min, **completed)
