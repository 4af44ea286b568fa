"""Our reading of a general table: a role for each column, and a meaning for each type of row."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.general.names import is_named, names_scan
from glucoscope.readers.roles import DATA_ROLES, READING_ROLES, SINGLE_ROLES, Meaning, Role
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table, squeeze

MOST_ROW_TYPES = 40

_ROWS_TO_SEE_A_COUNT = 20


@dataclass(frozen=True)
class Doubt:
    """Something that the table leaves open."""

    text: str
    role: Role | None = None  # that one of the columns may have; None where it is about types of rows
    columns: tuple[int, ...] = ()
    may_be_unrelated: bool = False  # nothing says that the table is about glucose at all
    # Earlier versions did not ask it. A stored file is then read without these columns, or types of rows.
    can_be_left_open: bool = False


@dataclass
class Layout:
    table: Table
    roles: dict[int, Role] = field(default_factory=dict)
    row_types: dict[str, Meaning | None] = field(default_factory=dict)  # None where it is not known
    doubts: list[Doubt] = field(default_factory=list)

    @property
    def has_data(self) -> bool:
        return bool(self.having(*DATA_ROLES)) or _has_diary_rows(self.row_types.values())

    def having(self, *roles: Role) -> list[int]:
        return sorted(index for index, role in self.roles.items() if role in roles)

    def first(self, *roles: Role) -> int | None:
        return next(iter(self.having(*roles)), None)

    def free(self, name: str = ".*") -> list[int]:
        """The columns that have no role yet, among those with a name."""
        unassigned = [index for index in range(self.table.width) if index not in self.roles]
        return [index for index in unassigned if is_named(self.title(index), name)]

    def assign(self, role: Role, *indices: int) -> None:
        self.roles.update(dict.fromkeys(indices, role))

    def title(self, index: int) -> str:
        return self.table.title(index)

    def cells(self, index: int) -> Column:
        return self.table.peek(index)

    def holds_scans(self, index: int) -> bool:
        """Extra looks at the sensor, in a column beside its history."""
        others = [other for other in self.having(Role.GLUCOSE, Role.SENSOR) if not names_scan(self.title(other))]
        return self.roles.get(index) is Role.GLUCOSE and names_scan(self.title(index)) and bool(others)

    def counts_rows(self, index: int) -> bool:
        """As the row numbers that pandas and R write first."""
        first_numbers = self.cells(index).take(slice(_ROWS_TO_SEE_A_COUNT)).numbers
        return index == 0 and first_numbers[0] in (0, 1) and bool((np.diff(first_numbers) == 1).all())

    def partner(self, index: int, candidates: list[int]) -> int | None:
        """Of several time columns, the one that goes with a column of values, as in a diary with one for each meal."""
        if not candidates:
            return None
        before = [candidate for candidate in candidates if candidate < index]
        after = [candidate for candidate in candidates if candidate > index]
        times_come_first = candidates[0] < min(self.having(*READING_ROLES), default=index)
        if before and (times_come_first or not after):
            return before[-1]
        return after[0]

    @property
    def typed_rows(self) -> Array:
        """The rows whose type matters: those with a reading and a date, which a row of totals lacks."""
        has_reading = [self.cells(index).filled for index in self.having(Role.GLUCOSE, Role.VALUE)]
        return np.any(has_reading, axis=0) & self.dated_rows

    @property
    def dated_rows(self) -> Array:
        has_date = [self.cells(index).matches(r"\d") for index in self.having(Role.TIME, Role.DAY_NUMBER)]
        if not has_date:  # that is a question of its own
            return np.ones(len(self.table), bool)
        return np.any(has_date, axis=0)

    @property
    def type_column(self) -> int | None:
        """Where there is none, the unit may say what a row is."""
        index = self.first(Role.TYPE)
        return self.first(Role.UNIT) if index is None and self.having(Role.VALUE) else index


def check_roles(roles: list[Role], meanings: Iterable[Meaning | None] = ()) -> None:
    """Refuses an answer by which the table cannot be read."""
    if Role.TIME not in roles and Role.DAY_NUMBER not in roles:
        raise UnreadableError(Message("One column must hold the date."))
    if not set(roles) & set(DATA_ROLES) and not (Role.TYPE in roles and _has_diary_rows(meanings)):
        raise UnreadableError(Message("At least one column must hold glucose, insulin, carbs, food or exercise."))
    if Role.VALUE in roles and Role.TYPE not in roles and Role.UNIT not in roles:
        raise UnreadableError(
            Message("You chose “Value, by type of row”. So another column must hold the type of row, or the unit.")
        )
    if any(roles.count(role) > 1 for role in SINGLE_ROLES):
        raise UnreadableError(
            Message(
                "Choose at most one column for each of these: the person, the device, the type of row and the unit."
            )
        )


def _has_diary_rows(meanings: Iterable[Meaning | None]) -> bool:
    return not {Meaning.MEAL, Meaning.EXERCISE}.isdisjoint(meanings)


def layout_key(table: Table) -> str:
    """The same for every table with this header. It holds nothing from the rows."""
    names = [squeeze(name) for name in table.header] or [f"no header, {table.width} columns"]
    return hashlib.sha256("\n".join(names).encode()).hexdigest()[:16]


def column_keys(table: Table) -> list[str]:
    """What an answer calls each column: its squeezed title, and its position too where the title is not its own."""
    names = [squeeze(table.title(index)) for index in range(table.width)]
    return [name if names.index(name) == index else f"{name} {index + 1}" for index, name in enumerate(names)]
