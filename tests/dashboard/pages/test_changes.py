import json

import numpy as np
import pytest

from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import report
from dashboard.pages.changes import comparing, entering, hba1c
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import SNAPSHOT, Kind
from glucoscope.core.person import Note, NoteKind
from glucoscope.storage.workspace import open_in_place
from tests.making import record, rows, trace
from tests.review.making import DAY, days, pump_user, schedule, view_of

GLUCOSE = np.full((29, 288), 150.0)
GLUCOSE[:14, 30:42] = 60
LOWS_STOPPED = trace(GLUCOSE.ravel())
SNACK = Note("1", days(14, 15), "", "A <b>snack</b> at bedtime", NoteKind.CHANGE, hours="00:00-06:00")
WALK = {"person": "demo-pump", "on": "2025-03-10", "words": "A walk", "start": "18:00", "end": "23:00"}


@pytest.fixture
def demo():
    workspace = open_in_place()
    return lambda **parameters: View(workspace, {"person": "demo-pump"} | parameters)


def undone(done):
    return Fields(json.loads(done.undo.id["form"]))


def test_the_latest_change_is_judged_in_its_hours_with_lows_first():
    panel = comparing.before_and_after(view_of(LOWS_STOPPED, (SNACK,), unit="mmol"))
    assert panel.title == "Lows went from 7.0 to 0.0 a week. Time in range went from 83% to 100%."
    assert "The figures are for 00:00–06:00 only." in panel.text
    assert "Average glucose 7.5 → 8.3 Higher +0.8 mmol/L Probably +0.8 to +0.8" in panel.words
    assert "Time in range 83% → 100% Higher +17 points" in panel.words
    assert "Time with readings 100% → 100%" in panel.words
    assert "People often change something after bad weeks" in panel.words
    medians = {trace["name"]: min(trace["y"]) for trace in panel.figure["data"] if trace["name"]}
    assert medians["18 Mar – 31 Mar 2024"] < 4.5 < medians["2 Apr – 15 Apr 2024"]


def test_one_point_is_singular():
    glucose = np.full((28, 288), 150.0)
    glucose[14:, :3] = 200
    assert "−1 point " in comparing.before_and_after(view_of(trace(glucose.ravel()))).words


def test_with_no_change_it_is_the_period_before_or_other_dates():
    assert "with 19 Mar – 1 Apr 2024" in comparing.before_and_after(view_of(LOWS_STOPPED)).text
    view = view_of(LOWS_STOPPED, (SNACK,), beside="dates", beside_from="2024-03-18", beside_to="2024-04-05")
    assert comparing.before_and_after(view).title.startswith("The two periods overlap")


def test_soon_after_a_change_it_says_how_many_days_there_are():
    panel = comparing.before_and_after(view_of(trace(GLUCOSE[:16].ravel()), (SNACK,)))
    assert panel.title == "There are too few days to tell yet."
    assert "Each period needs 5 days with enough readings. There are 14 before and 1 after." in panel.text
    assert panel.figure is None


def test_fingersticks_are_readings_and_not_time():
    log = record(rows(Kind.METER, DAY * np.arange(28) + 480, [200] * 14 + [100] * 14))
    assert comparing.before_and_after(view_of(log)).title.startswith("Readings in range went from 0% to 100%.")


def test_a_pumps_change_is_proposed_and_named_where_it_falls_within_another():
    listed = words_of(entering.form_and_list(view_of(pump_user())))
    assert "28 Mar 2024, 06:00–12:00" in listed
    assert "From 06:00 to 12:00, 10 became 8." in listed
    assert "also changed on 28 Mar 2024" in comparing.before_and_after(view_of(pump_user(), (SNACK,))).text


def test_a_setting_that_was_only_seen_on_a_day_says_so():
    settings = (schedule(Kind.CARB_RATIO, 0, {0: 10}), schedule(Kind.CARB_RATIO, 14 * DAY, {0: 8}, detail=SNAPSHOT))
    view = view_of(trace(GLUCOSE.ravel(), *settings), changed="2024-04-01_0_1440")
    assert "may have been changed earlier" in comparing.before_and_after(view).text


def test_the_download_names_the_persons_range():
    table = comparing.effect_table(view_of(LOWS_STOPPED, (SNACK,), change_days="7"))
    assert table.rows.set_index("metric").before["below_70"] == 16.67
    assert (table.settings["before"], table.settings["hours"]) == (days(7, 14), "00:00-06:00")


def test_a_change_is_saved_edited_removed_and_brought_back(demo):
    assert entering.save_change(demo(), Fields(WALK)).go["changed"] == "2025-03-10_1080_1380"
    (first,) = demo().person.notes
    assert (first.kind, first.text, first.hours) == (NoteKind.CHANGE, "A walk", "18:00-23:00")
    shown = [node.value for node in walk(entering.editing(demo(**{"edit-change": first.id}))) if hasattr(node, "value")]
    assert shown == ["2025-03-10", "A walk", "18:00", "23:00"]

    entering.save_change(demo(), Fields(WALK, note=first.id, words="<i>Two</i> walks", start="", end=""))
    with pytest.raises(GlucoscopeError, match="another window"):
        entering.save_change(demo(), Fields(WALK, note=first.id))
    assert "no longer there" in words_of(entering.editing(demo(**{"edit-change": first.id})))
    (second,) = demo().person.notes
    assert "10 Mar 2025, all day <i>Two</i> walks" in words_of(entering.form_and_list(demo()))
    assert "10 Mar 2025: &lt;i&gt;Two" in report.saved_report(demo(**{"with": "comparison"})).content.decode()

    done = entering.remove_change(demo(), Fields(note=second.id))
    assert not demo().person.notes
    assert entering.remove_change(demo(), Fields(note=second.id)).undo is None
    entering.save_change(demo(), undone(done))
    assert [(note.period, note.text, note.hours) for note in demo().person.notes] == [(second.period, second.text, "")]


@pytest.mark.parametrize("wrong", [{"on": None}, {"words": " "}, {"end": ""}, {"end": "18:00"}, {"end": "late"}])
def test_a_change_that_lacks_something_is_not_stored(demo, wrong):
    with pytest.raises(GlucoscopeError):
        entering.save_change(demo(), Fields(WALK | wrong))
    assert not demo().person.notes


def test_an_hba1c_stands_beside_the_gmi_of_the_weeks_before_it_alone():
    """3.31 + 0.02392 × 150 is 6.9."""
    data = trace([150] * 288 * 12 + [300] * 288 * 5)
    results = tuple(Note(str(day), days(day, day + 1), "", "", NoteKind.HBA1C, 7.5) for day in (9, 12))
    panel = hba1c.hba1c(view_of(data, results))
    assert panel.title == "Your HbA1c was 7.5% (58 mmol/mol) on 30 Mar 2024, and your GMI was 6.9% (52 mmol/mol)"
    assert "7.5% (58 mmol/mol) GMI was 6.9% (52 mmol/mol). This GMI uses 12 days of readings" in panel.words
    assert "A GMI needs 10 days of sensor readings, and 3 Jan – 26 Mar 2024 has 9." in panel.words
    assert hba1c.hba1c(view_of(data, results[:1])).title == "Your HbA1c was 7.5% (58 mmol/mol) on 27 Mar 2024"
    assert hba1c.hba1c(view_of(trace([150] * 288 * 12))).title == "Your GMI is 6.9% (52 mmol/mol)"


@pytest.mark.parametrize(("value", "unit"), [("7,0", "%"), ("53", "mmol/mol")])
def test_an_hba1c_is_stored_in_percent_and_its_removal_can_be_undone(demo, value, unit):
    hba1c.add_result(demo(), Fields(person="demo-pump", date="2025-03-20", value=value, unit=unit))
    (note,) = demo().person.notes
    assert note.value == pytest.approx(7, abs=0.005)
    assert "7.0% (53 mmol/mol)" in report.saved_report(demo(**{"with": "comparison"})).content.decode()
    done = hba1c.remove_result(demo(), Fields(note=note.id))
    assert not demo().person.notes
    assert hba1c.remove_result(demo(), Fields(note=note.id)).undo is None
    hba1c.add_result(demo(), undone(done))
    assert [(kept.period, kept.value) for kept in demo().person.notes] == [(note.period, pytest.approx(note.value))]


@pytest.mark.parametrize(
    "wrong", [{"value": "53"}, {"unit": "mmol/mol"}, {"value": "high"}, {"date": ""}, {"date": "2199-01-01"}]
)
def test_an_hba1c_in_the_wrong_unit_or_without_a_date_is_refused(demo, wrong):
    with pytest.raises(GlucoscopeError):
        hba1c.add_result(
            demo(), Fields({"person": "demo-pump", "date": "2025-03-20", "value": "7", "unit": "%"} | wrong)
        )
    assert not demo().person.notes
