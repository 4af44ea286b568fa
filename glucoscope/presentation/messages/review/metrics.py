"""The metrics as they are shown: named, explained, and beside the period before."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import CV_GOAL, ENOUGH_DAYS, ENOUGH_WEAR, LOW, TIGHT_HIGH
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    mmol_mol,
    paragraph,
    signed,
    wear,
)
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.metrics import METRICS, Listing, Metrics, SensorMetrics
from glucoscope.review.review import Review


@dataclass(frozen=True)
class _Wording:
    label: str
    meaning: str
    unit: str | None = None  # None for glucose, which takes the reader's unit and its decimals
    decimals: int = 0


# In the order of the tiles.
_WORDING = {
    "mean": _Wording(N_("Average glucose"), N_("The average over the period.")),
    "gmi": _Wording(N_("GMI"), N_("The HbA1c that this average suggests."), "%", 1),
    "sd": _Wording(N_("Standard deviation (SD)"), N_("How far readings typically are from the average.")),
    "cv": _Wording(N_("Variability (CV)"), N_("How much glucose varies. Goal: {cv_goal}% or less."), "%", 1),
    "gri": _Wording(N_("Risk index (GRI)"), N_("Lows and highs in one score, from 0 (best) to 100."), ""),
    "in_70_140": _Wording(N_("Tight range"), N_("Time within {tight}."), "%"),
    "wear": _Wording(N_("Time with readings"), N_("How much of the period has sensor readings."), "%"),
    # Translators: "a day" is the unit, as in "4.4 a day".
    "per_day": _Wording(N_("Fingersticks"), N_("Over all the days of the period."), N_("a day"), 1),
    "lbgi": _Wording(N_("Risk of lows (LBGI)"), N_("Grows with how often and how far glucose is low."), "", 1),
    "hbgi": _Wording(N_("Risk of highs (HBGI)"), N_("Grows with how often and how far glucose is high."), "", 1),
    "mage": _Wording(N_("MAGE"), N_("The average size of the larger rises and falls.")),
    "modd": _Wording(N_("MODD"), N_("The average difference from the same time a day later.")),
    "conga_24": _Wording(N_("CONGA 24"), N_("How much those day-to-day differences vary.")),
}
# The goal for CV, and GMI as a stand-in for HbA1c, come from people with diabetes.
_MEANINGS_WITHOUT_DIABETES = {
    "gmi": N_("Made for people with diabetes. It is not an HbA1c, and cannot give a diagnosis."),
    "cv": N_("How much glucose varies."),
}
_ONLY_FOR_DIABETES = ("gmi", "gri", "in_70_140")  # the last is their time in range already
_NOT_AT_A_GLANCE = ("gri", "in_70_140", "sd")


@dataclass(frozen=True)
class Headline:
    label: str
    value: str
    unit: str
    meaning: str
    earlier: str = ""  # these two are empty where there is nothing to compare with
    change: str = ""
    in_other_unit: str = ""

    @property
    def change_note(self) -> str:
        # Translators: a difference from the period before, such as "+0.2".
        return _("{change} from before", change=self.change) if self.change else ""


def main_keys(review: Review) -> Sequence[str]:
    return [key for key in _tile_keys(review) if review.target.has_diabetes or key not in _ONLY_FOR_DIABETES]


def glance_keys(review: Review) -> list[str]:
    return [key for key in main_keys(review) if key not in _NOT_AT_A_GLANCE]


def further_keys(review: Review) -> list[str]:
    """All that are not shown at a glance."""
    expert = keys_in(Listing.EXPERT_TILES) if review.has_sensor else []
    return [key for key in (*_tile_keys(review), *expert) if key not in glance_keys(review)]


def _tile_keys(review: Review) -> list[str]:
    return keys_in(Listing.SENSOR_TILES if review.has_sensor else Listing.LOG_TILES)


def keys_in(listing: Listing) -> list[str]:
    return [key for key in _WORDING if listing in METRICS[key].listed_in]


def headlines(review: Review, keys: Sequence[str], unit: Unit) -> list[Headline]:
    before = review.before
    lines = {key: headline(key, review.metrics, before, unit) for key in keys}
    if not review.target.has_diabetes:
        for key in lines.keys() & _MEANINGS_WITHOUT_DIABETES:
            lines[key] = replace(lines[key], meaning=_(_MEANINGS_WITHOUT_DIABETES[key]))
    return list(lines.values())


def headline(key: str, now: Metrics, before: Metrics | None, unit: Unit) -> Headline:
    """A change is the difference of the two rounded figures, so that it can be checked by eye."""
    wording = _WORDING[key]
    value = _rounded(key, now, unit)
    if value is None:
        return Headline(_(wording.label), NOTHING, "", _("There are too few readings for it."))

    decimals = unit.decimals if wording.unit is None else wording.decimals
    earlier = _rounded(key, before, unit) if before else None
    return Headline(
        label=_(wording.label),
        value=format_number(value, f".{decimals}f"),
        unit=unit.value if wording.unit is None else _(wording.unit),
        meaning=_(wording.meaning, cv_goal=CV_GOAL, tight=f"{unit.number(LOW)}–{unit.format(TIGHT_HIGH)}"),
        earlier="" if earlier is None else format_number(earlier, f".{decimals}f"),
        change="" if earlier is None else signed(value - earlier, decimals),
        in_other_unit=mmol_mol(now.gmi_mmol_mol) if key == "gmi" and isinstance(now, SensorMetrics) else "",
    )


def average(review: Review, notation: Notation) -> Answer:
    metrics = review.metrics
    title = _("No reading has a value")
    if len(metrics.readings):
        title = _("Glucose averaged {mean}", mean=notation.glucose(metrics.mean))
    before = review.before
    compared = _("Compared with {period}.", period=notation.period(before.period)) if before else ""
    return Answer(title, paragraph(f"{readings_behind(review)}.", compared))


def readings_behind(review: Review) -> str:
    if review.has_sensor:
        return ngettext("{n} sensor reading", "{n} sensor readings", len(review.counted))
    return ngettext("{n} fingerstick", "{n} fingersticks", len(review.counted))


def shortfall(review: Review) -> str:
    """What these figures cannot be taken for. Empty where the data meet the standard."""
    metrics = review.metrics
    if not isinstance(metrics, SensorMetrics):
        unvalued = metrics.count - len(metrics.readings)
        left_out = ngettext(
            "The average leaves out {n} test that showed only Lo or Hi.",
            "The average leaves out {n} tests that showed only Lo or Hi.",
            unvalued,
        )
        return paragraph(
            _("These figures count fingersticks, not time. They show nothing of the hours between tests."),
            left_out if unvalued else "",
        )
    sentences = [] if metrics.meets_standard else _too_little(metrics)
    if alone := len(review.fingersticks_alone):
        sentences.append(
            ngettext(
                "These figures leave out {n} fingerstick from days without a sensor.",
                "These figures leave out {n} fingersticks from days without a sensor.",
                alone,
            )
        )
    return paragraph(*sentences)


def _too_little(metrics: SensorMetrics) -> list[str]:
    sentences = []
    if metrics.period.days < ENOUGH_DAYS:
        few_days = ngettext(
            "Only {n} day of data. {enough} give a reliable picture.",
            "Only {n} days of data. {enough} give a reliable picture.",
            int(metrics.period.days),
            enough=ENOUGH_DAYS,
        )
        no_day = _("Less than a day of data. {enough} days give a reliable picture.", enough=ENOUGH_DAYS)
        sentences.append(few_days if metrics.period.days >= 1 else no_day)
    if metrics.wear < ENOUGH_WEAR or not sentences:
        sentences.append(
            _(
                "Only {wear} of the time has readings. A reliable picture needs {enough}%.",
                wear=wear(metrics.wear),
                enough=ENOUGH_WEAR,
            )
        )
    return sentences


def _rounded(key: str, metrics: Metrics, unit: Unit) -> float | None:
    value = metrics.figure(key)
    wording = _WORDING[key]
    if value is None:
        return None
    if wording.unit is None:
        return round(unit.convert(value), unit.decimals)
    if key == "wear":
        return int(value + 1e-6)  # as in sentences
    return round(value, wording.decimals)
