import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner
from pypdf import PdfReader

import glucoscope
from glucoscope.api.report_reader import paper_for
from glucoscope.cli.fhir import fhir
from glucoscope.cli.report import report
from glucoscope.cli.triage import triage
from glucoscope.jobs.job import Job
from glucoscope.presentation.messages import languages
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


@pytest.mark.parametrize("arguments", [("visit.docx",), ("visit.txt",), ("visit.pdf", "--text")])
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


@pytest.fixture
def german(tmp_path, monkeypatch):
    """A catalogue of one message."""
    folder = tmp_path / "locale"
    folder.mkdir()
    (folder / "de.po").write_text('msgid "Glucoscope visit report"\nmsgstr "Bericht"\n')
    monkeypatch.setattr(languages, "_CATALOGUES", folder)
    for name in ("languages", "_catalogue_of"):
        getattr(languages, name).cache_clear()
    yield
    for name in ("languages", "_catalogue_of"):
        getattr(languages, name).cache_clear()


def test_the_report_and_the_note_are_in_the_language_asked_for(export, german, tmp_path):
    run(export, "--language", "de-AT", "-o", str(tmp_path / "visit.html"))
    document = (tmp_path / "visit.html").read_text(encoding="utf-8")
    assert '<html lang="de-AT">' in document and "<h3>Bericht</h3>" in document
    assert "5,6" in run(export, "--language", "de", "--text", "--days", "3", "--show-in", "mmol/L").stdout
    person = glucoscope.read(export)
    assert "BERICHT" in PdfReader(io.BytesIO(person.pdf(language="de"))).pages[0].extract_text()
    assert '<html lang="en-GB">' in person.report()
    with pytest.raises(glucoscope.GlucoscopeError, match="language takes one of: en, de"):
        person.report(language="xx")


def test_a_worker_is_told_the_language_of_a_list(export, german, monkeypatch):
    here = Job.run
    with ThreadPoolExecutor(1) as elsewhere:  # which, like a process, does not share the reader
        people = glucoscope.read(export)
        people.triage()
        monkeypatch.setattr(
            Job,
            "run",
            lambda job: here(job) if job.arguments[0].__name__ != "_report" else elsewhere.submit(here, job).result(),
        )
        archive = zipfile.ZipFile(io.BytesIO(people.reports(language="de")))
    assert "<h3>Bericht</h3>" in archive.read(archive.namelist()[0]).decode()


@pytest.mark.parametrize(
    ("given", "language", "computer", "paper"),
    [
        (None, "en", "en_US.UTF-8", "letter"),
        (None, "en", "C.UTF-8", "a4"),
        (None, "fr-ca", "de_DE.UTF-8", "letter"),
        (None, "de_CH", "en_US.UTF-8", "a4"),
        ("a4", "en-US", "en_US.UTF-8", "a4"),
    ],
)
def test_the_paper_is_that_of_the_locale_unless_it_is_given(monkeypatch, given, language, computer, paper):
    monkeypatch.setenv("LC_PAPER", computer)
    assert paper_for(given, language) == paper
