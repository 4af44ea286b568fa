"""One person's or study's files, with their receipts."""

import htpy as h

from dashboard.kit import PERSON, Pager, Panel, View, card, go_button, notice
from dashboard.pages.data.answers import answer_facts
from dashboard.pages.data.changes import DELETE, MERGE, MOVE, RENAME, other_people
from dashboard.pages.data.chosen import ENTRY, chosen_entry, open_button
from dashboard.pages.data.receipts import receipt, receipt_head
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store.queries import StoredFile
from glucoscope.store.workspace import LIBRARY, OPENED, SIMULATED, Entry
from glucoscope.text.words import count

FILES_PAGE = Pager("files-page", "Pages of files", cleared_by=(PERSON, ENTRY.name))

_FILES_A_PAGE = 10
_WHERE_KEPT = {
    LIBRARY: "In your library.",
    OPENED: "Read in place, and not in your library.",
    SIMULATED: "Simulated data, to try Glucoscope with.",
}
_EXPORTS = {"csv": "Export as CSV", "xlsx": "Export as a workbook"}


@card("library", "People and files", controls=[ENTRY], by_period=False)
def shelf(view: View) -> Panel:
    entry = chosen_entry(view)
    if entry.origin == LIBRARY:
        files = [file for file in view.workspace.library.files(entry.id) if not file.site_part]
        shown, pager = FILES_PAGE.turn(view, files, _FILES_A_PAGE)
        can_move = not entry.is_study and bool(other_people(view, entry.id))
        receipts = [_stored_receipt(view, file, can_move) for file in shown]
        total = len(files)
    else:
        parts = list(enumerate(view.workspace.files(entry)))
        shown_parts, pager = FILES_PAGE.turn(view, parts, _FILES_A_PAGE)
        receipts = [receipt(part, str(place)) for place, part in shown_parts]
        total = len(parts)
    body = h.div(".stack")[h.div(".row")[_buttons(view, entry)], receipts, pager]
    if not entry.has_files:
        return Panel(entry.name, "No files. Their target, notes and exclusions are kept for the next one.", body=body)
    return Panel(entry.name, f"{count(total, 'file')}. {_WHERE_KEPT[entry.origin]}", body=body)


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


def _stored_receipt(view: View, file: StoredFile, can_move: bool) -> h.Element:
    buttons = [
        go_button("Rename", "quiet", f"Rename {file.name}", to={RENAME.name: file.id}),
        can_move and go_button("Move", "quiet", f"Move {file.name}", to={MOVE.name: file.id}),
        go_button("Delete", "quiet", f"Delete {file.name}", to={DELETE.name: file.id}),
    ]
    try:
        view.workspace.parsed.check(file)  # a cached reading would hide the damage until it is too late to mend
        return receipt(view.workspace.parsed.read(file), file.id, buttons, answer_facts(file))
    except GlucoscopeError as error:  # it must still be possible to delete it
        return h.div(".receipt")[receipt_head(file.name, buttons), notice("", str(error), tone="warning")]
