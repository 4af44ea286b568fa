"""A file's receipt, and its left-out rows by line."""

from collections import Counter
from collections.abc import Sequence

from dash import html

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter
from dashboard.components.downloads import Table, download
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.components.widgets import Node, details, flat, go_button, notice, row, small_print, stack
from dashboard.pages.data.chosen import chosen_entry
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import receipts as words
from glucoscope.presentation.messages.receipts import Receipt, receipt_of
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.readers.contents import FileContents
from glucoscope.readers.left_out import WHOLE_SOURCE, Omission
from glucoscope.readers.places import Place
from glucoscope.storage.parsed import Part, sources_of

LINES_OF = Parameter("lines")  # a stored file's id, or the place of any other file among its person's

Fact = tuple[str, Node]

_PLACES = {place.noun: place for place in Place}
_MOST_REASONS = 40
_MOST_LINES = 3 * MOST_ROWS


def receipt(
    part: Part, which: str, known_before: Counter[str] | None, buttons: Node = None, more_facts: Sequence[Fact] = ()
) -> html.Div:
    contents, subject = part
    if subject.rows.empty:  # a site that has given nothing yet
        return receipt_box(contents.name, buttons, small_print(_("No data so far.")))
    taken = receipt_of(contents, subject, known_before)
    left_out = contents.left_out
    routine = [omission for omission in left_out.omissions if not omission.fault]
    dates = None if subject.is_study else small_print(words.dates_text(subject.rows))
    return receipt_box(
        taken.file,
        buttons,
        html.Div(flat(html.Strong(words.headline(subject)), dates)),
        _facts(more_facts),
        _warnings(contents, taken, _by_line_button(which)),
        _unread_parts(routine),
        details(
            _("Details"),
            stack(
                _facts(list(taken.facts.items())),
                _lines(list(map(translated, left_out.unread_notes())), "note"),
                _routine_rows(routine, which) if routine else None,
                not left_out.omissions and small_print(_("No row was left out.")),
            ),
        ),
    )


def preview(part: Part) -> Node:
    """Of a file that is not stored yet."""
    contents, subject = part
    taken = receipt_of(contents, subject)
    return [_facts(list(taken.facts.items())), _warnings(contents, taken)]


def _facts(facts: Sequence[Fact]) -> Node:
    shown = [html.P(flat(html.Small(name), value)) for name, value in facts]
    return html.Div(shown, className="facts") if shown else None


def _warnings(contents: FileContents, taken: Receipt, by_line: Node = None) -> Node:
    """What bears on a result, and so is never folded away."""
    faults = contents.left_out.faults
    return [
        [notice(f"{caution.title}.", caution.text, warning=True) for caution in taken.cautions],
        notice(words.fault_title(faults), _lines(words.rows_by_reason(faults)), by_line, warning=True)
        if faults
        else None,
        [notice("", translated(remark)) for remark in contents.left_out.remarks],
    ]


def receipt_box(name: str, buttons: Node, *contents: Node) -> html.Div:
    return html.Div(flat(row(html.H3(name), row(buttons), ends=True), contents), className="receipt")


def _lines(lines: list[str], look: str = "") -> Node:
    return html.P("\n".join(lines[:_MOST_REASONS]), className=f"lines {look}") if lines else None


def _unread_parts(omissions: Sequence[Omission]) -> Node:
    """Sheets and inner files, which are mostly about other things but may be missed."""
    parts = sum(omission.is_whole for omission in omissions)
    if not parts:
        return None
    return small_print(
        ngettext(
            "{n} part of this file was not read. See Details.",
            "{n} parts of this file were not read. See Details.",
            parts,
        )
    )


def _routine_rows(omissions: Sequence[Omission], which: str) -> html.Div:
    rows = words.count_rows(omissions)
    title = html.Strong(ngettext("{n} row left out", "{n} rows left out", rows)) if rows else None
    return html.Div(flat(title, _lines(words.rows_by_reason(omissions)), _by_line_button(which)))


def _by_line_button(which: str) -> Node:
    return go_button(_("See them by line"), to={LINES_OF.name: which})


@card("left-out", N_("Left out"), downloads={"left-out-rows": N_("Table (CSV)")}, by_period=False)
def left_out_lines(view: View) -> Panel:
    contents = _asked_file(view)
    lines = contents.left_out.by_line()
    shown = lines.head(_MOST_LINES).to_dict("records")
    omissions = contents.left_out.omissions
    # A table holds plain text, so the messages are found again by their English.
    messages = {text: translated(text) for omission in omissions for text in (omission.reason, omission.source)}
    rows = [
        line
        | {
            "id": str(index),
            "where": _where(line["place"], line["line"]),
            "reason": messages[line["reason"]],
            "source": messages[line["source"]],
        }
        for index, line in enumerate(shown)
    ]
    text = _("Rows with a problem come first.")
    if len(rows) < len(lines):
        text = _(
            "Rows with a problem come first. These are the first {shown:,} of {total:,}; the CSV has them all.",
            shown=len(rows),
            total=len(lines),
        )
    columns = [
        Column("line", _("Place in the file"), shown="where", number=True, width=160, more={"flex": 0}),
        Column("reason", _("Why it was left out"), width=280),
        Column("source", _("File or sheet"), width=200),
    ]
    return Panel(contents.name, text, grid=Grid(columns, rows, height=420))


@download("left-out-rows", who="members")
def every_line(view: View) -> Table:
    contents = _asked_file(view)
    return Table(contents.left_out.by_line(), {"file": contents.name})


def _where(place: str, line: int) -> str:
    return _("all of it") if line == WHOLE_SOURCE else _(_PLACES[place].of(line))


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
