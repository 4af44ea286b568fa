"""Working out a general table's layout from its evidence and the user's answers."""

from dataclasses import replace

from glucoscope.core.errors import OpenQuestionError, UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.readers.answers import LAYOUTS, LayoutAnswer, column_called, no_such_column
from glucoscope.readers.draft import Draft
from glucoscope.readers.general import names
from glucoscope.readers.general.amounts import assign_amounts
from glucoscope.readers.general.diary import assign_diary, assign_event_types
from glucoscope.readers.general.glucose import assign_glucose, assign_row_types
from glucoscope.readers.general.layout import Layout, check_roles, column_keys, layout_key
from glucoscope.readers.general.no_glucose import doubt_missing_glucose, refuse_if_about_money
from glucoscope.readers.general.people import assign_person
from glucoscope.readers.general.question import question_about
from glucoscope.readers.general.times import assign_times
from glucoscope.readers.roles import DOSE_ROLES, Role
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import Table

_MOST_DEVICES = 500


def infer_layout(table: Table, draft: Draft) -> Layout:
    """Raises the question that the table leaves open, if it leaves one."""
    confirmed = draft.answers.about_layout(layout_key(table))
    if confirmed.columns:
        draft.answers_used.add(LAYOUTS)
        layout = _as_confirmed(table, confirmed)
    else:
        layout = _with_named_columns(table, draft)
    if draft.answers.is_stored and layout.doubts and all(doubt.can_be_left_open for doubt in layout.doubts):
        for doubt in layout.doubts:
            reason = Message(
                "Part of it is not read until you add the file again and answer this. {question}", question=doubt.text
            )
            draft.left_out.add_whole(table.source, reason, fault=True)
        return layout
    if layout.doubts:
        raise OpenQuestionError(question_about(layout))
    check_roles(list(layout.roles.values()), layout.row_types.values())
    return layout


def _as_confirmed(table: Table, answer: LayoutAnswer) -> Layout:
    roles = {index: answer.columns.get(key, Role.IGNORE) for index, key in enumerate(column_keys(table))}
    layout = Layout(table, roles)
    assign_times(layout)
    assign_row_types(layout, answer.row_types)
    assign_event_types(layout, answer.row_types)
    return layout


def _with_named_columns(table: Table, draft: Draft) -> Layout:
    answer = draft.answers.about_any_table()
    indices = {name: column_called(name, table) for name in answer.columns}
    missing = [name for name, index in indices.items() if index is None]
    if missing and not draft.answers.only_if_asked:
        raise no_such_column(missing[0])
    named = {index: answer.columns[name] for name, index in indices.items() if index is not None}

    if named and draft.answers.only_if_asked:
        unaided = _unaided(table, answer)
        if unaided is not None:
            if any(unaided.roles.get(index) is None and role is not Role.IGNORE for index, role in named.items()):
                draft.left_out.remark(
                    Message("Your answer about columns was not used for a table that was already clear.")
                )
            return unaided
    layout = propose_layout(table, named, answer)
    if named or answer.row_types.keys() & layout.row_types.keys():
        draft.answers_used |= {"time_column", "glucose_column", LAYOUTS}
    return layout


def _unaided(table: Table, answer: LayoutAnswer) -> Layout | None:
    """The layout, if the table asks nothing."""
    try:
        layout = propose_layout(table, {}, replace(answer, columns={}))
    except UnreadableError:
        return None
    return None if layout.doubts else layout


def propose_layout(table: Table, named: dict[int, Role], answer: LayoutAnswer) -> Layout:
    layout = Layout(table, dict(named))
    refuse_if_about_money(layout)
    assign_person(layout)
    assign_times(layout)
    assign_glucose(layout)
    assign_amounts(layout)
    assign_row_types(layout, answer.row_types)
    assign_diary(layout, answer.row_types)
    doubt_missing_glucose(layout)
    _assign_descriptions(layout)
    return layout


def _assign_descriptions(layout: Layout) -> None:
    if layout.having(*DOSE_ROLES) and not layout.having(Role.INSULIN_TYPE):
        candidates = layout.free(names.INSULIN_TYPE) or layout.free(names.ROW_TYPE)
        layout.assign(
            Role.INSULIN_TYPE, *[index for index in candidates if not layout.cells(index).mostly(is_number)][:1]
        )
    if not layout.having(Role.DEVICE):
        devices = [index for index in layout.free(names.DEVICE) if len(layout.cells(index).texts) <= _MOST_DEVICES]
        layout.assign(Role.DEVICE, *devices[:1])
    layout.assign(Role.NOTE, *layout.free(names.NOTE))
