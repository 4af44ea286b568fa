"""Every route, callback, action, download and page of a clinic, as a stranger, a member and an administrator."""

import json
import re

import pytest

from dashboard.components import downloads, forms
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import data
from dashboard.pages.data import adding, changes
from dashboard.pages.inbox import sending
from dashboard.pages.menu import ALL_PAGES
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.clinic.acting import acting_as
from glucoscope.storage.workspace import owners_workspace
from tests.clinic import ANA, BEN, dash_client_of
from tests.dash_client import components_in, key_of
from tests.making import table_text
from tests.storage.shelving import Shelf

CALLBACKS = "/_dash-update-component"
ROUTES_FOR_STRANGERS = {"/health", "/login", "/logout", "/assets/<path:filename>", sending.PATH}
ROUTES_FOR_NOBODY = {"/_reload-hash", "/_favicon.ico", CALLBACKS}  # the last, unless it names a callback
PAGES_FOR_ADMINS = {"/accounts", "/log"}
ACTIONS_FOR_ADMINS = {
    *(f"pages-data-changes-{name}" for name in ("delete", "merge", "move")),
    *(f"pages-data-sources-{name}" for name in ("connect", "recheck_all", "disconnect", "watch", "stop_watching")),
    *(
        f"pages-accounts-managing-{name}"
        for name in ("add_account", "set_role", "disable", "enable", "reset_password", "remove_code")
    ),
}
DOWNLOADS_FOR_ADMINS = {
    *("access-log", "people", "reports", "visit-reports", "cohort", "pooled", "standings", "endpoints", "windows"),
    *("comparison", "sensitivity", "left-out", "trial-workbook", "trial-paper", "trial-manifest"),
    *("model-differences", "backtest-manifest"),
}


def statuses(client):
    """Of every route, by its rule and method."""
    found = {}
    for rule in list(client.application.url_map.iter_rules()):
        path = re.sub("<.*?>", "csv", rule.rule)
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            if rule.rule != "/logout" or not client.get("/_dash-dependencies").is_json:
                found[rule.rule, method] = client.open(path, method=method).status_code
    return found


def press(client, action):
    """Whether or not any page offers it."""
    button = {"action": action.name, "form": "{}", "button": ""}
    output = next(
        output
        for output, callback in client.application.extensions["callbacks"].items()
        if callback.get("callback") and callback["callback"].__name__ == "press"
    )
    state = [{"id": "url", "property": "search"}, {"id": "shown-person", "property": "data"}, [], [], []]
    inputs = [{"id": button, "property": "n_clicks", "value": 1}]
    body = {"output": output, "inputs": inputs, "state": state, "changedPropIds": [f"{key_of(button)}.n_clicks"]}
    return client.post(CALLBACKS, json=body)


def test_every_route(clinic):
    as_stranger = statuses(clinic())
    assert {rule for (rule, _method), status in as_stranger.items() if status not in (302, 401)} == ROUTES_FOR_STRANGERS
    assert {rule for (rule, _method), status in as_stranger.items() if status == 302} == {"/", "/<path:path>"}
    assert {rule for (rule, _method), status in statuses(clinic("ben")).items() if status in (302, 401, 403)} == (
        ROUTES_FOR_NOBODY
    )


def test_every_callback(clinic):
    stranger, ben = clinic(), clinic("ben")
    outputs = [each["output"] for each in ben.get("/_dash-dependencies").json if not each.get("clientside_function")]
    callbacks = ben.application.extensions["callbacks"]
    assert len(outputs) > 10
    answered = [output for output in outputs if stranger.post(CALLBACKS, json={"output": output}).status_code != 401]
    assert [callbacks[output]["callback"].__name__ for output in answered] == ["check_session"]
    assert not [output for output in outputs if ben.post(CALLBACKS, json={"output": output}).status_code in (401, 403)]


def test_every_action(clinic, monkeypatch):
    done = []
    for action in forms.ACTIONS:

        def note(view, fields, name=action.name):
            done.append(name)

        note.__module__, note.__name__ = action.run.__module__, action.run.__name__
        monkeypatch.setattr(action, "run", note)
    names = {action.name for action in forms.ACTIONS}
    assert names > ACTIONS_FOR_ADMINS
    for name, expected in {None: set(), "ben": names - ACTIONS_FOR_ADMINS, "ana": names}.items():
        done.clear()
        client = clinic(name)
        for action in forms.ACTIONS:
            press(client, action)
        assert set(done) == expected, name


def test_every_download(clinic, monkeypatch):
    names = set(downloads._DOWNLOADS)
    for name in names:
        monkeypatch.setitem(downloads._DOWNLOADS, name, lambda view: downloads.File("csv", b""))
    assert names > DOWNLOADS_FOR_ADMINS
    for user, expected in {None: set(), "ben": names - DOWNLOADS_FOR_ADMINS, "ana": names}.items():
        client = clinic(user)
        assert {name for name in names if client.get(f"/download/{name}").status_code == 200} == expected, user


def test_a_member_gets_no_table_of_a_page_about_many(clinic):
    ben = clinic("ben")
    cards = [card.name for page in ALL_PAGES if not page.about_one_person for card in page.cards]
    assert {ben.get(f"/download/card/{name}").status_code for name in cards} == {403}
    assert clinic("ana").get("/download/card/accounts").status_code == 200
    assert ben.get("/download/card/ranges").status_code == 200


def test_what_does_not_say_who_may_use_it_is_closed_even_to_an_administrator(clinic, monkeypatch):
    clinic().application.add_url_rule("/new", "new", lambda: "secret")
    monkeypatch.setattr(forms, "ACTIONS", [])
    monkeypatch.setattr(downloads, "_DOWNLOADS", {})
    monkeypatch.setattr(downloads, "WHO_MAY_DOWNLOAD", {})

    @forms.action
    def new(view, fields):
        return forms.Done(say="secret")

    downloads.download("new")(lambda view: downloads.File("csv", b"secret"))
    ana = clinic("ana")
    assert [ana.get(path).status_code for path in ("/new", "/download/new")] == [403, 403]
    assert "Only an administrator" in press(ana, new).text


@pytest.mark.parametrize("name", ["ana", "ben"])
def test_the_menu_has_the_pages_of_the_role(clinic, name):
    client = dash_client_of(clinic(name))
    closed = PAGES_FOR_ADMINS if name == "ben" else set()
    assert {link["href"] for link in client.find() if "menu" in link["id"]} == {p.path for p in ALL_PAGES} - closed


@pytest.mark.parametrize("path", sorted(PAGES_FOR_ADMINS))
def test_an_administrators_page_is_not_drawn_for_a_member_even_from_a_page_left_open(clinic, path):
    ben, ana = dash_client_of(clinic("ben")), dash_client_of(clinic("ana"))
    for client in (ana, ben):
        client.open(path)
    assert "no such page" in json.dumps(list(components_in(ben.layout)))
    assert ana.set("refresh", "data", 1)
    ana.fetch = ben.fetch
    assert not ana.set("refresh", "data", 2)


def test_the_owner_has_no_clinic_pages_and_cannot_make_an_account(http, dash_client, own_home):
    assert not {link["href"] for link in dash_client.find() if "menu" in link["id"]} & {"/account", *PAGES_FOR_ADMINS}
    dash_client.open("/accounts")
    assert not dash_client.find(slot="accounts")
    add = next(action for action in forms.ACTIONS if action.name.endswith("add_account"))
    with pytest.raises(GlucoscopeError, match="administrator"):
        add(View(owners_workspace(own_home)), forms.Fields(name="eve", new="twelve letters", again="twelve letters"))


@pytest.fixture
def shelf(own_home, tmp_path):
    shelf = Shelf(owners_workspace(own_home), tmp_path / "files")
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.add(table_text([100, 110, 120]), "second.csv", to="Lee")
    return shelf


def test_a_member_sees_no_button_that_is_an_administrators(shelf):
    def buttons(actor):
        with acting_as(actor):
            drawn = [card.draw(View(shelf.workspace)) for card in data.PAGE.contents]
        return {words_of(node) for node in walk(drawn) if type(node).__name__ == "Button"}

    assert buttons(ANA) - buttons(BEN) == {"Delete", "Merge", "Move", "Connect", "Watch this folder"}
    with acting_as(BEN):
        assert downloads.download_button("people") is None


def test_a_member_cannot_merge_by_giving_a_name(shelf):
    view, lee = View(shelf.workspace), shelf.id_of("Lee")
    with acting_as(BEN):
        for action in (adding.give_name, changes.rename):
            with pytest.raises(GlucoscopeError, match="already"):
                action(view, forms.Fields(which=lee, unnamed="Lee", name=" kim\u200b"))
    assert [person.name for person in shelf.workspace.library.people()] == ["Kim", "Lee"]
