"""A response-time study."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from glucoscope.core.pickling import SharedByThreads
from glucoscope.core.rows import digest_of


@dataclass(frozen=True, eq=False)
class ResponseTrials(SharedByThreads):
    """A row for each trial: participant, group, test, trial, symbol, response_ms, score (NaN if none) and line."""

    name: str
    rows: pd.DataFrame

    @property
    def has_scores(self) -> bool:
        return bool(self.rows.score.notna().any())

    @cached_property
    def digest(self) -> str:
        return digest_of(column for _, column in self.rows.items())
