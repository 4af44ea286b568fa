"""The metrics as they are shown: named, explained, and beside the period before."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from glucoscope.analysis.metrics import Metrics
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.limits import CV_GOAL, ENOUGH_DAYS, ENOUGH_WEAR, LOW, TIGHT_HIGH
from glucoscope.model.period import Period
from glucoscope.model.record import Record
from glucoscope.model.units import Unit
from glucoscope.text.words import count

MAIN = ("mean", "gmi", "cv", "gri", "in_70_140", "wear")
MAIN_FOR_LOGS = ("mean", "sd", "cv", "per_day")
MORE = ("sd", "lbgi", "hbgi", "mage", "modd", "conga_24")

_GLUCOSE = "glucose"
# Label, unit, decimals and meaning.
_METRICS = {
    "mean": ("Mean glucose", _GLUCOSE, 0, "The average over the period."),
    "gmi": ("GMI", "%", 1, "The HbA1c that such a mean suggests."),
    "cv": ("Variability (CV)", "%", 1, f"SD over mean. The goal is {CV_GOAL}% or less."),
    "gri": ("Risk index (GRI)", "", 0, "Lows and highs in one score, from 0 (best) to 100."),
    "in_70_140": ("Tight range", "%", 0, "Time within {tight}."),
    "wear": ("Sensor wear", "%", 0, "The share of the period with readings."),
    "per_day": ("Fingersticks", "a day", 1, "Over all the days of the period."),
    "sd": ("SD", _GLUCOSE, 0, "How far readings typically lie from the mean."),
    "lbgi": ("LBGI", "", 1, "Grows with how often and how far glucose is low."),
    "hbgi": ("HBGI", "", 1, "Grows with how often and how far glucose is high."),
    "mage": ("MAGE", _GLUCOSE, 0, "The mean height of the larger swings."),
    "modd": ("MODD", _GLUCOSE, 0, "The mean difference from the same time a day later."),
    "conga_24": ("CONGA 24", _GLUCOSE, 0, "The SD of those day-to-day differences."),
}
_LEAST_COMPARED = 0.25  # of this period's data; with less, the period before says too little


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    unit: str
    change: str  # empty where there is nothing to compare with
    meaning: str


def metrics_before(record: Record, now: Metrics) -> Metrics | None:
    with suppress(TooLittleDataError):
        before = Metrics.of(record, now.period.previous())
        if before.readings.weight_min.sum() >= _LEAST_COMPARED * now.readings.weight_min.sum():
            return before
    return None


def headlines(keys: Sequence[str], now: Metrics, before: Metrics | None, unit: Unit) -> list[Headline]:
    """A change is the difference of the two rounded figures, so that it can be checked by eye."""
    found = []
    for key in keys:
        label, own_unit, decimals, meaning = _METRICS[key]
        values = [getattr(metrics, key) if metrics else None for metrics in (now, before)]
        if own_unit == _GLUCOSE:
            own_unit, decimals = unit.value, unit.decimals
            values = [value and unit.convert(value) for value in values]
        value, earlier = (None if each is None else round(each, decimals) for each in values)
        change = "" if value is None or earlier is None else signed(value - earlier, decimals)
        meaning = meaning.format(tight=f"{unit.number(LOW)}–{unit.format(TIGHT_HIGH)}")
        if value is None:
            found.append(Headline(label, "–", "", "", "There are too few readings for it."))
        else:
            found.append(Headline(label, f"{value:.{decimals}f}", own_unit, change, meaning))
    return found


def signed(change: float, decimals: int = 0) -> str:
    return f"{change:+.{decimals}f}".replace("-", "−") if round(change, decimals) else "±0"


def shortfall(metrics: Metrics) -> str:
    if metrics.is_log:
        return "Fingersticks are shares of readings, not of time, and show nothing of the hours between them."
    if metrics.meets_standard:
        return ""
    return (
        f"This is {length_of(metrics.period)} at {int(metrics.wear or 0)}% wear, short of the {ENOUGH_DAYS} days at "
        f"{ENOUGH_WEAR}% that these figures need to be typical."
    )


def length_of(period: Period) -> str:
    return count(int(period.days), "day") if period.days >= 1 else "less than a day"
