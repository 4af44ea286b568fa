"""Which columns of a general table hold glucose, and what its types of rows are."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.core.units import Unit
from glucoscope.readers.general import names
from glucoscope.readers.general.layout import MOST_ROW_TYPES, Doubt, Layout
from glucoscope.readers.general.times import clock_columns
from glucoscope.readers.roles import AMOUNT_ROLES, GLUCOSE_MEANINGS, READING_ROLES, Meaning, Role
from glucoscope.readers.source_labels import quoted
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import find_names

_WHICH_COLUMN = Message("Which column holds the glucose readings?")
_TYPES_NAMED = 6
_MOST_TYPES_BESIDE_SCANS = 4  # more would be remarks that mention a scan
_NEVER_A_TYPE = f"{names.NOTE}|{names.DEVICE}|{names.INSULIN_TYPE}|.*model"


def assign_glucose(layout: Layout) -> None:
    """Only on evidence: a glucose name with a fitting unit, a glucose unit, or rows whose type says glucose."""
    units = [index for index in layout.free(names.UNIT) if layout.cells(index).mostly(_is_word)]
    if not layout.having(Role.UNIT):
        with_glucose = [index for index in units if layout.cells(index).matches("mg.?dl|mmol").any()]
        layout.assign(Role.UNIT, *(with_glucose or layout.free("units?|einheit|unité|unidad"))[:1])

    evident = _evident_columns(layout)
    scans = [index for index in evident if names.names_scan(layout.title(index))]
    if layout.having(*READING_ROLES) or len(scans) < len(evident):
        evident = [index for index in evident if index not in scans]
    else:
        scans = []
    if layout.having(*READING_ROLES):
        _assign_fingersticks_beside(layout, evident)
    elif len(evident) == 1:
        layout.assign(Role.GLUCOSE, *evident)
    elif evident:
        _assign_several(layout, evident)
    else:
        _assign_value_by_row_type(layout)
    layout.assign(Role.GLUCOSE, *scans)  # their heading keeps them apart, in `Layout.holds_scans`


def assign_row_types(layout: Layout, told: dict[str, Meaning]) -> None:
    if not layout.having(Role.GLUCOSE, Role.VALUE):
        return
    if (
        not layout.having(Role.TYPE)
        and layout.free()
        and (index := _type_column(layout, layout.typed_rows)) is not None
    ):
        layout.assign(Role.TYPE, index)
    if layout.type_column is None:
        return
    row_types = layout.cells(layout.type_column).take(layout.typed_rows).distinct()
    if len(row_types) > MOST_ROW_TYPES:
        raise UnreadableError(
            Message(
                "“{column}” holds too many different texts to be row types.", column=layout.title(layout.type_column)
            )
        )

    meanings = {text: _meaning(layout, text) for text in row_types}
    for text in filter(names.names_blood, row_types):
        others = [meaning for other, meaning in meanings.items() if not names.names_blood(other) and other]
        if meanings[text] is Meaning.GLUCOSE and (Meaning.SENSOR in others or _names_plain_glucose(row_types)):
            meanings[text] = Meaning.METER
    unplaced = [text for text, meaning in meanings.items() if meaning is None]
    has_scans = Meaning.SCAN in meanings.values() and not layout.having(Role.VALUE)
    if has_scans and len(unplaced) == 1 and not {Meaning.SENSOR, Meaning.GLUCOSE} & set(meanings.values()):
        meanings[unplaced[0]] = Meaning.GLUCOSE  # whatever it is called, the history that the scans stand beside
    told = {text.casefold(): meaning for text, meaning in told.items()}
    layout.row_types = {text: told.get(text.casefold(), meaning) for text, meaning in meanings.items()}

    unknown = [quoted(text) for text, meaning in layout.row_types.items() if meaning is None]
    if unknown:
        title = layout.title(layout.type_column)
        text = Message("What are the rows whose “{column}” is {types:or}?", column=title, types=unknown[:_TYPES_NAMED])
        layout.doubts.append(Doubt(text, can_be_left_open=has_scans))


def _evident_columns(layout: Layout) -> list[int]:
    free = layout.free()
    named = [index for index in free if names.names_glucose(layout.title(index))]
    if find_names(layout.table.header, names.NUTRIENT):
        named = [index for index in named if Unit.named_in(layout.title(index))]
    by_unit = [index for index in free if names.has_glucose_unit(layout.title(index))]
    by_cells = [
        index for index in free if not names.names_something_else(layout.title(index)) or not layout.table.header
    ]
    by_cells = [index for index in by_cells if layout.cells(index).mostly(_is_number_with_unit)]

    evident = [index for index in sorted({*named, *by_unit, *by_cells}) if layout.cells(index).holds_numbers]
    return evident or [index for index in named if layout.cells(index).mostly(_says_low_or_high)][:1]


def _assign_several(layout: Layout, columns: list[int]) -> None:
    titles = {index: layout.title(index) for index in columns}
    in_mgdl = [index for index in columns if Unit.named_in(titles[index]) is Unit.MGDL]
    in_mmol = [index for index in columns if Unit.named_in(titles[index]) is Unit.MMOL]
    if len(columns) == 2 and in_mgdl and in_mmol and _is_converted(layout, in_mgdl[0], in_mmol[0]):
        layout.assign(Role.GLUCOSE, *in_mgdl)
        return

    sensors = [index for index in columns if names.names_sensor(titles[index])]
    sensors = sensors or [index for index in columns if not names.names_meter(titles[index])]
    if len(sensors) == 1 and all(_is_meter_beside(layout, index, sensors[0]) for index in set(columns) - set(sensors)):
        layout.assign(Role.METER, *columns)
        layout.assign(Role.SENSOR if names.names_sensor(titles[sensors[0]]) else Role.GLUCOSE, *sensors)
        return

    layout.assign(Role.METER, *columns)
    clocks = sorted([*layout.having(Role.CLOCK), *clock_columns(layout)])
    has_own_clock = len({layout.partner(index, clocks) for index in columns}) == len(columns)
    if has_own_clock:
        layout.assign(Role.GLUCOSE, *columns)
        layout.assign(Role.CLOCK, *clocks)
    elif sensors:
        for index in columns:
            del layout.roles[index]
        layout.doubts.append(Doubt(_WHICH_COLUMN, Role.GLUCOSE, tuple(columns)))


def _assign_fingersticks_beside(layout: Layout, columns: list[int]) -> None:
    """Where the user has named the trace."""
    trace = layout.first(Role.GLUCOSE, Role.SENSOR)
    if trace is None or names.names_meter(layout.title(trace)):
        return
    meters = [index for index in columns if _is_meter_beside(layout, index, trace)]
    layout.assign(Role.METER, *meters)
    if meters and names.names_sensor(layout.title(trace)):
        layout.assign(Role.SENSOR, trace)


def _is_meter_beside(layout: Layout, index: int, sensor: int) -> bool:
    if names.names_meter(layout.title(index)):
        return True
    is_sparse = 2 * layout.cells(index).filled.sum() <= layout.cells(sensor).filled.sum()
    return bool(names.names_blood(layout.title(index)) and names.names_sensor(layout.title(sensor)) and is_sparse)


def _is_converted(layout: Layout, mgdl: int, mmol: int) -> bool:
    converted = Unit.MMOL.convert(layout.cells(mgdl).numbers)
    written = layout.cells(mmol).numbers
    return bool(np.isclose(converted, written, atol=0.2)[~np.isnan(written)].mean() > 0.9)


def _assign_value_by_row_type(layout: Layout) -> None:
    """One column of values for everything, where a type or a unit says that some rows are glucose or doses."""
    numeric = [index for index in layout.free() if layout.cells(index).mostly(is_number)]
    values = [index for index in numeric if names.is_named(layout.title(index), names.VAGUE_VALUE)]
    values = values or [index for index in numeric if not names.names_something_else(layout.title(index))]
    if len(values) != 1:
        return
    filled = layout.cells(values[0]).filled
    describing = [_type_column(layout, filled), layout.first(Role.TYPE), layout.first(Role.UNIT)]
    for index in describing:
        if index is not None and _meanings_in(layout, index, filled) - {Meaning.IGNORE, None}:
            layout.assign(Role.VALUE, *values)


def _type_column(layout: Layout, rows: Array) -> int | None:
    """By its texts, or else by its name. One that says the same of all of a person's rows is about the person."""
    best = None
    best_rank = (0, False)
    for index in layout.free():
        column = layout.cells(index)
        is_named = names.is_named(layout.title(index), names.ROW_TYPE)
        if len(column.texts) > 50 * MOST_ROW_TYPES or names.is_named(layout.title(index), _NEVER_A_TYPE):
            continue
        texts = column.take(rows).distinct()
        if len(texts) > MOST_ROW_TYPES or not (is_named or column.mostly(_is_word)):
            continue
        meanings = [names.meaning_of(text) for text in texts if text]
        known = set(meanings) - {None}
        if is_named:
            fits = bool(known) or _varies_within_a_person(layout, index, rows)
        else:
            fits = bool(known & set(GLUCOSE_MEANINGS)) and 2 * meanings.count(None) < len(meanings)
            has_scans = Meaning.SCAN in known and 1 < len(meanings) <= _MOST_TYPES_BESIDE_SCANS
            fits |= has_scans and "" not in texts
        rank = (len(known), is_named)
        if fits and (best is None or rank > best_rank):
            best, best_rank = index, rank
    return best


def _varies_within_a_person(layout: Layout, index: int, rows: Array) -> bool:
    types = layout.cells(index).take(rows).category.codes.astype(np.int64)
    people = layout.table.peek(layout.first(Role.PERSON)).take(rows).category.codes.astype(np.int64)
    return len(np.unique(people * (MOST_ROW_TYPES + 1) + types)) > len(np.unique(people))


def _meanings_in(layout: Layout, index: int, rows: Array) -> set[Meaning | None]:
    return set(map(names.meaning_of, layout.cells(index).take(rows).distinct()[:MOST_ROW_TYPES]))


def _meaning(layout: Layout, row_type: str) -> Meaning | None:
    meaning = names.meaning_of(row_type)
    if layout.having(Role.VALUE):
        if event := _event_meaning(layout, row_type):
            return event
        if meaning is None and _unit_says_glucose(layout, row_type) and names.says_when_tested(row_type):
            return Meaning.GLUCOSE
        return meaning
    # The column itself is known to be glucose, so the type only has to say whose.
    if meaning in GLUCOSE_MEANINGS or names.is_never_glucose(row_type):
        return meaning
    has_amounts_elsewhere = bool(layout.having(*AMOUNT_ROLES))
    if not row_type or names.says_when_tested(row_type) or (meaning is not None and has_amounts_elsewhere):
        return Meaning.GLUCOSE
    return None


def _event_meaning(layout: Layout, row_type: str) -> Meaning | None:
    """A meal's number may be grams or calories, and that of an "activity" may be steps."""
    meaning = names.event_meaning(row_type)
    if meaning is None or names.is_named(row_type, names.EXERCISE):
        return meaning
    of_type = layout.table.peek(layout.type_column).text == row_type
    return None if layout.table.peek(layout.first(Role.VALUE)).take(of_type).holds_numbers else meaning


def _unit_says_glucose(layout: Layout, row_type: str) -> bool:
    of_type = layout.table.peek(layout.type_column).text == row_type
    units = layout.table.peek(layout.first(Role.UNIT)).take(of_type).distinct()
    return all(map(Unit.named_in, units))


def _names_plain_glucose(row_types: list[str]) -> bool:
    return any(names.names_glucose(text) and not names.names_blood(text) for text in row_types)


def _is_word(text: str) -> bool:
    return not is_number(text)


def _says_low_or_high(text: str) -> bool:
    return text.lower().startswith(("lo", "hi", "<", ">"))


def _is_number_with_unit(text: str) -> bool:
    return is_number(text) and Unit.named_in(text) is not None
