"""The fields that ask what a table's columns and types of row hold, and the answer that they give."""

from collections.abc import Sequence

from dash import html

from dashboard.components.controls import Options, select
from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import Node, attributes, details, flat, small_print, table
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.readers.answers import LayoutAnswer
from glucoscope.readers.general.layout import check_roles
from glucoscope.readers.general.question import ColumnPreview, LayoutQuestion, RowTypePreview
from glucoscope.readers.roles import Meaning, Role

_ROLE_GROUPS: dict[str, dict[str, str]] = {
    N_("When"): {
        Role.TIME: N_("Date, or date and time"),
        Role.CLOCK: N_("Time of day"),
        Role.AM_PM: N_("AM or PM"),
        # Translators: a column that counts days (1, 2, 3) in place of dates.
        Role.DAY_NUMBER: N_("Day number"),
        Role.OFFSET: N_("Time zone, or hours from UTC"),
    },
    N_("Glucose"): {
        Role.GLUCOSE: N_("Glucose"),
        Role.SENSOR: N_("Sensor glucose"),
        Role.METER: N_("Fingerstick"),
        Role.UNIT: N_("Unit"),
    },
    N_("Insulin, food and exercise"): {
        Role.BOLUS: N_("Rapid insulin (U)"),
        Role.LONG_ACTING: N_("Long-acting insulin (U)"),
        Role.INSULIN: N_("Any insulin (U)"),
        Role.INSULIN_TYPE: N_("Type of insulin"),
        Role.DOSES_IN_WORDS: N_("Doses in words"),
        Role.BASAL_RATE: N_("Basal rate (U/h)"),
        Role.CARBS: N_("Carbs (g)"),
        Role.FOOD: N_("Food, in words"),
        Role.EXERCISE: N_("Exercise"),
        Role.DURATION: N_("Duration of exercise"),
    },
    N_("Other"): {
        Role.TYPE: N_("Type of row"),
        Role.VALUE: N_("Value, by type of row"),
        Role.PERSON: N_("Person"),
        Role.DEVICE: N_("Device"),
        Role.NOTE: N_("Note"),
    },
}
_MEANINGS: dict[str, str] = {
    Meaning.IGNORE: N_("Not read"),
    Meaning.GLUCOSE: N_("Glucose"),
    Meaning.SENSOR: N_("Sensor glucose"),
    Meaning.SCAN: N_("Sensor scan"),
    Meaning.METER: N_("Fingerstick"),
    Meaning.BOLUS: N_("Rapid insulin (U)"),
    Meaning.LONG_ACTING: N_("Long-acting insulin (U)"),
    Meaning.INSULIN: N_("Any insulin (U)"),
    Meaning.BASAL_RATE: N_("Basal rate (U/h)"),
    Meaning.CARBS: N_("Carbs (g)"),
    Meaning.MEAL: N_("Meal"),
    Meaning.EXERCISE: N_("Exercise"),
    Meaning.NOTE: N_("Note"),
}


def layout_fields(form: Form, question: LayoutQuestion) -> html.Div:
    advice = small_print(
        _("This is how the table would be read. Change whatever is wrong."),
        question.layout and [" ", _("Your answer is remembered for tables with the same columns.")],
    )
    tables = [_columns_tables(form, question.columns), _row_types_table(form, question.row_types)]
    if not any(column.in_doubt for column in question.columns):
        tables.reverse()  # what the question is about comes first
    return html.Div(flat(html.Strong(_(question.text)), advice, tables), className="stack layout")


def layout_answer(question: LayoutQuestion, fields: Fields) -> str:
    try:
        roles = {column.key: Role(fields[f"column-{index}"]) for index, column in enumerate(question.columns)}
        chosen = {row_type.text: fields[f"row-type-{index}"] for index, row_type in enumerate(question.row_types)}
        meanings = {text: Meaning(meaning) for text, meaning in chosen.items() if meaning}
    except (KeyError, ValueError):
        raise GlucoscopeError(_("The question has changed. Reload the page.")) from None
    check_roles(list(roles.values()), meanings.values())
    types_still_count = all(roles[column.key] is Role.TYPE for column in question.columns if column.role is Role.TYPE)
    if types_still_count and len(meanings) < len(chosen):
        raise GlucoscopeError(_("Choose what each type of row is."))
    return LayoutAnswer(roles, meanings).as_text(question.key)


def _columns_tables(form: Form, columns: Sequence[ColumnPreview]) -> Node:
    """Columns that show nothing and are not read are folded away, so that the rest fit on one screen."""
    roles = {Role.IGNORE: _("Not read")} | {_(name): _translated(group) for name, group in _ROLE_GROUPS.items()}
    shown = []
    folded = []
    for index, column in enumerate(columns):
        title = translated(column.title)
        spoken = _("What {column} holds", column=title)
        choice = _select(form, f"column-{index}", roles, column.role, spoken)
        cells = [_name(title, column.in_doubt), choice]
        if column.in_doubt or column.role is not Role.IGNORE or any(column.cells):
            shown.append([*cells, " · ".join(cell or "–" for cell in column.cells)])
        else:
            folded.append(cells)
    header = [_("Column"), _("What it holds"), _("First rows")]
    parts = [table(header, shown, _("The table's columns, with their first rows"), text_columns=len(header))]
    if folded:
        summary = _("Columns that are empty in these rows: {columns}", columns=len(folded))
        parts.append(details(summary, table(header[:2], folded, _("Empty columns"), text_columns=2)))
    return parts


def _row_types_table(form: Form, row_types: Sequence[RowTypePreview]) -> Node:
    rows = []
    for index, row_type in enumerate(row_types):
        name = row_type.text or _("(empty)")
        spoken = _("What rows of type {name} are", name=name)
        choice = _select(form, f"row-type-{index}", _translated(_MEANINGS), row_type.meaning, spoken)
        rows.append(
            [_name(name, row_type.meaning is None), choice, format_number(row_type.count, ","), row_type.examples]
        )
    header = [_("Type of row"), _("What it is"), _("Rows"), _("First values")]
    return table(header, rows, _("Types of rows"), text_columns=len(header)) if rows else None


def _select(form: Form, name: str, options: Options, value: str | None, spoken: str) -> Node:
    props = form.field(name, value) | attributes(aria_label=spoken)
    return select(options, searchable=False, placeholder=_("Choose…"), comboboxProps={"width": 220}, **props)


def _name(text: str, in_doubt: bool) -> Node:
    return html.Strong(text, className="in-doubt", title=_("The question is about this")) if in_doubt else text


def _translated(labels: dict[str, str]) -> dict[str, str]:
    return {value: _(label) for value, label in labels.items()}
