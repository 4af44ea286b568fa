"""A file's receipt, and its left-out rows by line."""

from collections import Counter
from collections.abc import Sequence

from dash import html

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter
from dashboard.components.downloads import Table, download
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.components.widgets import Node, details, flat, go_button, notice, row, small_print
from dashboard.pages.data.chosen import chosen_entry
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.library import cautions_about
from glucoscope.presentation.messages.receipts import Receipt, receipt_of
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.left_out import WHOLE_SOURCE
from glucoscope.storage.parsed import Part, sources_of

LINES_OF = Parameter("lines")  # a stored file's id, or the place of any other file among its person's

Fact = tuple[str, Node]

_MOST_REASONS = 40
_MOST_LINES = 3 * MOST_ROWS


def receipt(
    part: Part, which: str, known_before: Counter[str] | None, buttons: Node = None, more_facts: Sequence[Fact] = ()
) -> html.Div:
    contents, subject = part
    if subject.rows.empty:  # a site that has given nothing yet
        return receipt_box(contents.name, buttons, small_print(_("No data so far.")))
    taken = receipt_of(contents, subject, known_before)
    return receipt_box(
        taken.file,
        buttons,
        _facts_and_cautions(subject, [*taken.facts.items(), *more_facts]),
        _lines(taken.notes, "note"),
        _left_out(taken, which),
    )


def preview(part: Part) -> Node:
    """Of a file that is not stored yet."""
    contents, subject = part
    return _facts_and_cautions(subject, list(receipt_of(contents, subject).facts.items()))


def _facts_and_cautions(subject: Subject, facts: Sequence[Fact]) -> Node:
    return [
        html.Div([html.P(flat(html.Small(name), value)) for name, value in facts], className="facts"),
        [notice(f"{caution.title}.", caution.text, warning=True) for caution in cautions_about(subject)],
    ]


def receipt_box(name: str, buttons: Node, *contents: Node) -> html.Div:
    return html.Div(flat(row(html.H3(name), row(buttons), ends=True), contents), className="receipt")


def _lines(lines: list[str], look: str = "") -> Node:
    return html.P("\n".join(lines[:_MOST_REASONS]), className=f"lines {look}") if lines else None


def _left_out(taken: Receipt, which: str) -> Node:
    rows = sum(taken.left_out.values())
    if not rows:
        return small_print(_("No row was left out."))
    if taken.faults:
        summary = ngettext(
            "{n} row left out, {damaged:,} of them damaged",
            "{n} rows left out, {damaged:,} of them damaged",
            rows,
            damaged=taken.faults,
        )
    else:
        summary = ngettext("{n} row left out", "{n} rows left out", rows)
    reasons = _lines([f"{number:,} × {reason}" for reason, number in taken.left_out.items()])
    by_line = go_button(_("See them by line"), "button", to={LINES_OF.name: which})
    return details(summary, reasons, by_line, is_open=bool(taken.faults))


@card("left-out", N_("Left out"), downloads={"left-out-rows": N_("CSV")}, by_period=False)
def left_out_lines(view: View) -> Panel:
    contents = _asked_file(view)
    lines = contents.left_out.by_line()
    shown = lines.head(_MOST_LINES).to_dict("records")
    rows = [line | {"id": str(index), "where": _where(line["place"], line["line"])} for index, line in enumerate(shown)]
    text = _("Damaged rows come first.")
    if len(rows) < len(lines):
        text = _(
            "Damaged rows come first. These are the first {shown:,} of {total:,}; the CSV has them all.",
            shown=len(rows),
            total=len(lines),
        )
    columns = [
        Column("line", _("Place"), shown="where", number=True, width=130, more={"flex": 0}),
        Column("reason", _("Why it was left out"), width=280),
        Column("source", _("In"), width=200),
    ]
    return Panel(contents.name, text, grid=Grid(columns, rows, height=420))


@download("left-out-rows", who="members")
def every_line(view: View) -> Table:
    contents = _asked_file(view)
    return Table(contents.left_out.by_line(), {"file": contents.name})


def _where(place: str, line: int) -> str:
    return _("all of it") if line == WHOLE_SOURCE else f"{place} {line:,}"


def _asked_file(view: View) -> FileContents:
    entry = chosen_entry(view)
    for source in sources_of(view.workspace.library.files(entry.id)):
        if source[0].id == view[LINES_OF]:
            return view.workspace.parsed.read_source(source)[0]
    for place, (contents, _subject) in enumerate(view.workspace.files(entry)):
        if str(place) == view[LINES_OF]:
            return contents
    raise GlucoscopeError(_("There is no such file."))


DIALOG = Dialog(LINES_OF, N_("Rows that were left out"), [left_out_lines], wide=True)
