"""Deleting, correcting, merging and moving."""

import shutil

import pandas as pd
import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period, Stretch
from glucoscope.storage.editing.corrections import change_answer, question_behind, rename_file
from glucoscope.storage.editing.erasing import delete_file, delete_person
from glucoscope.storage.editing.joining import merge_people, move_file
from glucoscope.storage.imports.importing import Outcome, arrivals_of
from glucoscope.storage.imports.watching import watch, watched_folders
from tests.making import at, table_text, zipped
from tests.storage.shelving import AMBIGUOUS_DATES, everything_in, several_people, utc_doses, utc_entries

VALUES = {"Ann": [100, 101], "Secretname": [333, 333], "Cy": [120, 121]}
THREE_PEOPLE = several_people(**VALUES)
THREE_FILES = zipped({f"{name}.csv": table_text(values) for name, values in VALUES.items()})
DAY_MIN = 1440


def dose_times(shelf, name):
    return [f"{time:%d %H:%M}" for time in shelf.person(name).record.events("bolus").time]


def test_deleting_a_person_leaves_no_trace(shelf, workspace, own_home):
    shelf.add("time,glucose (mg/dL),note\n2024-03-18 08:00,100,Secretnote\n", "Secretname.csv")
    person = shelf.person("Secretname")
    shelf.exclude(person.id, Stretch(at(0), at(5)), note="Secretreason")
    with workspace.library.changing() as change:
        change.add_note(person.id, Period(at(0), at(5)), "Secrettag", "")
    person.cache.keep("result", lambda: "Secretresult")
    assert everything_in(own_home).count(b"Secret") >= 5
    delete_person(workspace, person.id)
    assert b"Secret" not in everything_in(own_home)


def test_an_id_from_outside_deletes_nothing(shelf, workspace):
    shelf.add(table_text([100, 110]))
    for delete in (delete_person, delete_file):
        delete(workspace, "../library")
    assert shelf.values("first") == [100, 110]


def test_deleting_a_file_keeps_the_others(shelf, workspace):
    shelf.add(table_text([100, 110]))
    (later,) = shelf.add(table_text([120, 130], start=10), "later.csv", to="first")
    delete_file(workspace, later.file.id)
    assert shelf.values("first") == [100, 110]


def test_a_person_and_their_exclusions_outlast_their_last_file(shelf, workspace):
    (added,) = shelf.add(table_text([100, 110]))
    shelf.exclude(added.file.person_id, Stretch(at(0), at(1)))
    delete_file(workspace, added.file.id)
    assert "first" not in [entry.name for entry in workspace.entries()]
    assert workspace.entry(None).name != "first"
    with pytest.raises(GlucoscopeError, match="first has no files"):
        shelf.person("first")
    shelf.add(table_text([100, 110, 120]), "again.csv", to="first")
    assert shelf.values("first") == [110, 120]


@pytest.mark.parametrize("content", [THREE_PEOPLE, THREE_FILES], ids=["table", "zip"])
def test_deleting_one_of_many_erases_their_rows_and_keeps_the_others_whole(shelf, workspace, own_home, content):
    shelf.add(content, "Secretname and others")
    shelf.exclude(shelf.id_of("Cy"), Stretch(at(0), at(1)))
    shelf.person("Ann").cache.keep("record", lambda: shelf.person("Ann").record)
    delete_person(workspace, shelf.id_of("Secretname"))
    assert b"Secret" not in everything_in(own_home)
    assert b",333" not in everything_in(own_home / "library" / "originals")
    assert (shelf.values("Ann"), shelf.values("Cy")) == ([100, 101], [121])


def test_a_dose_that_two_devices_wrote_still_counts_once_when_its_person_is_taken_out(shelf, workspace):
    header = "person,time,device,glucose (mg/dL),bolus (U)\n"
    lines = [f"{name},{at(30)},{device},100,4\n" for name in ("Ann", "Cy") for device in ("pump", "phone")]
    shelf.add(header + "".join(lines))
    assert dose_times(shelf, "Ann") == ["18 00:30"]
    delete_person(workspace, shelf.id_of("Cy"))
    assert dose_times(shelf, "Ann") == ["18 00:30"]


def test_a_study_that_shared_a_zip_stays_whole(shelf, workspace):
    study = "participant,group,response time (ms)\na,x,900\na,x,950\nb,y,800\n"
    shelf.add(zipped({"study.csv": study, "gone.csv": table_text([100, 110])}), "both.zip")
    before = workspace.data(workspace.named("study")).rows
    delete_person(workspace, shelf.id_of("gone"))
    after = workspace.data(workspace.named("study")).rows
    pd.testing.assert_frame_equal(before.drop(columns="line"), after.drop(columns="line"))


def test_adding_the_whole_file_again_doubles_nobody_and_a_second_deletion_still_erases(shelf, workspace, own_home):
    shelf.add(THREE_PEOPLE)
    delete_person(workspace, shelf.id_of("Ann"))
    shelf.add(THREE_PEOPLE)
    assert shelf.names() == ["Secretname", "Cy", "Ann"]
    delete_person(workspace, shelf.id_of("Secretname"))
    assert b"Secret" not in everything_in(own_home)
    assert shelf.values("Ann") == [100, 101]


def test_a_damaged_shared_file_does_not_keep_a_deleted_person(shelf, workspace, own_home):
    added = shelf.add(THREE_PEOPLE)
    workspace.library.originals.path(added[0].file.original).write_text(THREE_PEOPLE[:-9])
    delete_person(workspace, shelf.id_of("Secretname"))
    assert b"Secret" not in everything_in(own_home)


def test_a_file_that_two_people_were_given_stays_for_the_other(shelf, workspace):
    for name in ("Ann", "Cy"):
        (added,) = shelf.add(table_text([100, 110]), to=name)
    delete_person(workspace, shelf.id_of("Ann"))
    assert workspace.library.originals.path(added.file.original).read_text() == table_text([100, 110])


def test_importing_again_with_another_answer_corrects_it(shelf):
    shelf.add(AMBIGUOUS_DATES, to="P", date_order="month-first")
    (again,) = shelf.add(AMBIGUOUS_DATES, to="P", date_order="day-first")
    days = [f"{time:%m-%d}" for time in shelf.person("P").record.rows.time]
    assert (again.outcome, days) == (Outcome.READ_AGAIN, ["04-03", "04-03", "04-04"])


def test_exclusions_stay_on_their_readings_when_the_zone_is_changed(shelf, workspace):
    (added,) = shelf.add(utc_entries(600, 605, 610, 615, 670), "entries.json", to="P", timezone="Europe/London")
    shelf.add(table_text([200, 210], start=DAY_MIN), "meter.csv", to="P")
    shelf.exclude(added.file.person_id, Stretch(at(605), at(611)), Stretch(at(DAY_MIN), at(DAY_MIN + 1)))
    change_answer(workspace, added.file, question_behind(workspace, added.file, "timezone"), "Europe/Paris")
    assert shelf.values("P") == [100, 130, 140, 210]
    assert shelf.person("P").record.rows.time[0] == at(660)


def test_an_answer_with_which_the_file_cannot_be_read_changes_nothing(shelf, workspace):
    (added,) = shelf.add(utc_doses(600), "treatments.json", to="P", timezone="Europe/London")
    with pytest.raises(GlucoscopeError, match="Atlantis"):
        change_answer(workspace, added.file, question_behind(workspace, added.file, "timezone"), "Atlantis")
    assert dose_times(shelf, "P") == ["18 10:00"]


def test_a_second_zone_never_doubles_insulin_and_a_move_abroad_keeps_its_own(shelf, workspace):
    for name, minutes in {"a": (0, 600), "b": (600, 900), "home": (-9 * DAY_MIN,)}.items():
        shelf.add(utc_doses(*minutes), f"{name}.json", to="P", timezone="Europe/London")
    added = shelf.add(utc_doses(900, 1000), "c.json", to="P", timezone="Europe/Paris")
    assert dose_times(shelf, "P") == ["09 00:00", "18 01:00", "18 11:00", "18 16:00", "18 17:40"]
    assert arrivals_of(workspace, added)[0].rezoned == ["b.json", "a.json"]


def test_merging_takes_files_exclusions_and_notes_along(shelf, workspace, own_home):
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.add(table_text([100, 110]), to="Secretname")
    shelf.add(table_text([120, 130], start=10), "later.csv", to="Secretname")
    source = shelf.id_of("Secretname")
    shelf.exclude(source, Stretch(at(15), at(16)))
    with workspace.library.changing() as change:
        change.add_note(source, Period.day_of(at(0)), "ill", "")
    shelf.person("Secretname").cache.keep("name", lambda: "Secretname")
    merge_people(workspace, source, shelf.id_of("Kim"))
    assert (shelf.names(), shelf.values("Kim")) == (["Kim"], [100, 110, 120])
    assert [note.tag for note in shelf.person("Kim").notes] == ["ill"]
    assert b"Secret" not in everything_in(own_home)


def test_merging_people_who_were_read_in_two_zones_does_not_double_insulin(shelf, workspace):
    shelf.add(utc_doses(0, 600), "a.json", to="Kim", timezone="Europe/London")
    shelf.add(utc_doses(600, 900), "b.json", to="Again", timezone="Asia/Tokyo")
    merge_people(workspace, shelf.id_of("Again"), shelf.id_of("Kim"))
    assert dose_times(shelf, "Kim") == ["18 00:00", "18 10:00", "18 15:00"]


def test_a_moved_file_takes_only_its_own_exclusions_and_notes(shelf, workspace, own_home):
    shelf.add(table_text([100, 110]), to="Ann")
    (wrong,) = shelf.add(table_text([200, 210, 220], start=DAY_MIN), "wrong.csv", to="Ann")
    shelf.add(table_text([150, 160], start=2 * DAY_MIN), "own.csv", to="Cy")
    ann = shelf.id_of("Ann")
    shelf.exclude(ann, Stretch(at(0), at(1)), Stretch(at(DAY_MIN), at(DAY_MIN + 1)))
    shelf.exclude(ann, Stretch(at(DAY_MIN + 5), at(DAY_MIN + 6)))
    with workspace.library.changing() as change:
        for tag, start, end in [("first", 0, 60), ("both", 0, 2 * DAY_MIN), ("second", DAY_MIN, DAY_MIN + 60)]:
            change.add_note(ann, Period(at(start), at(end)), tag, "")
    move_file(workspace, wrong.file.id, shelf.id_of("Cy"))
    shutil.rmtree(own_home / "cache")
    assert (shelf.values("Ann"), shelf.values("Cy")) == ([110], [220, 150, 160])
    assert [exclusion.stretches for exclusion in shelf.person("Ann").exclusions] == [(Stretch(at(0), at(1)),)]
    assert [[note.tag for note in shelf.person(name).notes] for name in ("Ann", "Cy")] == [
        ["first", "both"],
        ["both", "second"],
    ]


def test_only_two_people_of_the_library_can_be_joined(shelf, workspace):
    (added,) = shelf.add(table_text([100, 110]))
    for target in (added.file.person_id, "demo-pens", ""):
        with pytest.raises(GlucoscopeError, match="another person"):
            merge_people(workspace, added.file.person_id, target)
    with pytest.raises(GlucoscopeError, match="cannot be moved"):
        move_file(workspace, "unknown", added.file.person_id)


def test_a_zone_that_was_given_unasked_can_be_changed_too(shelf, workspace):
    with_offset = "time,glucose (mg/dL)\n2024-03-18T08:00:00+02:00,100\n2024-03-18T06:05:00Z,110\n"
    (added,) = shelf.add(with_offset, timezone="Asia/Tokyo")
    assert question_behind(workspace, added.file, "date_order") is None
    change_answer(workspace, added.file, question_behind(workspace, added.file, "timezone"), "Europe/London")
    assert workspace.library.file(added.file.id).answers.timezone == "Europe/London"
    assert shelf.person("first").record.rows.time.tolist() == [at(8 * 60), at(8 * 60 + 5)]


def test_a_file_that_is_read_by_its_name_keeps_it(shelf, workspace):
    (added,) = shelf.add("bg_ts,value\n18/03/2024 08:00,5.5\n18/03/2024 08:05,5.6\n", "UoMGlucose2301.csv", to="P")
    with pytest.raises(GlucoscopeError, match="recognised by its name"):
        rename_file(workspace, added.file, "March.csv")
    assert len(shelf.values("P")) == 2


def test_merging_two_people_of_one_file_keeps_both_parts(shelf, workspace):
    lines = [f"{name},{at(minute)},{value}\n" for name, minute, value in (("Ann", 5, 100), ("Annie", 600, 120))]
    shelf.add("person,time,glucose (mg/dL)\n" + "".join(lines))
    merge_people(workspace, shelf.id_of("Annie"), shelf.id_of("Ann"))
    assert shelf.values("Ann") == [100, 120]


def test_an_exclusion_over_a_moved_file_and_one_that_stays_holds_for_both(shelf, workspace):
    shelf.add(table_text([100, 110]), to="Ann")
    (wrong,) = shelf.add(table_text([200, 210], start=10), "wrong.csv", to="Ann")
    shelf.add(table_text([150, 160], start=DAY_MIN), "own.csv", to="Cy")
    shelf.exclude(shelf.id_of("Ann"), Stretch(at(5), at(11)))
    move_file(workspace, wrong.file.id, shelf.id_of("Cy"))
    assert (shelf.values("Ann"), shelf.values("Cy")) == ([100], [210, 150, 160])


def test_a_watched_folder_follows_its_person_through_a_merge(shelf, workspace, tmp_path):
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.add(table_text([120, 130], start=10), to="Again")
    watch(workspace, shelf.id_of("Again"), str(tmp_path))
    merge_people(workspace, shelf.id_of("Again"), shelf.id_of("Kim"))
    assert [folder.person_id for folder in watched_folders(workspace.library)] == [shelf.id_of("Kim")]


def test_nothing_that_was_said_about_a_deleted_file_still_names_it(shelf, workspace, own_home):
    shelf.drop({"Secret.csv": table_text([100, 110])}, to="Kim")
    delete_file(workspace, workspace.library.files(shelf.id_of("Kim"))[0].id)
    assert b"Secret" not in everything_in(own_home)


def test_after_two_deletions_the_whole_file_still_doubles_nobody(shelf, workspace):
    shelf.add(THREE_PEOPLE)
    for name in ("Ann", "Secretname"):
        delete_person(workspace, shelf.id_of(name))
    shelf.add(THREE_PEOPLE)
    assert shelf.names() == ["Cy", "Ann", "Secretname"]
