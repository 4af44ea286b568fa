"""The rows of a roster or a windows file that were skipped."""

from collections.abc import Sequence

from glucoscope.cohort.reasons import SkipReason
from glucoscope.cohort.sheets import SkippedRow
from glucoscope.presentation.messages.cohort.unavailable import SENTENCES
from glucoscope.presentation.messages.translation import N_, _, ngettext

_REASONS = {
    SkipReason.TITLE: N_("Above the table: {rows}."),
    SkipReason.TOO_MANY_CELLS: N_("More cells than the header has names: {rows}."),
    SkipReason.NO_PERSON: N_("Nobody is named: {rows}."),
    SkipReason.UNKNOWN_PERSON: N_("The person has no data here: {rows}."),
    SkipReason.AMBIGUOUS_PERSON: N_("Several people have that name: {rows}."),
    SkipReason.NO_RECORD_NUMBER: N_("No record number: {rows}."),
    SkipReason.REPEAT: N_("The same as an earlier row: {rows}."),
    SkipReason.NO_VISIT: N_("No visit is named: {rows}."),
    SkipReason.NO_DATES: N_("A missed visit, with no start or no end: {rows}."),
    SkipReason.NOT_A_DATE: N_("The start or the end is not a date: {rows}."),
    SkipReason.REVERSED: N_("The end is before the start: {rows}."),
}


def skipped_line(row: SkippedRow) -> str:
    return _("Skipped: {reason}", reason=_(SENTENCES[row.reason], row=row.number, person=row.person))


def skipped_title(rows: int) -> str:
    return ngettext("Skipped {n} row of the file.", "Skipped {n} rows of the file.", rows)


def skipped_for(reason: SkipReason, numbers: Sequence[str], total: int) -> str:
    """`numbers` are the first of `total` rows."""
    first = ", ".join(numbers)
    if total > len(numbers):
        rows = _("rows {numbers} and {more:,} more", numbers=first, more=total - len(numbers))
    else:
        rows = ngettext("row {numbers}", "rows {numbers}", total, numbers=first)
    return _(_REASONS[reason], rows=rows)
