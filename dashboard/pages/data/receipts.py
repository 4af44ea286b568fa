"""A file's receipt, and its left-out rows by line."""

from collections import Counter
from collections.abc import Sequence

import htpy as h

from dashboard.kit import (
    MOST_ROWS,
    Column,
    Dialog,
    Grid,
    Panel,
    Parameter,
    Table,
    View,
    card,
    download,
    download_button,
    go_button,
    notice,
)
from dashboard.pages.data.chosen import chosen_entry
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.library import cautions_about
from glucoscope.presentation.messages.receipts import Receipt, receipt_of
from glucoscope.presentation.messages.words import count
from glucoscope.readers.files import FileContents
from glucoscope.readers.left_out import WHOLE_SOURCE
from glucoscope.storage.parsed import Part, sources_of

LINES_OF = Parameter("lines")  # a stored file's id, or the place of any other file among its person's

Fact = tuple[str, h.Node]

_MOST_REASONS = 40
_MOST_LINES = 3 * MOST_ROWS
_COLUMNS = [
    Column("line", "Place", shown="where", number=True, width=130, more={"flex": 0}),
    Column("reason", "Why it was left out", width=280),
    Column("source", "In", width=200),
]


def receipt(
    part: Part,
    which: str,
    known_before: Counter[str] | None,
    buttons: h.Node = None,
    more_facts: Sequence[Fact] = (),
) -> h.Element:
    contents, subject = part
    if subject.rows.empty:  # a site that has given nothing yet
        return h.div(".receipt")[receipt_head(contents.name, buttons), h.p(".note")["No data so far."]]
    taken = receipt_of(contents, subject, known_before)
    cautions = cautions_about(subject)
    return h.div(".receipt")[
        receipt_head(taken.file, buttons),
        fact_list([*taken.facts.items(), *more_facts]),
        [notice(f"{caution.title}.", caution.text, tone="warning") for caution in cautions],
        [h.p(".note")[note] for note in taken.notes[:_MOST_REASONS]],
        _left_out(taken, which),
    ]


def receipt_head(name: str, buttons: h.Node) -> h.Element:
    return h.div(".row.ends")[h.h3[name], h.div(".row")[buttons]]


def fact_list(facts: Sequence[Fact]) -> h.Element:
    return h.dl[[h.div[h.dt[name], h.dd[value]] for name, value in facts]]


def _left_out(taken: Receipt, which: str) -> h.Element:
    if not taken.left_out:
        return h.p(".note")["No row was left out."]
    rows = count(sum(taken.left_out.values()), "row")
    summary = f"{rows} left out, {taken.faults:,} of them damaged" if taken.faults else f"{rows} left out"
    reasons = [h.p[f"{number:,} × {reason}"] for reason, number in taken.left_out.items()]
    by_line = go_button("See them by line", "button", to={LINES_OF.name: which})
    return h.details(open=bool(taken.faults))[h.summary[summary], reasons[:_MOST_REASONS], h.div[by_line]]


@card("left-out", "Left out", downloads=[download_button("left-out-rows")], by_period=False)
def left_out_lines(view: View) -> Panel:
    contents = _asked_file(view)
    lines = contents.left_out.by_line()
    shown = lines.head(_MOST_LINES).to_dict("records")
    rows = [row | {"id": str(number), "where": _where(row["place"], row["line"])} for number, row in enumerate(shown)]
    text = "Damaged rows come first."
    if len(rows) < len(lines):
        text += f" These are the first {len(rows):,} of {len(lines):,}; the CSV has them all."
    return Panel(contents.name, text, grid=Grid(_COLUMNS, rows, height=420))


@download("left-out-rows")
def every_line(view: View) -> Table:
    contents = _asked_file(view)
    return Table(contents.left_out.by_line(), {"file": contents.name})


def _where(place: str, line: int) -> str:
    return "all of it" if line == WHOLE_SOURCE else f"{place} {line:,}"


def _asked_file(view: View) -> FileContents:
    entry = chosen_entry(view)
    for source in sources_of(view.workspace.library.files(entry.id)):
        if source[0].id == view[LINES_OF]:
            return view.workspace.parsed.read_source(source)[0]
    for place, (contents, _) in enumerate(view.workspace.files(entry)):
        if str(place) == view[LINES_OF]:
            return contents
    raise GlucoscopeError("There is no such file.")


DIALOG = Dialog(LINES_OF, "Rows that were left out", [left_out_lines], wide=True)
