"""Whom the Data page is about: a person or a study, who may have no files."""

from dashboard.components.controls import Parameter, select
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Changes, Node, attributes, go_button
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.translation import _, translated
from glucoscope.storage.queries import StoredFile
from glucoscope.storage.workspace import LIBRARY, Entry

ENTRY = Parameter("entry", cleared_by=(PERSON,))
INVITE = Parameter("invite")  # whom the Inbox offers to invite


def chosen_entry(view: View) -> Entry:
    """Where the URL names nobody who is still here, it is the first."""
    entries = {entry.id: entry for entry in view.workspace.all_entries()}
    return entries.get(view[ENTRY]) or entries.get(view.parameters.get(PERSON, "")) or next(iter(entries.values()))


def show_person(person_id: str) -> Changes:
    """Here, and on every other page."""
    return {ENTRY.name: None, PERSON: person_id}


@action(who="members")
def choose_entry(view: View, fields: Fields) -> Done:
    entry = view.workspace.any_entry(fields["entry"])
    return Done(go={ENTRY.name: entry.id} if entry.is_study else show_person(entry.id))


choose_entry.on_change(choose_entry.run)


def entry_picker(view: View) -> Node:
    chosen = chosen_entry(view)
    offered = {chosen, *view.workspace.offered(), *view.workspace.offered(is_study=True)}
    groups: dict[str, dict[str, str]] = {}
    for entry in view.workspace.all_entries():
        if entry in offered or entry.origin == LIBRARY:
            groups.setdefault(_(ORIGIN_LABELS[entry.origin]), {})[entry.id] = translated(entry.label)
    field = Form(choose_entry).field("entry", chosen.id) | {"persistence": False}  # the URL keeps it
    return select(groups, searchable=True, **field, **attributes(aria_label=_("Person or study")))


def library_names(view: View) -> list[str]:
    return list(dict.fromkeys(person.label for person in view.workspace.library.people() if not person.is_study))


def stored_file(view: View, file_id: str) -> StoredFile:
    file = view.workspace.library.file(file_id)
    if file is None:
        raise GlucoscopeError(_("This file is not here. It may have been deleted."))
    return file


def open_button(entry: Entry, look: str) -> Node:
    if entry.is_study:
        return go_button(_("See the study"), look, path="/distraction", study=entry.id)
    return go_button(_("See the overview"), look, path="/", person=entry.id)
