"""One person's or study's files, with their receipts."""

from collections import Counter
from collections.abc import Sequence

import htpy as h

from dashboard.kit import PERSON, Pager, Panel, View, card, go_button, notice
from dashboard.pages.data.answers import answer_facts
from dashboard.pages.data.changes import DELETE, MERGE, MOVE, RENAME, other_people
from dashboard.pages.data.chosen import ENTRY, chosen_entry, open_button
from dashboard.pages.data.receipts import receipt, receipt_head
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.record import Record
from glucoscope.presentation.messages.words import count
from glucoscope.storage.parsed import sources_of
from glucoscope.storage.queries import StoredFile
from glucoscope.storage.sites.connection import connection_of
from glucoscope.storage.workspace import LIBRARY, OPENED, Entry

FILES_PAGE = Pager("files-page", "Pages of files", cleared_by=(PERSON, ENTRY.name))

_FILES_A_PAGE = 10
_WHERE_KEPT = {
    LIBRARY: "In your library.",
    OPENED: "Read in place, and not in your library.",
}
_EXPORTS = {"csv": "Export as CSV", "xlsx": "Export as a workbook"}


@card("library", "People and files", controls=[ENTRY], by_period=False)
def shelf(view: View) -> Panel:
    entry = chosen_entry(view)
    known_before = dict(enumerate(_known_before(view, entry)))
    if entry.origin == LIBRARY:
        sources = list(enumerate(sources_of(view.workspace.library.files(entry.id))))
        shown, pager = FILES_PAGE.turn(view, sources, _FILES_A_PAGE)
        can_move = not entry.is_study and bool(other_people(view, entry.id))
        receipts = [_stored_receipt(view, source, known_before.get(place), can_move) for place, source in shown]
        total = len(sources)
    else:
        parts = list(enumerate(view.workspace.files(entry)))
        shown_parts, pager = FILES_PAGE.turn(view, parts, _FILES_A_PAGE)
        receipts = [receipt(part, str(place), known_before.get(place)) for place, part in shown_parts]
        total = len(parts)
    body = h.div(".stack")[h.div(".row")[_buttons(view, entry)], receipts, pager]
    if not entry.has_files and connection_of(view.workspace.library, entry.id):
        return Panel(entry.name, "Nothing has come from their site yet.", body=body)
    if not entry.has_files:
        return Panel(entry.name, "No files. Their target, notes and exclusions are kept for the next one.", body=body)
    if entry.origin not in _WHERE_KEPT:
        return Panel(entry.name, "Simulated data, to try Glucoscope with.", body=body)
    return Panel(entry.name, f"{count(total, 'file')}. {_WHERE_KEPT[entry.origin]}", body=body)


def _known_before(view: View, entry: Entry) -> Sequence[Counter[str]]:
    """For each of their files, what earlier ones already had."""
    try:
        data = view.workspace.data(entry)
    except GlucoscopeError:  # the receipt of the file at fault says why
        return []
    return data.known_before if isinstance(data, Record) else []


def _buttons(view: View, entry: Entry) -> list[h.Node]:
    buttons: list[h.Node] = []
    if entry.has_files:
        buttons.append(open_button(entry, "button"))
    if entry.has_files and not entry.is_study:
        for kind, text in _EXPORTS.items():
            buttons.append(h.a(".button", href=f"/export/{entry.id}.{kind}", download=True)[text])
    if entry.origin != LIBRARY:
        return buttons
    buttons.append(go_button("Rename", "button", f"Rename {entry.name}", to={RENAME.name: entry.id}))
    if not entry.is_study and other_people(view, entry.id):
        buttons.append(go_button("Merge", "button", f"Merge {entry.name} into another", to={MERGE.name: entry.id}))
    buttons.append(go_button("Delete", "button", f"Delete {entry.name}", to={DELETE.name: entry.id}))
    return buttons


def _stored_receipt(view: View, source: list[StoredFile], known_before: Counter[str] | None, can_move: bool) -> h.Node:
    file = source[0]
    name = file.source_name
    buttons = [
        not file.site and go_button("Rename", "quiet", f"Rename {name}", to={RENAME.name: file.id}),
        not file.site and can_move and go_button("Move", "quiet", f"Move {name}", to={MOVE.name: file.id}),
        go_button("Delete", "quiet", f"Delete {name}", to={DELETE.name: file.id}),
    ]
    try:
        for stored in source:
            view.workspace.parsed.check(stored)  # a cached reading would hide the damage until it is too late to mend
        part = view.workspace.parsed.read_source(source)
    except GlucoscopeError as error:  # it must still be possible to delete it
        return h.div(".receipt")[receipt_head(name, buttons), notice("", str(error), tone="warning")]
    return receipt(part, file.id, known_before, buttons, answer_facts(file, part[0]))
