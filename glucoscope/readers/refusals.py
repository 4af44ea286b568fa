"""Refusals that several readers share."""

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers import limits


class WholeFileError(UnreadableError):
    """The file as a whole is damaged or past a limit, so none of its members or sheets can be trusted."""


class EmptyExportError(UnreadableError):
    """A valid export with no records, such as the treatments of someone who logs none. Beside others, no fault."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or Message("It is an empty list, with no records."))


class ReaderFaultError(UnreadableError):
    """A fault of ours, which must not stop the other files."""


class UnrelatedTableError(UnreadableError):
    """A table about something else, such as a bank statement. Beside other tables that is no fault."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or Message("Nothing in this table was recognised as glucose, a dose or food."))


def too_large_table() -> UnreadableError:
    return UnreadableError(
        Message(
            "The table is too large: the limits are {rows:,} rows, {columns} columns and {cells:,} cells.",
            rows=limits.ROWS,
            columns=limits.COLUMNS,
            cells=limits.CELLS,
        )
    )


def moved_columns(format_name: str) -> UnreadableError:
    """For formats whose translated headers leave only the columns' order to go by."""
    return UnreadableError(
        Message(
            "Columns of this {format} export were removed or moved. Use the file as it was exported.",
            format=format_name,
        )
    )
