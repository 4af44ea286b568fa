"""Reading whole columns of dates and times."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from glucoscope.core.arrays import Array
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import (
    CLOCK_PATTERN,
    YEARS,
    is_date,
    parse_day,
    parse_short_year_first,
    split_stamp,
)
from glucoscope.readers.tables.numbers import parse_number, parse_numbers, to_numpy

DAY_S = 86_400
LARGEST_OFFSET_MIN = 14 * 60

_SMALLEST_COUNT = 20_000  # a spreadsheet's day number in 1954
_SPREADSHEET_EPOCH_DAYS = 25_569
_SMALLEST_UNIX_S = 1e8
_SMALLEST_UNIX_MS = 1e11
_COUNTS_SAMPLED = 50
_PLAIN_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?")
_ISO_DATE_LENGTH = 10
_LONGEST_STEP_S = 3600
_STEP_TOLERANCE = 0.2
_HOUR_DIGITS = 2
_LONGEST_HALF = 60
_JOINTS = "Tt ,_-"  # between a date and its clock time


@dataclass(frozen=True)
class Stamps:
    """Each row's time under both date orders (NaT if impossible), which only the whole file can choose between."""

    day_first: Array
    month_first: Array
    offset_min: Array  # from UTC; NaN where the time names no zone

    def moved(self, minutes: Array, offset_min: Array) -> "Stamps":
        shift = (60 * np.nan_to_num(minutes)).astype("timedelta64[s]")
        return Stamps(self.day_first + shift, self.month_first + shift, offset_min)


def parse_stamps(dates: Column, clocks: Column | None = None, finds_year_first: bool = True) -> Stamps:
    if clocks is None and (time := _plain_iso_times(dates)) is not None:
        time = _without_missing_times(time, to_numpy(pc.binary_length(dates.texts))[dates.codes] == _ISO_DATE_LENGTH)
        return Stamps(time, time, np.full(len(time), np.nan, np.float32))
    is_date_alone = np.zeros(len(dates), bool)
    if is_counted_time(dates):
        days, second, offset_min = _read_counts(dates.numbers)
        day_first = month_first = days
    else:
        day_texts, clock_texts = _split(dates)
        day_first, month_first = _read_days(day_texts, finds_year_first)
        second, offset_min = _read_clocks(clock_texts)
        if clocks is None:
            is_date_alone = clock_texts.empty
            second[is_date_alone] = 0
    if clocks is not None:
        second, offset_min = _read_clock_column(clocks)
    by_day = by_month = _without_missing_times(_as_time(day_first, second), is_date_alone)
    if month_first is not day_first:
        by_month = _without_missing_times(_as_time(month_first, second), is_date_alone)
        # Under the wrong order, a true midnight is a month from its neighbours. Its date must not count as evidence.
        is_kept = is_date_alone & ~(np.isnat(by_day) & np.isnat(by_month))
        by_day[is_kept] = _as_time(day_first, second)[is_kept]
        by_month[is_kept] = _as_time(month_first, second)[is_kept]
    return Stamps(by_day, by_month, offset_min.astype(np.float32))


def is_counted_time(column: Column) -> bool:
    """Whether it holds a spreadsheet's day numbers, or Unix seconds or milliseconds."""
    sample = column.sample()[:_COUNTS_SAMPLED]
    counts = [text for text in sample if parse_number(text) > _SMALLEST_COUNT and not is_date(text)]
    return len(counts) * 2 > len(sample)


def _without_missing_times(time: Array, is_date_alone: Array) -> Array:
    """Among rows that have times, a date alone is no time, unless a sensor's next reading fell due at that midnight.

    R and .NET write midnight so.
    """
    if not is_date_alone.any():
        return time
    timed = np.flatnonzero(~is_date_alone & ~np.isnat(time))
    seconds = time.astype(np.int64)
    if not (seconds[timed] % DAY_S).any():
        return time
    alone = np.flatnonzero(is_date_alone)
    is_missing = is_date_alone.copy()
    steps = np.diff(seconds[timed])
    steps = steps[steps != 0]
    step = np.median(steps) if len(steps) else 0  # negative where the newest row comes first
    if 0 < abs(step) <= _LONGEST_STEP_S:
        neighbours = np.concatenate([[np.nan], seconds[timed], [np.nan]])
        at = np.searchsorted(timed, alone)
        steps_away = np.array([seconds[alone] - neighbours[at], neighbours[at + 1] - seconds[alone]]) / step
        is_due = (np.abs(steps_away - 1) <= _STEP_TOLERANCE).any(axis=0)
        is_crowded = (np.abs(steps_away) < 1 - _STEP_TOLERANCE).any(axis=0)
        is_missing[alone] = ~is_due | is_crowded
    return np.where(is_missing, np.datetime64("NaT", "s"), time)


def _plain_iso_times(column: Column) -> Array | None:
    """The commonest spelling, which Arrow converts by itself. None if any cell is spelled otherwise, or is wrong."""
    if not column.mostly(lambda text: bool(_PLAIN_ISO.fullmatch(text))):
        return None
    is_wanted = np.zeros(len(column.texts), bool)  # the texts include the header's
    is_wanted[column.codes[~column.empty]] = True
    texts = pc.if_else(is_wanted, column.texts, None)
    try:
        time = to_numpy(texts.cast(pa.timestamp("s")))
    except pa.ArrowInvalid:
        return None
    is_possible = (time >= np.datetime64(str(YEARS.start))) & (time < np.datetime64(str(YEARS.stop)))
    return np.where(is_possible, time, np.datetime64("NaT", "s"))[column.codes]


def _split(stamps: Column) -> tuple[Column, Column]:
    """Days and clock times repeat though their pairs do not, so each half is parsed once however many rows hold it.

    Nearly every spelling parts two characters before its first colon, and Arrow cuts those. Others are searched.
    """
    texts = stamps.texts
    days = _Halves(len(texts))
    clocks = _Halves(len(texts))
    is_cut = np.zeros(len(texts), bool)
    cuts = to_numpy(pc.find_substring(texts, ":")) - _HOUR_DIGITS
    can_be_cut = (cuts > 0) & (cuts < _LONGEST_HALF) & to_numpy(pc.string_is_ascii(texts))
    for cut in np.flatnonzero(np.bincount(cuts[can_be_cut])).tolist():
        alike = np.flatnonzero(can_be_cut & (cuts == cut))
        cells = texts if len(alike) == len(texts) else texts.take(alike)
        heads = _slices(cells, 0, cut)
        tails = _slices(cells, cut, cut + _LONGEST_HALF)
        day_half = Column("", heads.codes, pc.ascii_rtrim(heads.texts, _JOINTS))
        clock_half = Column("", tails.codes, pc.ascii_ltrim(tails.texts, _JOINTS))
        days.put(alike, day_half)
        clocks.put(alike, clock_half)
        has_joint = heads.matches(f"[{_JOINTS}]$") | tails.matches(f"^[{_JOINTS}]")
        is_cut[alike] = has_joint & day_half.map(is_date, bool)

    others = np.flatnonzero(~is_cut)
    pairs = [split_stamp(text) for text in texts.take(others).to_pylist()]
    days.put(others, Column.of(day for day, _ in pairs))
    clocks.put(others, Column.of(clock for _, clock in pairs))
    return days.column(stamps.codes), clocks.column(stamps.codes)


def _slices(ascii_texts: pa.Array, start: int, stop: int) -> Column:
    encoded = pc.binary_slice(ascii_texts.view(pa.binary()), start, stop).dictionary_encode()
    return Column("", to_numpy(encoded.indices), encoded.dictionary.view(pa.string()))


class _Halves:
    """The day half, or the clock half, of each of a column's texts."""

    def __init__(self, size: int) -> None:
        self._texts: list[pa.Array] = []
        self._codes = np.zeros(size, np.int32)

    def put(self, where: Array, halves: Column) -> None:
        self._codes[where] = sum(map(len, self._texts)) + halves.codes
        self._texts.append(halves.texts)

    def column(self, row_codes: Array) -> Column:
        return Column("", self._codes[row_codes], pa.concat_arrays(self._texts))


def _read_days(column: Column, finds_year_first: bool) -> tuple[Array, Array]:
    texts = column.texts.to_pylist()
    day_first, month_first = np.array([parse_day(text) for text in texts], float).reshape(-1, 2).T
    if finds_year_first:
        year_first = np.array([parse_short_year_first(text) for text in texts])
        if _is_year_first(year_first, day_first, month_first):
            day_first = month_first = year_first
    by_row = day_first[column.codes]
    if np.array_equal(day_first, month_first, equal_nan=True):
        return by_row, by_row
    return by_row, month_first[column.codes]


def _is_year_first(year_first: Array, *other_orders: Array) -> bool:
    """24-03-18, 24-03-19 and 24-03-20 are three days in a row, and not one day in each of three years."""
    is_readable = ~np.isnan(year_first)
    if not is_readable.any():
        return False
    for days in other_orders:
        if (~np.isnan(days) & ~is_readable).any():
            return False
        days = days[~np.isnan(days)]
        if len(days) and np.ptp(days) <= 3 * np.ptp(year_first[is_readable]):
            return False
    return True


def _read_clocks(column: Column) -> tuple[Array, Array]:
    """The second of the day, and the offset from UTC in minutes."""
    parts = pc.extract_regex(column.texts, CLOCK_PATTERN)

    def text(name: str) -> pa.Array:
        return pc.struct_field(parts, name).fill_null("")

    def number(name: str) -> Array:
        return np.nan_to_num(parse_numbers(text(name)))

    def is_any(name: str, *spellings: str) -> Array:
        return to_numpy(pc.is_in(pc.ascii_lower(text(name)), pa.array(spellings)))

    hour = number("hour")
    minute = number("minute")
    second = number("second")
    is_twelve_hour = is_any("half", "a", "p")
    offset_min = 60 * number("offset_hours") + number("offset_minutes")

    is_possible = to_numpy(parts.is_valid()) & (minute < 60) & (second < 60) & (offset_min <= LARGEST_OFFSET_MIN)
    is_possible &= ~is_twelve_hour | (hour <= 12)
    hour = np.where(is_twelve_hour, hour % 12, hour)
    hour[is_any("half", "p")] += 12
    second_of_day = 3600 * hour + 60 * minute + second
    second_of_day[~is_possible | (second_of_day > DAY_S)] = np.nan

    offset_min[is_any("sign", "-")] *= -1
    offset_min[is_any("sign", "") & is_any("utc", "")] = np.nan
    return second_of_day[column.codes], offset_min[column.codes]


def _read_clock_column(clocks: Column) -> tuple[Array, Array]:
    """A column of clock times, which a spreadsheet may have given a date, or turned into fractions of a day."""
    if clocks.matches(r"\d[-/]\d|\d{4}[T ]").any():
        clocks = clocks.rewrite(lambda text: split_stamp(text)[1] or text)
    second, offset_min = _read_clocks(clocks)
    is_fraction = clocks.matches(r"^0([.,](\d|\d{3,}))?$")  # 0.30 is half past midnight
    if is_fraction.any():
        second = np.where(is_fraction, np.round(clocks.numbers * DAY_S), second)
    return second, offset_min


def _read_counts(counts: Array) -> tuple[Array, Array, Array]:
    """Spreadsheet day numbers are on the local clock, and Unix times in UTC."""
    is_unix = counts > _SMALLEST_UNIX_S
    unix_s = np.where(counts > _SMALLEST_UNIX_MS, counts // 1000, np.floor(counts))
    seconds = np.where(is_unix, unix_s, np.round((counts - _SPREADSHEET_EPOCH_DAYS) * DAY_S))
    seconds[(seconds <= 0) | (seconds >= len(YEARS) * 365 * DAY_S)] = np.nan
    days, second = np.divmod(seconds, DAY_S)
    return days, second, np.where(is_unix, 0, np.nan)


def _as_time(days: Array, second: Array) -> Array:
    seconds = days * DAY_S + second
    is_missing = np.isnan(seconds)
    seconds[is_missing] = 0
    time = seconds.astype(np.int64).view("datetime64[s]")
    time[is_missing] = np.datetime64("NaT", "s")
    return time
