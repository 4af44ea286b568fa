"""The one table that every reader fills: a row for each reading or event."""

import hashlib
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np
import pandas as pd

# Every column after time and kind, with the value that means "nothing here".
BLANKS: dict[str, Any] = {
    "value": np.nan,
    "source_value": np.nan,
    "source_unit": "",
    "fold": 0,  # 1 on the second pass through a repeated hour
    "detail": "",  # insulin type, meal slot or the like
    "mark": "",  # "low" or "high" at the device's limit
    "duration_min": np.nan,
    "from_min": np.float32("nan"),  # the minute of the day from which a setting holds
    "isig": np.nan,
    "note": "",
    "device": "",  # tells the devices and apps in one file apart; may be a serial number, so is never shown
    "stream": "",  # of a sensor reading, given by merging
    "file": "",
    "line": 0,
    "place": "",  # what `line` counts where it is not lines: "record" or "row"
}
_TEXT_COLUMNS = ["kind", *(name for name, blank in BLANKS.items() if isinstance(blank, str))]
_NUMBER_TYPES = {"value": float, "fold": np.int8, "from_min": np.float32, "line": np.int32}


def make_rows(columns: Mapping[str, Any]) -> pd.DataFrame:
    """Complete some columns, or single values, to the full table."""
    time = np.asarray(columns["time"], dtype="datetime64[s]")
    filled = {"time": time, "kind": columns["kind"]}
    for name, blank in BLANKS.items():
        filled[name] = columns.get(name, blank)
    for name in _TEXT_COLUMNS:
        filled[name] = _category(filled[name], len(time))
    return pd.DataFrame(filled).astype(_NUMBER_TYPES).reset_index(drop=True)


def join_rows(parts: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """Concatenate without turning the compact text columns into a string for every row."""
    frames = [part for part in parts if len(part)]
    if not frames:
        return make_rows({"time": [], "kind": ""})
    if len(frames) == 1:
        return frames[0].reset_index(drop=True)
    shared_types = {}
    for name in frames[0].select_dtypes("category"):
        texts = {text for frame in frames for text in frame[name].cat.categories}
        shared_types[name] = pd.CategoricalDtype(sorted(texts))
    return pd.concat([frame.astype(shared_types) for frame in frames], ignore_index=True)


def digest_of(table: pd.DataFrame) -> str:
    row_hashes = pd.util.hash_pandas_object(table, index=False)
    return hashlib.sha256(row_hashes.to_numpy().tobytes()).hexdigest()


def _category(text: Any, size: int) -> pd.Categorical:
    if isinstance(text, str):
        return pd.Categorical.from_codes(np.zeros(size, np.int8), [str(text)])
    return pd.Categorical(text)
