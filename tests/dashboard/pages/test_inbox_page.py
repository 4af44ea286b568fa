import io
import re
import time

import pytest

from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages.inbox import discarding, inviting, waiting
from dashboard.pages.inbox.sending import link_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import DAY_S
from glucoscope.readers.limits import MB
from glucoscope.storage.clinic.acting import acting_as
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.workspace import owners_workspace
from tests.clinic import ANA, BEN, dash_client_of
from tests.making import table_text, wander
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.storage.shelving import AMBIGUOUS_DATES, Shelf, several_people, varied


@pytest.fixture
def shelf(own_home, tmp_path):
    shelf = Shelf(owners_workspace(own_home), tmp_path / "files")
    shelf.add(varied(0, 40), to="Quill")
    return shelf


@pytest.fixture
def inbox(shelf):
    return Inbox(shelf.workspace)


@pytest.fixture
def link(inbox, shelf):
    return link_for(inbox.invite(shelf.id_of("Quill"), 7)[1])


def post(client, link, *texts):
    return client.post(link, data={"files": [(io.BytesIO(text.encode()), "export.csv") for text in texts]})


def sent(inbox, person_id, *texts):
    files = [(f"{number}.csv", io.BytesIO(text.encode())) for number, text in enumerate(texts)]
    inbox.receive(inbox.invite(person_id, 7)[1], files)
    return inbox.batches.all()[0]


class Unread(io.BytesIO):
    def readinto(self, *_arguments):
        pytest.fail("The body was read.")

    read = readinto


def post_unread(client, link, size):
    body = {"wsgi.input": Unread(), "CONTENT_LENGTH": str(size), "CONTENT_TYPE": "multipart/form-data; boundary=x"}
    return client.post(link, environ_overrides=body)


def test_the_receipt_is_the_same_whatever_the_file_holds_and_the_menu_counts_it(clinic, inbox, link, shelf):
    stranger = clinic()
    form = stranger.get(link).text
    assert "LibreView" in form and "Quill" not in form and "<script" not in form
    answers = [post(stranger, link, text) for text in (varied(0, 40), varied(90, 99), "Not an export")]
    assert len({(answer.status_code, answer.location) for answer in answers}) == 1
    assert "Your clinic has your file." in stranger.get(answers[0].location).text
    assert (inbox.batches.count_waiting(), len(shelf.values("Quill"))) == (3, 40)
    assert dash_client_of(clinic("ben")).props({"menu": "/inbox"})["rightSection"]["props"]["children"] == "3"


def test_an_unknown_a_revoked_and_an_expired_link_have_one_answer(clinic, inbox, shelf, monkeypatch):
    invitation, revoked = inbox.invite(shelf.id_of("Quill"), 7)
    inbox.invitations.revoke(invitation.id)
    _, expired = inbox.invite(shelf.id_of("Quill"), 7)
    later = time.time() + 8 * DAY_S
    monkeypatch.setattr(time, "time", lambda: later)
    stranger = clinic()
    links = ["/send", link_for("unknown"), link_for(revoked), link_for(expired)]
    answers = [answer for link in links for answer in (stranger.get(link), post_unread(stranger, link, 99))]
    ((status, text),) = {(answer.status_code, answer.text) for answer in answers}
    assert status == 404 and "does not work" in text and "<form" not in text


def test_the_limits_are_checked_before_the_body_is_read(clinic, link):
    stranger = clinic()
    assert post_unread(stranger, link, 200 * MB + 1).status_code == 413
    assert "between 1 and 20 files" in post(stranger, link).text
    assert "between 1 and 20 files" in post(stranger, link, *"x" * 21).text
    assert post(stranger, link, *"x" * 20).status_code == 303
    assert post(stranger, link, "x" * 3 * MB).status_code == 303  # more than any other request may hold
    assert [post(stranger, link, "x").status_code for _ in range(6)] == [303] * 6
    assert post_unread(stranger, link, 99).status_code == 429


def test_a_failure_tells_a_stranger_nothing_of_the_server(clinic, link, monkeypatch):
    def full(*_arguments):
        raise OSError(28, "No space", "/somewhere")

    monkeypatch.setattr(Batches, "receive", full)
    answer = post(clinic(), link, "x")
    assert (answer.status_code, "somewhere" in answer.text, "Thank you" in answer.text) == (503, False, False)


def test_no_other_mode_has_the_page(http, link):
    assert "Send your glucose" not in http.get(link).text
    assert post(http, link, "x").status_code == 405


@pytest.mark.parametrize(
    ("owner", "texts", "said", "can_accept"),
    [
        ("Quill", [varied(20, 60)], "It agrees with their record. 20 of its 40 readings", True),
        ("Quill", [varied(0, 40)], "in their record already", True),
        ("Quill", [varied(900, 940)], "cannot be checked", True),
        ("New", [varied(900, 940)], "their first file", True),
        ("New", [varied(20, 60)], "looks like someone else’s", True),
        ("Quill", [AMBIGUOUS_DATES, "x"], "One question about 0.csv", False),
        ("Quill", [""], "0.csv cannot be read. The file is empty.", False),
        ("Quill", [several_people(a=[101, 102], b=[103, 104])], "holds several people", False),
    ],
)
def test_each_upload_shows_its_match_or_its_question(inbox, shelf, owner, texts, said, can_accept):
    with shelf.workspace.library.changing() as change:
        change.add_person("New")
    sent(inbox, shelf.id_of(owner), *texts)
    with acting_as(BEN):
        words = waiting.from_home(View(shelf.workspace)).words
    assert said in words
    assert ("Accept Discard" in words, "Discard" in words) == (can_accept, True)


def test_a_contradiction_is_said_and_the_receipt_is_for_whoever_accepted(inbox, shelf):
    shelf.add(table_text(wander(2, 1)), "other.csv", to="Bo")
    bo, view = shelf.id_of("Bo"), View(shelf.workspace)
    batch = sent(inbox, bo, table_text(400 - wander(2, 1), start=300))
    with acting_as(BEN):
        assert "contradict the ones that Bo has" in waiting.from_home(view).words
        waiting.give(view, Fields(batch=batch.id, patient=bo, other=shelf.id_of("Quill")))
        waiting.accept(view, Fields(batch=batch.id, patient=shelf.id_of("Quill")))
        assert "Added to Quill." in waiting.from_home(view).words
    with acting_as(ANA):
        assert "Quill" not in waiting.from_home(view).words


def test_one_file_or_all_are_discarded_after_asking(inbox, shelf):
    batch = sent(inbox, shelf.id_of("Quill"), "x", "y")
    view = View(shelf.workspace, {"discard": f"{batch.id}:1"})
    assert discarding.discarding(view).title == "Discard 1.csv?"
    discarding.discard(view, Fields(batch=batch.id, patient=batch.person_id, upload=1))
    assert discarding.discarding(View(shelf.workspace, {"discard": batch.id})).title == "Discard 0.csv?"
    discarding.discard(view, Fields(batch=batch.id, patient=batch.person_id, upload=0))
    assert inbox.batches.all() == []


@pytest.mark.parametrize(
    ("patient", "name", "cause"),
    [("", "", "Either"), ("p1", "New", "Either"), ("", " quill", "already"), ("p1", "", "list")],
)
def test_an_invitation_is_for_one_patient(shelf, patient, name, cause):
    with pytest.raises(GlucoscopeError, match=cause):
        inviting.invite(View(shelf.workspace), Fields(patient=patient, new_name=name, days="7"))
    assert shelf.names() == ["Quill"]


def test_the_patient_from_the_data_page_is_offered_and_no_link_is_open(shelf):
    view = View(shelf.workspace, {"invite": shelf.id_of("Quill"), "revoke": "gone"})
    with acting_as(BEN):
        patient = next(
            node for node in walk(inviting.invite_card(view).body) if getattr(node, "label", "") == "Patient"
        )
    assert patient.value == shelf.id_of("Quill")
    assert (inviting.open_links(view).title, inviting.revoking(view).text) == (
        "No link is open",
        "This link has ended.",
    )


def test_the_link_that_is_shown_works_until_it_is_ended(clinic, inbox, shelf, monkeypatch):
    shown = []
    monkeypatch.setattr(inviting, "show_once", lambda *parts: shown.append(words_of(parts)))
    stranger, view = clinic(), View(shelf.workspace)
    with stranger.application.test_request_context(), acting_as(BEN):
        inviting.invite(view, Fields(patient=shelf.id_of("Quill"), days="7"))
    link = re.search(r"http://localhost(/send\S+)", shown[0])[1]
    assert stranger.get(link).status_code == 200
    assert inviting.open_links(view).tables[0][1][0] == "Quill"
    (invitation,) = inbox.invitations.open_links()
    assert inviting.revoking(View(shelf.workspace, {"revoke": invitation.id})).title == "End the link for Quill?"
    inviting.revoke(view, Fields(invitation=invitation.id))
    assert stranger.get(link).status_code == 404


def test_every_word_of_the_inbox_is_marked(inbox, shelf):
    quill = shelf.id_of("Quill")
    sent(inbox, quill, varied(0, 60), "???")
    with acting_as(BEN), in_pseudo_language():
        view = View(shelf.workspace)
        drawn = [card.draw(view) for card in (waiting.from_home, inviting.invite_card, inviting.open_links)]
        assert unmarked(drawn, own_words=["Quill", ".csv"]) == set()
