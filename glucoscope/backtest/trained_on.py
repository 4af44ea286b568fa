"""Whether a model came to a backtest already trained on the person."""

import pandas as pd

from glucoscope.backtest.across.model import TUNED_SUFFIX, AcrossModel
from glucoscope.backtest.estimators.model_file import load_fingerprints
from glucoscope.backtest.fingerprints import Fingerprints
from glucoscope.backtest.model import Model
from glucoscope.backtest.registry import DEFAULT, is_ours
from glucoscope.backtest.split import SensorSplit, Split
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Person
from glucoscope.jobs.caching import cached_in_memory

_COLUMNS = ("trained_on_person", "trained_on_people")


def trained_on_person(model: Model, person: Person, split: Split) -> bool | None:
    """None is unknown. What a backtest itself fits to the person's training part does not count."""
    if not is_ours(model):
        return False if isinstance(model, AcrossModel) else None
    if model.name.removesuffix(TUNED_SUFFIX) != DEFAULT or not isinstance(split, SensorSplit):
        return False
    try:
        kept = load_fingerprints()
    except Unavailable:  # the default's own failure says why
        return None
    return None if kept is None else fingerprints_of(person).are_among(kept)


def with_unknown(table: pd.DataFrame) -> pd.DataFrame:
    """For a file, where an empty cell could be read as a no."""
    return table.assign(**{name: table[name].astype("string").fillna("unknown") for name in _COLUMNS if name in table})


@cached_in_memory
def fingerprints_of(person: Person) -> Fingerprints:
    """Excluding readings does not make someone else of them."""
    return Fingerprints.of(person.original.sensor)
