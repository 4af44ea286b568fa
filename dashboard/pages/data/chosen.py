"""Whom the Data page is about: a person or a study, who may have no files."""

import htpy as h

from dashboard.kit import PERSON, Choice, View, go_button
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.queries import StoredFile
from glucoscope.storage.workspace import Entry


def _entries_by_origin(view: View) -> dict[str, dict[str, str]]:
    groups: dict[str, dict[str, str]] = {}
    for entry in view.workspace.all_entries():
        groups.setdefault(entry.origin, {})[entry.id] = entry.name
    return groups


def _person_in_address(view: View) -> str:
    return view.parameters.get(PERSON, "")


ENTRY = Choice("entry", "Person or study", _entries_by_origin, _person_in_address, dropdown=True, cleared_by=(PERSON,))


def chosen_entry(view: View) -> Entry:
    return view.workspace.any_entry(view[ENTRY])


def stored_file(view: View, file_id: str) -> StoredFile:
    file = view.workspace.library.file(file_id)
    if file is None:
        raise GlucoscopeError("This file is not here. It may have been deleted.")
    return file


def open_button(entry: Entry, look: str) -> h.Element:
    if entry.is_study:
        return go_button("See the study", look, path="/distraction", study=entry.id)
    return go_button("See the overview", look, path="/", person=entry.id)
