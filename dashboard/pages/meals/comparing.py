"""Two foods on one plot, and meals split by size, dose timing or tag."""

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice, Options
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, small_print, stack, table
from dashboard.pages.meals.chosen import meal_hours, usable_meals_if_any
from dashboard.pages.meals.foods import FIRST_FOOD, foods_by_key
from dashboard.pages.people.cohort import key_for
from glucoscope.core.arrays import Array
from glucoscope.presentation.figures.meals import MOST_OVERLAID_LINES, overlaid
from glucoscope.presentation.messages.review import meals as text
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.tagged_days import SPORT
from glucoscope.review.meals.mealtimes import Mealtime
from glucoscope.review.meals.review import Meals

_ALL = "all"
_MAIN = "main"
_SIZE = "size"
_TIMING = "timing"


def _mealtime_names(view: View) -> dict[str, str]:
    hours = meal_hours(view)

    def names() -> dict[str, str]:
        meals = view.review.meals.all
        eaten = meals.mealtimes(hours)[meals.usable]
        return {mealtime.value: _(text.MEALTIME_NAMES[mealtime]) for mealtime in Mealtime if mealtime in eaten}

    return view.shared(("mealtime names", hours), names)


def _food_names(view: View) -> dict[str, str]:
    return {key: text.short(food.name) for key, food in foods_by_key(view).items()}


def _foods_and_mealtimes(view: View) -> dict[str, str]:
    return _food_names(view) | _mealtime_names(view)


def _other_foods(view: View) -> dict[str, str]:
    first = view[FIRST]
    return {key: name for key, name in _foods_and_mealtimes(view).items() if key != first}


def _gentlest_food(view: View) -> str:
    first = view[FIRST]
    others = {key: food for key, food in foods_by_key(view).items() if key != first}
    return min(others, key=lambda key: (-others[key].repeats, others[key].rise_mgdl), default="")


def _meals_to_split(view: View) -> dict[str, str]:
    """Snacks are left out at first, since those that treat a low would pass for small meals."""
    mealtimes = _mealtime_names(view)
    main = {_MAIN: _("All but snacks")} if Mealtime.SNACK in mealtimes and len(mealtimes) > 1 else {}
    return main | {_ALL: _("All meals")} | mealtimes | _food_names(view)


def _splits(view: View) -> Options:
    """Only those that the data allow."""
    meals = view.review.meals.all
    splits = {}
    if meals.has_carbs:
        splits[_SIZE] = _("By size")
    if meals.has_doses and not meals.from_doses:
        splits[_TIMING] = _("By dose timing")
    return splits | {key_for(tag): _("By the tag “{tag}”", tag=shown_tag(tag)) for tag in meals.tagged}


FIRST = Choice(FIRST_FOOD, N_("First food or meal"), _foods_and_mealtimes, dropdown=True, cleared_by=(PERSON,))
SECOND = Choice(
    "other-food", N_("Second food or meal"), _other_foods, _gentlest_food, dropdown=True, cleared_by=(PERSON,)
)
SPLIT_OF = Choice("split-meals", N_("Which meals"), _meals_to_split, dropdown=True, cleared_by=(PERSON,))
SPLIT_BY = Choice("split-meals-by", N_("How to group them"), _splits, dropdown=True, cleared_by=(PERSON,))


def _marked(view: View, meals: Meals, key: str) -> Array:
    if key == _ALL:
        return meals.every
    if key == _MAIN:
        return meals.mealtimes(meal_hours(view)) != Mealtime.SNACK
    if food := foods_by_key(view).get(key):
        return meals.with_food(food)
    return meals.mealtimes(meal_hours(view)) == key


def _panel(view: View, groups: text.NamedGroups, controls: Node, with_meals: bool, note: str = "") -> Panel:
    notation = view.look.notation
    answer = text.compared(groups, notation)
    header, rows = text.group_table(groups, notation)
    body = stack(table(header, rows, answer.title), note and small_print(note))
    return Panel(answer.title, answer.text, overlaid(groups, view.look, with_meals), body, controls=controls)


@card("two-foods", N_("Side by side"), 6, height=290, method=text.curve_method)
def two_foods(view: View) -> Panel:
    meals = usable_meals_if_any(view)
    if meals is None or not view[SECOND]:
        return HIDDEN
    names = _foods_and_mealtimes(view)
    groups = [(names[key], meals.group(_marked(view, meals, key))) for key in (view[FIRST], view[SECOND])]
    has_more = any(len(group) > MOST_OVERLAID_LINES for _name, group in groups)
    flatter = _(
        "If meals reach their highest point at different times, the thick line rises less than they typically do."
    )
    note = paragraph(flatter, text.latest_drawn(MOST_OVERLAID_LINES) if has_more else "")
    return _panel(view, groups, [FIRST.widget(view), SECOND.widget(view)], with_meals=True, note=note)


def _split_groups(meals: Meals, by: str, among: Array) -> text.NamedGroups:
    if by == _SIZE:
        return [(text.size_name(size), group) for size, group in meals.by_size(among).items()]
    if by == _TIMING:
        return [(_(text.TIMING_NAMES[timing]), group) for timing, group in meals.by_timing(among).items()]
    tag = next(tag for tag in meals.tagged if key_for(tag) == by)
    return [(text.tag_name(tag, is_tagged), group) for is_tagged, group in meals.by_tag(tag, among).items()]


@card("meal-split", N_("What goes with a larger rise"), height=270, method=text.split_method)
def split(view: View) -> Panel:
    meals = usable_meals_if_any(view)
    if meals is None or not view[SPLIT_BY]:
        return HIDDEN
    controls = [SPLIT_OF.widget(view), SPLIT_BY.widget(view)]
    groups = _split_groups(meals, view[SPLIT_BY], _marked(view, meals, view[SPLIT_OF]))
    if not groups:
        return Panel(_("That is not recorded for these meals"), controls=controls, empty=True)
    tagging = _("Give some days a tag, such as “{tag}”, to compare those days too.", tag=shown_tag(SPORT))
    hint = "" if meals.tagged else tagging
    return _panel(view, groups, controls, with_meals=False, note=hint)
