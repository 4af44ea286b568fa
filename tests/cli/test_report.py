import json

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import glucoscope
from glucoscope.cli.fhir import fhir
from glucoscope.cli.report import report
from glucoscope.cli.triage import triage
from tests.making import table_text


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "sam.csv"
    path.write_text(table_text([200] * 96 * 10 + [100] * 96 * 10, step=15))
    return str(path)


def run(*arguments):
    return CliRunner().invoke(report, arguments, catch_exceptions=False)


@pytest.mark.parametrize(
    ("dates", "period"),
    [
        ((), "24 Mar – 6 Apr 2024"),
        (("--end", "2024-03-27", "--days", "3"), "25 Mar – 27 Mar 2024"),
        (("--start", "2024-03-19"), "19 Mar – 6 Apr 2024"),
    ],
)
def test_the_note_goes_to_standard_output_for_any_dates(export, dates, period):
    assert run(export, "--text", *dates).stdout.startswith(f"Glucose review: sam\nPeriod: {period} ")


def test_the_parts_name_and_questions_reach_the_file(export, tmp_path):
    output = tmp_path / "visit.html"
    further = ("--with", "lows", "--compare-with", "2024-03-18", "2024-03-20", "--name", "Sam", "--question", "Why?")
    run(export, "-o", str(output), "--days", "3", *further)
    document = output.read_text(encoding="utf-8")
    assert all(words in document for words in ("<h2>Sam</h2>", "<li>Why?</li>", 'id="report-lows"'))
    assert "<tr><th>In range</th><td>0%</td><td>100%</td><td>+100</td></tr>" in document


def test_a_report_needs_somewhere_to_go(export):
    result = run(export)
    assert result.exit_code == 2
    assert "-o FILE.html" in result.stderr


@pytest.mark.parametrize(
    "keywords", [{"parts": "everything"}, {"days": 0}, {"start": "2030-01-01"}, {"end": "2020-01-01"}]
)
def test_senseless_keywords_are_refused(export, keywords):
    with pytest.raises(glucoscope.GlucoscopeError):
        glucoscope.read(export).report(**keywords)


def test_the_ending_decides_what_is_written(export, tmp_path):
    run(export, "-o", str(tmp_path / "visit.PDF"), "--days", "3", "--name", "Sam", "--paper", "Letter")
    (sheet,) = PdfReader(tmp_path / "visit.PDF").pages
    assert sheet.mediabox.width == 612
    assert all(words in sheet.extract_text() for words in ("Sam", "4 Apr – 6 Apr 2024"))


@pytest.mark.parametrize("arguments", [("visit.docx",), ("visit",), ("visit.pdf", "--text")])
def test_a_name_whose_ending_would_mislead_is_refused(export, tmp_path, arguments):
    name, *options = arguments
    assert run(export, "-o", str(tmp_path / name), *options).exit_code == 2
    assert not (tmp_path / name).exists()


def test_the_command_and_python_give_one_bundle(export):
    arguments = [export, "--patient", "Patient/7", "--end", "2024-03-27", "--days", "3", "--no-pdf"]
    printed = json.loads(CliRunner().invoke(fhir, arguments, catch_exceptions=False).stdout)
    assert printed["entry"] == glucoscope.read(export).fhir("7", days=3, end="2024-03-27", pdf=False)["entry"]
    mean = printed["entry"][1]["resource"]
    assert (mean["valueQuantity"]["value"], mean["effectivePeriod"]["start"]) == (200, "2024-03-25")


def test_a_list_goes_into_one_pdf(cohort, tmp_path):
    (cohort / "notes.txt").unlink()
    arguments = [str(cohort), "--jobs", "1", "--days", "3", "--reports"]
    assert CliRunner().invoke(triage, [*arguments, str(tmp_path / "list.docx")]).exit_code == 2
    listed = CliRunner().invoke(triage, [*arguments, str(tmp_path / "list.pdf")], catch_exceptions=False).stdout
    names = [line.partition(",")[0] for line in listed.splitlines()[1:]]
    sheets = PdfReader(tmp_path / "list.pdf").pages
    assert [name in sheet.extract_text() for name, sheet in zip(names, sheets, strict=True)] == [True] * 3
