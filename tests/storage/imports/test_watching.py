import shutil
from dataclasses import replace

import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.editing.erasing import delete_file
from glucoscope.storage.imports.batches import Batches, State
from glucoscope.storage.imports.ownership import Doubt
from glucoscope.storage.imports.uploads import choose_owners, status_of
from glucoscope.storage.imports.watching import QUIET_FOR_S, add_new_exports, stop_watching, watch
from glucoscope.storage.space import NoSpace
from tests.making import at, table_text, wander
from tests.storage.shelving import AMBIGUOUS_DATES, food_diary, make_old, utc_entries, with_doses


@pytest.fixture
def folder(shelf, workspace, tmp_path):
    folder = tmp_path / "watched"
    folder.mkdir()
    save(folder, "earlier.csv", table_text([333, 333], start=600))
    shelf.add(utc_entries(0, 5), "entries.json", to="Kim", timezone="Europe/Paris")
    watch(workspace, shelf.id_of("Kim"), f' "{folder}" ')
    return folder


def save(folder, name, text, age_s=QUIET_FOR_S + 1):
    (folder / name).write_text(text)
    make_old(folder / name, age_s)


def test_a_new_export_is_added_once_it_is_whole_in_the_persons_zone(shelf, workspace, folder):
    save(folder, "photo.jpg", "")
    save(folder, "next.json", utc_entries(60), age_s=0)
    add_new_exports(workspace)
    assert shelf.values("Kim") == [100, 110]
    save(folder, "next.json", utc_entries(60, 65))
    add_new_exports(workspace)
    assert shelf.values("Kim") == [100, 110, 100, 110]
    assert shelf.person("Kim").record.rows.time.max() == at(125)
    assert [upload.name for batch in Batches(workspace).all() for upload in batch.uploads] == ["next.json"]


def test_a_deleted_file_does_not_come_back_and_a_question_waits_on_the_page(shelf, workspace, folder):
    save(folder, "next.csv", table_text([200, 210], start=900))
    add_new_exports(workspace)
    delete_file(workspace, workspace.library.files(shelf.id_of("Kim"))[-1].id)
    save(folder, "log.csv", AMBIGUOUS_DATES)
    for _ in range(2):
        add_new_exports(workspace)
    assert shelf.values("Kim") == [100, 110]
    assert [upload.name for batch in Batches(workspace).all() for upload in batch.in_state(State.WAITING)] == [
        "log.csv"
    ]


def test_a_diary_and_a_contradicting_export_wait_and_can_go_to_someone_else(shelf, workspace, folder):
    shelf.add(with_doses(wander(2, 1), 4, start=1440), "own.csv", to="Kim")
    shelf.add(table_text([100, 110], start=-9000), to="Ann")
    for name, text in {"diary.csv": food_diary(600), "b.csv": with_doses(wander(2, 2, level=220), 9, 1440)}.items():
        save(folder, name, text)
        add_new_exports(workspace)
    assert len(workspace.library.files(shelf.id_of("Kim"))) == 2
    asked = {}
    for batch in Batches(workspace).all():
        (question,) = status_of(workspace, batch).whose
        asked[question.doubt] = question.suggestion
        choose_owners(workspace, batch.id, {question.key: question.suggestion or shelf.id_of("Ann")})
    assert asked == {Doubt.FOOD_ALONE: shelf.id_of("Kim"), Doubt.CONTRADICTS: None}
    entries = [set(shelf.person(name).record.events("bolus", "carbs").value) for name in ("Kim", "Ann")]
    assert entries == [{4, 40}, {9}]


def test_nothing_is_added_from_a_folder_that_is_gone_or_no_longer_watched(shelf, workspace, folder):
    shutil.rmtree(folder)
    add_new_exports(workspace)
    stop_watching(workspace, shelf.id_of("Kim"))
    folder.mkdir()
    save(folder, "next.csv", table_text([200, 210], start=900))
    add_new_exports(workspace)
    assert shelf.values("Kim") == [100, 110]


def test_what_cannot_be_watched_is_refused(shelf, workspace, folder):
    (ann,) = shelf.add(table_text([100, 110]), to="Ann")
    attempts = {
        "someone else": (workspace, ann.file.person_id, str(folder)),
        "no such folder": (workspace, ann.file.person_id, "."),
        "Only a person": (workspace, "demo-pens", str(folder.parent)),
        "watches no folders": (replace(workspace, space=NoSpace()), ann.file.person_id, str(folder.parent)),
    }
    for words, arguments in attempts.items():
        with pytest.raises(GlucoscopeError, match=words):
            watch(*arguments)
