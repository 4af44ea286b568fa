"""The visit as plain text, for a health record."""

from collections.abc import Sequence

from glucoscope.core.language.numbers import symbols
from glucoscope.presentation.messages.patient import details
from glucoscope.presentation.messages.quality.cautions import disclosure, doubt
from glucoscope.presentation.messages.review import findings, insulin, lows, metrics, ranges
from glucoscope.presentation.messages.review.notation import Notation, labelled, length_of, paragraph, wear
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.review import Review

REVIEW_HOURS = 72  # the least on which a sensor review is billed in the US (CPT 95251)
DISCLAIMER = N_("It is not a medical device and never suggests a dose.")


def cautions(review: Review) -> str:
    person = review.person
    return paragraph(metrics.shortfall(review), disclosure(person, review.period), doubt(person, review.period))


def finding_lines(review: Review, notation: Notation) -> list[tuple[str, str]]:
    """A title and its evidence for each finding or, where there is none, for what can honestly be said."""
    answers = [findings.describe(finding, review, notation) for finding in review.findings.found]
    return [(answer.title, answer.text) for answer in answers or [findings.silence(review.findings)]]


def visit_note(review: Review, notation: Notation, name: str, questions: Sequence[str] = ()) -> str:
    lines = [
        _("Glucose review: {name}", name=name),
        " · ".join(details(review.person.patient)),
        _("Period: {period} ({length})", period=notation.period(review.period), length=length_of(review.period)),
        _data_line(review),
        cautions(review),
    ]
    lines = [line for line in lines if line]
    sections = {
        _("Ranges (target: {target}, {unit})", target=_(review.target.label), unit=notation.unit): _range_lines(
            review, notation
        ),
        _("Main figures"): _metric_lines(review, notation),
        _("Insulin and carbs") if review.insulin.is_recorded else _("Carbs"): _insulin_lines(review),
        _("Findings"): [f"{title}. {evidence}" for title, evidence in finding_lines(review, notation)],
        _("Questions"): list(questions),
    }
    for heading, items in sections.items():
        if items:
            lines += ["", heading, *(f"- {item}" for item in items)]
    made_with = paragraph(_("Made with Glucoscope, which reviews past data."), _(DISCLAIMER))
    return "\n".join([*lines, "", made_with, ""])


def _data_line(review: Review) -> str:
    figures = review.metrics
    if isinstance(figures, SensorMetrics):
        hours = int(figures.weight / 60 + 1e-6)
        data = ngettext(
            "Data: {n} hour of sensor readings, covering {wear} of the time.",
            "Data: {n} hours of sensor readings, covering {wear} of the time.",
            hours,
            wear=wear(figures.wear),
        )
    else:
        hours = 0
        data = _("Data: {readings}.", readings=metrics.readings_behind(review))
    if hours >= REVIEW_HOURS:
        return paragraph(data, _("At least {hours} hours of sensor data: yes.", hours=REVIEW_HOURS))
    return paragraph(data, _("At least {hours} hours of sensor data: no.", hours=REVIEW_HOURS))


def _range_lines(review: Review, notation: Notation) -> list[str]:
    unit = notation.unit
    lines = [_judged(f"{band.name} ({band.limits})", band) for band in ranges.band_lines(review, unit)]
    lines += [_judged(total.label, total) for total in ranges.totals(review, unit)]
    remark = paragraph(ranges.in_place_of_goals(review), ranges.reference_sources(review, unit))
    return [*lines, remark] if remark else lines


def _judged(label: str, line: ranges.BandLine | ranges.Total) -> str:
    share = labelled(label, line.shown)
    if line.goal:
        verdict = N_("{share} (goal {goal}: met)") if line.met else N_("{share} (goal {goal}: not met)")
        return _(verdict, share=share, goal=line.goal)
    return f"{share} ({line.reference})" if line.reference else share


def _metric_lines(review: Review, notation: Notation) -> list[str]:
    lines = []
    for headline in metrics.headlines(review, metrics.main_keys(review), notation.unit):
        value = ", ".join(filter(None, (_with_unit(headline.value, headline.unit), headline.in_other_unit)))
        line = labelled(headline.label, value)
        lines.append(f"{line} ({headline.change_note})" if headline.change else line)
    lines.append(_("Lows: {lows}", lows=lows.summary(review, notation).title))
    if review.has_sensor:
        lines.append(_("Highs: {highs}", highs=len(review.episodes(Side.HIGH))))
    return lines


def _insulin_lines(review: Review) -> list[str]:
    daily = review.insulin.daily
    amounts = [*insulin.amounts(daily), *insulin.pump_amounts(daily)]
    lines = [f"{labelled(one.label, _with_unit(one.value, one.unit))}. {one.basis}" for one in amounts]
    return lines if lines or not review.insulin.is_recorded else [insulin.no_amounts(review)]


def _with_unit(value: str, unit: str) -> str:
    return value + symbols().percent if unit == "%" else f"{value} {unit}".strip()
