"""What a file holds that did not become data, and why."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.readers.places import Place

WHOLE_SOURCE = 0  # in place of a line: a whole sheet, or a whole file of an archive

_PLACES_SHOWN = 8


@dataclass(frozen=True)
class Omission:
    source: str
    reason: str
    fault: bool  # the row is damaged, as against routine device chatter
    lines: Array
    place: Place = Place.LINE

    @property
    def is_whole(self) -> bool:
        return bool(self.lines[0] == WHOLE_SOURCE)

    def where(self) -> str:
        """Such as "lines 3, 9"."""
        if self.is_whole:
            return "all of it"
        return self.place.of_first(self.lines.tolist(), _PLACES_SHOWN)


@dataclass
class LeftOut:
    omissions: list[Omission] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # by source: those with numbers that were not read
    remarks: list[str] = field(default_factory=list)  # whole sentences

    def add(self, source: str, lines: Array, reason: str, fault: bool = False, place: Place = Place.LINE) -> None:
        if len(lines):
            self.omissions.append(Omission(source, reason, fault, np.unique(lines).astype(np.int32), place))

    def add_whole(self, source: str, reason: str, fault: bool = False) -> None:
        self.add(source, np.array([WHOLE_SOURCE]), reason, fault)

    def add_columns(self, source: str, titles: list[str]) -> None:
        if titles:
            self.columns[source] = list(dict.fromkeys([*self.columns.get(source, []), *titles]))

    def remark(self, sentence: str) -> None:
        if sentence not in self.remarks:
            self.remarks.append(sentence)

    def absorb(self, other: "LeftOut") -> None:
        self.omissions += other.omissions
        for source, titles in other.columns.items():
            self.add_columns(source, titles)
        for sentence in other.remarks:
            self.remark(sentence)

    def drop(self, rows: pd.DataFrame, where: Array, reason: str, fault: bool = False) -> pd.DataFrame:
        """The rows without some, which are noted here."""
        if not where.any():
            return rows
        for (source, place), dropped in rows.loc[where, ["file", "place", "line"]].groupby(["file", "place"]):
            self.add(str(source), dropped.line.to_numpy(), reason, fault, Place(str(place)))
        return rows[~where]

    @property
    def faults(self) -> list[Omission]:
        return [omission for omission in self.omissions if omission.fault]

    def counts(self) -> dict[str, int]:
        """Rows by reason, faults first."""
        totals: dict[str, int] = {}
        for omission in sorted(self.omissions, key=lambda omission: not omission.fault):
            totals[omission.reason] = totals.get(omission.reason, 0) + len(omission.lines)
        return totals

    def notes(self) -> list[str]:
        """Sentences about all that is not rows: columns, whole sheets and files, and how the file was understood."""
        wholes = [f"{omission.source}: {omission.reason}" for omission in self.omissions if omission.is_whole]
        return [*self._column_sentences(), *wholes, *self.remarks]

    def unread_lines(self) -> list[str]:
        """All that was not read, apart from the faults, as lines for a terminal."""
        wholes = []
        row_counts: dict[str, int] = {}
        for omission in self.omissions:
            if omission.fault:
                continue
            if omission.is_whole:
                wholes.append(f"{omission.source}: {omission.reason}")
            else:
                row_counts[omission.reason] = row_counts.get(omission.reason, 0) + len(omission.lines)
        reasons = "; ".join(f"{count:,} × {reason}" for reason, count in row_counts.items())
        rows = [f"Rows not read: {reasons}."] if reasons else []
        return [*rows, *self._column_sentences(), *wholes, *self.remarks]

    def by_line(self) -> pd.DataFrame:
        """A row for each that was left out, faults first. `place` says what `line` counts."""
        parts = [
            pd.DataFrame(
                {
                    "source": omission.source,
                    "place": "all" if omission.is_whole else omission.place.noun,
                    "line": omission.lines,
                    "reason": omission.reason,
                    "fault": omission.fault,
                }
            )
            for omission in self.omissions
        ]
        if not parts:
            return pd.DataFrame(columns=["source", "place", "line", "reason", "fault"])
        return pd.concat(parts).sort_values(["fault", "source", "line"], ascending=[False, True, True])

    def _column_sentences(self) -> list[str]:
        titles = dict.fromkeys(title for titles in self.columns.values() for title in titles)
        if not titles:
            return []
        return [f"Columns with numbers that were not read: {', '.join(f'“{title}”' for title in titles)}."]
