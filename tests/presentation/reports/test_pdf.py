import io
import re
import zipfile
from dataclasses import replace
from datetime import date

import pytest
from pypdf import PdfReader

from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.jobs.caching import ResultCache
from glucoscope.jobs.runner import Runner
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.reports import pdf
from glucoscope.presentation.reports.many import reports_as_pdf, zipped_reports
from glucoscope.presentation.reports.options import Paper, ReportOptions, ReportPart
from glucoscope.presentation.reports.visit import report_document
from glucoscope.review.review import Review
from tests.making import trace
from tests.review.making import days, pump_user, review_of

ZOE = Patient("Zoë Łucja Иванова", date(1980, 2, 29), "007-42", DiabetesType.TYPE_1, "Dr Ñúñez")
NAMED = "Zoë Łucja Иванова · Born 29 Feb 1980 · Record no. 007-42"


def person_of(data, patient=ZOE):
    return replace(review_of(data).person, patient=patient)


def sheets_of(content):
    return [" ".join(page.extract_text().split()) for page in PdfReader(io.BytesIO(content)).pages]


@pytest.fixture(scope="module")
def review():
    return Review(person_of(pump_user()), days(2, 16))


@pytest.mark.parametrize(("paper", "points"), [(Paper.A4, (595, 842)), (Paper.LETTER, (612, 792))])
def test_every_sheet_names_the_patient_and_its_place(review, paper, points):
    content = pdf.as_pdf([report_document(review, Look(), ReportOptions((ReportPart.DAYS,)))], paper)
    sheets = sheets_of(content)
    assert len(sheets) > 2
    for number, sheet in enumerate(sheets, start=1):
        assert NAMED in sheet
        assert f"Sheet {number} of {len(sheets)}" in sheet
    assert all(
        words in sheets[0] for words in ("Type 1 diabetes", "Clinician: Dr Ñúñez", "GMI", "not a medical device")
    )
    box = PdfReader(io.BytesIO(content)).pages[0].mediabox
    assert (round(box.width), round(box.height)) == points


def test_the_summary_keeps_to_one_sheet_when_its_words_are_longer(review):
    def lengthen(text):
        return f"{text[0]} {text[0]}"

    head, body = report_document(review, Look()).split("<body>")
    wordy = head + re.sub(r"(?<=>)[^<>]*[a-z]{4}[^<>]*(?=<)", lengthen, body)
    assert len(sheets_of(pdf.as_pdf([wordy], Paper.LETTER))) == 1


def test_a_name_stays_text_in_the_margin():
    name = 'A "b" \\26 </style> {page}'
    (sheet,) = sheets_of(pdf.as_pdf([report_document(Review(person_of(trace([100, 110]), Patient(name))), Look())]))
    assert sheet.count(name) == 2


def test_nothing_is_fetched(tmp_path):
    (tmp_path / "more.css").write_text('p::after { content: " fetched"; }')
    document = f'<link rel="stylesheet" href="{(tmp_path / "more.css").as_uri()}"><p>Alone</p>'
    assert sheets_of(pdf.as_pdf([document])) == ["Alone"]


def test_a_letter_that_no_font_has_is_refused(monkeypatch):
    drawn = pdf._drawn
    monkeypatch.setattr(pdf, "_drawn", lambda letter: drawn("\U0010fff0" if letter == "山" else letter))
    with pytest.raises(GlucoscopeError, match="font with the letter “山”"):
        pdf.as_pdf(["<p>Zoë 山田</p>"])


def test_without_plutoprint_the_refusal_says_what_to_do(monkeypatch):
    monkeypatch.setattr(pdf, "find_spec", lambda name: None)
    with pytest.raises(GlucoscopeError, match="print it to a PDF"):
        pdf.as_pdf(["<p>A</p>"])


def test_each_in_a_list_has_their_own_sheet_and_dates():
    zoe = Member.of(person_of(trace([100] * 600)))
    sam = Member.of(person_of(trace([200] * 600), Patient("Sam", record_number="9")))
    listed = [(sam, days(0, 1), sam.load().patient), (Member.without_files("z", "z"), days(0, 1), ZOE)]
    listed += [(zoe, days(1, 2), ZOE), (zoe, days(30, 31), ZOE)]
    first, second, third, fourth = sheets_of(reports_as_pdf(listed, Runner(cores=1), Paper.A4))
    assert "Sam · Record no. 9" in first and "200 mg/dL" in first and "18 Mar 2024" in first
    assert NAMED in second and "No files" in second
    assert NAMED in fourth and "no glucose readings" in fourth
    assert NAMED in third and "100 mg/dL" in third and "19 Mar 2024" in third and "Sheet 1 of 1" in third


def test_a_list_shows_corrected_details():
    person = replace(person_of(trace([100, 110])), cache=ResultCache("corrected details"))
    for number in ("111", "222"):
        member = Member.of(replace(person, patient=Patient("Sam", record_number=number)))
        listed = [(member, days(0, 1), member.load().patient)]
        zipped = zipfile.ZipFile(io.BytesIO(zipped_reports(listed, Runner(cores=1))))
        assert f"Record no. {number}" in zipped.read(zipped.namelist()[0]).decode()
