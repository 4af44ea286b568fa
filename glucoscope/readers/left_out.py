"""The rows of a file that did not become data, and why."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array


@dataclass(frozen=True)
class Omission:
    source: str
    reason: str
    fault: bool  # the row is damaged, as against routine device chatter
    lines: Array  # 0 stands for the whole source


@dataclass
class LeftOut:
    omissions: list[Omission] = field(default_factory=list)

    def add(self, source: str, lines: Array, reason: str, fault: bool = False) -> None:
        if len(lines):
            self.omissions.append(Omission(source, reason, fault, np.unique(lines).astype(np.int32)))

    def drop(self, rows: pd.DataFrame, where: Array, reason: str, fault: bool = False) -> pd.DataFrame:
        if not where.any():
            return rows
        for source, lines in rows.line[where].groupby(rows.file[where], observed=True):
            self.add(str(source), lines.to_numpy(), reason, fault)
        return rows[~where]

    def counts(self) -> dict[str, int]:
        """Rows by reason, faults first."""
        totals: dict[str, int] = {}
        for omission in sorted(self.omissions, key=lambda omission: not omission.fault):
            totals[omission.reason] = totals.get(omission.reason, 0) + len(omission.lines)
        return totals

    @property
    def faults(self) -> list[Omission]:
        return [omission for omission in self.omissions if omission.fault]

    def by_line(self) -> pd.DataFrame:
        parts = [
            pd.DataFrame({"source": each.source, "line": each.lines, "reason": each.reason, "fault": each.fault})
            for each in self.omissions
        ]
        if not parts:
            return pd.DataFrame(columns=["source", "line", "reason", "fault"])
        return pd.concat(parts).sort_values(["fault", "source", "line"], ascending=[False, True, True])
