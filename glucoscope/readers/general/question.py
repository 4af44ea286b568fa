"""The question about a general table: its first rows, with our reading of each column and each type of row."""

from dataclasses import dataclass

import numpy as np

from glucoscope.core.errors import Choice, Question
from glucoscope.readers.answers import LAYOUTS, LayoutAnswer
from glucoscope.readers.general.layout import Doubt, Layout, column_keys, layout_key
from glucoscope.readers.roles import EVENT_MEANINGS, Meaning, Role
from glucoscope.readers.source_labels import with_examples

PREVIEW_ROWS = 5

_LONGEST_CELL = 40
_NAMES_OFFERED = 12


@dataclass(frozen=True)
class ColumnPreview:
    key: str  # what a LayoutAnswer calls it
    title: str
    cells: tuple[str, ...]
    role: Role
    in_doubt: bool


@dataclass(frozen=True)
class RowTypePreview:
    text: str
    count: int
    examples: str
    meaning: Meaning | None  # None where it is not known


@dataclass(frozen=True, kw_only=True)
class LayoutQuestion(Question):
    key: str  # of the layout, for the answer. `layout` is the same where the answer may be remembered.
    columns: tuple[ColumnPreview, ...]
    row_types: tuple[RowTypePreview, ...]
    may_be_unrelated: bool


def question_about(layout: Layout) -> LayoutQuestion:
    doubt = layout.doubts[0]
    key = layout_key(layout.table)
    columns = _column_previews(layout)
    option, keyword = _how_to_answer(layout, doubt)
    return LayoutQuestion(
        topic=LAYOUTS,
        text=doubt.text,
        option=option,
        keyword=keyword,
        choices=tuple(_choice(layout, doubt, index, columns) for index in doubt.columns),
        layout=key if layout.table.header else "",  # any two tables without a header would look alike
        key=key,
        columns=columns,
        row_types=_row_type_previews(layout),
        may_be_unrelated=any(doubt.may_be_unrelated for doubt in layout.doubts),
    )


def _how_to_answer(layout: Layout, doubt: Doubt) -> tuple[str, str]:
    if doubt.role is None:
        meanings = f"(MEANING is one of: {', '.join(Meaning)})"
        return f"--row-type VALUE=MEANING for each {meanings}", f"row_types={{VALUE: MEANING}} {meanings}"
    titles = f"(one of: {', '.join(map(layout.title, doubt.columns[:_NAMES_OFFERED]))})"
    if doubt.role is Role.INSULIN or doubt.can_be_left_open:
        return (
            f"--column {doubt.role}=NAME or --column ignore=NAME {titles}",
            f'columns={{"{doubt.role}": NAME}} or columns={{"ignore": NAME}} {titles}',
        )
    return f"--column {doubt.role}=NAME {titles}", f'columns={{"{doubt.role}": NAME}} {titles}'


def _choice(layout: Layout, doubt: Doubt, index: int, columns: tuple[ColumnPreview, ...]) -> Choice:
    """The whole answer that gives one column the role in doubt, and keeps the rest of our reading."""
    roles = {column.key: column.role for column in columns}
    roles[columns[index].key] = doubt.role or Role.IGNORE
    answer = LayoutAnswer(roles).as_text(layout_key(layout.table))
    return Choice(answer, with_examples(layout.title(index), layout.cells(index).examples()))


def _column_previews(layout: Layout) -> tuple[ColumnPreview, ...]:
    in_doubt = {index for doubt in layout.doubts for index in doubt.columns}
    rows = range(min(PREVIEW_ROWS, len(layout.table)))
    previews = []
    for index, key in enumerate(column_keys(layout.table)):
        column = layout.cells(index)
        cells = tuple(column.cell(row)[:_LONGEST_CELL] for row in rows)
        role = layout.roles.get(index, Role.IGNORE)
        previews.append(ColumnPreview(key, layout.title(index), cells, role, index in in_doubt))
    return tuple(previews)


def _row_type_previews(layout: Layout) -> tuple[RowTypePreview, ...]:
    if not layout.row_types:
        return ()
    types = layout.table.peek(layout.type_column).category
    values = layout.table.peek(layout.first(Role.GLUCOSE, Role.VALUE))
    typed_rows = layout.typed_rows
    previews = []
    for text, meaning in layout.row_types.items():
        rows = np.asarray(types == text)
        if (rows & typed_rows).any() and meaning not in EVENT_MEANINGS:
            rows &= typed_rows
        previews.append(RowTypePreview(text, int(rows.sum()), values.take(rows).examples(), meaning))
    return tuple(previews)
