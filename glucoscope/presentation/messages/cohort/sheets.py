"""The rows of a roster or a windows file that were skipped."""

from collections.abc import Sequence

from glucoscope.cohort.reasons import SkipReason
from glucoscope.cohort.sheets import SkippedRow
from glucoscope.presentation.messages.cohort.unavailable import SENTENCES
from glucoscope.presentation.messages.words import count

_REASONS = {
    SkipReason.TITLE: "Above the table: {rows}.",
    SkipReason.TOO_MANY_CELLS: "More cells than the header has names: {rows}.",
    SkipReason.NO_PERSON: "Nobody is named: {rows}.",
    SkipReason.UNKNOWN_PERSON: "The person has no data here: {rows}.",
    SkipReason.AMBIGUOUS_PERSON: "Several people have that name: {rows}.",
    SkipReason.REPEAT: "The same as an earlier row: {rows}.",
    SkipReason.NO_VISIT: "No visit is named: {rows}.",
    SkipReason.NO_DATES: "A missed visit, with no start or no end: {rows}.",
    SkipReason.NOT_A_DATE: "The start or the end is not a date: {rows}.",
    SkipReason.REVERSED: "The end is before the start: {rows}.",
}


def skipped_line(row: SkippedRow) -> str:
    return f"Skipped: {SENTENCES[row.reason].format(row=row.number, person=row.person)}"


def skipped_title(rows: int) -> str:
    return f"Skipped {count(rows, 'row')} of the file."


def skipped_for(reason: SkipReason, numbers: Sequence[int], total: int) -> str:
    """`numbers` are the first of `total` rows."""
    rows = ", ".join(map(str, numbers))
    if total > len(numbers):
        return _REASONS[reason].format(rows=f"rows {rows} and {total - len(numbers):,} more")
    return _REASONS[reason].format(rows=f"row {rows}" if total == 1 else f"rows {rows}")
