import base64
import io
import json
import re
import zipfile
from dataclasses import replace
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pytest
from dash import html

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import people, trial
from dashboard.pages.people import lines, listing, member, outliers, roster, roster_preview
from dashboard.pages.people.cohort import COHORT, Everyone, key_for
from dashboard.pages.trial import results, windows
from dashboard.pages.trial.plan import Enrolled
from glucoscope.cohort.trial.windows import read_windows
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Stretch
from glucoscope.jobs.job import InThisProcess
from glucoscope.presentation.messages.cohort.attributes import DIABETES_ATTRIBUTE
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.annotations import set_windows
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.imports.importing import add_files
from glucoscope.storage.imports.incoming import ReadFile
from glucoscope.storage.manifest import reproduce
from glucoscope.storage.workspace import open_in_place
from tests.cohort.people import days_of, windows_of
from tests.making import at, table_text
from tests.pseudo_language import in_pseudo_language, unmarked

HIGH_READINGS = [10, 30, 20, 50, 5]


@pytest.fixture
def workspace(tmp_path):
    workspace = open_in_place()
    files = []
    for number, highs in enumerate(HIGH_READINGS):
        path = tmp_path / f"P{number}.csv"
        path.write_text(table_text([*days_of(7, (highs, 200)), *days_of(7, (highs + number**2, 200))], step=15))
        files.append(ReadFile(path, Answers(), read_file(path, Answers())))
    add_files(workspace, files)
    return workspace


def ready(workspace, **parameters):
    view = View(workspace, {name.replace("_", "-"): value for name, value in parameters.items()})
    for job in [*Everyone.of(view).stats.jobs, *Enrolled.of(view).measured.jobs]:
        job.run()
    return View(workspace, view.parameters)  # as the page's next request has it


def names(view):
    return listing.people_table(view).rows.person.tolist()


def upload(text):
    return Fields(file=("sheet.csv", f"data:text/csv;base64,{base64.b64encode(text.encode()).decode()}"))


def take_roster(workspace, text):
    """Gives what its preview said."""
    view = View(workspace, roster_preview.choose_roster(View(workspace), upload(text)).go)
    said = words_of(roster_preview.preview(view))
    roster_preview.save_roster(view, Fields(button="save", plan=roster_preview._pending(view).digest))
    return said


def remarks(workspace, name, shown=None, **typed):
    """The dialog's form, which showed `shown` and was then typed in."""
    shown = {"tags": "", "note": ""} | (shown or {})
    fields = Fields(shown, person=workspace.named(name).id, **typed)
    fields.shown = shown
    return fields


def stored(workspace, name):
    return Everyone.of(View(workspace)).annotations[workspace.named(name).id]


def test_only_who_changed_is_worked_out_again(workspace):
    assert listing.people(View(workspace)).empty
    assert listing.people(ready(workspace)).title == "Of 5 people, 2 had too much time high"
    member.save(View(workspace), remarks(workspace, "P0", tags="new"))
    with workspace.library.changing() as change:
        change.exclude(workspace.named("P1").id, "Label", "", [Stretch(at(0), at(60))])
    assert [job.label for job in Everyone.of(View(workspace)).stats.jobs] == ["P1"]


def test_the_list_comes_at_once_and_is_polled_until_every_line_has_its_typical_day(workspace, monkeypatch):
    monkeypatch.setattr(lines, "_NEW_PREVIEWS_A_DRAW", 2)
    seen = []
    for _ in range(4):
        view = ready(workspace)
        people_listed = [node for node in walk(listing.people(view).body) if isinstance(node, html.Li)]
        has_day = [any(isinstance(node, html.Img) for node in walk(person)) for person in people_listed]
        seen.append(("".join("+" if has else "-" for has in has_day), bool(view.progress)))
    assert seen == [("++---", True), ("++++-", True), ("+++++", False), ("+++++", False)]


def test_tags_notes_and_reviews_narrow_the_list_and_keep_out_of_the_address(workspace):
    view = ready(workspace)
    assert names(view) == ["P3", "P1", "P2", "P4", "P0"]
    first, second = workspace.named("P3").id, workspace.named("P1").id
    fields = remarks(workspace, "P3", tags=" pump,, pump", note="<b>Ring</b> Ada", button="reviewed")
    assert member.save(view, fields).go == {"member": second}
    assert "pump <b>Ring</b> Ada ✓ Reviewed" in listing.people(ready(workspace)).words
    assert names(ready(workspace, only=key_for("Tag", "pump"))) == ["P3"]
    assert names(ready(workspace, only="unreviewed", urgency="high")) == ["P1"]
    assert listing.search(View(workspace), Fields(words="ADA ring")).go == {"found": first}
    assert names(ready(workspace, found=first)) == ["P3"]
    with pytest.raises(GlucoscopeError, match="Nobody"):
        listing.search(View(workspace), Fields(words="zebra"))
    assert "High 56.8% of the time" in words_of(member.details(ready(workspace, member=first)))
    reports = zipfile.ZipFile(io.BytesIO(listing.reports(ready(workspace, found=first)).content))
    assert reports.namelist() == ["1 P3.html"]


def test_a_stale_form_keeps_what_it_did_not_edit_and_asks_before_replacing_the_rest(workspace):
    member.save(ready(workspace), remarks(workspace, "P0", note="newer"))
    member.save(View(workspace), remarks(workspace, "P0", tags="pump", button="reviewed"))
    assert (stored(workspace, "P0").note, stored(workspace, "P0").tags) == ("newer", ["pump"])
    with pytest.raises(ChangedElsewhereError):
        member.save(View(workspace), remarks(workspace, "P0", button="not-reviewed", tags="pens", note="not kept"))
    assert stored(workspace, "P0").reviewed_on
    member.save(View(workspace), remarks(workspace, "P0", note="older", button="not-reviewed"))
    assert (stored(workspace, "P0").note, stored(workspace, "P0").reviewed_on) == ("newer\n\nolder", "")


def test_reviewing_goes_on_from_someone_who_has_left_the_filter_and_ends_with_the_list(workspace):
    for _again in range(2):
        done = member.save(ready(workspace, only="unreviewed"), remarks(workspace, "P1", button="reviewed"))
        assert done.go == {"member": workspace.named("P2").id}
    assert member.save(ready(workspace), remarks(workspace, "P0", button="reviewed")).go["member"] is None


@pytest.mark.parametrize("gone", [{"urgency": "very_low"}, {"only": key_for("Tag", "gone")}, {"found": "deleted"}])
def test_a_filter_that_has_vanished_hides_nobody(workspace, gone):
    assert names(ready(workspace, **gone)) == ["P3", "P1", "P2", "P4", "P0"]


def test_simulated_people_leave_the_picker_and_keep_their_address(workspace):
    assert list(COHORT.options(View(workspace))) == ["library"]
    assert list(COHORT.options(View(workspace, {"cohort": "clinic"}))) == ["library", "clinic"]


def test_a_line_draws_the_persons_own_shares_and_day(workspace):
    """P3 is high for 50, and then 59, of each day's 96 readings."""
    view = ready(workspace, found=workspace.named("P3").id)
    (line,) = [node for node in walk(listing.people(view).body) if isinstance(node, html.Li)]
    _name, _why, bar, day, *figures = line.children
    assert "var(--band-2) 0 43.2" in bar.style["--bands"]
    assert [figure.children for figure in figures] == ["0.0%", "–", "100%", "31 Mar 2024"]
    median = ElementTree.fromstring(unquote(day.src.partition(",")[2]))[-1].get("d")
    assert {120, 200} <= set(map(int, re.findall(r"\d+", median)[1::2]))  # 320 less 200 and 120 mg/dL


def test_a_roster_groups_and_filters_and_gives_a_trial_its_arms(workspace):
    view = ready(workspace)
    take_roster(workspace, "person,group\nP0,X\nP1,X\nP2,Y\nP3,Y\nP4,Y\n")
    assert roster.groups(ready(workspace)).title == "2 groups by group"
    assert names(ready(workspace, only=key_for("group", "X"))) == ["P1", "P0"]

    assert (results.result(view).title, results.goals(view)) == ("No trial yet", HIDDEN)
    visits = {"visit-1": "one", "first-day-1": 1, "days-1": 7, "visit-2": "two", "first-day-2": 8, "days-2": 7}
    for mistake, refusal in [({"days-2": ""}, "“two” needs"), ({"days-1": 0}, "“one” needs")]:
        with pytest.raises(GlucoscopeError, match=refusal):
            windows.build(View(workspace), Fields(visits | mistake))
    with pytest.raises(GlucoscopeError, match="at least one visit"):
        windows.build(View(workspace), Fields())
    windows.build(View(workspace), Fields(visits, arm="group", covariates=["group"]))
    ends = windows.window_table(View(workspace)).rows.end
    assert ends.astype(str).tolist()[:2] == ["2024-03-24", "2024-03-31"]
    assert "lower the minimum days" in results.result(ready(workspace)).words
    assert results.result(ready(workspace, least_days="7")).text.endswith(
        "adjusted for one. People: 2 in X and 3 in Y."
    )
    assert "not adjusted" in results.result(ready(workspace, least_days="7", baseline="none")).text


def test_a_bad_windows_file_leaves_the_earlier_ones(workspace):
    view = View(workspace)
    windows.use_file(view, upload(windows_of("AABBB").to_csv(index=False)))
    with pytest.raises(GlucoscopeError):
        windows.use_file(view, upload("person,visit,start,end\nP9,a,2024-01-01,2024-01-02\n"))
    assert len(Enrolled.of(view).windows) == 10


def test_a_deleted_person_leaves_nothing_in_the_cache(workspace):
    outliers.outliers(ready(workspace))
    assert any(b"P3" in file.read_bytes() for file in (workspace.caches / "people").rglob("*") if file.is_file())
    delete_person(workspace, workspace.named("P3").id)
    assert not (workspace.caches / "people").exists()
    assert "P3" not in names(ready(workspace))


def test_every_card_answers_on_the_simulated_clinic():
    view = ready(open_in_place())
    assert "Build the windows" in words_of(windows.editor(view))
    cards = [part for page in (people.PAGE, trial.PAGE) for part in page.parts if hasattr(part, "topic")]
    panels = {card.name: card(view) for card in cards}
    assert [name for name, panel in panels.items() if panel.empty or panel is HIDDEN] == []
    assert results.result(view).title.endswith("points higher in Coaching than in Usual care")
    assert results.left_out(view).title == "Left out of the comparison: 2 people"
    assert json.loads(results.trial_manifest(view).content)["people"][0]["simulated"] == "clinic-01"


def test_a_missing_first_row_does_not_turn_the_trial_round(workspace):
    table = windows_of("AAABB", days=7).drop(index=0)
    windows.use_file(View(workspace), upload(table.to_csv(index=False)))
    view = ready(workspace, least_days="7")
    assert "At after, adjusted for before. People: 2 in A and 2 in B." in results.result(view).text
    assert "not adjusted" in results.result(ready(workspace, least_days="7", follow_up=key_for("before"))).text


def test_windows_stored_with_two_spellings_are_one_arm(workspace):
    members = Everyone.of(View(workspace)).members
    read = read_windows(windows_of("AAABB", days=7), members).windows
    set_windows(workspace, members, [replace(each, arm="a") if each.person == "P1" else each for each in read])
    assert results.result(ready(workspace, least_days="7")).text.endswith("People: 3 in A and 2 in B.")


def test_night_results_say_night_and_only_the_trials_own_people_are_left_out(workspace):
    text = windows_of("AABB", days=7).to_csv(index=False) + "Zed,before,2024-03-18,2024-03-24,A\n"
    done = windows.use_file(View(workspace), upload(text))
    view = ready(workspace, least_days="7", hours="night", windows_skipped=done.go["windows-skipped"])
    assert "The person has no data here: row 10." in windows.sufficiency(view).words
    assert results.left_out(view).title == "Nobody was left out"
    for card in (results.result, results.endpoints, results.sensitivity, results.goals):
        assert card(view).title.startswith("At night: ")
    assert "Night, 00:00 to 06:00" in words_of(results.goals(view).body)
    for download in (results.comparison_table(view), results.sensitivity_table(view)):
        assert (set(download.rows.part), download.settings["hours"]) == ({"night"}, "Night, 00:00 to 06:00")
    assert b"<h1>At night: " in results.trial_paper(view).content


def test_a_rosters_groups_ignore_case_sort_by_number_and_keep_its_notes(workspace):
    text = "Patient,Device,Age,Note\nP0,Pump,9,Ring\nP1,pump,10,\nP2,Pump,100,\nP3,NA,9,\nP9,Pens,3,\n"
    assert "no data here: row 6." in take_roster(workspace, text)
    view = ready(workspace)
    assert sorted(names(ready(workspace, only=key_for("device", "Pump")))) == ["P0", "P1", "P2"]
    assert roster.groups(view).title == "2 groups by device"
    (by_age,) = roster.groups(ready(workspace, group_by=key_for("age"))).tables
    assert [cells[0] for cells in by_age] == ["age", "9", "10", "100", "Not given"]
    assert listing.people_table(view).rows.set_index("person").note_in_roster["P0"] == "Ring"


def test_a_manifest_of_an_earlier_release_gives_its_own_numbers(workspace):
    """It has the arms “A”, “a” and “B”, and “NA” as a class, each fitted as it stood."""
    manifest = (Path(__file__).parents[2] / "cohort" / "released_manifest.json").read_bytes()
    again = reproduce(manifest, workspace, [], InThisProcess())
    assert again.is_the_same
    assert set(again.table.arm) == {"a", "B"}


def test_every_word_is_translated_and_no_data_file_or_address_is(workspace):
    take_roster(workspace, "person,clinician,diabetes type\nP0,Roe,1\nP1,Roe,2\nP2,Poe,1\n")
    own_words = ["Roe", "Poe", "before", "after", "urgency high", "urgency meeting_goals"]  # the last two are CSS
    with in_pseudo_language():
        assert not unmarked([part.draw(ready(workspace, windows="1")) for part in trial.PAGE.parts])
    windows.use_file(View(workspace), upload(windows_of("AAABB", days=7).drop(index=0).to_csv(index=False)))
    chosen = {"least_days": "7", "every_endpoint": "1", "only": key_for(DIABETES_ATTRIBUTE, "type_1")}
    chosen |= {"group_by": key_for(DIABETES_ATTRIBUTE), "member": Everyone.of(View(workspace)).members[0].id}
    downloads = [listing.people_table, outliers.outlier_download, windows.endpoint_table, results.comparison_table]

    def files():
        view = ready(workspace, **chosen)
        return [results.trial_manifest(view), *(make(view).as_file() for make in downloads)]

    english = files()
    listing.people(ready(workspace))  # what this keeps must not reach the next reader
    with in_pseudo_language():
        views = (ready(workspace, **chosen), ready(workspace))
        drawn = [part.draw(view) for view in views for page in (people, trial) for part in page.PAGE.parts]
        assert not unmarked(drawn, own_words=own_words)
        assert sorted(names(ready(workspace, **chosen))) == ["P0", "P2"]
        assert files() == english
        paper = results.trial_paper(ready(workspace, **chosen)).content.decode()
    assert '<html lang="el">' in paper
    assert not unmarked(paper.partition("<main>")[2], own_words=own_words)
    assert not re.search(r"\d\.\d\d?\b", re.sub(r"<[^>]*>|Glucoscope|\d+\.\d+\.\d+", "", paper.partition("<main>")[2]))
