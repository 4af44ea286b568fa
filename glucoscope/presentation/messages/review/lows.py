"""Lows and highs, and what was taken before each."""

import math

from glucoscope.core.limits import VERY_LOW
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    amount,
    hours,
    length_of,
    listed,
    paragraph,
    wear,
)
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.episodes import EPISODE_MIN, EXTENDED_MIN, Side
from glucoscope.review.glucose.lows import Episode, Episodes, Lows
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.insulin.lead_up import EXERCISE_MIN, LEAD_UP_MIN, LONG_ACTING_MIN, RECENT_MIN
from glucoscope.review.review import Review

_NEARLY_ALL_PERCENT = 95
_NEARLY_WHOLE_MIN = LEAD_UP_MIN - 5


def method(review: Review) -> str:
    episodes = _(
        "An episode starts with {minutes} minutes past the limit, and ends with {minutes} minutes back inside it "
        "or at a gap. Level 2 holds {minutes} minutes very low or very high; an extended one lasts over "
        "{extended}. A low fingerstick is listed unless it belongs to an episode. Exercise is the last that began "
        "in the {exercise} before.",
        exercise=hours(EXERCISE_MIN),
        minutes=EPISODE_MIN,
        extended=hours(EXTENDED_MIN),
    )
    if not review.insulin.is_recorded:
        return episodes
    lead_up = _(
        "Insulin and carbs are everything in the {lead_up} before, and long-acting insulin in the "
        "{long_acting} before.",
        lead_up=hours(LEAD_UP_MIN),
        long_acting=hours(LONG_ACTING_MIN),
    )
    return paragraph(episodes, lead_up)


def summary(review: Review, notation: Notation) -> Answer:
    lows = review.lows
    limit = notation.glucose(review.target.low)
    if isinstance(lows.metrics, SensorMetrics):
        title = _sensor_title(lows, lows.metrics)
        definition = _("A low is {minutes} minutes or more under {limit}.", minutes=EPISODE_MIN, limit=limit)
        sentences = [definition, *_sensor_notes(lows, lows.metrics)]
    else:
        title = _fingerstick_title(lows)
        sentences = [_("Low is under {limit}. Fingersticks show nothing of the hours between them.", limit=limit)]

    episodes = lows.episodes
    if episodes.very_low:
        sentences.append(
            _("Of the lows, {lows:,} went under {limit}.", lows=episodes.very_low, limit=notation.number(VERY_LOW))
        )
    if lows.excluded_readings:
        sentences.append(
            ngettext(
                "Exclusions leave out {n} low reading.",
                "Exclusions leave out {n} low readings.",
                lows.excluded_readings,
            )
        )
    if episodes.after_a_dose > 1:
        sentences.append(
            _(
                "A bolus or injection came in the {window} before {lows:,} of them, typically {units} U in all.",
                window=hours(LEAD_UP_MIN),
                lows=episodes.after_a_dose,
                units=amount(episodes.typical_dose),
            )
        )
    return Answer(title, paragraph(*sentences))


def _sensor_title(lows: Lows, metrics: SensorMetrics) -> str:
    episodes = lows.episodes
    length = length_of(metrics.period)
    if episodes.on_sensor and episodes.by_fingerstick:
        return ngettext(
            "{n} low and {fingersticks} in {length}",
            "{n} lows and {fingersticks} in {length}",
            episodes.on_sensor,
            fingersticks=_low_fingersticks(episodes),
            length=length,
        )
    if episodes.on_sensor:
        return ngettext("{n} low in {length}", "{n} lows in {length}", episodes.on_sensor, length=length)
    if episodes.by_fingerstick:
        return ngettext(
            "{n} low fingerstick, but no low on the sensor",
            "{n} low fingersticks, but no low on the sensor",
            episodes.by_fingerstick,
        )
    if lows.brief_dips:
        return ngettext(
            "{n} brief dip, but no low of {minutes} minutes was seen",
            "{n} brief dips, but no low of {minutes} minutes was seen",
            lows.brief_dips,
            minutes=EPISODE_MIN,
        )
    if lows.excluded_readings:
        return _("No low among the readings that are not excluded")
    if metrics.wear < _NEARLY_ALL_PERCENT:
        return _("No low in the {share} of this period that the sensor saw", share=wear(metrics.wear))
    return _("No lows in {length}", length=length)


def _sensor_notes(lows: Lows, metrics: SensorMetrics) -> list[str]:
    notes = []
    if lows.brief_dips and len(lows.episodes):
        notes.append(ngettext("That leaves out {n} briefer dip.", "That leaves out {n} briefer dips.", lows.brief_dips))
    if metrics.wear < _NEARLY_ALL_PERCENT:
        notes.append(_("The sensor saw {share} of the period.", share=wear(metrics.wear)))
    return notes


def _fingerstick_title(lows: Lows) -> str:
    tests = lows.metrics.count
    if low := len(lows.episodes):
        return ngettext("{low:,} low out of {n} fingerstick", "{low:,} low out of {n} fingersticks", tests, low=low)
    return ngettext("No low among {n} fingerstick", "No low among {n} fingersticks", tests)


def _low_fingersticks(episodes: Episodes) -> str:
    return ngettext("{n} low fingerstick", "{n} low fingersticks", episodes.by_fingerstick)


def list_title(episodes: Episodes) -> str:
    if not episodes.on_sensor:
        if episodes.by_fingerstick:
            return _low_fingersticks(episodes)
        return _("No low to list") if episodes.side is Side.LOW else _("No high to list")
    length = duration(episodes.typical_length_min)
    if episodes.side is Side.HIGH:
        return ngettext(
            "{n} high episode, typically {length} long",
            "{n} high episodes, typically {length} long",
            episodes.on_sensor,
            length=length,
        )
    if episodes.by_fingerstick:
        return ngettext(
            "{n} low episode, typically {length} long, and {fingersticks}",
            "{n} low episodes, typically {length} long, and {fingersticks}",
            episodes.on_sensor,
            length=length,
            fingersticks=_low_fingersticks(episodes),
        )
    return ngettext(
        "{n} low episode, typically {length} long",
        "{n} low episodes, typically {length} long",
        episodes.on_sensor,
        length=length,
    )


def list_note(episodes: Episodes, listed_rows: int, notation: Notation) -> str:
    return paragraph(
        _(
            "Glucose is in {unit}. Amounts are totals over the {window} before.",
            unit=notation.unit,
            window=hours(LEAD_UP_MIN),
        ),
        _("Choose a row to open its day."),
        _("The latest {listed} are listed; the CSV has them all.", listed=listed_rows)
        if len(episodes) > listed_rows
        else "",
    )


def extreme_mgdl(episode: Episode) -> float:
    return -math.inf if math.isnan(episode.extreme_mgdl) else episode.extreme_mgdl


def depth(episode: Episode, notation: Notation) -> str:
    return f"{notation.glucose(extreme_mgdl(episode))} · {length(episode)}"


def length(episode: Episode) -> str:
    return _("fingerstick") if math.isnan(episode.length_min) else duration(episode.length_min)


def grade(episode: Episode) -> str:
    return (
        _("Level {level}, extended", level=episode.level)
        if episode.extended
        else _("Level {level}", level=episode.level)
    )


def insulin_before(episode: Episode) -> str:
    """Everything that the files hold. Where they hold nothing, it says no more than that."""
    window = hours(LEAD_UP_MIN)
    parts = []
    if episode.doses:
        parts.append(_own_doses(episode))
    if episode.automatic_boluses:
        parts.append(
            ngettext(
                "{units} U in {n} automatic bolus",
                "{units} U in {n} automatic boluses",
                episode.automatic_boluses,
                units=amount(episode.automatic),
            )
        )
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        parts.append(_("{units} U of basal", units=amount(episode.basal)))
    elif episode.basal_known_min:
        parts.append(
            _(
                "{units} U of basal in the {length} that are known",
                units=amount(episode.basal),
                length=duration(episode.basal_known_min),
            )
        )

    sentences = [_("In the {window} before: {insulin}.", window=window, insulin=listed(parts))] if parts else []
    if math.isfinite(episode.basal_day_total) and episode.basal_known_min < _NEARLY_WHOLE_MIN:
        sentences.append(
            _("The pump gives its basal only as a total for the day, {units} U.", units=amount(episode.basal_day_total))
        )
    if math.isfinite(episode.long_acting):
        sentences.append(
            _(
                "Long-acting in the {window} before: {units} U, last {ago} earlier.",
                window=hours(LONG_ACTING_MIN),
                units=amount(episode.long_acting),
                ago=duration(episode.long_acting_ago_min),
            )
        )
    return paragraph(*sentences) or _("The files hold no insulin for the {window} before.", window=window)


def exercise_before(episode: Episode) -> str:
    """Empty where none is recorded, which does not say that there was none."""
    if math.isnan(episode.exercise_ago_min):
        return ""
    ago = duration(episode.exercise_ago_min)
    if math.isnan(episode.exercise_min):
        return _("Exercise began {ago} earlier.", ago=ago)
    return _("Exercise of {length} began {ago} earlier.", ago=ago, length=duration(episode.exercise_min))


def _own_doses(episode: Episode) -> str:
    total = amount(episode.dose)
    if math.isnan(episode.dose_ago_min):
        return _("{units} U of an extended bolus", units=total)
    ago = duration(episode.dose_ago_min)
    if episode.doses > 1 and episode.recent_dose < episode.dose:
        recent = amount(episode.recent_dose)
        return ngettext(
            "{units} U in {n} dose ({recent} U of it in the last {window})",
            "{units} U in {n} doses ({recent} U of it in the last {window})",
            episode.doses,
            units=total,
            recent=recent,
            window=hours(RECENT_MIN),
        )
    return ngettext(
        "{units} U in one dose ({ago} earlier)",
        "{units} U in {n} doses (the last {ago} earlier)",
        episode.doses,
        units=total,
        ago=ago,
    )


def cells(episode: Episode) -> dict[str, str]:
    """The lead-up in a few characters each, by the name of its amount."""
    texts = dict.fromkeys(("dose", "automatic", "basal", "long_acting", "meal", "exercise_ago_min"), NOTHING)
    if episode.doses:
        texts["dose"] = _with_last(_("{units} U", units=amount(episode.dose)), episode.dose_ago_min)
    if episode.automatic_boluses:
        texts["automatic"] = _(
            "{units} U in {boluses}", units=amount(episode.automatic), boluses=episode.automatic_boluses
        )
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        texts["basal"] = _("{units} U", units=amount(episode.basal))
    elif math.isfinite(episode.basal_day_total):
        texts["basal"] = _("{units} U that day", units=amount(episode.basal_day_total))
    elif episode.basal_known_min:
        texts["basal"] = _("at least {units} U", units=amount(episode.basal))
    if math.isfinite(episode.long_acting):
        texts["long_acting"] = _with_last(
            _("{units} U", units=amount(episode.long_acting)), episode.long_acting_ago_min
        )
    if math.isfinite(episode.meal):
        texts["meal"] = _with_last(f"{episode.meal:.0f} g", episode.meal_ago_min)
    if math.isfinite(episode.exercise_ago_min):
        texts["exercise_ago_min"] = _exercise_cell(episode)
    return texts


def _exercise_cell(episode: Episode) -> str:
    ago = duration(episode.exercise_ago_min)
    if math.isnan(episode.exercise_min):
        return _("{ago} earlier", ago=ago)
    return _("{ago} earlier, for {length}", ago=ago, length=duration(episode.exercise_min))


def _with_last(total: str, ago_min: float) -> str:
    return total if math.isnan(ago_min) else _("{amount}, last {ago} earlier", amount=total, ago=duration(ago_min))


def see_all(episodes: Episodes) -> str:
    return ngettext("See the {n} low in a table", "See all {n} lows", len(episodes))
