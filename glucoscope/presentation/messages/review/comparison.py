"""Before and after: two periods set against each other."""

import math
from dataclasses import dataclass

from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.presentation.messages.amounts import carb_decimals, carb_unit_name, carb_value
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    paragraph,
    precise_percent,
    signed,
)
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.changes.before_after import CIRCUMSTANCES, OUTCOMES, BeforeAfter, Measure
from glucoscope.review.changes.effects import FEWEST_DAYS, Effect, Verdict
from glucoscope.review.glucose.ranges import rounded_share

BAD_WEEKS = N_(
    "People often change something after bad weeks, and bad weeks often get better anyway. "
    "So a difference may have another cause than the change."
)

_GLUCOSE = (Measure.MEAN, Measure.MEAL_RISE)
_SHARES = (Measure.IN_RANGE, Measure.LOW, Measure.WEAR)
_DECIMALS = {Measure.IN_RANGE: 0, Measure.LOW: 1, Measure.LOWS_A_WEEK: 1, Measure.WEAR: 0}
_LABELS = {
    Measure.MEAN: N_("Average glucose"),
    Measure.IN_RANGE: N_("Time in range"),
    Measure.LOW: N_("Time below range"),
    Measure.LOWS_A_WEEK: N_("Lows a week"),
    Measure.MEAL_RISE: N_("Rise after a meal"),
    Measure.WEAR: N_("Time with readings"),
    Measure.CARBS: N_("Carbs a day"),
}
_FINGERSTICK_LABELS = _LABELS | {Measure.IN_RANGE: N_("Readings in range"), Measure.LOW: N_("Readings below range")}
_MOVES = {
    Measure.MEAN: N_("Average glucose went from {before} to {after}."),
    Measure.IN_RANGE: N_("Time in range went from {before} to {after}."),
    Measure.LOW: N_("Time below range went from {before} to {after}."),
    Measure.LOWS_A_WEEK: N_("Lows went from {before} to {after} a week."),
    Measure.MEAL_RISE: N_("The rise after a meal went from {before} to {after}."),
    Measure.WEAR: N_("The time with readings also changed, from {before} to {after}."),
    Measure.CARBS: N_("Carbs also changed, from {before} to {after} a day."),
}
_FINGERSTICK_MOVES = _MOVES | {
    Measure.IN_RANGE: N_("Readings in range went from {before} to {after}."),
    Measure.LOW: N_("Readings below range went from {before} to {after}."),
}
_VERDICTS = {
    # Translators: of a figure, after a change.
    Verdict.HIGHER: N_("Higher"),
    # Translators: of a figure, after a change.
    Verdict.LOWER: N_("Lower"),
    Verdict.UNCLEAR: N_("No clear change"),
    Verdict.TOO_FEW: N_("Too few days"),
}
_MOST_MOVES_IN_A_TITLE = 2
_LOWS_FIRST = (Measure.LOWS_A_WEEK, Measure.IN_RANGE, Measure.MEAN, Measure.MEAL_RISE, Measure.LOW)


@dataclass(frozen=True)
class EffectLine:
    label: str
    unit: str
    before: str
    after: str
    difference: str
    interval: str
    verdict: str
    is_clear: bool
    difference_with_unit: str


def effect_lines(compared: BeforeAfter, measures: tuple[Measure, ...], notation: Notation) -> list[EffectLine]:
    return [_line(compared, measure, effect, notation) for measure, effect in compared.effects(measures).items()]


def effect_table(compared: BeforeAfter, notation: Notation) -> list[list[str]]:
    """What, before, after, the difference, its interval and the verdict."""
    return [
        [with_unit(line.label, line.unit), line.before, line.after, line.difference, line.interval, line.verdict]
        for line in effect_lines(compared, tuple(Measure), notation)
    ]


def verdict(compared: BeforeAfter, notation: Notation) -> Answer:
    if compared.overlaps:
        return Answer(_("The two periods overlap, so we cannot tell whether a difference is chance."))
    effects = compared.effects(OUTCOMES)
    if all(effect.verdict is Verdict.TOO_FEW for effect in effects.values()):
        return Answer(_("There are too few days to tell yet."), _days_needed(compared))
    moves = clear_moves(compared, _LOWS_FIRST, notation)
    if not moves:
        return Answer(
            _("No clear difference between the two periods."),
            paragraph(_("A smaller difference could still be there."), *clear_moves(compared, CIRCUMSTANCES, notation)),
        )
    text = paragraph(_("That is unlikely to be chance."), *clear_moves(compared, CIRCUMSTANCES, notation))
    return Answer(paragraph(*moves[:_MOST_MOVES_IN_A_TITLE]), text)


def clear_moves(compared: BeforeAfter, measures: tuple[Measure, ...], notation: Notation) -> list[str]:
    """A sentence for each figure that differs beyond chance."""
    sentences = _MOVES if compared.has_sensor else _FINGERSTICK_MOVES
    moves = []
    for measure, effect in compared.effects(measures).items():
        if effect.beyond_chance:
            line = _line(compared, measure, effect, notation)
            moves.append(_(sentences[measure], before=line.before, after=f"{line.after} {line.unit}".strip()))
    return moves


def periods(compared: BeforeAfter, notation: Notation) -> str:
    before, after = (notation.period(side.period) for side in compared.sides)
    return _("This compares {after} with {before}.", before=before, after=after)


def method() -> str:
    return paragraph(
        _(
            "Each figure is worked out day by day. “Probably” gives the 95% interval of the difference. It comes from "
            "how much the days vary, and is made wider because one day is often like the next. A figure is called "
            "higher or lower only if its whole interval is on one side of zero."
        ),
        _(
            "Each period needs {days} days with {wear}% of their readings. With five figures, one may look different "
            "by chance.",
            days=FEWEST_DAYS,
            wear=ENOUGH_WEAR,
        ),
        _(
            "Lows a week are the sensor's lows, for each week of readings. The rise is the average of the meals that "
            "can be measured. The chart shows each period's middle value (median) and the middle half of its readings."
        ),
    )


def _days_needed(compared: BeforeAfter) -> str:
    effect = compared.effect(Measure.IN_RANGE)
    return _(
        "Each period needs {needed} days with enough readings. There are {before} before and {after} after.",
        needed=FEWEST_DAYS,
        before=effect.days_before,
        after=effect.days_after,
    )


def _line(compared: BeforeAfter, measure: Measure, effect: Effect, notation: Notation) -> EffectLine:
    """The difference is that of the two rounded figures, so that it can be checked by eye."""
    is_glucose = measure in _GLUCOSE
    is_carbs = measure is Measure.CARBS
    decimals = notation.unit.decimals if is_glucose else carb_decimals(0) if is_carbs else _DECIMALS[measure]

    def converted(value: float) -> float:
        if is_carbs:
            return carb_value(value)
        return float(notation.unit.convert(value)) if is_glucose else value

    def rounded(value: float) -> float:
        if measure is Measure.WEAR:
            return math.floor(value + 1e-6)  # as everywhere
        return rounded_share(value) if measure in _SHARES else round(converted(value), decimals)

    def shown(value: float) -> str:
        if math.isnan(value):
            return NOTHING
        if measure in _SHARES:
            return (
                precise_percent(value)
                if rounded(value) == 0 < value and measure is not Measure.WEAR
                else format_percent(rounded(value), "g")
            )
        return format_number(rounded(value), f"z.{decimals}f").replace("-", "−")

    def limit(value: float) -> str:
        """With one more decimal where rounding would hide its side of zero."""
        value = converted(value)
        return signed(value, decimals + (round(value, decimals) == 0)).replace("±", "")

    unit = notation.unit.value if is_glucose else carb_unit_name() if is_carbs else ""
    difference = difference_with_unit = interval = ""
    if not math.isnan(effect.difference):
        change = round(rounded(effect.after) - rounded(effect.before), 1)
        difference = signed(change, decimals if change == int(change) else 1)
        difference_with_unit = _points(difference, change) if measure in _SHARES else f"{difference} {unit}".strip()
    if effect.verdict is not Verdict.TOO_FEW:
        interval = _("{low} to {high}", low=limit(effect.low95), high=limit(effect.high95))
    return EffectLine(
        label=_((_LABELS if compared.has_sensor else _FINGERSTICK_LABELS)[measure]),
        unit=unit,
        before=shown(effect.before),
        after=shown(effect.after),
        difference=difference,
        interval=interval,
        verdict=_("Not tested") if compared.overlaps else _(_VERDICTS[effect.verdict]),
        is_clear=effect.beyond_chance,
        difference_with_unit=difference_with_unit,
    )


def _points(difference: str, change: float) -> str:
    # gettext counts in whole numbers, and a fraction takes the plural.
    count = abs(int(change)) if change == int(change) else 2
    # Translators: percentage points.
    return ngettext("{difference} point", "{difference} points", count, difference=difference)


def with_unit(label: str, unit: str) -> str:
    return f"{label}, {unit}" if unit else label
