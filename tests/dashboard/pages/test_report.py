import io
import json

import pytest
from pypdf import PdfReader

from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk, words_of
from dashboard.pages import report
from glucoscope.core.errors import GlucoscopeError
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.workspace import open_in_place
from tests.making import table_text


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
    assert "If you give no dates" in report.printing(view).words
    assert "7 Jan – 9 Jan 2025" in report.sheets(view)[0].srcDoc


def test_a_period_without_readings_gives_its_reason_once(view_of):
    view = view_of(**{"from": "2001-01-01", "to": "2001-01-02"})
    assert "no glucose readings" in report.printing(view).text
    assert report.sheets(view) is None


@pytest.mark.parametrize(
    ("browser", "width"), [({"zone": "Europe/Berlin"}, 595), ({"zone": "America/Chicago", "hour12": "true"}, 612)]
)
def test_the_pdf_is_on_the_paper_of_the_browsers_country(view_of, browser, width):
    (sheet,) = PdfReader(io.BytesIO(report.saved_pdf(view_of(**browser)).content)).pages
    assert round(sheet.mediabox.width) == width


def test_the_fhir_id_is_not_passed_on_to_another_persons_file_at_the_same_path(tmp_path):
    def opened(readings):
        path = tmp_path / "export.csv"
        path.write_text(table_text(readings))
        return View(open_in_place([(path, read_file(path, Answers()))]))

    with pytest.raises(GlucoscopeError, match="FHIR id"):
        report.save_fhir_id(opened([100, 110]), Fields(fhir_id="Sam Lee"))
    report.save_fhir_id(opened([100, 110]), Fields(fhir_id="a-7"))
    bundle = json.loads(report.saved_bundle(opened([100, 110])).content)
    assert bundle["entry"][-1]["resource"]["subject"] == {"reference": "Patient/a-7"}
    with pytest.raises(GlucoscopeError, match="FHIR id"):
        report.saved_bundle(opened([200, 210]))


def test_fingersticks_are_offered_no_fhir_file(view_of):
    assert "needs a sensor" in words_of(report.printing.settings(view_of(person="demo-fingersticks")))
