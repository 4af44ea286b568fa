"""The visit reports of a whole list of people."""

import io
import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace

from glucoscope.cohort.members import Member
from glucoscope.core.cache import Cache
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.locales import locale_name
from glucoscope.core.patient import Patient
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.jobs.job import RunsJobs
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.amounts import CarbUnit, carb_unit, in_carb_unit
from glucoscope.presentation.messages.languages import in_locale
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.reports.options import Paper
from glucoscope.presentation.reports.pdf import as_pdf, require_pdf
from glucoscope.presentation.reports.visit import refusal_document, report_document
from glucoscope.review.review import Review

Line = tuple[Member, Period, Patient]
Listed = Sequence[Line]

_UNSAFE_IN_A_NAME = re.compile(r"[^\w ()-]+")
_LONGEST_NAME = 80


def zipped_reports(listed: Listed, runner: RunsJobs) -> bytes:
    """HTML files, numbered in the list's order. Whoever can have no report gets a text file with the reason."""
    digits = len(str(len(listed)))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, ((member, _period, _patient), report) in enumerate(_with_reports(listed, runner), start=1):
            name = f"{number:0{digits}} {_UNSAFE_IN_A_NAME.sub('_', member.name)[:_LONGEST_NAME]}"
            if isinstance(report, GlucoscopeError):
                archive.writestr(f"{name}.txt", explain(report))
            else:
                archive.writestr(f"{name}.html", report)
    return content.getvalue()


def reports_as_pdf(listed: Listed, runner: RunsJobs, paper: Paper) -> bytes:
    """One file, in the list's order. Whoever can have no report gets a sheet with the reason."""
    require_pdf()
    documents = (
        refusal_document(patient, explain(report)) if isinstance(report, GlucoscopeError) else report
        for (_member, _period, patient), report in _with_reports(listed, runner)
    )
    return as_pdf(documents, paper)


def _with_reports(listed: Listed, runner: RunsJobs) -> list[tuple[Line, str | GlucoscopeError]]:
    # They are not cached, because the patient's details are in no cache key.
    reader = locale_name.get(), carb_unit.get()
    jobs = [replace(member, cache=Cache()).job(_report, period, *reader) for member, period, _patient in listed]
    return list(zip(listed, runner.run(jobs, "Reports"), strict=True))


def _report(person: Person, period: Period, locale: str, carbs_in: CarbUnit) -> str:
    """A worker does not know who is being answered, so it is told."""
    with in_locale(locale), in_carb_unit(carbs_in):
        return report_document(Review(person, period), Look(person.original.source_unit, person.target))
