"""Several exports of one person become one table, in which nothing counts twice."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.clock_merging import repeated_clock_changes
from glucoscope.model.kinds import Kind
from glucoscope.model.matching import EntryMatcher
from glucoscope.model.rows import join_rows
from glucoscope.model.stream_sorting import StreamSorter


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
    rows = join_rows(exports)
    sorter = StreamSorter(rows)
    matcher = EntryMatcher(rows)
    twin = np.full(len(rows), -1)
    for row, standing_for_it in repeated_clock_changes(exports).items():
        twin[row] = standing_for_it
    known_before = []
    doubled_within = []
    first = 0
    for number, export in enumerate(exports):
        route = routes[number] if routes else ""
        is_reading = (export.kind == Kind.SENSOR).to_numpy()
        is_entry = ~is_reading & (export.kind != Kind.CLOCK_CHANGE).to_numpy()
        for source in _sources(export, ["device", "stream"], is_reading):
            twin[first + source] = sorter.add(first + source, route)
        for source in _sources(export, ["device"], is_entry):
            twin[first + source] = matcher.add(first + source)
        twins = twin[first : first + len(export)]
        known_before.append(_by_kind(export, (twins >= 0) & (twins < first)))
        doubled_within.append(_by_kind(export, (twins >= first) & (is_reading | is_entry)))
        first += len(export)
    rows = _with_what_twins_add(rows, twin).assign(stream=sorter.names())
    if (twin >= 0).any():
        rows = rows[twin < 0].reset_index(drop=True)
    return Merged(rows, known_before, doubled_within)


def _by_kind(export: pd.DataFrame, where: Array) -> Counter[str]:
    numbers = export.kind[where].value_counts()
    return Counter(numbers[numbers > 0].to_dict())


def _sources(export: pd.DataFrame, told_apart_by: list[str], wanted: Array) -> list[Array]:
    """The positions of each source's wanted rows, the largest source first."""
    positions = np.flatnonzero(wanted)
    if not len(positions):
        return []
    if all(len(export[name].cat.categories) == 1 for name in told_apart_by):
        return [positions]
    groups = export[told_apart_by].take(positions).groupby(told_apart_by, observed=True).indices
    return sorted((positions[members] for members in groups.values()), key=len, reverse=True)


def _with_what_twins_add(rows: pd.DataFrame, twin: Array) -> pd.DataFrame:
    """One source may know a dose's type, or that it was automatic, where the source that came first does not."""
    dropped = np.flatnonzero((twin >= 0) & rows.kind.isin([Kind.BOLUS, Kind.LONG_ACTING]).to_numpy())
    if not len(dropped):
        return rows
    kept = twin[dropped]
    completed = {}
    for name, unknown in (("kind", Kind.INSULIN), ("detail", "")):
        column = rows[name].array.copy()
        says_more = (column[kept] == unknown) & (column[dropped] != unknown)
        column[kept[says_more]] = column[dropped[says_more]]
        completed[name] = column
    duration_min = rows.duration_min.to_numpy(copy=True)
    duration_min[kept] = np.fmax(duration_min[kept], duration_min[dropped])
    return rows.assign(duration_min=duration_min, **completed)
