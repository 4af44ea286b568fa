"""The fields of a question that a file leaves open, and the answer that they give."""

from collections.abc import Mapping, Sequence

import htpy as h

from dashboard.kit import table
from dashboard.kit.controls import option_list
from glucoscope.core.errors import GlucoscopeError, Question
from glucoscope.readers.answers import LayoutAnswer
from glucoscope.readers.general.layout import check_roles
from glucoscope.readers.general.question import ColumnPreview, LayoutQuestion, RowTypePreview
from glucoscope.readers.roles import Meaning, Role
from glucoscope.readers.zones import check_zone

ANSWER = "answer"

_MOST_RADIOS = 8
_NOT_READ = "Not read"

_ROLES: dict[str, str | Mapping[str, str]] = {
    Role.IGNORE: _NOT_READ,
    "When": {
        Role.TIME: "Date, or date and time",
        Role.CLOCK: "Time of day",
        Role.AM_PM: "AM or PM",
        Role.DAY_NUMBER: "Day number",
        Role.OFFSET: "Time zone or offset",
    },
    "Glucose": {
        Role.GLUCOSE: "Glucose",
        Role.SENSOR: "Sensor glucose",
        Role.METER: "Fingerstick",
        Role.UNIT: "Unit",
    },
    "Insulin and food": {
        Role.BOLUS: "Rapid insulin (U)",
        Role.LONG_ACTING: "Long-acting insulin (U)",
        Role.INSULIN: "Any insulin (U)",
        Role.INSULIN_TYPE: "Type of insulin",
        Role.DOSES_IN_WORDS: "Doses in words",
        Role.BASAL_RATE: "Basal rate (U/h)",
        Role.CARBS: "Carbs (g)",
    },
    "Other": {
        Role.TYPE: "Type of row",
        Role.VALUE: "Value, by type of row",
        Role.PERSON: "Person",
        Role.DEVICE: "Device",
        Role.NOTE: "Note",
    },
}
_MEANINGS: dict[str, str] = {
    "": "Choose…",
    Meaning.IGNORE: _NOT_READ,
    Meaning.GLUCOSE: "Glucose",
    Meaning.SENSOR: "Sensor glucose",
    Meaning.SCAN: "Sensor scan",
    Meaning.METER: "Fingerstick",
    Meaning.BOLUS: "Rapid insulin (U)",
    Meaning.LONG_ACTING: "Long-acting insulin (U)",
    Meaning.INSULIN: "Any insulin (U)",
    Meaning.BASAL_RATE: "Basal rate (U/h)",
    Meaning.CARBS: "Carbs (g)",
}


def question_form_fields(question: Question) -> h.Node:
    """Nothing is chosen beforehand but our own reading of a table, which is there to be seen."""
    if isinstance(question, LayoutQuestion):
        return _layout_fields(question)
    if question.topic == "timezone":
        return _zone_field(question)
    if len(question.choices) > _MOST_RADIOS:
        options = {"": "Choose…"} | {choice.value: choice.meaning for choice in question.choices}
        return h.label(".field.asked")[question.text, h.select(name=ANSWER)[option_list(options)]]
    radios = [
        h.label(".tick")[h.input(type="radio", name=ANSWER, value=choice.value), choice.meaning]
        for choice in question.choices
    ]
    return h.fieldset[h.legend[question.text], radios]


def answer_from(question: Question, fields: Mapping[str, str]) -> str:
    """The value for `Answers.with_answer`. Raises GlucoscopeError where the fields give none."""
    if isinstance(question, LayoutQuestion):
        return _layout_answer(question, fields)
    given = fields.get(ANSWER, "").strip()
    for choice in question.choices:
        if given in (choice.value, choice.meaning):
            return choice.value
    if question.topic != "timezone":
        raise GlucoscopeError("Choose an answer first.")
    if not given:
        raise GlucoscopeError("Type a city or a country, and choose its time zone from the list.")
    return check_zone(given).key


def _zone_field(question: Question) -> h.Node:
    search = h.input(name=ANSWER, list="zones", placeholder="Such as New York", autocomplete="off")
    return [
        h.p[question.text],
        h.label(".field.asked")["City or country", search],
        h.datalist(id="zones")[[h.option(value=choice.meaning) for choice in question.choices]],
    ]


def _layout_fields(question: LayoutQuestion) -> h.Node:
    advice = "This is how the table would be read. Change whatever is wrong."
    if question.layout:
        advice += " Your answer is remembered for tables with the same columns."
    tables = [_columns_tables(question.columns), _row_types_table(question.row_types)]
    if not any(column.in_doubt for column in question.columns):
        tables.reverse()  # what the question is about comes first
    return h.div(".stack.layout")[h.p[h.strong[question.text]], h.p(".note")[advice], tables]


def _columns_tables(columns: Sequence[ColumnPreview]) -> h.Node:
    """Columns that show nothing and are not read are folded away, so that the rest fit on one screen."""
    header = ["Column", "Holds", *(f"Row {number}" for number in range(1, len(columns[0].cells) + 1))]
    shown = []
    folded = []
    for index, column in enumerate(columns):
        if column.in_doubt or column.role is not Role.IGNORE or any(column.cells):
            shown.append(_column_row(index, column))
        else:
            folded.append(_column_row(index, column)[:2])
    parts = [table(header, shown, "The table's columns, with their first rows", text_columns=len(header))]
    if folded:
        summary = h.summary[f"Columns that are empty in these rows: {len(folded)}"]
        parts.append(h.details[summary, table(header[:2], folded, "Empty columns", text_columns=2)])
    return parts


def _row_types_table(row_types: Sequence[RowTypePreview]) -> h.Node:
    header = ["Type of row", "Is", "Rows", "First values"]
    rows = [_row_type_row(index, row_type) for index, row_type in enumerate(row_types)]
    return table(header, rows, "Types of rows", text_columns=len(header)) if rows else None


def _column_row(index: int, column: ColumnPreview) -> list[h.Node]:
    select = h.select(name=f"column-{index}", aria_label=f"What {column.title} holds")
    return [_name(column.title, column.in_doubt), select[option_list(_ROLES, column.role)], *column.cells]


def _row_type_row(index: int, row_type: RowTypePreview) -> list[h.Node]:
    name = row_type.text or "(empty)"
    select = h.select(name=f"row-type-{index}", aria_label=f"What rows of type {name} are")
    options = option_list(_MEANINGS, row_type.meaning or "")
    return [_name(name, row_type.meaning is None), select[options], f"{row_type.count:,}", row_type.examples]


def _name(text: str, in_doubt: bool) -> h.Node:
    if not in_doubt:
        return text
    return h.strong(".in-doubt", title="The question is about this")[text]


def _layout_answer(question: LayoutQuestion, fields: Mapping[str, str]) -> str:
    try:
        roles = {column.key: Role(fields[f"column-{index}"]) for index, column in enumerate(question.columns)}
        chosen = {row_type.text: fields[f"row-type-{index}"] for index, row_type in enumerate(question.row_types)}
        meanings = {text: Meaning(meaning) for text, meaning in chosen.items() if meaning}
    except (KeyError, ValueError):
        raise GlucoscopeError("The question has changed. Reload the page.") from None
    check_roles(list(roles.values()))
    types_still_count = all(roles[column.key] is Role.TYPE for column in question.columns if column.role is Role.TYPE)
    if types_still_count and len(meanings) < len(chosen):
        raise GlucoscopeError("Choose what each type of row is.")
    return LayoutAnswer(roles, meanings).as_text(question.key)
