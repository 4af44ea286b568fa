"""Lows and highs, and what was taken before each."""

import math

from glucoscope.core.limits import VERY_LOW
from glucoscope.core.period import Period
from glucoscope.presentation.messages.amounts import carbs, insulin
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    hours,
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
    episodes = paragraph(
        _(
            "A low or a high starts after {minutes} minutes outside the range. It ends after {minutes} minutes back "
            "inside, or when the readings stop.",
            minutes=EPISODE_MIN,
        ),
        _(
            "Level 2 means {minutes} minutes very low or very high. “Extended” means longer than {extended}.",
            minutes=EPISODE_MIN,
            extended=hours(EXTENDED_MIN),
        ),
        _("A low fingerstick is listed too, unless it is part of a low on the sensor."),
        _("Exercise is the last that began in the {exercise} before.", exercise=hours(EXERCISE_MIN)),
    )
    if not review.insulin.is_recorded:
        return episodes
    lead_up = _(
        "Insulin and carbs are the totals of the {lead_up} before. Long-acting insulin is the total of the "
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
        sentences = [_("Low is under {limit}. Lows between fingersticks are not seen.", limit=limit)]

    episodes = lows.episodes
    if episodes.very_low:
        sentences.append(
            ngettext(
                "Of the lows, {n} went under {limit}.",
                "Of the lows, {n} went under {limit}.",
                episodes.very_low,
                limit=notation.number(VERY_LOW),
            )
        )
    if lows.excluded_readings:
        sentences.append(
            ngettext(
                "{n} low reading is excluded.",
                "{n} low readings are excluded.",
                lows.excluded_readings,
            )
        )
    if episodes.after_a_dose > 1:
        sentences.append(
            _(
                "A bolus or injection came in the {window} before {lows:,} of the lows, typically {dose} in total.",
                window=hours(LEAD_UP_MIN),
                lows=episodes.after_a_dose,
                dose=insulin(episodes.typical_dose),
            )
        )
    return Answer(title, paragraph(*sentences))


def _sensor_title(lows: Lows, metrics: SensorMetrics) -> str:
    episodes = lows.episodes
    within = _within(metrics.period)
    if episodes.on_sensor and episodes.by_fingerstick:
        return ngettext(
            "{n} low and {fingersticks} {within}",
            "{n} lows and {fingersticks} {within}",
            episodes.on_sensor,
            fingersticks=_low_fingersticks(episodes),
            within=within,
        )
    if episodes.on_sensor:
        # Translators: times that glucose was low (hypos). {within} is such as "in 14 days".
        return ngettext("{n} low {within}", "{n} lows {within}", episodes.on_sensor, within=within)
    if episodes.by_fingerstick:
        return ngettext(
            "{n} low fingerstick, but no low on the sensor",
            "{n} low fingersticks, but no low on the sensor",
            episodes.by_fingerstick,
        )
    if lows.brief_dips:
        return ngettext(
            "{n} short drop, but no low of {minutes} minutes was seen",
            "{n} short drops, but no low of {minutes} minutes was seen",
            lows.brief_dips,
            minutes=EPISODE_MIN,
        )
    if lows.excluded_readings:
        return _("No low among the readings that are not excluded")
    if metrics.wear < _NEARLY_ALL_PERCENT:
        return _("No low seen, but only {share} of the time has readings", share=wear(metrics.wear))
    return _("No lows {within}", within=within)


def _within(period: Period) -> str:
    """With its preposition, which decides the case in German."""
    if period.days < 1:
        return _("in less than a day")
    # Translators: during so many days, as in "3 lows in 14 days". It is not about the future.
    return ngettext("in {n} day", "in {n} days", int(period.days))


def _sensor_notes(lows: Lows, metrics: SensorMetrics) -> list[str]:
    notes = []
    if lows.brief_dips and len(lows.episodes):
        notes.append(
            ngettext("That leaves out {n} shorter drop.", "That leaves out {n} shorter drops.", lows.brief_dips)
        )
    if metrics.wear < _NEARLY_ALL_PERCENT:
        notes.append(_("Readings cover {share} of the time.", share=wear(metrics.wear)))
    return notes


def _fingerstick_title(lows: Lows) -> str:
    tests = lows.metrics.count
    if low := len(lows.episodes):
        return ngettext(
            "{n} low fingerstick out of {tests:,}", "{n} low fingersticks out of {tests:,}", low, tests=tests
        )
    return ngettext("No low among {n} fingerstick", "No low among {n} fingersticks", tests)


def _low_fingersticks(episodes: Episodes) -> str:
    return ngettext("{n} low fingerstick", "{n} low fingersticks", episodes.by_fingerstick)


def list_title(episodes: Episodes) -> str:
    if not episodes.on_sensor:
        if episodes.by_fingerstick:
            return _low_fingersticks(episodes)
        return _("No lows to list") if episodes.side is Side.LOW else _("No highs to list")
    length = duration(episodes.typical_length_min)
    if episodes.side is Side.HIGH:
        return ngettext(
            "{n} high, typically {length} long",
            "{n} highs, typically {length} long",
            episodes.on_sensor,
            length=length,
        )
    if episodes.by_fingerstick:
        return ngettext(
            "{n} low, typically {length} long, and {fingersticks}",
            "{n} lows, typically {length} long, and {fingersticks}",
            episodes.on_sensor,
            length=length,
            fingersticks=_low_fingersticks(episodes),
        )
    return ngettext(
        "{n} low, typically {length} long",
        "{n} lows, typically {length} long",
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
        _("The latest {listed} are listed. The download has them all.", listed=listed_rows)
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
                "{dose} in {n} automatic bolus",
                "{dose} in {n} automatic boluses",
                episode.automatic_boluses,
                dose=insulin(episode.automatic),
            )
        )
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        parts.append(_("{dose} of basal", dose=insulin(episode.basal)))
    elif episode.basal_known_min:
        parts.append(
            _(
                "{dose} of basal (only {length} recorded)",
                dose=insulin(episode.basal),
                length=duration(episode.basal_known_min),
            )
        )

    sentences = [_("In the {window} before: {insulin}.", window=window, insulin=listed(parts))] if parts else []
    if math.isfinite(episode.basal_day_total) and episode.basal_known_min < _NEARLY_WHOLE_MIN:
        sentences.append(
            _("The pump records its basal only as a total for the day: {dose}.", dose=insulin(episode.basal_day_total))
        )
    if math.isfinite(episode.long_acting):
        sentences.append(
            _(
                "Long-acting insulin in the {window} before: {dose}, the last {ago} earlier.",
                window=hours(LONG_ACTING_MIN),
                dose=insulin(episode.long_acting),
                ago=duration(episode.long_acting_ago_min),
            )
        )
    return paragraph(*sentences) or _("No insulin is recorded in the {window} before.", window=window)


def exercise_before(episode: Episode) -> str:
    """Empty where none is recorded, which does not say that there was none."""
    if math.isnan(episode.exercise_ago_min):
        return ""
    ago = duration(episode.exercise_ago_min)
    if math.isnan(episode.exercise_min):
        return _("Exercise began {ago} earlier.", ago=ago)
    return _("Exercise of {length} began {ago} earlier.", ago=ago, length=duration(episode.exercise_min))


def _own_doses(episode: Episode) -> str:
    total = insulin(episode.dose)
    if math.isnan(episode.dose_ago_min):
        return _("{dose} of an extended bolus", dose=total)
    ago = duration(episode.dose_ago_min)
    if episode.doses > 1 and episode.recent_dose < episode.dose:
        recent = insulin(episode.recent_dose)
        return ngettext(
            "{dose} in {n} dose ({recent} of it in the last {window})",
            "{dose} in {n} doses ({recent} of it in the last {window})",
            episode.doses,
            dose=total,
            recent=recent,
            window=hours(RECENT_MIN),
        )
    return ngettext(
        "{dose} in one dose ({ago} earlier)",
        "{dose} in {n} doses (the last {ago} earlier)",
        episode.doses,
        dose=total,
        ago=ago,
    )


def cells(episode: Episode) -> dict[str, str]:
    """The lead-up in a few characters each, by the name of its amount."""
    texts = dict.fromkeys(("dose", "automatic", "basal", "long_acting", "meal", "exercise_ago_min"), NOTHING)
    if episode.doses:
        texts["dose"] = _with_last(insulin(episode.dose), episode.dose_ago_min)
    if episode.automatic_boluses:
        texts["automatic"] = ngettext(
            "{dose} in {n} bolus", "{dose} in {n} boluses", episode.automatic_boluses, dose=insulin(episode.automatic)
        )
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        texts["basal"] = insulin(episode.basal)
    elif math.isfinite(episode.basal_day_total):
        texts["basal"] = _("{dose} that day", dose=insulin(episode.basal_day_total))
    elif episode.basal_known_min:
        texts["basal"] = _("at least {dose}", dose=insulin(episode.basal))
    if math.isfinite(episode.long_acting):
        texts["long_acting"] = _with_last(insulin(episode.long_acting), episode.long_acting_ago_min)
    if math.isfinite(episode.meal):
        texts["meal"] = _with_last(carbs(episode.meal, 0), episode.meal_ago_min)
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
    return ngettext("See {n} low in a table", "See all {n} lows", len(episodes))
