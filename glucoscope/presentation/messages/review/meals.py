"""Meals: by mealtime, by food, and one by one."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.amounts import carb_number, carbs, insulin
from glucoscope.presentation.messages.review.notation import NOTHING, Answer, Notation, paragraph
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
from glucoscope.review.glucose.episodes import EPISODE_MIN
from glucoscope.review.glucose.tagged_days import SPORT
from glucoscope.review.meals.foods import Food
from glucoscope.review.meals.grouping import DOSE_WITHIN_MIN, NOTE_WITHIN_MIN, SAME_MEAL_MIN, SMALLEST_MEAL_G, Timing
from glucoscope.review.meals.groups import FEWEST_TYPICAL_MEALS, MealGroup
from glucoscope.review.meals.mealtimes import MealHours, Mealtime
from glucoscope.review.meals.measures import AREA_MIN, BASELINE_MIN, LONGEST_GAP_MIN, PEAK_WITHIN_MIN, Unusable
from glucoscope.review.meals.review import LARGE_OVER_G, MEDIUM_FROM_G, Meals, Size

NamedGroups = Sequence[tuple[str, MealGroup]]

MEALTIME_NAMES = {
    Mealtime.BREAKFAST: N_("Breakfast"),
    Mealtime.LUNCH: N_("Lunch"),
    Mealtime.DINNER: N_("Dinner"),
    Mealtime.SNACK: N_("Snacks"),
}
TIMING_NAMES = {
    Timing.BEFORE: N_("Dose before the meal"),
    Timing.WITH: N_("Dose with the meal"),
    Timing.AFTER: N_("Dose after the meal"),
    Timing.NO_DOSE: N_("No dose recorded"),
}

_LONGEST_NAME = 60
_AFTER_MEALS = {
    Mealtime.BREAKFAST: N_("After breakfast you go from {start} to {end}."),
    Mealtime.LUNCH: N_("After lunch you go from {start} to {end}."),
    Mealtime.DINNER: N_("After dinner you go from {start} to {end}."),
    Mealtime.SNACK: N_("After a snack you go from {start} to {end}."),
}
_AFTER_DOSES = {
    Mealtime.BREAKFAST: N_("After doses at breakfast time you go from {start} to {end}."),
    Mealtime.LUNCH: N_("After doses at lunch time you go from {start} to {end}."),
    Mealtime.DINNER: N_("After doses at dinner time you go from {start} to {end}."),
    Mealtime.SNACK: N_("After doses at other hours you go from {start} to {end}."),
}
_SIZE_NAMES = {
    Size.SMALL: N_("Under {medium}"),
    Size.MEDIUM: N_("{medium} to {large}"),
    Size.LARGE: N_("Over {large}"),
}
_WHY_UNUSABLE = {
    Unusable.NO_BASELINE: N_("No sensor reading before it"),
    Unusable.GAP: N_("A gap in the readings"),
    Unusable.ANOTHER_MEAL: N_("Another meal within {window}"),
}


def after_mealtime(mealtime: Mealtime, group: MealGroup, from_doses: bool, notation: Notation) -> Answer:
    course = (_AFTER_DOSES if from_doses else _AFTER_MEALS)[mealtime]
    title = paragraph(
        _(course, start=notation.number(group.start.mgdl), end=notation.glucose(group.furthest.mgdl)),
        _outcomes(group, notation),
    )
    after = duration(group.furthest.minute)
    if group.falls:
        timing = _("The typical curve is lowest after {after}.", after=after)
    elif group.furthest.minute:
        timing = _("The typical curve is highest after {after}.", after=after)
    else:
        timing = _("The typical curve stays flat.")
    return Answer(title, paragraph(timing, _other_lows([group]), _too_few([group]), stand_in() if from_doses else ""))


def stand_in() -> str:
    return _("No meals are recorded, so the times of your boluses (mealtime doses) are used instead.")


def _outcomes(group: MealGroup, notation: Notation) -> str:
    counts = {"high": group.went_high, "meals": len(group), "limit": notation.number(group.target.high)}
    if not group.went_low:
        return _("{high:,} of {meals:,} went over {limit}, and none went low.", **counts)
    return _("{high:,} of {meals:,} went over {limit}, and {low:,} went low.", low=group.went_low, **counts)


def _other_lows(groups: Sequence[MealGroup]) -> str:
    lows = len({place for group in groups for place in group.left_out_lows})
    if not lows:
        return ""
    return ngettext(
        "A low also followed {n} meal that is not counted here.",
        "A low also followed {n} meals that are not counted here.",
        lows,
    )


def _too_few(groups: Sequence[MealGroup]) -> str:
    if all(len(group) >= FEWEST_TYPICAL_MEALS for group in groups):
        return ""
    return _("With fewer than {needed} meals, this may not be typical.", needed=FEWEST_TYPICAL_MEALS)


def left_out(meals: Meals) -> str:
    unusable = int((~meals.usable).sum())
    if not unusable:
        return ""
    return ngettext(
        "{n} meal cannot be measured and is not counted.", "{n} meals cannot be measured and are not counted.", unusable
    )


def latest_drawn(drawn: int) -> str:
    return _("Only the latest {drawn} meals get a thin line, but all of them count.", drawn=drawn)


def mealtime_groups(groups: Mapping[Mealtime, MealGroup]) -> NamedGroups:
    return [(_(MEALTIME_NAMES[mealtime]), group) for mealtime, group in groups.items()]


def hours_line(meal_hours: MealHours, notation: Notation) -> str:
    spans = {
        mealtime.value: f"{notation.clock(part.start_min)}–{notation.clock(part.end_min)}"
        for mealtime, part in meal_hours.parts.items()
    }
    return _("Breakfast is {breakfast}, lunch {lunch} and dinner {dinner}.", **spans)


def snack_rule(meals: Meals) -> str:
    if not meals.has_carbs:
        return _("Anything outside these hours is a snack.")
    return _(
        "Anything outside these hours, or with under {carbs} of carbs, is a snack.", carbs=carbs(meals.snack_under_g)
    )


def group_table(groups: NamedGroups, notation: Notation) -> tuple[list[str], list[list[str]]]:
    limit = notation.number(groups[0][1].target.high)
    header = [_("Which"), _("Meals"), _("Before"), _("After"), f">{limit}", _("Lows")]
    rows = [
        [
            short(name),
            format_number(len(group), ","),
            notation.number(group.start.mgdl),
            notation.number(group.furthest.mgdl),
            format_number(group.went_high, ","),
            format_number(group.went_low, ","),
        ]
        for name, group in groups
    ]
    return header, rows


def compared(groups: NamedGroups, notation: Notation) -> Answer:
    """Names the two that are furthest apart, of those with enough meals if there are two such."""
    typical = [named for named in groups if len(named[1]) >= FEWEST_TYPICAL_MEALS]
    ranked = sorted(typical if len(typical) > 1 else groups, key=lambda named: -named[1].change_mgdl)
    courses = [
        _(
            "{name}: from {start} to {end}.",
            name=short(name),
            start=notation.number(group.start.mgdl),
            end=notation.glucose(group.furthest.mgdl),
        )
        for name, group in [ranked[0], *ranked[1:][-1:]]
    ]
    unnamed = [group for _name, group in groups]
    if len(groups) == 1:
        caution = _("There are no other meals to compare with these.")
    else:
        caution = _("The meals may differ in other ways too.")
    return Answer(paragraph(*courses), paragraph(caution, _other_lows(unnamed), _too_few(unnamed)))


def size_name(size: Size) -> str:
    medium = carb_number if size is Size.MEDIUM else carbs  # a range names its unit once
    return _(_SIZE_NAMES[size], medium=medium(MEDIUM_FROM_G), large=carbs(LARGE_OVER_G))


def tag_name(tag: str, is_tagged: bool) -> str:
    return _("Days tagged “{tag}”", tag=shown_tag(tag)) if is_tagged else _("Other days")


def short(name: str) -> str:
    return name if len(name) <= _LONGEST_NAME else f"{name[: _LONGEST_NAME - 1]}…"


def foods(ranked: Sequence[Food], notation: Notation) -> Answer:
    if not ranked:
        return Answer(
            _("No foods to compare yet"),
            _("Add a few words to a meal, or import a food diary, to see which foods go with the largest rises."),
        )
    first = ranked[0]
    if not first.is_repeated:
        return Answer(
            _("Each food was eaten once only"),
            _("The same meal can act very differently on another day, so one meal tells you little."),
        )
    title = _(
        "“{food}” goes with your largest rise: typically {rise}",
        food=short(first.name),
        rise=notation.unit.format(first.rise_mgdl, signed=True),
    )
    behind = ngettext(
        "That is from {n} meal, with a rise of {spread}.",
        "That is from {n} meals, with rises of {spread}.",
        len(first.meals),
        spread=spread(first, notation),
    )
    rare = _("Foods with fewer than {needed} meals come last.", needed=first.repeats)
    return Answer(title, paragraph(behind, rare if ranked[-1].repeats < first.repeats else ""))


def spread(food: Food, notation: Notation) -> str:
    if not food.is_repeated:
        return _("once only")
    least, most = (notation.unit.number(mgdl) for mgdl in (food.least_mgdl, food.most_mgdl))
    return _("{least} to {most}", least=least, most=most)


def food_header() -> list[str]:
    # Translators: "Rise" is a noun: how far glucose went up. "Least to most" is of those rises.
    return [_("Food"), _("Rise"), _("Meals"), _("Least to most")]


def food_cells(food: Food, notation: Notation) -> list[str]:
    rise = notation.unit.number(food.rise_mgdl, signed=True)
    return [food.name, rise, format_number(len(food.meals), ","), spread(food, notation)]


def list_title(meals: Meals) -> str:
    usable = int(meals.usable.sum())
    if meals.from_doses:
        return ngettext(
            "{usable:,} of {n} mealtime dose can be measured",
            "{usable:,} of {n} mealtime doses can be measured",
            len(meals),
            usable=usable,
        )
    return ngettext(
        "{usable:,} of {n} meal can be measured", "{usable:,} of {n} meals can be measured", len(meals), usable=usable
    )


def meal_cells(meal: Any, notation: Notation) -> dict[str, str]:
    """For a row of the table of meals, by its columns' names."""
    no_low = _("No") if meal.usable else NOTHING
    return {
        "time": notation.moment(meal.time),
        "label": meal.label or NOTHING,
        "carbs": NOTHING if np.isnan(meal.carbs) else carbs(meal.carbs),
        "bolus": NOTHING if np.isnan(meal.bolus) else insulin(meal.bolus),
        "dose_after_min": _dose_timing(meal.timing, meal.dose_after_min),
        "baseline": notation.unit.number(meal.baseline),
        "peak": notation.unit.number(meal.peak),
        "glucose_2h": notation.unit.number(meal.glucose_2h),
        "low_after": _("Yes") if meal.low_after else no_low,
        "reason": "" if meal.usable else _(_WHY_UNUSABLE[meal.reason], window=duration(AREA_MIN)),
    }


def _dose_timing(timing: str, after_min: float) -> str:
    if timing == Timing.BEFORE:
        return _("{length} before", length=duration(-after_min))
    if timing == Timing.AFTER:
        return _("{length} after", length=duration(after_min))
    return _("With the meal") if timing == Timing.WITH else NOTHING


def curve_method() -> str:
    return _(
        "Each thin line is one meal, for {window} or until the next meal. The thick line is the typical curve: their "
        "median, or middle value. “Before” is where it starts, and “After” is its point furthest from that. "
        "The last two columns count the meals that went over your target, and those that went low. Went low means "
        "that a low of at least {low} began during the meal's line. A snack has under {carbs} of carbs, or under "
        "half of your median meal if that is less.",
        window=duration(PEAK_WITHIN_MIN),
        low=duration(EPISODE_MIN),
        carbs=carbs(SMALLEST_MEAL_G),
    )


def foods_method() -> str:
    return _(
        "A meal's rise is its highest glucose within {window}, minus the glucose at its start. A food's rise is the "
        "median (middle value) of the rises of its meals. Meals reach their highest point at different times, so "
        "the typical curve rises a little less than this. Words that always come together count as one food. The "
        "same meal can act very differently on another day, so foods eaten only once or twice come last.",
        window=duration(PEAK_WITHIN_MIN),
    )


def list_method(has_doses: bool) -> str:
    meals = _(
        "Entries within {same} of the first are one meal. A note within {note} adds its words. Glucose at the start "
        "is the average of the {before} before the meal. The peak (highest glucose) and any low are looked for over "
        "{window}, or until the next meal. A meal can be measured if its start is known, and the next {area} have no "
        "other meal and no gap in the readings over {gap}.",
        same=duration(SAME_MEAL_MIN),
        note=duration(NOTE_WITHIN_MIN),
        before=duration(BASELINE_MIN),
        window=duration(PEAK_WITHIN_MIN),
        area=duration(AREA_MIN),
        gap=duration(LONGEST_GAP_MIN),
    )
    doses = _(
        "Each of your own doses counts for the nearest meal within {within}. The timing is that of the nearest dose.",
        within=duration(DOSE_WITHIN_MIN),
    )
    return paragraph(meals, doses if has_doses else "")


def split_method() -> str:
    return _(
        "Each line is the median (middle value) of its meals. “Before” is where it starts, and “After” is its point "
        "furthest from that. The title names the two groups that differ most. A day with exercise has the tag "
        "“{sport}”.",
        sport=shown_tag(SPORT),
    )
