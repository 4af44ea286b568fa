"""What an exclusion would cover, and what it changes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.analysis.metrics import Metrics
from glucoscope.model.arrays import Array
from glucoscope.model.errors import GlucoscopeError, TooLittleDataError
from glucoscope.model.limits import Target
from glucoscope.model.period import Period, Stretch, inside_any, moment_label
from glucoscope.model.record import Record
from glucoscope.quality.old.flags import REASONS

_SECOND = pd.Timedelta(seconds=1)


@dataclass(frozen=True)
class Proposal:
    label: str
    stretches: list[Stretch]

    def readings(self, record: Record, target: Target) -> tuple[int, int]:
        """How many readings it would take out, and how many of those are low."""
        inside = inside_any([each for each in self.stretches if not each.kind], record.glucose.time)
        return int(inside.sum()), int((record.glucose.mgdl[inside] < target.low).sum())

    @property
    def entries(self) -> int:
        return sum(bool(each.kind) for each in self.stretches)


def of_period(period: Period) -> Proposal:
    return Proposal(f"The stretch {period}", [Stretch(period.start, period.end)])


def of_flags(record: Record, flags: pd.DataFrame, reason: str, row: int | None = None) -> Proposal:
    """One flag by its row, or else every flag of the kind in the whole record."""
    own = flags[(flags.reason == reason) & ((flags.row == row) | (row is None))]
    if own.empty or not REASONS[reason].can_be_excluded:
        raise GlucoscopeError("There is no such flag to exclude.")
    kinds = _kinds(record, own)
    stretches = [
        Stretch(min(start, end), max(start, end) + _SECOND, kind)  # the clock may have gone back in between
        for start, end, kind in zip(own.start, own.end, kinds, strict=True)
    ]
    name = REASONS[reason].label
    return Proposal(
        f"{name}, all {len(own):,}" if row is None else f"{name}, {moment_label(own.time.iloc[0])}", stretches
    )


def with_and_without(records: Mapping[str, Record], period: Period, target: Target) -> pd.DataFrame:
    """The main figures of each named record; NaN where it can give none."""
    rows = []
    for name, record in records.items():
        try:
            metrics = Metrics.of(record, period)
        except TooLittleDataError:
            rows.append((name, *[np.nan] * 4))
        else:
            shares = metrics.shares(target)
            rows.append((name, metrics.mean, shares[2], shares[:2].sum(), np.nan if metrics.cv is None else metrics.cv))
    return pd.DataFrame(rows, columns=["readings", "mean", "in_range", "low", "cv"])


def are_excluded(record: Record, flags: pd.DataFrame, stretches: Sequence[Stretch]) -> Array:
    """A flag is excluded where both of its ends are."""
    kinds, excluded = _kinds(record, flags), np.zeros(len(flags), bool)
    for kind in {each.kind for each in stretches}:
        own = [each for each in stretches if each.kind == kind]
        excluded |= (kinds == kind) & inside_any(own, flags.start.to_numpy()) & inside_any(own, flags.end.to_numpy())
    return excluded


def _kinds(record: Record, flags: pd.DataFrame) -> Array:
    """What each flag is on, as a Stretch names it."""
    return record.rows.kind.take(flags.row).astype(str).replace("meter" if record.is_log else "sensor", "").to_numpy()
