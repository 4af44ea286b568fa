"""What the user has said about things that a file may leave open."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from glucoscope.core.errors import GlucoscopeError, UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.roles import Meaning, Role
from glucoscope.readers.tables.table import Table
from glucoscope.readers.zones import check_zone

DAY_FIRST = "day-first"
MONTH_FIRST = "month-first"
NO_COLUMN = "none"
LAYOUTS = "layouts"  # the topic of a question about a general table's columns and rows

TRIAL_ROLES = ("response", "participant", "group", "test", "score")
COLUMN_ROLES = (*(role.value for role in Role), *TRIAL_ROLES)
ROW_MEANINGS = tuple(meaning.value for meaning in Meaning)

_ANY_LAYOUT = "*"
_RESPONSE_UNITS = ("s", "ms")

Pairs = Mapping[str, str] | Iterable[tuple[str, str]]


@dataclass(frozen=True)
class LayoutAnswer:
    columns: dict[str, Role] = field(default_factory=dict)  # by title
    row_types: dict[str, Meaning] = field(default_factory=dict)  # by the text in the type column

    def as_text(self, layout: str) -> str:
        """The value that answers a question about this layout."""
        return json.dumps({layout: {"columns": self.columns, "row_types": self.row_types}}, sort_keys=True)


@dataclass(frozen=True)
class Answers:
    """An empty answer is no answer. What a file itself shows about dates and units is never overridden."""

    date_order: str = ""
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
    layouts: str = ""  # JSON: a LayoutAnswer for each layout that was asked about, and one for any table
    # The answers came with several files, so one that can be read without those about columns and units is.
    only_if_asked: bool = False
    # The file is in the library, where nobody can be asked. Only `read_stored` sets this, and it is never stored.
    is_stored: bool = False

    @classmethod
    def of(
        cls,
        timezone: str | None = None,
        date_order: str | None = None,
        unit: str | None = None,
        columns: Pairs | None = None,
        row_types: Pairs | None = None,
        only_if_asked: bool = False,
    ) -> "Answers":
        """From the command's options, or the keywords of `glucoscope.read`, which are checked here."""
        if date_order and date_order not in (DAY_FIRST, MONTH_FIRST):
            raise GlucoscopeError(f"The date order must be {DAY_FIRST} or {MONTH_FIRST}.")
        zone = check_zone(timezone).key if timezone else ""
        answers = cls(date_order=date_order or "", timezone=zone, only_if_asked=only_if_asked)
        if unit:
            answers = answers._with_unit(unit)
        return answers._with_names(_pairs(columns), _pairs(row_types))

    def with_answer(self, topic: str, value: str) -> "Answers":
        """These and the answer to one more question."""
        if topic == LAYOUTS:
            value = json.dumps(json.loads(self.layouts or "{}") | json.loads(value), sort_keys=True)
        changes: dict[str, Any] = {topic: value}
        return replace(self, **changes)

    def about_layout(self, layout: str) -> LayoutAnswer:
        stored = json.loads(self.layouts or "{}").get(layout, {})
        columns = {title: Role(role) for title, role in stored.get("columns", {}).items()}
        row_types = {text: Meaning(meaning) for text, meaning in stored.get("row_types", {}).items()}
        return LayoutAnswer(columns, row_types)

    def about_any_table(self) -> LayoutAnswer:
        """What was said by name, of whichever table has such a column or row type."""
        answer = self.about_layout(_ANY_LAYOUT)
        for title, role in ((self.time_column, Role.TIME), (self.glucose_column, Role.GLUCOSE)):
            if title:
                answer.columns[title] = role
        return answer

    def column(self, role: str, table: Table) -> int | None:
        """The column that was named for a role, if one was. A name that is meant for other files is passed over."""
        name = getattr(self, f"{role}_column")
        if name in ("", NO_COLUMN):
            return None
        index = column_called(name, table)
        if index is None and not self.only_if_asked:
            raise no_such_column(name)
        return index

    def _with_unit(self, unit: str) -> "Answers":
        if unit in _RESPONSE_UNITS:
            return replace(self, response_unit=unit)
        if glucose_unit := Unit.named_in(unit):
            return replace(self, unit=glucose_unit.value)
        raise GlucoscopeError("The unit must be mg/dL or mmol/L, or s or ms for response times.")

    def _with_names(self, columns: list[tuple[str, str]], row_types: list[tuple[str, str]]) -> "Answers":
        answers = self
        others = LayoutAnswer()
        for role, name in columns:
            if role not in COLUMN_ROLES or not name:
                raise GlucoscopeError(
                    f"A column is given as ROLE=NAME, where ROLE is one of: {', '.join(COLUMN_ROLES)}."
                )
            if getattr(answers, f"{role}_column", None) == "" or role in TRIAL_ROLES:
                answers = answers.with_answer(f"{role}_column", name)
            else:
                others.columns[name] = Role(role)
        for text, meaning in row_types:
            if meaning not in ROW_MEANINGS:
                raise GlucoscopeError(
                    f"A row type is given as VALUE=MEANING, where MEANING is one of: {', '.join(ROW_MEANINGS)}."
                )
            others.row_types[text] = Meaning(meaning)
        if others.columns or others.row_types:
            return answers.with_answer(LAYOUTS, others.as_text(_ANY_LAYOUT))
        return answers


def column_called(name: str, table: Table) -> int | None:
    titles = [table.title(index).casefold() for index in range(table.width)]
    return titles.index(name.casefold()) if name.casefold() in titles else None


def no_such_column(name: str) -> UnreadableError:
    return UnreadableError(Message("There is no column called “{name}”.", name=name))


def _pairs(given: Pairs | None) -> list[tuple[str, str]]:
    pairs = given.items() if isinstance(given, Mapping) else given or ()
    return [(str(first), str(second)) for first, second in pairs]
