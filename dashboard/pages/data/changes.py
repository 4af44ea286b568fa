"""Renaming, deleting, merging and moving, each in a dialog."""

import htpy as h

from dashboard.kit import PERSON, Dialog, Done, Fields, Panel, Parameter, View, action, card, form
from dashboard.kit.controls import option_list
from dashboard.pages.data.chosen import ENTRY, stored_file
from glucoscope.storage.corrections import rename_file
from glucoscope.storage.erasing import delete_file, delete_person
from glucoscope.storage.joining import move_file
from glucoscope.storage.naming import merge_into
from glucoscope.storage.queries import StoredFile
from glucoscope.storage.workspace import LIBRARY

# Each holds the id of a person or of a file.
RENAME = Parameter("rename")
DELETE = Parameter("delete")
MERGE = Parameter("merge")
MOVE = Parameter("move")
INTO = Parameter("into")  # whom a merge offers first

_PERSON_GOES = "Their stored and waiting files, settings, notes, exclusions and cached results will be erased."
_FILE_GOES = "The stored copy of this file will be erased. The person stays, with their notes and exclusions."
_SITE_GOES = "All that was fetched from this site will be erased, and it will be disconnected. The person stays."
_SHARED_FILE = "The others in the same file keep their rows."


def other_people(view: View, person_id: str) -> dict[str, str]:
    people = view.workspace.library.people()
    return {person.id: person.name for person in people if person.id != person_id and not person.is_study}


@card("renaming", "Rename", by_period=False)
def renaming(view: View) -> Panel:
    name = _name_of(view, view[RENAME])
    field = h.label(".field")["Name", h.input(name="name", value=name, autofocus=True, autocomplete="off")]
    return Panel(name, body=form(rename, field, _confirm("Rename"), which=view[RENAME]))


@action
def rename(view: View, fields: Fields) -> Done:
    if file := view.workspace.library.file(fields["which"]):
        rename_file(view.workspace, file, fields["name"])
    elif (namesake := view.workspace.library.named(fields["name"])) and _can_merge(view, fields["which"], namesake.id):
        return Done(go={RENAME.name: None, MERGE.name: fields["which"], INTO.name: namesake.id})
    else:
        with view.workspace.library.changing() as change:
            change.rename_person(fields["which"], fields["name"])
    return Done(go={RENAME.name: None})


@card("deleting", "Delete", by_period=False)
def deleting(view: View) -> Panel:
    which = view[DELETE]
    library = view.workspace.library
    file = library.file(which)
    sentences = [_what_goes(file)]
    if any(_holds_others(view, part) for part in ([file] if file else library.files(which))):
        sentences.append(_SHARED_FILE)
    text = " ".join([*sentences, "This cannot be undone."])
    return Panel(f"Delete {_name_of(view, which)}?", text, body=form(delete, _confirm("Delete", "danger"), which=which))


@action
def delete(view: View, fields: Fields) -> Done:
    which = fields["which"]
    if view.workspace.library.file(which):
        delete_file(view.workspace, which)
    else:
        delete_person(view.workspace, which)
    gone = {name: None for name in (ENTRY.name, PERSON) if view.parameters.get(name) == which}
    return Done(go={DELETE.name: None, **gone})


@card("merging", "Merge", by_period=False)
def merging(view: View) -> Panel:
    which = view[MERGE]
    text = "Their files, notes and exclusions go to the person whom you choose, whose name and target stay."
    body = form(merge, _target_field(view, which, view[INTO]), _confirm("Merge"), which=which)
    return Panel(f"Merge {_name_of(view, which)} into someone else", text, body=body)


@action
def merge(view: View, fields: Fields) -> Done:
    merge_into(view.workspace, fields["which"], fields["target"])
    return Done(go={MERGE.name: None, INTO.name: None, ENTRY.name: None, PERSON: fields["target"]}, say="Merged.")


@card("moving", "Move", by_period=False)
def moving(view: View) -> Panel:
    file = stored_file(view, view[MOVE])
    body = form(move, _target_field(view, file.person_id), _confirm("Move"), which=file.id)
    return Panel(f"Move {file.name} to someone else", "The notes and exclusions on its days go with it.", body=body)


@action
def move(view: View, fields: Fields) -> Done:
    move_file(view.workspace, fields["which"], fields["target"])
    return Done(go={MOVE.name: None, ENTRY.name: None, PERSON: fields["target"]}, say="Moved.")


def _can_merge(view: View, source_id: str, target_id: str) -> bool:
    return target_id in other_people(view, source_id) and source_id in other_people(view, target_id)


def _name_of(view: View, which: str) -> str:
    for entry in view.workspace.all_entries():
        if entry.id == which and entry.origin == LIBRARY:
            return entry.name
    return stored_file(view, which).source_name


def _what_goes(file: StoredFile | None) -> str:
    if file is None:
        return _PERSON_GOES
    return _SITE_GOES if file.site else _FILE_GOES


def _holds_others(view: View, file: StoredFile) -> bool:
    return any(other.subject != file.subject for other in view.workspace.library.files_of_original(file.original))


def _target_field(view: View, person_id: str, chosen: str = "") -> h.Element:
    options = option_list({"": "Choose…", **other_people(view, person_id)}, chosen)
    return h.label(".field")["Person", h.select(name="target", required=True, autofocus=True)[options]]


def _confirm(text: str, look: str = "primary") -> h.Element:
    return h.div(".row")[h.button(class_=["button", look])[text]]


DIALOGS = [
    Dialog(RENAME, "Rename", [renaming]),
    Dialog(DELETE, "Delete", [deleting]),
    Dialog(MERGE, "Merge two people", [merging]),
    Dialog(MOVE, "Move a file", [moving]),
]
