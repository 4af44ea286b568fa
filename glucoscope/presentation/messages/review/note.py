"""The visit as plain text, for a health record."""

from collections.abc import Sequence

from glucoscope.presentation.messages.quality.cautions import disclosure, doubt
from glucoscope.presentation.messages.review import findings, insulin, lows, metrics, ranges
from glucoscope.presentation.messages.review.notation import Notation, length_of, paragraph, wear
from glucoscope.presentation.messages.words import count
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.review import Review

REVIEW_HOURS = 72  # the least on which a sensor review is billed in the US (CPT 95251)
DISCLAIMER = "It is not a medical device and never suggests a dose."


def cautions(review: Review) -> str:
    person = review.person
    return paragraph(metrics.shortfall(review), disclosure(person, review.period), doubt(person, review.period))


def finding_lines(review: Review, notation: Notation) -> list[tuple[str, str]]:
    """A title and its evidence for each finding or, where there is none, for what can honestly be said."""
    answers = [findings.describe(finding, review, notation) for finding in review.findings.found]
    return [(answer.title, answer.text) for answer in answers or [findings.silence(review.findings)]]


def visit_note(review: Review, notation: Notation, name: str, questions: Sequence[str] = ()) -> str:
    lines = [
        f"Glucose review: {name}",
        f"Period: {notation.period(review.period)} ({length_of(review.period)})",
        _data_line(review),
        cautions(review),
    ]
    lines = [line for line in lines if line]
    sections = {
        f"Ranges ({review.target.label} target, {notation.unit})": _range_lines(review, notation),
        "Metrics": _metric_lines(review, notation),
        "Insulin and carbs": _insulin_lines(review),
        "Findings": [f"{title}. {evidence}" for title, evidence in finding_lines(review, notation)],
        "Questions": list(questions),
    }
    for heading, items in sections.items():
        if items:
            lines += ["", heading, *(f"- {item}" for item in items)]
    return "\n".join([*lines, "", f"Made with Glucoscope, which reviews past data. {DISCLAIMER}", ""])


def _data_line(review: Review) -> str:
    figures = review.metrics
    if not isinstance(figures, SensorMetrics):
        return f"Data: {metrics.readings_behind(review)}. At least {REVIEW_HOURS} hours of sensor data: no."
    whole_hours = int(figures.weight / 60 + 1e-6)
    enough = "yes" if whole_hours >= REVIEW_HOURS else "no"
    return (
        f"Data: {count(whole_hours, 'hour')} of sensor readings, {wear(figures.wear)} wear. "
        f"At least {REVIEW_HOURS} hours of sensor data: {enough}."
    )


def _range_lines(review: Review, notation: Notation) -> list[str]:
    lines = []
    for band in ranges.band_lines(review, notation.unit):
        line = f"{band.name} ({band.limits}): {band.shown}"
        if band.goal:
            line += f" (goal {band.goal}: met)" if band.met else f" (goal {band.goal}: not met)"
        lines.append(line)
    return lines + [f"{total.label}: {total.shown}" for total in ranges.totals(review, notation.unit)]


def _metric_lines(review: Review, notation: Notation) -> list[str]:
    lines = []
    for headline in metrics.headlines(review, metrics.main_keys(review), notation.unit):
        line = f"{headline.label}: {_with_unit(headline.value, headline.unit)}"
        lines.append(f"{line} ({headline.change_note})" if headline.change else line)
    lines.append(f"Lows: {lows.summary(review, notation).title}")
    if review.has_sensor:
        lines.append(f"High episodes: {len(review.episodes(Side.HIGH))}")
    return lines


def _insulin_lines(review: Review) -> list[str]:
    daily = review.insulin.daily
    amounts = [*insulin.amounts(daily), *insulin.pump_amounts(daily)]
    lines = [f"{amount.label}: {_with_unit(amount.value, amount.unit)}. {amount.basis}" for amount in amounts]
    return lines or [insulin.no_amounts(review)]


def _with_unit(value: str, unit: str) -> str:
    return f"{value}%" if unit == "%" else f"{value} {unit}".strip()
