"""The metrics as they are shown: named, explained, and beside the period before."""

from collections.abc import Sequence
from dataclasses import dataclass

from glucoscope.core.limits import CV_GOAL, ENOUGH_DAYS, ENOUGH_WEAR, LOW, TIGHT_HIGH
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    length_of,
    paragraph,
    signed,
    wear,
)
from glucoscope.presentation.messages.words import count
from glucoscope.review.glucose.metrics import Metrics, SensorMetrics
from glucoscope.review.review import Review

SENSOR_KEYS = ("mean", "gmi", "cv", "gri", "in_70_140", "wear")
FINGERSTICK_KEYS = ("mean", "sd", "cv", "per_day")
EXPERT_KEYS = ("sd", "lbgi", "hbgi", "mage", "modd", "conga_24")


@dataclass(frozen=True)
class _Metric:
    label: str
    meaning: str
    unit: str | None = None  # None for glucose, which takes the reader's unit and its decimals
    decimals: int = 0


_METRICS = {
    "mean": _Metric("Mean glucose", "The average over the period."),
    "gmi": _Metric("GMI", "The HbA1c that such a mean suggests.", "%", 1),
    "cv": _Metric("Variability (CV)", f"How much glucose swings. The goal is {CV_GOAL}% or less.", "%", 1),
    "gri": _Metric("Risk index (GRI)", "Lows and highs in one score, from 0 (best) to 100.", ""),
    "in_70_140": _Metric("Tight range", "Time within {tight}.", "%"),
    "wear": _Metric("Sensor wear", "The share of the period with readings.", "%"),
    "per_day": _Metric("Fingersticks", "Over all the days of the period.", "a day", 1),
    "sd": _Metric("SD", "How far readings typically lie from the mean."),
    "lbgi": _Metric("LBGI", "Grows with how often and how far glucose is low.", "", 1),
    "hbgi": _Metric("HBGI", "Grows with how often and how far glucose is high.", "", 1),
    "mage": _Metric("MAGE", "The mean height of the larger swings."),
    "modd": _Metric("MODD", "The mean difference from the same time a day later."),
    "conga_24": _Metric("CONGA 24", "The SD of those day-to-day differences."),
}


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    unit: str
    meaning: str
    earlier: str = ""  # these two are empty where there is nothing to compare with
    change: str = ""

    @property
    def change_note(self) -> str:
        return f"{self.change} from before" if self.change else ""


def main_keys(review: Review) -> Sequence[str]:
    return SENSOR_KEYS if review.has_sensor else FINGERSTICK_KEYS


def headlines(review: Review, keys: Sequence[str], unit: Unit) -> list[Headline]:
    before = review.before
    return [headline(key, review.metrics, before.metrics if before else None, unit) for key in keys]


def headline(key: str, now: Metrics, before: Metrics | None, unit: Unit) -> Headline:
    """A change is the difference of the two rounded figures, so that it can be checked by eye."""
    metric = _METRICS[key]
    value = _rounded(key, now, unit)
    if value is None:
        return Headline(metric.label, NOTHING, "", "There are too few readings for it.")

    decimals = unit.decimals if metric.unit is None else metric.decimals
    earlier = _rounded(key, before, unit) if before else None
    return Headline(
        label=metric.label,
        value=f"{value:.{decimals}f}",
        unit=unit.value if metric.unit is None else metric.unit,
        meaning=metric.meaning.format(tight=f"{unit.number(LOW)}–{unit.format(TIGHT_HIGH)}"),
        earlier="" if earlier is None else f"{earlier:.{decimals}f}",
        change="" if earlier is None else signed(value - earlier, decimals),
    )


def average(review: Review, notation: Notation) -> Answer:
    metrics = review.metrics
    title = "No reading has a value"
    if len(metrics.readings):
        title = f"Glucose averaged {notation.glucose(metrics.mean)}"
    compared = f"Changes are from {notation.period(review.before.metrics.period)}." if review.before else ""
    return Answer(title, paragraph(f"From {readings_behind(review)}.", compared))


def readings_behind(review: Review) -> str:
    return count(len(review.counted), "sensor reading" if review.has_sensor else "fingerstick")


def shortfall(review: Review) -> str:
    """What these figures cannot be taken for. Empty where the data meet the standard."""
    metrics = review.metrics
    if not isinstance(metrics, SensorMetrics):
        unvalued = metrics.count - len(metrics.readings)
        return paragraph(
            "Fingersticks are shares of readings, not of time, and show nothing of the hours between them.",
            f"The mean leaves out {count(unvalued, 'test')} that read only Lo or Hi." if unvalued else "",
        )
    sentences = []
    if not metrics.meets_standard:
        sentences.append(
            f"This is {length_of(metrics.period)} at {wear(metrics.wear)} wear, short of the {ENOUGH_DAYS} days at "
            f"{ENOUGH_WEAR}% that these figures need to be typical."
        )
    if alone := len(review.fingersticks_alone):
        sentences.append(f"These figures leave out {count(alone, 'fingerstick')} from days without a sensor.")
    return paragraph(*sentences)


def _rounded(key: str, metrics: Metrics, unit: Unit) -> float | None:
    value = metrics.figure(key)
    metric = _METRICS[key]
    if value is None:
        return None
    if metric.unit is None:
        return round(unit.convert(value), unit.decimals)
    if key == "wear":
        return int(value + 1e-6)  # as in sentences
    return round(value, metric.decimals)
