"""A forecast's own bands and chance of a low. Few rows have any, so they stand in its note: "low80=95 p_low=0.02"."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array

BAND_NAMES = ("low80", "high80", "low95", "high95")  # in mg/dL
CHANCE_NAME = "p_low"

_NUMBER = r"-?\d+(?:\.\d+)?(?:e[-+]?\d+)?"


def as_notes(values_by_name: Mapping[str, Array]) -> pd.Categorical:
    """NaN is left out."""
    parts = [
        (f"{name}=" + pd.Series(values, dtype="double[pyarrow]").astype("string[pyarrow]") + " ").fillna("")
        for name, values in values_by_name.items()
    ]
    codes, notes = sum(parts[1:], parts[0]).str.rstrip().astype(str).factorize()
    return pd.Categorical.from_codes(codes, notes)


def in_notes(notes: pd.Series) -> dict[str, Array]:
    """Each name that any of the notes gives, with NaN where one does not."""
    texts = notes.astype(str).astype("large_string[pyarrow]")
    found = {
        name: texts.str.extract(rf"\b{name}=(?P<value>{_NUMBER})").value.astype("double[pyarrow]")
        for name in (*BAND_NAMES, CHANCE_NAME)
    }
    return {name: values.to_numpy(float, na_value=np.nan) for name, values in found.items() if values.notna().any()}
