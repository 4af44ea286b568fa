"""The visit reports of a whole list of people."""

import io
import re
import zipfile
from collections.abc import Sequence

from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.jobs.job import RunsJobs
from glucoscope.jobs.versions import wording_version
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.reports.visit import report_document
from glucoscope.review.review import Review

_UNSAFE_IN_A_NAME = re.compile(r"[^\w ()-]+")
_LONGEST_NAME = 80


def report_of(person: Person, period: Period, wording: str) -> str:
    """The last argument is there for the key."""
    return report_document(Review(person, period), Look(person.original.source_unit, person.target))


def zipped_reports(members: Sequence[Member], period: Period, runner: RunsJobs) -> bytes:
    """Numbered in the members' order. Whoever can have no report gets a text file with the reason."""
    reports = runner.run([member.job(report_of, period, wording_version()) for member in members], "Reports")
    digits = len(str(len(members)))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for number, (member, report) in enumerate(zip(members, reports, strict=True), start=1):
            name = f"{number:0{digits}} {_UNSAFE_IN_A_NAME.sub('_', member.name)[:_LONGEST_NAME]}"
            if isinstance(report, GlucoscopeError):
                archive.writestr(f"{name}.txt", explain(report))
            else:
                archive.writestr(f"{name}.html", report)
    return content.getvalue()
