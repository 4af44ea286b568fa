"""Two columns that give the same moments, one in UTC and one on the local clock with its offset."""

import re
from dataclasses import replace

import numpy as np

from glucoscope.core.arrays import MINUTE, Array
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.dates import is_date
from glucoscope.readers.tables.stamps import LARGEST_OFFSET_MIN, is_counted_time, parse_stamps
from glucoscope.readers.tables.table import Table

# As Java and JavaScript print a time: "Mon Mar 18 00:00:00 GMT+02:00 2024", "Mon Mar 18 2024 00:00:00 GMT+0200 (EET)".
_PRINTED = re.compile(
    r"[A-Z][a-z]{2} (?P<day>[A-Z][a-z]{2} \d\d)(?: (?P<early_year>\d{4}))? (?P<clock>\d\d:\d\d:\d\d) "
    r"(?:GMT(?P<offset>[+-]\d\d:?\d\d)|[A-Z]{3,5})(?: (?P<late_year>\d{4})| \(.*\))?"
)
_ENDS_IN_AN_OFFSET = re.compile(r":\d\d(\.\d+)? ?(GMT|UTC)?[+-](?!00:?00)\d\d(:?\d\d)?$")
_CELLS_PROBED = 9
_ZONE_STEP_MIN = 15
_LEAST_SHARE_ALIKE = 0.9


def on_one_clock(table: Table) -> Table:
    """Both columns get the local time and its offset, so that whichever a reader takes, night is night."""
    if len(table) == 0:
        return table
    rows = np.unique(np.linspace(0, len(table) - 1, _CELLS_PROBED).astype(int))
    probes = [[column.cell(row) for row in rows] for column in table.columns]
    zoned = next((index for index, cells in enumerate(probes) if any(map(_names_its_zone, cells))), None)
    if zoned is None:
        return table
    columns = list(table.columns)
    for index, cells in enumerate(probes):
        may_be_utc = index != zoned and (any(map(is_date, cells)) or is_counted_time(Column.of(cells)))
        if may_be_utc and (local := _local_times(table.columns[index], table.columns[zoned])) is not None:
            columns[index] = columns[zoned] = local
    return replace(table, columns=columns)


def _names_its_zone(text: str) -> bool:
    return bool(_ENDS_IN_AN_OFFSET.search(text[-20:]) or _PRINTED.fullmatch(text))


def _local_times(utc_column: Column, zoned_column: Column) -> Column | None:
    """None unless the first column is the second in UTC."""
    utc = parse_stamps(utc_column)
    if np.nan_to_num(utc.offset_min).any():
        return None
    if zoned_column.matches("^[A-Z]{3} ").any():
        zoned_column = zoned_column.rewrite(_in_usual_order)
    zoned = parse_stamps(zoned_column)
    for utc_time in (utc.day_first, utc.month_first):
        for local_time in (zoned.day_first, zoned.month_first):
            ahead_min = np.round((local_time - utc_time) / MINUTE)
            # A zone's abbreviation gives no offset, but the difference does.
            could_be_offset = (ahead_min % _ZONE_STEP_MIN == 0) & (np.abs(ahead_min) <= LARGEST_OFFSET_MIN)
            is_alike = np.where(np.isnan(zoned.offset_min), could_be_offset, ahead_min == zoned.offset_min)
            has_both = ~np.isnan(ahead_min)
            if ahead_min[is_alike].any() and is_alike.sum() >= _LEAST_SHARE_ALIKE * has_both.sum():
                return _as_column(utc_time, local_time, np.where(is_alike, ahead_min, zoned.offset_min))
    return None


def _in_usual_order(text: str) -> str:
    match = _PRINTED.fullmatch(text)
    if not match:
        return text
    return f"{match['day']} {match['early_year'] or match['late_year']} {match['clock']}{match['offset'] or ''}"


def _as_column(utc_time: Array, local_time: Array, offset_min: Array) -> Column:
    """A row that has only its UTC time says so."""
    is_local = ~np.isnat(local_time) & ~np.isnan(offset_min)
    time = np.where(is_local, local_time, utc_time)
    offsets, codes = np.unique(np.where(is_local, offset_min, 0).astype(int), return_inverse=True)
    endings = np.array([f"{'-' if at < 0 else '+'}{abs(at) // 60:02}:{abs(at) % 60:02}" for at in offsets])
    return Column.of(np.where(np.isnat(time), "", np.datetime_as_string(time) + endings[codes]).tolist())
