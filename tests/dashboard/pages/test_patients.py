"""Patients on the People page, in the header, and in the commands that must agree with them."""

import pandas as pd
import pytest
from click.testing import CliRunner

import glucoscope
from dashboard.components import patient_details
from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.person_header import notices, who
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages.data.adding import adding
from dashboard.pages.menu import PAGES
from dashboard.pages.people import listing, member, roster, roster_preview
from dashboard.pages.people.cohort import key_for
from glucoscope.cli.roster import roster as roster_command
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.cohort.attributes import CLINICIAN_ATTRIBUTE
from glucoscope.storage.workspace import open_in_place
from tests.cohort.people import days_of
from tests.dashboard.pages.test_cohort_pages import names, ready, take_roster, upload
from tests.making import table_text
from tests.storage.shelving import Shelf

ROSTER = (
    "person,record number,name,birth date,clinician\n"
    "old,1,Zoe Ash,1950-02-03,Dr Roe\nnew,10,Ann Lee,,Dr Poe\n,11,Bo Day,,Dr Roe\n"
)


@pytest.fixture
def shelf(tmp_path):
    """From 18 March, "old" is high for half of 14 days. From 17 April, "new" is in range for 14."""
    shelf = Shelf(open_in_place(), tmp_path / "files")
    shelf.add(table_text(days_of(14, (48, 200)), step=15), to="old")
    shelf.add(table_text(days_of(14), step=15, start=30 * 1440), "second.csv", to="new")
    take_roster(shelf.workspace, ROSTER)
    return shelf


def test_each_ones_latest_days_are_judged_with_their_age_on_the_page_and_in_python(shelf):
    assert listing.people_table(ready(shelf.workspace)).rows.group.tolist() == ["no_data", "no_data", "meeting_goals"]
    view = ready(shelf.workspace, dates="latest", as_of="2024-05-02")
    listed = glucoscope.library().triage("2024-05-02", latest=True)
    assert listed[["person", "group", "record_number"]].to_numpy().tolist() == [
        ["old", "high", "1"],
        ["Bo Day", "no_data", "11"],
        ["new", "meeting_goals", "10"],
    ]
    assert listed.data_age_days.tolist() == [32, pd.NA, 2]
    assert (listed.above_range[0], str(listed.as_of[0])) == (pytest.approx(50, abs=0.1), "2024-03-31")
    pd.testing.assert_frame_equal(listing.people_table(view).rows[listed.columns], listed.round(3))
    assert "31 Mar 2024 32 days old" in listing.people(view).words
    assert listing._for_reports(view)[0][1].start == pd.Timestamp("2024-03-18")
    today = glucoscope.library().triage(latest=True)
    assert today.data_age_days[0] == (pd.Timestamp("today") - pd.Timestamp("2024-03-31")).days


def test_the_list_is_sorted_filtered_and_searched(shelf):
    def listed(**parameters):
        return names(ready(shelf.workspace, dates="latest", **parameters))

    assert listed(sort="name") == ["new", "Bo Day", "old"]
    assert listed(sort="in-range") == ["old", "new", "Bo Day"]
    assert listed(sort="in-range", reversed="1") == listed(sort="last-data") == ["new", "old", "Bo Day"]
    roe = key_for(CLINICIAN_ATTRIBUTE, "Dr Roe")
    assert (listed(clinician=roe), listed(clinician=roe, only="new")) == (["old", "Bo Day"], ["old"])
    member.save(ready(shelf.workspace), Fields(person=shelf.id_of("old"), button="reviewed"))
    assert listed(only="new") == ["new"]
    for words, name in (("1", "old"), ("lee ann", "new")):
        assert listing.search(View(shelf.workspace), Fields(words=words)).go == {"found": shelf.id_of(name)}
    assert roster.groups(ready(shelf.workspace)).title == "2 groups by Clinician"


def test_the_archive_hides_someone_until_they_are_brought_back(shelf):
    workspace, new = shelf.workspace, shelf.id_of("new")
    patient_details.archive(View(workspace), Fields(person=new, closes="member"))
    assert listing.people_table(ready(workspace)).rows.group.tolist() == ["high", "no_data"]
    with pytest.warns(glucoscope.GlucoscopeWarning, match="1 person in the archive"):
        assert glucoscope.library().triage().group.tolist() == ["high", "no_data"]
    assert glucoscope.library().triage(archived=True).person.tolist() == ["new"]
    assert names(ready(workspace, only="archive")) == names(ready(workspace, found=new)) == ["new"]
    assert "Bring back" in words_of(member.details(ready(workspace, member=new)))
    assert "Bring back" in words_of(notices(View(workspace, {"person": new})))
    patient_details.bring_back(View(workspace), Fields(person=new))
    assert "new" in names(ready(workspace))


def test_details_are_edited_and_stand_in_the_header_and_the_note(shelf):
    view = View(shelf.workspace, {"person": shelf.id_of("old")})
    shown = view.person.patient.as_text()

    def save(**typed):
        fields = Fields(shown | typed, person=shelf.id_of("old"))
        fields.shown = shown
        patient_details.save_details(view, fields)

    save(diabetes_type="type_2")
    save(record_number="001")  # from a stale tab, which must keep the type
    with pytest.raises(ChangedElsewhereError):
        save(record_number="2")
    with pytest.raises(GlucoscopeError):
        save(birth_date="03/04/1950")
    line = "Born 3 Feb 1950 · Record no. 001 · Type 2 diabetes · Clinician: Dr Roe"
    assert f"Zoe Ash {line}" in words_of(who(view))
    assert f"Zoe Ash\n{line}\n" in glucoscope.library("001").report(text=True)


def test_a_roster_is_shown_first_asks_about_its_dates_and_breaks_no_page():
    workspace = open_in_place()
    key = roster_preview.choose_roster(View(workspace), upload("mrn,name,dob\n01,Bo,03/04/1960\n")).go
    assert "day or the month" in words_of(roster_preview.preview(View(workspace, key)))
    view = View(workspace, key | {"birth-dates": "month-first"})
    assert "Bo New. Born 4 Mar 1960" in words_of(roster_preview.preview(view))
    with pytest.raises(GlucoscopeError):
        roster_preview.save_roster(view, Fields(button="save", plan="another"))
    assert not workspace.library.people()
    roster_preview.save_roster(view, Fields(button="save", plan=roster_preview._pending(view).digest))

    bo = workspace.named("01").id
    assert "Bo No. 01 · 4 Mar 1960 No files yet." in listing.people(View(workspace)).words
    assert "Add their files" in words_of(member.details(View(workspace, {"member": bo})))
    assert glucoscope.library().triage().why.tolist() == ["No files yet."]
    for page in PAGES:
        view = View(workspace, {"person": bo, "patient": bo})
        assert "failed" not in words_of([part.draw(view) for part in page.parts if page.is_offered]), page.path


def test_the_command_says_what_it_would_do_and_does_it_only_when_told(shelf, tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("mrn,name,doctor\n1,Zoe Ash,Dr Poe\n2,Cy,\n10,Ann Lee,\n")
    for options in ([], ["--dry-run"], ["--yes"]):
        assert len(shelf.names()) == 3
        result = CliRunner().invoke(roster_command, [str(path), *options])
        assert "Zoe Ash: Clinician: Dr Roe → Dr Poe\nCy: New. Record no. 2\n" in result.output
        assert "New patients: 1. Changed: 1. Unchanged: 1." in result.output
        assert bool(result.exit_code) == (not options)
    assert (shelf.names()[-1], shelf.person("1").patient.clinician) == ("Cy", "Dr Poe")


def test_the_list_follows_an_edit_a_target_and_a_first_file(shelf):
    def rows():
        return listing.people_table(ready(shelf.workspace, dates="latest")).rows.set_index("person")

    assert rows().group.tolist() == ["high", "no_data", "meeting_goals"]
    take_roster(shelf.workspace, "mrn,name\n1,Zoe Oak\n")
    assert rows().name["old"] == "Zoe Oak"
    with shelf.workspace.library.changing() as change:
        change.set(shelf.id_of("old"), "target", "custom:70:220")
    assert rows().group["old"] == "meeting_goals"
    shelf.add(table_text(days_of(14, (48, 40)), step=15, start=90 * 1440), "third.csv", to="11")
    assert rows().group["Bo Day"] == "very_low"
    data_page = adding(View(shelf.workspace, {"entry": shelf.id_of("11")}))
    assert [getattr(node, "value", "") for node in walk(data_page.body) if getattr(node, "id", "") == "add-to"] == [""]


def test_a_link_from_a_patient_with_no_files_names_them_for_the_drop(shelf):
    data_page = adding(View(shelf.workspace, {"entry": shelf.id_of("11")}))
    assert [node.value for node in walk(data_page.body) if getattr(node, "id", "") == "add-to"] == ["Bo Day (11)"]


def test_a_later_fingerstick_does_not_move_the_latest_days_unless_the_sensor_is_long_over():
    for later_days, last_day in ((13, "2024-03-31"), (14, "2024-04-14")):
        stick = pd.Timestamp("2024-03-31 12:00") + pd.Timedelta(days=later_days)
        times = [*pd.date_range("2024-03-30", periods=192, freq="15min"), stick]
        table = pd.DataFrame({"time": times, "kind": ["sensor"] * 192 + ["meter"], "value": 120, "unit": "mg/dL"})
        assert str(glucoscope.read(table).triage(latest=True).as_of[0]) == last_day


def test_a_patient_with_no_files_gets_one_notice_and_no_refusing_cards(dash_client, tmp_path):
    path = tmp_path / "roster.csv"
    path.write_text("mrn,name\n2,Cy\n")
    CliRunner().invoke(roster_command, [str(path), "--yes"])
    dash_client.open("/", f"?person={open_in_place().named('2').id}")
    dash_client.draw_the_rest()
    assert "No files yet" in str(dash_client.props("notices"))
    assert [name for name in ("calendar", "lows") if dash_client.props(name)] == []
