import io
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.core.errors import GlucoscopeError
from glucoscope.jobs import memory
from glucoscope.readers.answers import LayoutAnswer
from glucoscope.readers.contents import Subject
from glucoscope.readers.roles import Role
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import LARGEST_UPLOAD_BYTES, MOST_FILES, TOLD_FOR_S, WAITS_FOR_S, Batches, State
from glucoscope.storage.imports.fingerprints import are_among, readings_in
from glucoscope.storage.imports.importing import Outcome
from glucoscope.storage.imports.ownership import NEW_PERSON
from tests.making import rows, table_text
from tests.storage.shelving import (
    AMBIGUOUS_DATES,
    everything_in,
    make_old,
    several_people,
    utc_doses,
    utc_entries,
    varied,
)

BATCH = "0123abcd"


def reply(workspace, value, for_all=False, batch_id=BATCH):
    upload, question = uploads.status_of(workspace, Batches(workspace).get(batch_id)).asking[0]
    return uploads.answer(workspace, batch_id, upload.number, question, value, for_all)


def fates(batch):
    return {upload.name: upload.refusal or upload.state for upload in batch.uploads}


def test_nothing_is_added_until_the_question_is_answered_and_the_answer_moves_no_other_clock(shelf, workspace):
    local = "time,glucose (mg/dL)\n2024-03-18T08:00:00+01:00,100\n"
    batch = shelf.drop({"local": local, "utc": utc_entries(720), "more": utc_doses(720), "bad": ""})
    assert fates(batch) == {"local": "waiting", "utc": "waiting", "more": "waiting", "bad": "The file is empty."}
    assert shelf.names() == []
    (question,) = uploads.status_of(workspace, reply(workspace, "Asia/Tokyo", for_all=True)).whose
    assert uploads.choose_owners(workspace, BATCH, {question.key: NEW_PERSON}).is_over
    assert [shelf.person(name).record.rows.time[0].hour for name in ("local", "utc", "more")] == [8, 21, 21]
    assert b"glucose" not in everything_in(workspace.folder / "uploads")


def test_an_answer_for_one_file_leaves_the_next_to_ask(shelf, workspace):
    shelf.drop({"a": AMBIGUOUS_DATES, "b": AMBIGUOUS_DATES.replace("110", "111")})
    assert not reply(workspace, "day-first").is_over
    reply(workspace, "month-first")
    assert [shelf.person(name).record.rows.time[0].month for name in "ab"] == [4, 3]


def test_an_impossible_answer_is_refused_and_the_file_still_waits(shelf, workspace):
    shelf.drop({"utc": utc_entries(720)})
    with pytest.raises(GlucoscopeError, match="Atlantis"):
        reply(workspace, "Atlantis")
    assert reply(workspace, "UTC").is_over


def test_a_layouts_answer_is_remembered_for_that_header_alone(shelf, workspace):
    def diary(values, title="level"):
        return table_text(values, start=30).replace("glucose (mg/dL)", title)

    shelf.drop({"first": diary([100, 110])})
    question = uploads.status_of(workspace, Batches(workspace).get(BATCH)).asking[0][1]
    roles = dict(zip((column.key for column in question.columns), (Role.TIME, Role.GLUCOSE), strict=True))
    assert reply(workspace, LayoutAnswer(roles).as_text(question.key)).is_over
    assert shelf.drop({"second": diary([120, 130])}, batch_id="4567abcd").is_over
    assert not shelf.drop({"third": diary([120, 130], "amount")}, batch_id="89abcdef").is_over
    assert shelf.values("second") == [120, 130]


def test_a_file_can_be_left_out(shelf, workspace):
    shelf.drop({"utc": utc_entries(720), "good": table_text([100], start=30)})
    assert fates(uploads.leave_out(workspace, BATCH, 0)) == {"utc": "You left it out.", "good": "added"}


def test_the_parts_of_one_export_are_one_person_whatever_the_browser_called_them(shelf, workspace):
    shelf.drop({"entries (1).json": utc_entries(720), "treatments.json": utc_doses(720)})
    reply(workspace, "UTC", for_all=True)
    assert len(shelf.names()) == 1


def test_files_wait_for_their_person_through_a_second_drop_a_deletion_and_a_renaming(shelf, workspace):
    shelf.add(table_text([100], start=30), to="Kim")
    shelf.drop({"log": AMBIGUOUS_DATES}, to="kim")
    shelf.drop({"other": table_text([200], start=30)}, batch_id="4567abcd")
    other = shelf.id_of("other")
    delete_person(workspace, other)
    with workspace.library.changing() as change:
        change.rename_person(change.named("Kim").id, "Kim Lee")
    assert [batch.id for batch in Batches(workspace).all()] == [BATCH]
    reply(workspace, "day-first")
    assert (shelf.names(), len(shelf.person("Kim Lee").record.rows)) == (["Kim Lee"], 4)


def test_files_for_someone_who_is_deleted_are_refused_and_erased(shelf, workspace, own_home):
    shelf.add(table_text([100], start=30), to="Secretname")
    shelf.drop({"log": AMBIGUOUS_DATES}, to="Secretname")
    person_id = shelf.id_of("Secretname")
    delete_person(workspace, person_id)
    assert "has been deleted" in fates(Batches(workspace).get(BATCH))["log"]
    assert b"Secret" not in everything_in(own_home)
    assert b"07:05" not in everything_in(own_home)


def test_files_that_cannot_join_one_person_are_refused_with_the_cause(shelf):
    assert "several people" in fates(shelf.drop({"all": several_people(a=[100, 101], b=[110, 111])}, to="Kim"))["all"]


def test_a_file_that_never_arrives_or_is_cut_short_is_accounted_for(workspace):
    batches = Batches(workspace)
    files = [("cut", 50), ("lost", 50), ("huge", LARGEST_UPLOAD_BYTES + 1)]
    assert batches.announce(BATCH, files, "") == [0, 1]
    with pytest.raises(GlucoscopeError, match="cut short"):
        batches.receive(BATCH, "cut", io.BytesIO(b"time"), 50)
    said = fates(uploads.go_on(workspace, BATCH))
    assert ("cut short" in said["cut"], "not arrive" in said["lost"], "import" in said["huge"]) == (True, True, True)
    with pytest.raises(GlucoscopeError, match="no more files"):
        batches.receive(BATCH, "late", io.BytesIO(b"time"), 4)


def test_too_many_files_and_unknown_batches_are_refused(workspace, own_home):
    with pytest.raises(GlucoscopeError, match="at most"):
        Batches(workspace).announce(BATCH, [("a", 1)] * (MOST_FILES + 1), "")
    for batch_id in (BATCH, "../library"):
        with pytest.raises(GlucoscopeError, match=r"no longer waiting|no such upload"):
            uploads.go_on(workspace, batch_id)
    assert not own_home.exists()


def test_an_expired_file_is_erased_and_says_so(shelf, workspace):
    batches = Batches(workspace)
    shelf.drop({"log": AMBIGUOUS_DATES})
    theirs = workspace.folder / "uploads" / "20240101"
    theirs.mkdir()
    make_old(theirs, 2 * TOLD_FOR_S)
    batches.expire()
    assert batches.get(BATCH).in_state(State.WAITING)
    make_old(batches.folder(BATCH) / "batch.json", WAITS_FOR_S + 60)
    batches.expire()
    assert "waited for a day" in fates(batches.get(BATCH))["log"]
    assert b"07:05" not in everything_in(workspace.folder)
    make_old(batches.folder(BATCH) / "batch.json", TOLD_FOR_S + 60)
    batches.expire()
    assert list((workspace.folder / "uploads").iterdir()) == [theirs]


def test_the_next_drop_clears_good_news_and_keeps_refusals(shelf, workspace):
    for batch_id, text in {
        "aaaaaaaa": "",
        "bbbbbbbb": table_text([100], start=30),
        "cccccccc": table_text([110], start=30),
    }.items():
        shelf.drop({"file": text}, batch_id=batch_id)
    assert [batch.id for batch in Batches(workspace).all()] == ["cccccccc", "aaaaaaaa"]


def test_a_file_that_breaks_its_reader_is_refused_without_quoting_it(shelf, monkeypatch):
    monkeypatch.setattr(uploads, "read_file", lambda *_: int("Secret"))
    refusal = fates(shelf.drop({"odd": "text"}))["odd"]
    assert ("ValueError" in refusal, "Secret" in refusal) == (True, False)


def test_dropping_a_file_again_mends_it_with_no_new_question(shelf, workspace):
    (added,) = shelf.add(AMBIGUOUS_DATES, date_order="day-first")
    workspace.library.originals.path(added.file.original).write_text("time")
    shutil.rmtree(workspace.caches)
    assert shelf.drop({"again": AMBIGUOUS_DATES}).arrivals[0].outcome == Outcome.MENDED
    assert shelf.values("first") == [110, 112, 120]


def test_a_person_of_many_files_is_merged_once_and_again_when_one_is_added(shelf, workspace, monkeypatch):
    def readings():
        memory.forget()
        return len(workspace.person(workspace.named("Kim")).record.sensor)

    for number in range(4):
        shelf.add(varied(10 * number, 10 * number + 20), f"{number}.csv", to="Kim")
    assert readings() == 50
    with monkeypatch.context() as patch:
        patch.setattr("glucoscope.storage.workspace.assemble", None)
        assert readings() == 50
    shelf.add(varied(40, 60), "4.csv", to="Kim")
    assert readings() == 60


@given(st.integers(40, 400), st.integers(-3, 3), st.integers(0, 1))
def test_a_reading_is_known_by_its_minute_and_its_value_within_one(value, apart_mgdl, apart_min):
    known = readings_in([Subject("", "", rows("sensor", [0.5], [value]))])
    other = readings_in([Subject("", "", rows("meter", [apart_min], [value + apart_mgdl]))])
    assert are_among(other, known).tolist() == [abs(apart_mgdl) <= 1 and not apart_min]
