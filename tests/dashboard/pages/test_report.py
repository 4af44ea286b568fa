import pytest

from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages import report
from glucoscope.storage.workspace import open_in_place


@pytest.fixture
def view_of():
    workspace = open_in_place()
    return lambda **parameters: View(workspace, {"person": "demo-pump"} | parameters)


def test_the_name_and_questions_reach_the_frame_the_file_and_the_note(view_of):
    report.save_words(view_of(), Fields(name="Sam", questions="One?\r\n\r\nTwo?"))
    saved = report.saved_report(view_of()).content.decode()
    assert "<h2>Sam</h2>" in saved
    assert "<li>One?</li><li>Two?</li>" in saved
    assert report.sheets(view_of())[0].srcDoc == saved
    assert "Sam" in [getattr(node, "value", None) for node in walk(report.printing.settings(view_of()))]
    assert "- Two?" in report.printing(view_of()).controls[0].value


def test_a_stale_form_does_not_overwrite_newer_questions(view_of):
    report.save_words(view_of(), Fields(name="", questions="Newer?"))
    stale = Fields(name="Sam", questions="")
    stale.shown = {"name": "", "questions": ""}
    with pytest.raises(ChangedElsewhereError, match="Newer"):
        report.save_words(view_of(), stale)
    assert b"Newer?" in report.saved_report(view_of()).content


def test_the_dates_to_compare_with_reach_the_report(view_of):
    view = view_of(**{"with": "comparison", "beside-from": "2025-01-07", "beside-to": "2025-01-09"})
    assert "With no dates" in report.printing(view).words
    assert "7 Jan – 9 Jan 2025" in report.sheets(view)[0].srcDoc


def test_a_period_without_readings_gives_its_reason_once(view_of):
    view = view_of(**{"from": "2001-01-01", "to": "2001-01-02"})
    assert "no glucose readings" in report.printing(view).text
    assert report.sheets(view) is None
