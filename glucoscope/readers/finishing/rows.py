"""From a draft to each person's finished rows, without those that the export holds more than once."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array
from glucoscope.core.clock_changes import with_clock_changes
from glucoscope.core.errors import UnreadableError
from glucoscope.core.kinds import DESCRIBED_KINDS, GLUCOSE_KINDS, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.limits import GAP_MIN
from glucoscope.core.merging.words import with_words_of_twins
from glucoscope.core.offsets import on_neighbours_clock
from glucoscope.core.rows import category_type, is_one_of, join_rows, names_in, without_extra
from glucoscope.core.strays import LONGEST_SPAN_YEARS, beyond_longest_span, stray_rows
from glucoscope.readers import limits
from glucoscope.readers.draft import NO_ORIGIN, SENSOR_OR_METER, Draft
from glucoscope.readers.finishing.basal_check import basal_warnings
from glucoscope.readers.finishing.glucose_units import in_mgdl
from glucoscope.readers.finishing.local_time import resolve_times

_REPEAT = Message("Repeats another row")
_TOO_LONG = Message("Beyond the limit of {years} years from the first row to the last", years=str(LONGEST_SPAN_YEARS))


def finished_rows(draft: Draft) -> dict[str, pd.DataFrame]:
    """Rows by the person's name in the file, which is empty where the file names nobody."""
    if not draft.parts:
        return {}
    rows = join_rows(draft.parts)
    draft.parts.clear()
    unfinished = _by_person(resolve_times(rows, draft), draft)
    del rows  # so that each step's copy replaces the one before it
    people = {name: _finish_person(unfinished.pop(name), draft) for name in list(unfinished)}
    return {name: person_rows for name, person_rows in people.items() if len(person_rows)}


def _by_person(rows: pd.DataFrame, draft: Draft) -> dict[str, pd.DataFrame]:
    names = names_in(rows.person)
    if len(names) > limits.PEOPLE:
        raise UnreadableError(
            Message(
                "The file names too many people: {people:,}. The limit is {limit:,}.",
                people=len(names),
                limit=limits.PEOPLE,
            )
        )
    if len(names) == 1:
        return {names[0]: rows}
    rows = draft.left_out.drop(rows, is_one_of(rows.person, ""), Message("The person's name is missing"), fault=True)
    return {str(name): person_rows for name, person_rows in rows.groupby("person", observed=True, sort=False)}


def _finish_person(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    left_out = draft.left_out
    rows = _sensor_or_meter(rows)
    rows = left_out.drop(rows, stray_rows(rows), Message("The date is far from all the other rows"), fault=True)
    rows = left_out.drop(rows, beyond_longest_span(rows), _TOO_LONG, fault=True)
    rows = in_mgdl(rows, draft)
    twin = _near_twins(rows, draft.repeats_s)
    rows = left_out.drop(with_words_of_twins(rows, twin), _repeats_on_transmitter(rows) | (twin >= 0), _REPEAT)

    rows = with_clock_changes(on_neighbours_clock(rows))
    # Only now can an equal reading on each pass through a repeated hour be told from a repeat.
    rows = without_extra(left_out.drop(rows, _exact_repeats(rows), _REPEAT)).reset_index(drop=True)
    for warning in basal_warnings(rows):
        left_out.remark(warning)
    return rows


def _sensor_or_meter(rows: pd.DataFrame) -> pd.DataFrame:
    """Where a file does not say, a device's readings are a sensor's if they are typically close together."""
    is_undecided = is_one_of(rows.kind, SENSOR_OR_METER)
    if not is_undecided.any():
        return rows
    kinds = rows.kind.array
    given = kinds.categories.tolist()
    names = sorted({*given, Kind.SENSOR.value, Kind.METER.value} - {SENSOR_OR_METER})
    codes = np.array([names.index(name) if name in names else -1 for name in given], np.int8).take(kinds.codes)
    devices = rows.device.array.codes
    time = rows.time.to_numpy()
    for device in np.unique(devices[is_undecided]):
        of_device = is_undecided & (devices == device)
        steps_min = np.diff(np.sort(time[of_device], kind="stable")) / MINUTE
        steps_min = steps_min[steps_min > 0]
        is_sensor = len(steps_min) > 0 and np.median(steps_min) <= GAP_MIN
        codes[of_device] = names.index(Kind.SENSOR if is_sensor else Kind.METER)
    return rows.assign(kind=pd.Categorical.from_codes(codes, dtype=category_type(*names)))


def _repeats_on_transmitter(rows: pd.DataFrame) -> Array:
    """Rows that share both their time and a transmitter's count with an earlier one."""
    return _duplicates(rows, ~np.isnan(rows.device_s.to_numpy()), ["kind", "time", "device_s"])


def _exact_repeats(rows: pd.DataFrame) -> Array:
    """Rows of a general table that say just what an earlier one said, in the same column."""
    has_origin = rows.origin.to_numpy() != NO_ORIGIN
    return _duplicates(rows, has_origin, ["kind", "time", "fold", "origin", "value", "detail", "note", "device"])


def _near_twins(rows: pd.DataFrame, within_s: dict[str, int]) -> Array:
    """For each row, the earlier one of its kind that it equals within that kind's tolerance, or -1."""
    twin = np.full(len(rows), -1, np.int32)
    if not within_s:
        return twin
    utc_s = rows.time.to_numpy().astype(np.int64) - 60 * np.nan_to_num(rows.offset_min.to_numpy(float))
    for kind, tolerance_s in within_s.items():
        of_kind = np.flatnonzero(is_one_of(rows.kind, kind))
        contents = [column[of_kind] for column in _contents(rows, kind)] if len(of_kind) else []
        order = np.lexsort((utc_s[of_kind], *contents))
        is_repeat = np.diff(utc_s[of_kind[order]]) <= tolerance_s
        for column in contents:
            is_repeat &= np.diff(column[order]) == 0
        repeats = np.flatnonzero(is_repeat) + 1
        firsts = np.flatnonzero(np.r_[True, ~is_repeat])
        twin[of_kind[order[repeats]]] = of_kind[order[firsts[np.searchsorted(firsts, repeats) - 1]]]
    return twin


def _contents(rows: pd.DataFrame, kind: str) -> list[Array]:
    """What two rows of a kind must share to be equal, as numbers."""
    if kind in GLUCOSE_KINDS:
        return [np.nan_to_num(rows.value.to_numpy()).round()]
    numbers = [np.nan_to_num(rows[name].to_numpy(), nan=-1) for name in ("value", "from_min", "duration_min")]
    if kind in DESCRIBED_KINDS:  # one uploader may leave the words out
        return [*numbers, rows.detail.cat.codes.to_numpy()]
    return [*numbers, rows.note.cat.codes.to_numpy(), rows.detail.cat.codes.to_numpy()]


def _duplicates(rows: pd.DataFrame, among: Array, key: list[str]) -> Array:
    """The key holds the time, so only the few rows that share theirs need be compared."""
    repeated = np.zeros(len(rows), bool)
    if not among.any():
        return repeated
    candidates = np.flatnonzero(among)
    time = rows.time.to_numpy().view(np.int64)[candidates]
    order = np.argsort(time, kind="stable")
    ties = np.flatnonzero(np.diff(time[order]) == 0)
    if len(ties):
        candidates = np.unique(candidates[order[np.concatenate([ties, ties + 1])]])
        repeated[candidates] = rows[key].iloc[candidates].duplicated()
    return repeated
