"""What an exclusion would cover, so that it can be shown before it is made."""

from dataclasses import dataclass

import pandas as pd

from dashboard.domain.errors import GlucoscopeError
from dashboard.domain.limits import Target
from dashboard.domain.period import Period, Stretch, inside_any, moment_label
from dashboard.domain.record import Record
from dashboard.outliers.flags import REASONS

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
    kinds = record.rows.kind.take(own.row).astype(str).replace("meter" if record.is_log else "sensor", "")
    stretches = [
        Stretch(min(start, end), max(start, end) + _SECOND, kind)  # the clock may have gone back in between
        for start, end, kind in zip(own.start, own.end, kinds, strict=True)
    ]
    name = REASONS[reason].label
    return Proposal(
        f"{name}, all {len(own):,}" if row is None else f"{name}, {moment_label(own.time.iloc[0])}", stretches
    )
