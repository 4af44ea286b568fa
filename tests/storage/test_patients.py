"""Patients' details, the roster that brings them, and the archive."""

import random
from dataclasses import replace
from datetime import date, timedelta

import pytest

from glucoscope.cohort.patient_columns import DateOrder, birth_dates_in, diabetes_type_in
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.jobs.caching import key_of
from glucoscope.presentation.messages.refusals import explain
from glucoscope.storage.annotations import annotations_of
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.members import listed_members, members_of
from glucoscope.storage.patients.editing import archived_among, entries_of, patients_of, save_patient, set_archived
from glucoscope.storage.patients.roster import PendingRoster
from glucoscope.storage.workspace import LIBRARY, OPENED, open_in_place
from tests.readers.looking import workbook_of
from tests.storage.shelving import everything_in, make_old, varied

ROSTER = (
    "MRN;Name;Date of birth;Diabetes type;Doctor;Site\n"
    "007;Ann Lee;23/04/1950;T1D;Dr Roe;North\n"
    "7;Ann Lee;03/04/1981;LADA;;South\n"
)
ANN = Patient("Ann Lee", date(1950, 4, 23), "007", DiabetesType.TYPE_1, "Dr Roe")


def pending(workspace, content, **options):
    return PendingRoster.of(workspace, LIBRARY, content.encode() if isinstance(content, str) else content, **options)


def patients(workspace):
    return list(patients_of(workspace, entries_of(workspace, LIBRARY)).values())


def attributes(workspace):
    return [kept.attributes for kept in annotations_of(workspace, listed_members(workspace, LIBRARY)).values()]


def edit(workspace, entry, **details):
    save_patient(workspace, entry, lambda patient: replace(patient, **details))


def refusal(function, *arguments, **keywords):
    with pytest.raises(GlucoscopeError) as raised:
        function(*arguments, **keywords)
    return explain(raised.value)


def test_a_roster_creates_patients_only_once_it_is_stored_and_only_once(workspace):
    first = pending(workspace, ROSTER)
    assert (len(first.plan.created), patients(workspace)) == (2, [])
    first.store()
    assert patients(workspace) == [ANN, Patient("Ann Lee", date(1981, 4, 3), "7")]
    assert attributes(workspace) == [{"site": "North"}, {"site": "South", "diagnosis as written": "LADA"}]
    assert "changed meanwhile" in refusal(first.store)
    again = pending(workspace, ROSTER).plan
    assert (again.created, again.changed, len(again.rows)) == ([], [], 2)


def test_a_later_roster_finds_by_number_and_erases_no_detail_and_nobody_elses_attributes(workspace):
    pending(workspace, ROSTER).store()
    pending(workspace, "Clinic list\nRecord No.,First name,Surname,Clinician,Site\n007,Ann,Moss,,\n").store()
    assert patients(workspace)[0] == replace(ANN, name="Ann Moss")
    assert [own.get("site") for own in attributes(workspace)] == [None, "South"]


def test_a_workbooks_dates_may_lie_before_1970(workspace):
    pending(workspace, workbook_of(A=[["mrn", "patient", "dob"], ["01", "Bo", date(1941, 2, 3)]])).store()
    assert patients(workspace) == [Patient("Bo", date(1941, 2, 3), "01")]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ("1,A,03/04/1980", "whether the day or the month"),
        ("1,A,23/04/1980\n2,B,04/23/1980", "whether the day or the month"),
        ("1,A,23/04/80", "century"),
        ("1,A,1981-02-29", "cannot be a birth date"),
        ("1,A,2099-01-01", "cannot be a birth date"),
        ("1,A,29313", "cannot be a birth date"),
        ("a1,A,\nA1,B,", "other values than row 2"),
        (",A,", "no record number"),
        ("1,,", "names nobody"),
        (f"1,{'A' * 81},", "more than 80"),
    ],
)
def test_a_bad_roster_is_refused_with_its_cause(workspace, rows, cause):
    assert cause in refusal(pending, workspace, f"mrn,name,dob\n{rows}\n")


def test_birth_dates_read_back_in_every_spelling():
    chance = random.Random(1)
    for _each in range(200):
        day = date(1900, 1, 1) + timedelta(days=chance.randrange(45_000))
        for spelling in ("%Y-%m-%d", "%d.%m.%Y", "%d %b %Y", "%B %d, %Y", "%Y%m%d", "%Y-%m-%d 00:00:00"):
            assert birth_dates_in(day.strftime(spelling)).under(None) == day
        assert birth_dates_in(f"{day:%m/%d/%Y}").under(DateOrder.MONTH_FIRST) == day
    spelled = ["Type I", "T2DM", "type 2 diabetes", "GDM", "prediabetes", "type 12", *DiabetesType]
    assert list(map(diabetes_type_in, spelled)) == [
        "type_1",
        "type_2",
        "type_2",
        "gestational",
        None,
        None,
        *DiabetesType,
    ]


def test_a_name_matches_someone_only_when_the_user_says_so(shelf, workspace):
    shelf.add(varied(0, 9), to="Bo")
    by_name = "mrn,name\n1,Bo\n"
    plan = pending(workspace, by_name).plan
    assert (len(plan.created), plan.namesakes) == (1, 1)
    assert len(pending(workspace, f"{by_name}2,Bo\n", match_names=True).plan.created) == 2
    for linking in (pending(workspace, by_name, match_names=True), pending(workspace, "mrn,person\n1,Bo\n")):
        assert [row.after.id for row in linking.plan.changed] == [shelf.id_of("Bo")]
    edit(workspace, workspace.named("Bo"), birth_date=date(1990, 1, 1))
    assert pending(workspace, "mrn,name,dob\n1,Bo,1991-01-01\n", match_names=True).plan.created
    pending(workspace, ROSTER).store()
    assert "record number of Ann Lee" in refusal(pending, workspace, "mrn,person\n007,Bo\n")
    assert "several people" in refusal(pending, workspace, "name,site\nAnn Lee,East\n")


def test_files_go_to_a_record_number_and_never_to_one_of_two_namesakes(shelf, workspace):
    pending(workspace, ROSTER).store()
    assert "Ann Lee (007), Ann Lee (7)" in refusal(shelf.add, varied(0, 9), to="ann lee")
    shelf.add(varied(0, 9), to="007")
    assert [entry.has_files for entry in entries_of(workspace, LIBRARY)] == [True, False]
    assert shelf.person("Ann Lee (007)").patient == ANN


def test_editing_changes_no_cache_key_and_keeps_numbers_unique(shelf, workspace):
    shelf.add(varied(0, 9), to="Bo")
    pending(workspace, ROSTER).store()
    entry = workspace.named("Bo")

    def keys():
        return key_of(repr, workspace.person(workspace.entry(entry.id))), members_of(workspace, LIBRARY)[0].digest

    before = keys()
    edit(workspace, entry, name=" Ann\tLee ", record_number="0007", clinician="Dr Who")
    set_archived(workspace, entry, True)
    assert keys() == before
    assert workspace.person(entry).patient == Patient("Ann Lee", None, "0007", None, "Dr Who")
    for mistake, cause in [
        ({"record_number": " 007"}, "Ann Lee already has"),
        ({"name": " "}, "empty"),
        ({"clinician": "x" * 81}, "up to 80"),
        ({"birth_date": date(1880, 1, 1)}, "birth date"),
    ]:
        assert cause in refusal(edit, workspace, entry, **mistake)


def test_merging_carries_details_and_deleting_erases_them(shelf, workspace):
    shelf.add(varied(0, 9), to="export")
    pending(workspace, ROSTER).store()
    target, ann, other = entries_of(workspace, LIBRARY)
    assert "007 and 7" in refusal(merge_people, workspace, ann.id, other.id)
    set_archived(workspace, target, True)
    merge_people(workspace, ann.id, target.id)
    assert (workspace.patient(target), archived_among(workspace, [target])) == (ANN, set())
    workspace.waiting_rosters.hold(ROSTER.encode())
    delete_person(workspace, target.id)
    assert b"Dr Roe" not in everything_in(workspace.folder)
    assert "deleted" in refusal(edit, workspace, target, name="Back")


def test_another_file_under_the_same_path_gets_none_of_the_details(shelf):
    def opened(content):
        file = shelf.read(content)
        workspace = open_in_place([(file.path, file.contents)])
        return workspace, entries_of(workspace, OPENED)[0]

    edit(*opened(varied(0, 60)), name="Ann", record_number="1")
    set_archived(*opened(varied(0, 60)), True)
    workspace, entry = opened(varied(0, 90))
    assert (workspace.patient(entry).name, archived_among(workspace, [entry])) == ("Ann", {entry.id})
    workspace, entry = opened(varied(500, 560))
    assert (patients_of(workspace, [entry]), archived_among(workspace, [entry])) == (
        {entry.id: Patient("first")},
        set(),
    )
    set_archived(workspace, entry, False)
    assert workspace.patient(entry) == Patient("first")


def test_a_waiting_roster_expires(workspace):
    key = workspace.waiting_rosters.hold(b"mrn")
    assert workspace.waiting_rosters.read(key) == b"mrn"
    make_old(next(workspace.caches.rglob("roster-*")), 3700)
    workspace.tidy()
    for gone in (key, "no key"):
        assert "Choose the file again" in refusal(workspace.waiting_rosters.read, gone)
