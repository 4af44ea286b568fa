"""What the user has said about things that a file may leave open."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from glucoscope.model.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.readers.table import Table

COLUMN_ROLES = ("time", "glucose", "response", "participant", "group", "test", "score")
NO_COLUMN = "none"


@dataclass(frozen=True)
class Answers:
    """An empty answer is no answer. What a file itself settles about dates and units is never overridden."""

    date_order: str = ""  # "day-first" or "month-first"
    timezone: str = ""
    unit: str = ""  # mg/dL or mmol/L
    response_unit: str = ""  # s or ms
    time_column: str = ""
    glucose_column: str = ""
    response_column: str = ""
    participant_column: str = ""
    group_column: str = ""
    test_column: str = ""
    score_column: str = ""
    # A file stored by index version 1 keeps the reading that it had then, so it is asked nothing new.
    settled: bool = False

    def column(self, role: str, table: Table) -> int | None:
        name = getattr(self, f"{role}_column")
        if name in ("", NO_COLUMN):
            return None
        titles = [table.title(index).casefold() for index in range(table.width)]
        if name.casefold() not in titles:
            raise UnreadableError(f"There is no column called “{name}”.")
        return titles.index(name.casefold())


def ask_column(
    role: str, text: str, table: Table, candidates: Sequence[int], others: Mapping[str, str] = {}
) -> Exception:
    choices = [Choice(table.title(index), f"{table.title(index)}: {table[index].examples()}") for index in candidates]
    choices += [Choice(value, meaning) for value, meaning in others.items()]
    names = ", ".join(choice.value for choice in choices[:12])
    return OpenQuestionError(
        Question(f"{role}_column", text, f"--column {role}=NAME (one of: {names})", tuple(choices))
    )
