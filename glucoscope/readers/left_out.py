"""What a file holds that did not become data, and why."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.language.message import Message
from glucoscope.readers.places import Place
from glucoscope.readers.source_labels import quoted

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

    @property
    def with_source(self) -> Message:
        return Message("{source}: {reason}", source=self.source, reason=self.reason)

    def where(self) -> str:
        """Such as "lines 3, 9", for a terminal."""
        if self.is_whole:
            return "all of it"
        return self.place.of_first(self.lines.tolist(), _PLACES_SHOWN)


@dataclass
class LeftOut:
    omissions: list[Omission] = field(default_factory=list)
    columns: dict[str, list[str]] = field(default_factory=dict)  # by source: those with numbers that were not read
    remarks: list[str] = field(default_factory=list)  # whole sentences about what bears on a result
    asides: list[str] = field(default_factory=list)  # whole sentences about what does not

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
        self.asides += other.asides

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
        wholes = [omission.with_source for omission in self.omissions if omission.is_whole]
        return [*self.unread_notes(), *wholes, *self.remarks]

    def unread_lines(self) -> list[str]:
        """All that was not read, apart from the faults, as lines for a terminal."""
        wholes = []
        row_counts: dict[str, int] = {}
        for omission in self.omissions:
            if omission.fault:
                continue
            if omission.is_whole:
                wholes.append(omission.with_source)
            else:
                row_counts[omission.reason] = row_counts.get(omission.reason, 0) + len(omission.lines)
        reasons = "; ".join(f"{count:,} × {reason}" for reason, count in row_counts.items())
        rows = [f"Rows not read: {reasons}."] if reasons else []
        return [*rows, *self.unread_notes(), *wholes, *self.remarks]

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

    def unread_notes(self) -> list[str]:
        """Sentences about the columns and the types of record that were not read."""
        titles = dict.fromkeys(title for titles in self.columns.values() for title in titles)
        if not titles:
            return list(self.asides)
        columns = Message("Columns with numbers that were not read: {columns}.", columns=list(map(quoted, titles)))
        return [columns, *self.asides]
