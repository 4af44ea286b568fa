"""One person's or study's files, with their receipts."""

from collections import Counter
from collections.abc import Sequence

from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Pager
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, go_button, notice, row, stack
from dashboard.pages.data.answers import answer_facts
from dashboard.pages.data.changes import DELETE, MERGE, MOVE, RENAME, other_people
from dashboard.pages.data.chosen import ENTRY, INVITE, chosen_entry, entry_picker, open_button
from dashboard.pages.data.receipts import receipt, receipt_box
from dashboard.server.permissions import is_clinic, may
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.record import Record
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.storage.parsed import sources_of
from glucoscope.storage.queries import StoredFile
from glucoscope.storage.sites.connection import connection_of
from glucoscope.storage.workspace import LIBRARY, OPENED, Entry

FILES_PAGE = Pager("files-page", N_("Pages of files"), cleared_by=(PERSON, ENTRY.name))

_FILES_A_PAGE = 5
_EXPORTS = {"csv": N_("Export as CSV"), "xlsx": N_("Export for Excel")}


@card("library", N_("People and files"), by_period=False)
def people_and_files(view: View) -> Panel:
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
    body = stack(row(_buttons(view, entry)), receipts, pager)
    return Panel(translated(entry.label), _description(view, entry, total), body=body, controls=entry_picker(view))


def _description(view: View, entry: Entry, files: int) -> str:
    if entry.origin == OPENED:
        return ngettext(
            "{n} file. Opened from this computer, and not added to your library.",
            "{n} files. Opened from this computer, and not added to your library.",
            files,
        )
    if entry.origin != LIBRARY:
        return _("Simulated data, to try Glucoscope with.")
    if entry.has_files:
        return ngettext("{n} file. In your library.", "{n} files. In your library.", files)
    if connection_of(view.workspace.library, entry.id):
        return _("Nothing has come from their site yet.")
    return _("No files. Their target, notes and exclusions are kept for the next one.")


def _known_before(view: View, entry: Entry) -> Sequence[Counter[str]]:
    """For each of their files, what earlier ones already had."""
    try:
        data = view.workspace.data(entry)
    except GlucoscopeError:  # the receipt of the file at fault says why
        return []
    return data.known_before if isinstance(data, Record) else []


def _buttons(view: View, entry: Entry) -> list[Node]:
    buttons: list[Node] = []
    if entry.has_files:
        buttons.append(open_button(entry, "button"))
    if entry.has_files and not entry.is_study:
        for kind, text in _EXPORTS.items():
            buttons.append(html.A(_(text), href=f"/export/{entry.id}.{kind}", download="", className="button"))
    if entry.origin != LIBRARY:
        return buttons
    name = entry.name
    can_merge = not entry.is_study and bool(other_people(view, entry.id))
    invite = go_button(_("Invite"), "button", path="/inbox", scroll="inviting", to={INVITE.name: entry.id})
    merge = go_button(_("Merge"), "button", _("Merge {name} into someone else", name=name), to={MERGE.name: entry.id})
    return [
        *buttons,
        is_clinic() and not entry.is_study and invite,
        go_button(_("Rename"), "button", _("Rename {name}", name=name), to={RENAME.name: entry.id}),
        may("admins") and can_merge and merge,
        may("admins") and go_button(_("Delete"), "button", _("Delete {name}", name=name), to={DELETE.name: entry.id}),
    ]


def _stored_receipt(view: View, source: list[StoredFile], known_before: Counter[str] | None, can_move: bool) -> Node:
    file = source[0]
    name = file.source_name
    rename = go_button(_("Rename"), "quiet", _("Rename the file {name}", name=name), to={RENAME.name: file.id})
    move = go_button(_("Move"), "quiet", _("Move the file {name}", name=name), to={MOVE.name: file.id})
    delete = go_button(_("Delete"), "quiet", _("Delete the file {name}", name=name), to={DELETE.name: file.id})
    buttons = [delete] if file.site else [rename, can_move and move, delete]
    if not may("admins"):
        buttons = [] if file.site else [rename]
    try:
        for stored in source:
            view.workspace.parsed.check(stored)  # a cached reading would hide the damage until it is too late to mend
        part = view.workspace.parsed.read_source(source)
    except GlucoscopeError as error:  # it must still be possible to delete it
        return receipt_box(name, buttons, notice("", explain(error), warning=True))
    return receipt(part, file.id, known_before, buttons, answer_facts(file, part[0]))
