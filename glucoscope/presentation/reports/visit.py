"""The visit report: one page, with any further parts, as HTML or as a note."""

from dataclasses import replace

import jinja2

from glucoscope.core.language.dates import DateStyle, day_label, format_date
from glucoscope.core.language.locales import language_tag
from glucoscope.core.language.numbers import format_number
from glucoscope.core.patient import Patient
from glucoscope.presentation.figures.sketches import day_sketch
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.amounts import insulin_unit, rate_unit
from glucoscope.presentation.messages.patient import details
from glucoscope.presentation.messages.review import findings, insulin, lows, metrics, note, ranges
from glucoscope.presentation.messages.review.notation import length_of, paragraph
from glucoscope.presentation.messages.review.patterns import SLOT_NAMES
from glucoscope.presentation.messages.translation import _, ngettext, translated
from glucoscope.presentation.reports import drawings
from glucoscope.presentation.reports.content import Content, or_its_reason
from glucoscope.presentation.reports.css_text import css_counters, css_string
from glucoscope.presentation.reports.options import FIRST_PAGE_ONLY, ReportOptions, ReportPart
from glucoscope.presentation.reports.parts import content_of
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.review import Review
from glucoscope.version import __version__

_SKETCHED_DAYS = 14
_BETWEEN_DETAILS = " · "

_TEMPLATES = jinja2.Environment(
    loader=jinja2.PackageLoader("glucoscope.presentation.reports"),
    extensions=["jinja2.ext.i18n"],
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# Our own gettext, so that a template names its values as Python does, and they are escaped with the message.
_TEMPLATES.globals.update(gettext=_, ngettext=ngettext, day_label=day_label, drawings=drawings, version=__version__)
_TEMPLATES.globals.update(language_tag=language_tag, insulin_unit=insulin_unit, rate_unit=rate_unit)
_TEMPLATES.globals.update(format_date=format_date, DateStyle=DateStyle)
_TEMPLATES.filters.update(number=format_number, css_string=css_string, css_counters=css_counters)


def report_document(review: Review, look: Look, options: ReportOptions = FIRST_PAGE_ONLY) -> str:
    """A whole document, which asks for nothing outside itself."""
    patient = review.person.patient
    return _TEMPLATES.get_template("report.html").render(
        **_whose(replace(patient, name=options.name or patient.name)),
        period=look.notation.period(review.period),
        questions=options.questions,
        first=_first_page(review, look),
        parts={part.value: content_of(part, review, look, options) for part in ReportPart if part in options.parts},
        notation=look.notation,
        unit=look.unit,
        has_insulin=review.insulin.is_recorded,
        disclaimer=_(note.DISCLAIMER),
    )


def refusal_document(patient: Patient, reason: str) -> str:
    """The sheet of someone in a list who can have no report."""
    return _TEMPLATES.get_template("report.html").render(**_whose(patient), refusal=reason, questions=(), parts={})


def report_text(review: Review, look: Look, options: ReportOptions = FIRST_PAGE_ONLY) -> str:
    return note.visit_note(review, look.notation, options.name or review.person.patient.name, options.questions)


def _whose(patient: Patient) -> Content:
    identifying = Patient(birth_date=patient.birth_date, record_number=patient.record_number)
    return {
        "name": translated(patient.name),
        "details": _BETWEEN_DETAILS.join(details(patient)),
        "identity": _BETWEEN_DETAILS.join([translated(patient.name), *details(identifying)]),
    }


def _first_page(review: Review, look: Look) -> Content:
    def typical_day() -> Content:
        profile = review.typical_day()
        return {"chart": drawings.profile_chart(profile, look), "days": profile.days}

    notation = look.notation
    has_sensor = review.has_sensor
    recent = review.over(review.period.last_days(_SKETCHED_DAYS))
    return {
        "has_sensor": has_sensor,
        "length": length_of(review.period),
        "behind": metrics.readings_behind(review),
        "cautions": note.cautions(review),
        "target": review.target.label,
        "bands": ranges.band_lines(review, look.unit),
        "in_place_of_goals": paragraph(ranges.in_place_of_goals(review), ranges.reference_sources(review, look.unit)),
        "totals": ranges.totals(review, look.unit),
        "against_before": ranges.against_before(review, notation) if review.before else "",
        "compared": notation.period(review.before.period) if review.before else "",
        "headlines": metrics.headlines(review, metrics.main_keys(review), look.unit),
        "lows": lows.summary(review, notation).title,
        "highs": len(review.episodes(Side.HIGH)) if has_sensor else None,
        "amounts": insulin.amounts(review.insulin.daily),
        "profile": or_its_reason(typical_day),
        "slots": [] if has_sensor else [(SLOT_NAMES[slot.slot], slot) for slot in review.logbook.slots],
        "findings": note.finding_lines(review, notation),
        "blind_spots": findings.blind_spots(review.findings) if review.findings.found else "",
        "days": [day_sketch(day, review.target, drawings.SMALL_SKETCH_WIDTH) for day in recent.days[-_SKETCHED_DAYS:]],
    }
