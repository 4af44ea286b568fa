"""Notes and reviews with their authors."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, date, datetime

import pytest

from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period, Stretch
from glucoscope.core.units import Unit
from glucoscope.storage.annotations import annotating, annotations_of, history_of
from glucoscope.storage.case_notes import add_case_note, case_notes, remove_case_note
from glucoscope.storage.clinic.acting import Actor, acting_as
from glucoscope.storage.day_marks import unmark_day
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.editing.joining import merge_people, move_file
from glucoscope.storage.members import members_of
from glucoscope.storage.review_marks import DataSeen, mark_reviewed, review_marks, unmark_reviewed
from glucoscope.storage.settings import TARGET, set_target
from glucoscope.storage.workspace import LIBRARY, open_in_place
from tests.making import at, table_text
from tests.storage.shelving import everything_in, varied

DAY = date(2024, 3, 18)


def by(name):
    return acting_as(Actor(name, is_admin=name == "admin"))


def write(workspace, author, person_id, text):
    with by(author), workspace.library.changing() as change:
        add_case_note(change, person_id, text)


def review(workspace, author, person_id):
    with by(author), workspace.library.changing() as change:
        mark_reviewed(change, person_id, DataSeen.now(change, person_id, DAY))


def new_to(workspace, person_id, last_data=DAY):
    def is_new(author):
        with by(author):
            kept = annotations_of(workspace, members_of(workspace, LIBRARY))[person_id]
        return kept.is_new_since_my_review(last_data)

    return list(filter(is_new, ("ana", "ben")))


@pytest.fixture
def kim(shelf):
    shelf.add(varied(0, 50), "Kim.csv")
    return shelf.id_of("Kim")


@pytest.fixture
def lee(shelf):
    shelf.add(varied(90_000, 90_050), "Lee.csv")
    return shelf.id_of("Lee")


def test_ten_who_write_at_once_lose_nothing(workspace, kim):
    authors = [f"user{number}" for number in range(10)]
    with ThreadPoolExecutor(10) as pool:
        list(pool.map(lambda author: write(workspace, author, kim, "Same words"), authors))
    assert sorted(note.authorship.author for note in case_notes(workspace.library, kim)) == authors


def test_the_newest_note_comes_first_and_a_second_press_adds_none(workspace, kim):
    for text in ("One", "Two", "Two", " "):
        write(workspace, "ana", kim, text)
    assert [note.text for note in case_notes(workspace.library, kim)] == ["Two", "One"]
    kept = annotations_of(workspace, members_of(workspace, LIBRARY))[kim]
    assert (kept.last_note.text, kept.note) == ("Two", "One\n\nTwo")
    assert abs((datetime.now(UTC) - datetime.fromisoformat(kept.last_note.authorship.written_at)).total_seconds()) < 600


@pytest.mark.parametrize("remover", ["ana", "admin"])
def test_only_its_author_or_an_administrator_removes_a_note(workspace, kim, remover):
    write(workspace, "ana", kim, "Wrong patient")
    (note,) = case_notes(workspace.library, kim)
    with pytest.raises(GlucoscopeError, match="Only its author"), by("ben"), workspace.library.changing() as change:
        remove_case_note(change, kim, note.id)
    for _again in range(2):
        with by(remover), workspace.library.changing() as change:
            remove_case_note(change, kim, note.id)
    assert b"Wrong patient" not in everything_in(workspace.folder)


def test_a_review_is_its_authors_and_lasts_until_a_later_day_or_any_new_file(shelf, workspace, kim):
    assert new_to(workspace, kim) == ["ana", "ben"]
    review(workspace, "ana", kim)
    assert new_to(workspace, kim) == ["ben"]
    review(workspace, "ben", kim)
    assert (new_to(workspace, kim), new_to(workspace, kim, date(2024, 3, 19))) == ([], ["ana", "ben"])
    shelf.add(varied(-500, -450), "earlier.csv", to="Kim")
    review(workspace, "ben", kim)
    assert new_to(workspace, kim) == ["ana"]
    with by("ben"), workspace.library.changing() as change:
        unmark_reviewed(change, kim)
    assert [mark.authorship.author for mark in review_marks(workspace.library, kim)] == ["ana"]


def test_a_merge_carries_the_history_and_deleting_erases_it(workspace, kim, lee):
    write(workspace, "ana", kim, "Secret one")
    write(workspace, "ben", lee, "Secret two")
    for author, person_id in (("ana", kim), ("ana", lee), ("ben", kim)):
        review(workspace, author, person_id)
    with by("admin"):
        merge_people(workspace, kim, lee)
    notes = case_notes(workspace.library, lee)
    assert [(note.authorship.author, note.text) for note in notes] == [("ben", "Secret two"), ("ana", "Secret one")]
    assert new_to(workspace, lee) == ["ben"]  # who never saw Lee's file
    delete_person(workspace, lee)
    assert b"Secret" not in everything_in(workspace.folder)
    assert not workspace.library.select("SELECT 1 FROM reviews")


def test_notes_targets_and_exclusions_keep_their_author_when_another_moves_them(shelf, workspace, kim, lee):
    with by("ana"):
        shelf.exclude(kim, Stretch(at(0), at(6)))
        set_target(workspace.library, kim, "pregnancy", 0, 0, Unit.MGDL)
        with workspace.library.changing() as change:
            change.add_note(kim, Period(at(0), at(2 * 1440)), "ill", "")
    with by("ben"):
        with workspace.library.changing() as change:
            unmark_day(change, kim, "ill", at(1440))
        move_file(workspace, workspace.library.files(kim)[0].id, lee)
    moved = shelf.person("Lee")
    assert [one.authorship.author for one in (*moved.exclusions, *moved.notes)] == ["ana", "ana"]
    assert workspace.library.setting_authorship(kim, TARGET).author == "ana"


def test_the_history_of_an_opened_file_is_not_shown_for_another_under_its_path(shelf):
    def opened(content):
        file = shelf.read(content)
        workspace = open_in_place([(file.path, file.contents)])
        return workspace, Member.of(workspace.person(workspace.entries()[0]))

    workspace, member = opened(varied(0, 50))
    with annotating(workspace, [member.id]) as change:
        add_case_note(change, member.id, "Hers")
        mark_reviewed(change, member.id, DataSeen.now(change, member.id, DAY))
    workspace, other = opened(table_text([200] * 50))
    kept = annotations_of(workspace, [other])[other.id]
    assert (history_of(workspace, other), kept.note, kept.last_review) == (([], []), "", None)
    (note,), (mark,) = history_of(*opened(varied(0, 60)))
    assert (note.text, note.authorship.author, mark.is_outdated(DAY)) == ("Hers", "", False)
