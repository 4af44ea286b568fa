"""The one table that every reader fills: a row for each reading or event."""

import hashlib
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.units import Unit

# Every column after time and kind, with the value that means "nothing here".
BLANKS: dict[str, Any] = {
    "value": np.nan,
    "source_value": np.nan,
    "source_unit": "",
    "fold": 0,  # 1 on the second pass through a repeated hour
    "offset_min": np.nan,  # of `time` from UTC, where that is known
    "zone": "",  # where that offset comes from: see offsets.py
    "detail": "",  # insulin type, meal slot or the like
    "mark": "",  # "low" or "high" at the device's limit
    "duration_min": np.nan,
    "from_min": np.nan,  # the minute of the day from which a setting holds
    "isig": np.nan,
    "note": "",
    "device": "",  # tells the devices and apps in one file apart; may be a serial number, so is never shown
    "stream": "",  # of a sensor reading, given by merging
    "file": "",
    "line": 0,
    "place": "",  # what `line` counts where it is not lines: "record" or "row"
}
# The start of a `device` from the plain table, whose pumps' doses were matched before it was written.
NUMBERED_PUMP = "pump number "
_SMALL_TYPES = {"offset_min": np.float32, "from_min": np.float32, "fold": np.int8, "line": np.int32}
_OWN_WORDS = {"", *Kind, *Mark, *map(str, Unit)}


def make_rows(columns: Mapping[str, Any], extra: Mapping[str, Any] | None = None) -> pd.DataFrame:
    """Complete some columns, or single values, to the full table. Arrays are not copied, so must not be changed."""
    time = np.asarray(columns["time"], dtype="datetime64[s]")
    filled: dict[str, Any] = {"time": time, "kind": _category(columns["kind"], len(time))}
    for name, blank in BLANKS.items():
        given = columns.get(name, blank)
        if isinstance(blank, str):
            filled[name] = _category(given, len(time))
        else:
            filled[name] = _numbers(given, len(time), _SMALL_TYPES.get(name, np.float64))
    return pd.DataFrame({**filled, **(extra or {})}, copy=False)


def make_rows_like(rows: pd.DataFrame, columns: Mapping[str, Any]) -> pd.DataFrame:
    """A new row for each of some others, with their extra columns."""
    extra = {name: rows[name].array for name in rows.columns if name not in ("time", "kind", *BLANKS)}
    return make_rows(columns, extra)


def join_rows(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate without turning the compact text columns into a string for every row."""
    frames = [part for part in parts if len(part)]
    if not frames:
        return make_rows({"time": [], "kind": ""})
    if len(frames) == 1:
        return frames[0].reset_index(drop=True)
    joined = {}
    for name in frames[0].columns:
        columns = [frame[name].array for frame in frames]
        if isinstance(columns[0], pd.Categorical):
            joined[name] = _join_categories(columns)
        else:
            joined[name] = np.concatenate(columns)
    return pd.DataFrame(joined, copy=False)


def without_extra(rows: pd.DataFrame) -> pd.DataFrame:
    """`make_rows` puts its extra columns last."""
    return rows.iloc[:, : len(("time", "kind", *BLANKS))]


def is_one_of(column: pd.Series, *texts: str) -> Array:
    """`isin` for a categorical column, at a tenth of its cost on a week's rows."""
    categorical = column.array
    wanted = np.array([name in texts for name in categorical.categories.tolist()], bool)
    return wanted.take(categorical.codes)


def names_in(column: pd.Series) -> list[str]:
    """The texts that a categorical column holds, in the order in which they first occur."""
    categorical = column.array
    names = categorical.categories.tolist()
    return [names[code] for code in pd.unique(categorical.codes).tolist() if code >= 0]


def has_value_of(rows: pd.DataFrame, kind: Kind) -> Array:
    return is_one_of(rows.kind, kind) & ~np.isnan(rows.value.to_numpy())


def category_type(*names: str) -> pd.CategoricalDtype:
    """Making one costs more than the column that it is for, so those of our own words are shared."""
    if _OWN_WORDS.issuperset(names):
        return _shared_category_type(*map(str, names))
    return _new_category_type(*names)


def digest_of(columns: Iterable[pd.Series]) -> str:
    """Of the cells alone: a category that no row has changes nothing."""
    digest = hashlib.sha256()
    for column in columns:
        numbers = _as_numbers(column)
        digest.update(f"{numbers.dtype} {len(numbers)}".encode())
        digest.update(np.ascontiguousarray(numbers).view(np.uint8).data)
    return digest.hexdigest()


def _as_numbers(column: pd.Series) -> Array:
    if isinstance(column.dtype, pd.CategoricalDtype):
        return pd.util.hash_array(column.array)
    if isinstance(column.dtype, np.dtype) and column.dtype != object:
        return column.to_numpy()
    return pd.util.hash_pandas_object(column, index=False).to_numpy()


def _numbers(given: Any, size: int, number_type: type) -> Array:
    if np.ndim(given):
        return np.asarray(given, number_type)
    return np.full(size, given, number_type)


def _category(given: Any, size: int) -> pd.Categorical:
    if isinstance(given, str):
        return pd.Categorical.from_codes(np.zeros(size, np.int8), dtype=category_type(str(given)), validate=False)
    return given if isinstance(given, pd.Categorical) else pd.Categorical(given)


def _join_categories(columns: list[pd.Categorical]) -> pd.Categorical:
    names_by_column = [column.categories.tolist() for column in columns]
    names = sorted({name for column_names in names_by_column for name in column_names})
    code_by_name = {name: code for code, name in enumerate(names)}
    code_type = np.min_scalar_type(-len(names) - 1)
    codes = []
    for column, column_names in zip(columns, names_by_column, strict=True):
        # The last entry keeps -1, a missing value, as it is.
        renumbered = np.array([*(code_by_name[name] for name in column_names), -1], code_type)
        codes.append(renumbered[column.codes])
    return pd.Categorical.from_codes(np.concatenate(codes), dtype=category_type(*names), validate=False)


def _new_category_type(*names: str) -> pd.CategoricalDtype:
    return pd.CategoricalDtype(pd.Index(names, dtype=str))


_shared_category_type = cache(_new_category_type)
