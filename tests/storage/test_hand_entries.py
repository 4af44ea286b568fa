"""Meals and exercise that were entered by hand are exported, merged and erased like a note."""

import pytest

from glucoscope.core.period import Period
from glucoscope.readers.export import to_csv, to_workbook
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.exporting import export_table
from tests.making import at
from tests.storage.shelving import everything_in, food_diary, varied

ENTERED = [("carbs", 60, 40, "=Quince"), ("meal", 120, 0, "soup"), ("exercise", 180, 35, "rowing")]


@pytest.fixture
def person_id(shelf, workspace):
    shelf.add(varied(0, 100))
    person_id = shelf.id_of("first")
    with workspace.library.changing() as change:
        change.add_note(person_id, Period(at(60), at(61)), "", "=Quince", "meal", 40)
        change.add_note(person_id, Period(at(120), at(121)), "", "soup", "meal")
        change.add_note(person_id, Period(at(180), at(215)), "", "rowing", "exercise")
    return person_id


def listed(rows):
    rows = rows[rows.kind != "sensor"].sort_values("time")
    minutes = (rows.time - at(0)).dt.total_seconds() / 60
    return list(zip(rows.kind, minutes, rows.value.fillna(rows.duration_min).fillna(0), rows.note, strict=True))


@pytest.mark.parametrize(("write", "name"), [(to_csv, "out.csv"), (to_workbook, "out.xlsx")])
def test_an_export_reads_back_the_same_and_adds_nothing_twice(shelf, workspace, person_id, read, write, name):
    content = write(export_table(workspace, shelf.person("first")))
    assert listed(read(content, name).subjects[0].rows) == ENTERED
    shelf.add(content, name, to="first")
    assert len(workspace.library.files(person_id)) == 2
    assert listed(shelf.person("first").record.rows) == ENTERED


def test_a_change_and_a_laboratory_result_are_exported_whole(shelf, workspace, person_id, read):
    with workspace.library.changing() as change:
        change.add_note(person_id, Period(at(0), at(1440)), "", "Less at dawn", "change", hours="06:00-11:00")
        change.add_note(person_id, Period(at(300), at(1440)), "", "", "hba1c", 7.25)
    rows = read(to_csv(export_table(workspace, shelf.person("first"))), "out.csv").subjects[0].rows
    assert rows[rows.kind == "note"][["time", "detail", "note"]].values.tolist() == [
        [at(0), "change 06:00-11:00", "Less at dawn"],
        [at(300), "hba1c 7.25%", ""],
    ]


def test_a_meal_that_later_arrives_in_a_file_counts_once(shelf, person_id):
    shelf.add(food_diary(67), "diary.csv", to="first")
    assert listed(shelf.person("first").record.rows) == [("carbs", 67, 40, "=Quince"), *ENTERED[1:]]


def test_they_go_with_a_person_who_is_merged(shelf, workspace, person_id):
    shelf.add(varied(3000, 3100), "second.csv")
    merge_people(workspace, person_id, shelf.id_of("second"))
    assert listed(shelf.person("second").record.rows) == ENTERED


def test_they_are_erased_with_the_person(shelf, workspace, person_id, own_home):
    assert listed(shelf.person("first").record.rows) == ENTERED
    assert b"Quince" in everything_in(own_home)
    delete_person(workspace, person_id)
    assert b"Quince" not in everything_in(own_home)
