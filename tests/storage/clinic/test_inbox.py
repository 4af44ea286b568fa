import io
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.folders import DAY_S
from glucoscope.readers.limits import MB
from glucoscope.storage.clinic.access_log import AccessLog
from glucoscope.storage.clinic.acting import Actor, acting_as
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.clinic.invitations import ClosedLinkError, Invitations, TooLargeError, TooOftenError
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.editing.joining import merge_into
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.holdups import holdups_of
from glucoscope.storage.imports.ownership import Doubt
from glucoscope.storage.imports.recognising import Evidence
from tests.making import table_text, wander
from tests.storage.shelving import AMBIGUOUS_DATES, everything_in, make_old, several_people, varied


@pytest.fixture
def inbox(workspace):
    return Inbox(workspace)


@pytest.fixture
def patient(workspace):
    def patient(name):
        with workspace.library.changing() as change:
            return change.add_person(name)

    return patient


@pytest.fixture
def later(monkeypatch):
    start = time.time()
    return lambda days: monkeypatch.setattr(time, "time", lambda: start + days * DAY_S)


def send(inbox, person_id, text):
    inbox.receive(inbox.invite(person_id, 7)[1], [("export.csv", io.BytesIO(text.encode()))])
    return inbox.batches.all()[0]


def test_a_link_works_until_it_expires_is_revoked_or_is_replaced(inbox, patient, later):
    links = inbox.invitations
    ada = patient("Ada")
    _, replaced = inbox.invite(ada, 7)
    _, current = inbox.invite(ada, 7)
    invitation, revoked = inbox.invite(patient("Bo"), 7)
    links.revoke(invitation.id)
    later(6.9)
    assert links.with_secret(current).person_id == ada
    assert current.encode() not in everything_in(inbox.workspace.folder)
    for days, secret in ((6.9, replaced), (6.9, revoked), (6.9, ""), (7.1, current)):
        later(days)
        with pytest.raises(ClosedLinkError):
            links.with_secret(secret)


@pytest.mark.parametrize(("person", "days"), [("demo-1", 7), (None, 0), (None, 91)])
def test_a_link_needs_a_patient_and_an_end(inbox, patient, person, days):
    with pytest.raises(GlucoscopeError):
        inbox.invite(person or patient("Ada"), days)


def test_the_limit_on_rate_holds_over_separate_connections_at_once(inbox, patient, own_home, later):
    _, secret = inbox.invite(patient("Ada"), 7)
    with ThreadPoolExecutor(8) as pool:
        attempts = [pool.submit(Invitations(own_home).admit, secret, 1) for _ in range(16)]
    assert (
        sorted(type(attempt.exception()).__name__ for attempt in attempts) == ["NoneType"] * 10 + ["TooOftenError"] * 6
    )
    later(1.1)
    inbox.invitations.admit(secret, 1)


def test_a_send_and_a_link_each_have_a_size(inbox, patient):
    _, secret = inbox.invite(patient("Ada"), 7)
    with pytest.raises(TooLargeError):
        inbox.invitations.admit(secret, 200 * MB + 1)
    for _ in range(5):
        inbox.invitations.admit(secret, 200 * MB)
    with pytest.raises(TooOftenError, match="no room"):
        inbox.invitations.admit(secret, 1)


def test_files_enter_no_record_by_an_answer_or_by_time_but_only_when_accepted(inbox, patient, shelf, workspace):
    ada = patient("Ada")
    batch = send(inbox, ada, AMBIGUOUS_DATES)
    assert not inbox.accept(batch.id, ada).is_over
    upload, question = uploads.status_of(workspace, batch).asking[0]
    uploads.answer(workspace, batch.id, upload.number, question, "day-first", False)
    make_old(inbox.batches.folder(batch.id) / "batch.json", 400 * DAY_S)
    workspace.tidy()
    assert (workspace.library.files(ada), inbox.batches.count_waiting(), Batches(workspace).all()) == ([], 1, [])
    with acting_as(Actor("ana", False)):
        inbox.accept(batch.id, ada)
    assert (shelf.values("Ada"), inbox.batches.count_waiting()) == ([110, 112, 120], 0)
    logged = [(row.action, row.user) for row in AccessLog(workspace.folder).rows() if row.detail == batch.id]
    assert logged == [("accept_upload", "ana"), ("upload", "")]


def test_two_who_accept_at_once_add_it_once(inbox, patient, workspace):
    ada = patient("Ada")
    batch = send(inbox, ada, varied(0, 30))
    with ThreadPoolExecutor(2) as pool:
        attempts = [pool.submit(inbox.accept, batch.id, ada) for _ in range(2)]
    (refusal,) = filter(None, (attempt.exception() for attempt in attempts))
    assert "Someone else" in str(refusal)
    assert len(workspace.library.files(ada)) == 1


def test_anothers_file_waits_and_can_be_given_to_them(inbox, patient, shelf, workspace):
    shelf.add(varied(0, 40), to="Bo")
    ada, bo = patient("Ada"), shelf.id_of("Bo")
    batch = send(inbox, ada, varied(20, 60))
    assert not inbox.accept(batch.id, ada).is_over
    assert uploads.status_of(workspace, batch).whose[0].doubt is Doubt.MATCHES_ANOTHER
    inbox.give(batch.id, ada, bo)
    with pytest.raises(GlucoscopeError, match="Someone else"):  # from a page that still says Ada
        inbox.accept(batch.id, ada)
    batch = inbox.batches.get(batch.id)
    (fit,) = inbox.fits(batch, uploads.status_of(workspace, batch).read)
    assert (fit.own.evidence, fit.own.shared, fit.own.total, fit.others) == (Evidence.READINGS, 20, 40, [])
    assert len(shelf.values("Bo")) == 40
    inbox.accept(batch.id, bo)
    assert (len(shelf.values("Bo")), workspace.library.files(ada)) == (60, [])


def test_a_contradiction_needs_a_word_of_its_own(inbox, shelf, workspace):
    shelf.add(table_text(wander(2, 1)), to="Ada")
    ada = shelf.id_of("Ada")
    batch = send(inbox, ada, table_text(400 - wander(2, 1)))
    assert not inbox.accept(batch.id, ada).is_over
    (question,) = uploads.status_of(workspace, batch).whose
    assert question.doubt is Doubt.CONTRADICTS
    assert inbox.accept(batch.id, ada, {question.key: ada}).is_over
    assert len(workspace.library.files(ada)) == 2


def test_what_cannot_be_added_stays_until_it_is_discarded(inbox, patient, workspace):
    ada = patient("Ada")
    batch = send(inbox, ada, several_people(a=[101, 102], b=[103, 104]))
    with pytest.raises(GlucoscopeError, match="several people"):
        inbox.accept(batch.id, ada)
    assert inbox.batches.count_waiting() == 1
    inbox.discard(batch.id, ada)
    assert everything_in(inbox.batches.root) == b""


def test_a_merge_moves_the_link_and_the_files_and_a_deletion_ends_them(inbox, patient, workspace):
    ada, bo, cy = patient("Ada"), patient("Bo"), patient("Cy")
    kept = send(inbox, cy, table_text([150, 151]))
    batch = send(inbox, ada, varied(0, 30))
    _, secret = inbox.invite(ada, 7)
    merge_into(workspace, ada, bo)
    assert inbox.batches.get(batch.id).person_id == inbox.invitations.with_secret(secret).person_id == bo
    delete_person(workspace, bo)
    assert inbox.batches.all() == [kept]
    assert [link.person_id for link in inbox.invitations.open_links()] == [cy]


def test_one_members_drops_are_not_anothers(shelf, workspace, patient):
    ada = patient("Ada")
    with acting_as(Actor("ana", False)):
        shelf.drop({"a.csv": table_text([100, 101])}, batch_id="0000000a")
    with acting_as(Actor("ben", False)):
        shelf.drop({"b.csv": AMBIGUOUS_DATES}, to="Ada", batch_id="0000000b")
        assert [batch.id for batch in Batches(workspace).own()] == ["0000000b"]
        assert holdups_of(workspace, ada).waiting_files == ("b.csv",)
    with acting_as(Actor("ana", False)):
        assert [batch.id for batch in Batches(workspace).own()] == ["0000000a"]
        assert holdups_of(workspace, ada).waiting_files == ()
