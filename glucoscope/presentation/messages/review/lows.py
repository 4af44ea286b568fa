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
from glucoscope.presentation.messages.words import count, duration
from glucoscope.review.glucose.episodes import EPISODE_MIN, EXTENDED_MIN, Side
from glucoscope.review.glucose.lows import Episode, Episodes, Lows
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.insulin.lead_up import LEAD_UP_MIN, LONG_ACTING_MIN, RECENT_MIN
from glucoscope.review.review import Review

METHOD = (
    f"An episode starts with {EPISODE_MIN} minutes past the limit, and ends with {EPISODE_MIN} minutes back inside it "
    f"or at a gap. Level 2 holds {EPISODE_MIN} minutes very low or very high; an extended one lasts over "
    f"{hours(EXTENDED_MIN)}. A low fingerstick is listed unless it belongs to an episode. Insulin and carbs are "
    f"everything in the {hours(LEAD_UP_MIN)} before, and long-acting insulin in the {hours(LONG_ACTING_MIN)} before."
)

_NEARLY_ALL_PERCENT = 95
_NEARLY_WHOLE_MIN = LEAD_UP_MIN - 5


def summary(review: Review, notation: Notation) -> Answer:
    lows = review.lows
    limit = notation.glucose(review.target.low)
    if isinstance(lows.metrics, SensorMetrics):
        title = _sensor_title(lows, lows.metrics)
        sentences = [f"A low is {EPISODE_MIN} minutes or more under {limit}.", *_sensor_notes(lows, lows.metrics)]
    else:
        title = _fingerstick_title(lows)
        sentences = [f"Low is under {limit}. Fingersticks show nothing of the hours between them."]

    episodes = lows.episodes
    if episodes.very_low:
        sentences.append(f"Of the lows, {episodes.very_low:,} went under {notation.number(VERY_LOW)}.")
    if lows.excluded_readings:
        sentences.append(f"Exclusions leave out {count(lows.excluded_readings, 'low reading')}.")
    if episodes.after_a_dose > 1:
        sentences.append(
            f"A bolus or injection came in the {hours(LEAD_UP_MIN)} before {episodes.after_a_dose:,} of them, "
            f"typically {amount(episodes.typical_dose)} U in all."
        )
    return Answer(title, paragraph(*sentences))


def _sensor_title(lows: Lows, metrics: SensorMetrics) -> str:
    episodes = lows.episodes
    length = length_of(metrics.period)
    tests = count(episodes.by_fingerstick, "low fingerstick")
    if episodes.on_sensor and episodes.by_fingerstick:
        return f"{count(episodes.on_sensor, 'low')} and {tests} in {length}"
    if episodes.on_sensor:
        return f"{count(episodes.on_sensor, 'low')} in {length}"
    if episodes.by_fingerstick:
        return f"{tests}, but no low on the sensor"
    if lows.brief_dips:
        return f"{count(lows.brief_dips, 'brief dip')}, but no low of {EPISODE_MIN} minutes was seen"
    if lows.excluded_readings:
        return "No low among the readings that are not excluded"
    if metrics.wear < _NEARLY_ALL_PERCENT:
        return f"No low in the {wear(metrics.wear)} of this period that the sensor saw"
    return f"No lows in {length}"


def _sensor_notes(lows: Lows, metrics: SensorMetrics) -> list[str]:
    notes = []
    if lows.brief_dips and len(lows.episodes):
        notes.append(f"That leaves out {count(lows.brief_dips, 'briefer dip')}.")
    if metrics.wear < _NEARLY_ALL_PERCENT:
        notes.append(f"The sensor saw {wear(metrics.wear)} of the period.")
    return notes


def _fingerstick_title(lows: Lows) -> str:
    tests = count(lows.metrics.count, "fingerstick")
    if len(lows.episodes):
        return f"{len(lows.episodes):,} low out of {tests}"
    return f"No low among {tests}"


def list_title(episodes: Episodes) -> str:
    if not episodes.on_sensor:
        if episodes.by_fingerstick:
            return count(episodes.by_fingerstick, "low fingerstick")
        return "No low to list" if episodes.side is Side.LOW else "No high to list"
    on_sensor = count(episodes.on_sensor, "low episode" if episodes.side is Side.LOW else "high episode")
    length = duration(episodes.typical_length_min)
    if episodes.by_fingerstick:
        return f"{on_sensor}, typically {length} long, and {count(episodes.by_fingerstick, 'low fingerstick')}"
    return f"{on_sensor}, typically {length} long"


def list_note(episodes: Episodes, listed_rows: int, notation: Notation) -> str:
    return paragraph(
        f"Glucose is in {notation.unit}. Amounts are totals over the {hours(LEAD_UP_MIN)} before.",
        "Choose a row to open its day.",
        f"The latest {listed_rows} are listed; the CSV has them all." if len(episodes) > listed_rows else "",
    )


def extreme_mgdl(episode: Episode) -> float:
    return -math.inf if math.isnan(episode.extreme_mgdl) else episode.extreme_mgdl


def depth(episode: Episode, notation: Notation) -> str:
    return f"{notation.glucose(extreme_mgdl(episode))} · {length(episode)}"


def length(episode: Episode) -> str:
    return "fingerstick" if math.isnan(episode.length_min) else duration(episode.length_min)


def grade(episode: Episode) -> str:
    return f"Level {episode.level}, extended" if episode.extended else f"Level {episode.level}"


def insulin_before(episode: Episode) -> str:
    """Everything that the files hold. Where they hold nothing, it says no more than that."""
    window = hours(LEAD_UP_MIN)
    parts = []
    if episode.doses:
        parts.append(_own_doses(episode))
    if episode.automatic_boluses:
        boluses = count(episode.automatic_boluses, "automatic bolus", "automatic boluses")
        parts.append(f"{amount(episode.automatic)} U in {boluses}")
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        parts.append(f"{amount(episode.basal)} U of basal")
    elif episode.basal_known_min:
        parts.append(f"{amount(episode.basal)} U of basal in the {duration(episode.basal_known_min)} that are known")

    sentences = [f"In the {window} before: {listed(parts)}."] if parts else []
    if math.isfinite(episode.basal_day_total) and episode.basal_known_min < _NEARLY_WHOLE_MIN:
        sentences.append(f"The pump gives its basal only as a total for the day, {amount(episode.basal_day_total)} U.")
    if math.isfinite(episode.long_acting):
        sentences.append(
            f"Long-acting in the {hours(LONG_ACTING_MIN)} before: {amount(episode.long_acting)} U, "
            f"last {duration(episode.long_acting_ago_min)} earlier."
        )
    return paragraph(*sentences) or f"The files hold no insulin for the {window} before."


def _own_doses(episode: Episode) -> str:
    total = amount(episode.dose)
    if math.isnan(episode.dose_ago_min):
        return f"{total} U of an extended bolus"
    ago = duration(episode.dose_ago_min)
    if episode.doses == 1:
        return f"{total} U in one dose ({ago} earlier)"
    if episode.recent_dose < episode.dose:
        recent = amount(episode.recent_dose)
        return f"{total} U in {episode.doses} doses ({recent} U of it in the last {hours(RECENT_MIN)})"
    return f"{total} U in {episode.doses} doses (the last {ago} earlier)"


def cells(episode: Episode) -> dict[str, str]:
    """The lead-up in a few characters each, by the name of its amount."""
    texts = dict.fromkeys(("dose", "automatic", "basal", "long_acting", "meal"), NOTHING)
    if episode.doses:
        texts["dose"] = _with_last(f"{amount(episode.dose)} U", episode.dose_ago_min)
    if episode.automatic_boluses:
        texts["automatic"] = f"{amount(episode.automatic)} U in {episode.automatic_boluses}"
    if episode.basal_known_min >= _NEARLY_WHOLE_MIN:
        texts["basal"] = f"{amount(episode.basal)} U"
    elif math.isfinite(episode.basal_day_total):
        texts["basal"] = f"{amount(episode.basal_day_total)} U that day"
    elif episode.basal_known_min:
        texts["basal"] = f"at least {amount(episode.basal)} U"
    if math.isfinite(episode.long_acting):
        texts["long_acting"] = _with_last(f"{amount(episode.long_acting)} U", episode.long_acting_ago_min)
    if math.isfinite(episode.meal):
        texts["meal"] = _with_last(f"{episode.meal:.0f} g", episode.meal_ago_min)
    return texts


def _with_last(total: str, ago_min: float) -> str:
    return total if math.isnan(ago_min) else f"{total}, last {duration(ago_min)} earlier"


def see_all(episodes: Episodes) -> str:
    return f"All {len(episodes):,} lows"
