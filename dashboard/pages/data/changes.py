"""Renaming, deleting, merging and moving, each in a dialog."""

import dash_mantine_components as dmc

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter, select
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, attributes, go_button, row
from dashboard.pages.data.chosen import ENTRY, show_person, stored_file
from dashboard.server.permissions import may, require
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.editing.corrections import rename_file
from glucoscope.storage.editing.erasing import delete_file, delete_person
from glucoscope.storage.editing.joining import merge_into, move_file
from glucoscope.storage.queries import StoredFile

# Each holds the id of a person or of a file.
RENAME = Parameter("rename")
DELETE = Parameter("delete")
MERGE = Parameter("merge")
MOVE = Parameter("move")
INTO = Parameter("into", cleared_by=(MERGE.name,))  # whom a merge offers first


def other_people(view: View, person_id: str) -> dict[str, str]:
    people = view.workspace.library.people()
    return {person.id: person.label for person in people if person.id != person_id and not person.is_study}


@card("renaming", N_("Rename"), by_period=False)
def renaming(view: View) -> Panel:
    name = _name_of(view, view[RENAME])
    form = Form(rename, which=view[RENAME])
    field = dmc.TextInput(label=_("Name"), **form.field("name", name), **attributes(data_autofocus=True))
    return Panel(name, body=form(field, _buttons(form, RENAME, _("Rename"))))


@action(who="members")
def rename(view: View, fields: Fields) -> Done:
    library = view.workspace.library
    which = fields["which"]
    name = fields.text("name")
    fields.require_unchanged(name=_name_of(view, which))
    if file := library.file(which):
        rename_file(view.workspace, file, name)
    elif may("admins") and (namesake := library.named(name)) and _can_merge(view, which, namesake.id):
        return Done(go={RENAME.name: None, MERGE.name: which, INTO.name: namesake.id})
    else:
        with library.changing() as change:
            change.rename_person(which, name)
    return Done(go={RENAME.name: None})


@card("deleting", N_("Delete"), by_period=False)
def deleting(view: View) -> Panel:
    require("admins")
    which = view[DELETE]
    title = _("Delete {name}?", name=_name_of(view, which))
    library = view.workspace.library
    file = library.file(which)
    sentences = [_what_is_erased(file)]
    if any(_holds_others(view, part) for part in ([file] if file else library.files(which))):
        sentences.append(_("The others in the same file keep their rows."))
    sentences.append(_("This cannot be undone."))
    form = Form(delete, which=which)
    return Panel(title, " ".join(sentences), body=form(_buttons(form, DELETE, _("Delete"), "danger")))


@action(who="admins")
def delete(view: View, fields: Fields) -> Done:
    which = fields["which"]
    if view.workspace.library.file(which):
        delete_file(view.workspace, which)
    else:
        delete_person(view.workspace, which)
    gone = {name: None for name in (ENTRY.name, PERSON) if view.parameters.get(name) == which}
    return Done(go={DELETE.name: None, **gone, "scroll": "library"}, say=_("Deleted."))


@card("merging", N_("Merge"), by_period=False)
def merging(view: View) -> Panel:
    require("admins")
    which = view[MERGE]
    title = _("Merge {name} into someone else", name=_name_of(view, which))
    text = _(
        "Their files, notes and exclusions go to the person you choose. That person’s name and target stay the same."
    )
    form = Form(merge, which=which)
    return Panel(title, text, body=form(_target_field(view, form, which), _buttons(form, MERGE, _("Merge"))))


@action(who="admins")
def merge(view: View, fields: Fields) -> Done:
    merge_into(view.workspace, fields["which"], _target(fields))
    return Done(go={MERGE.name: None, **show_person(fields["target"]), "scroll": "library"}, say=_("Merged."))


@card("moving", N_("Move"), by_period=False)
def moving(view: View) -> Panel:
    require("admins")
    file = stored_file(view, view[MOVE])
    title = _("Move {file} to someone else", file=file.name)
    form = Form(move, which=file.id)
    body = form(_target_field(view, form, file.person_id), _buttons(form, MOVE, _("Move")))
    return Panel(title, _("The notes and exclusions on its days go with it."), body=body)


@action(who="admins")
def move(view: View, fields: Fields) -> Done:
    move_file(view.workspace, fields["which"], _target(fields))
    return Done(go={MOVE.name: None, **show_person(fields["target"]), "scroll": "library"}, say=_("Moved."))


def _can_merge(view: View, source_id: str, target_id: str) -> bool:
    return target_id in other_people(view, source_id) and source_id in other_people(view, target_id)


def _name_of(view: View, which: str) -> str:
    if file := view.workspace.library.file(which):
        return file.source_name
    for person in view.workspace.library.people():
        if person.id == which:
            return person.name
    raise GlucoscopeError(_("This person or file is not here, and may have been deleted."))


def _what_is_erased(file: StoredFile | None) -> str:
    if file is None:
        return _("Their stored and waiting files, settings, notes, exclusions and saved results will be erased.")
    if file.site:
        return _("All that was fetched from this site will be erased, and it will be disconnected. The person stays.")
    return _("The stored copy of this file will be erased. The person stays, with their notes and exclusions.")


def _holds_others(view: View, file: StoredFile) -> bool:
    return any(other.subject != file.subject for other in view.workspace.library.files_of_original(file.original))


def _target_field(view: View, form: Form, person_id: str) -> Node:
    others = other_people(view, person_id)
    offered = view[INTO] if view[INTO] in others else None
    return select(others, label=_("Person"), placeholder=_("Choose…"), **form.field("target", offered))


def _target(fields: Fields) -> str:
    if not fields.text("target"):
        raise GlucoscopeError(_("Choose a person first."))
    return fields.text("target")


def _buttons(form: Form, dialog: Parameter, text: str, look: str = "primary") -> Node:
    return row(form.button(text, look), go_button(_("Cancel"), "button", to={dialog.name: None}))


DIALOGS = [
    Dialog(RENAME, N_("Rename"), [renaming]),
    Dialog(DELETE, N_("Delete"), [deleting]),
    Dialog(MERGE, N_("Merge two people"), [merging]),
    Dialog(MOVE, N_("Move a file"), [moving]),
]
