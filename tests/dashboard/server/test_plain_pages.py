"""The pages without Dash, and the guards' answers, in another language."""

import html
import re

import pytest

from dashboard.pages.export_help import export_addresses
from dashboard.pages.inbox.sending import link_for
from dashboard.server import language
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.workspace import owners_workspace
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.storage.shelving import Shelf, varied


@pytest.fixture
def link(clinic, own_home, tmp_path):
    shelf = Shelf(owners_workspace(own_home), tmp_path / "files")
    shelf.add(varied(0, 40), to="Quill")
    return link_for(Inbox(shelf.workspace).invite(shelf.id_of("Quill"), 7)[1])


def test_a_change_of_language_keeps_the_address_without_a_referer(clinic, link):
    for address in (link, f"{link}&sent=2", "/login?next=%2Finbox"):
        stranger = clinic()
        (query,) = re.findall(r'href="([^"]+)" lang="de" rel="noreferrer">Deutsch', stranger.get(address).text)
        answer = stranger.get(address.partition("?")[0] + html.unescape(query))
        assert answer.location.replace("next=/", "next=%2F") == address
        assert "glucoscope-language=de" in answer.headers["Set-Cookie"]
    assert "wrong" not in stranger.get("/send?key=wrong").text


def test_every_word_is_marked(clinic, link, monkeypatch):
    monkeypatch.setattr(language, "in_locale", lambda locale: in_pseudo_language())
    stranger = clinic()
    answers = [
        *(stranger.get(address) for address in (link, f"{link}&sent=2", "/send?key=wrong", "/login")),
        stranger.post(link),
        stranger.post("/login", data={"username": "1", "password": "2"}),
        stranger.post("/login", headers={"Sec-Fetch-Site": "cross-site"}),
        clinic("ben").post("/nowhere"),
        clinic("ben").post("/upload/0123abcd/start", json={}),
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 404, 200, 400, 200, 403, 405, 400]
    texts = [html.unescape(re.sub("<[^>]*>", " ", answer.text)) for answer in answers]
    own_words = ["English", "Deutsch", "Español", "Français", *export_addresses("nightscout")]
    assert unmarked(*texts, own_words=own_words) == set()
