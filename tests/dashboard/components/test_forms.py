import pytest

from dashboard.components.forms import ChangedElsewhereError, Fields
from glucoscope.storage.workspace import owners_workspace

ADD_NOTE = "pages-notes-add_note"


@pytest.fixture
def note_form(dash_client):
    dash_client.open("/explore", "?person=demo-pump")
    dash_client.draw_the_rest()
    return dash_client


def press(client, action):
    client.set(client.find(action=action, button="")[0]["id"], "n_clicks", 1)


def notes_of(home):
    workspace = owners_workspace(home)
    return [note.text for note in workspace.person(workspace.entry("demo-pump")).notes]


def test_a_refusal_shows_in_its_form_and_keeps_what_was_typed(note_form):
    note_form.find(field="text")[0]["value"] = "typed"
    note_form.find(field="end")[0]["value"] = "2001-01-01"
    press(note_form, ADD_NOTE)
    assert "an end after it" in note_form.find(part="problem")[0]["children"]
    assert note_form.find(field="text")[0]["value"] == "typed"
    assert "go" not in note_form.side_updates


def test_a_save_empties_its_form_and_cannot_be_pressed_again_before_the_redraw(note_form, own_home):
    note_form.find(field="text")[0]["value"] = "typed"
    press(note_form, ADD_NOTE)
    assert notes_of(own_home) == ["typed"]
    assert note_form.find(field="text")[0]["value"] == ""
    assert note_form.find(action=ADD_NOTE, button="")[0]["disabled"]
    note_form.set("refresh", "data", note_form.side_updates["go"]["data"]["refresh"])
    note_form.draw_the_rest()
    assert not note_form.find(action=ADD_NOTE, button="")[0]["disabled"]


def test_an_action_is_about_the_person_on_the_page_even_if_the_url_has_moved_on(note_form, own_home):
    note_form.find(field="text")[0]["value"] = "typed"
    press(note_form, ADD_NOTE)
    note_form.set("refresh", "data", 1)
    note_form.draw_the_rest()
    note_form.props("url")["search"] = "?person=demo-pens"
    press(note_form, "pages-notes-remove_note")
    assert notes_of(own_home) == []
    note_form.set(note_form.find(action=ADD_NOTE, button="")[-1]["id"], "n_clicks", 1)  # Undo
    assert notes_of(own_home) == ["typed"]


def test_a_form_refuses_to_overwrite_what_it_never_showed():
    fields = Fields(note="mine")
    fields.shown = {"note": "old"}
    fields.require_unchanged(note="old")
    with pytest.raises(ChangedElsewhereError, match="now says “newer”"):
        fields.require_unchanged(note="newer")
