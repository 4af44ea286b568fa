"""Which columns and types of row of a general table tell of meals, exercise and notes."""

from glucoscope.readers.general import names
from glucoscope.readers.general.layout import MOST_ROW_TYPES, Layout
from glucoscope.readers.general.no_glucose import is_as_dense_as_a_sensor
from glucoscope.readers.roles import EVENT_MEANINGS, READING_ROLES, Meaning, Role
from glucoscope.readers.tables.numbers import is_number
from glucoscope.readers.tables.table import find_names


def assign_diary(layout: Layout, told: dict[str, Meaning]) -> None:
    _assign_type_column(layout)
    assign_event_types(layout, told)
    if not layout.having(Role.FOOD):
        layout.assign(Role.FOOD, *_food_columns(layout)[:1])
    has_events = bool(set(layout.row_types.values()) & set(EVENT_MEANINGS))
    if has_events:
        layout.assign(Role.NOTE, *_worded(layout, names.DESCRIPTION))
    elif not layout.having(Role.EXERCISE):
        layout.assign(Role.EXERCISE, *_exercise_columns(layout)[:1])
    if (has_events or layout.having(Role.EXERCISE)) and not layout.having(Role.DURATION):
        layout.assign(Role.DURATION, *layout.free(names.DURATION)[:1])


def assign_event_types(layout: Layout, told: dict[str, Meaning]) -> None:
    """The types of row that hold no value. One that is not known raises no question, but can be answered for."""
    if not layout.having(Role.TYPE):
        return
    texts = layout.table.peek(layout.first(Role.TYPE)).take(layout.dated_rows).distinct()
    told = {text.casefold(): meaning for text, meaning in told.items()}
    for text in [text for text in texts if text and text not in layout.row_types][:MOST_ROW_TYPES]:
        meaning = told.get(text.casefold(), names.event_meaning(text))
        if meaning in EVENT_MEANINGS:
            layout.row_types[text] = meaning
        elif names.meaning_of(text) is None and not names.says_when_tested(text):
            # The answer is remembered, so it must not rule out a reading or a dose that a later file has.
            layout.row_types[text] = Meaning.IGNORE


def _assign_type_column(layout: Layout) -> None:
    """In a log with no readings, one column may say which rows are food and which are exercise."""
    if layout.having(Role.TYPE, *READING_ROLES):
        return
    for index in layout.free(f"{names.ROW_TYPE}|activity|kategorie|catégorie|categoría"):
        texts = layout.cells(index).distinct()
        meanings = {names.event_meaning(text) for text in texts if not names.is_named(text, names.SLOT)}
        if len(texts) <= MOST_ROW_TYPES and meanings & {Meaning.MEAL, Meaning.EXERCISE}:
            layout.assign(Role.TYPE, index)
            return


def _food_columns(layout: Layout) -> list[int]:
    """The likeliest first."""
    named = _worded(layout, names.FOOD)
    if layout.having(*READING_ROLES):
        # Beside readings, "Meal" says when a test was made, and "Diet" is a study's arm.
        named = [index for index in named if not names.is_named(layout.title(index), "diet")]
        named = [index for index in named if not layout.cells(index).mostly(names.says_when_tested)]
        return [index for index in named if not is_as_dense_as_a_sensor(layout, index)]

    worded = _worded(layout, ".*")
    slots = [index for index in worded if layout.cells(index).mostly(lambda text: names.is_named(text, names.SLOT))]
    meals = _worded(layout, names.MEAL)
    has_nutrients = len(find_names(layout.table.header, names.MACRONUTRIENT)) > 1  # a watch counts calories alone
    # A log of doses may name the meal that each was for.
    has_only_slots = slots and not layout.has_data
    if not (has_nutrients or has_only_slots or layout.free(names.MEAL) or layout.having(Role.CARBS)):
        return named
    described = _worded(layout, f"name|item|product|{names.DESCRIPTION}")
    varied = [index for index in worded if slots and _is_more_varied(layout, index, slots[0])]
    dishes = [index for index in [*named, *described, *meals, *varied] if index not in slots]
    return [*dishes, *named, *meals, *(slots if has_only_slots else [])]


def _is_more_varied(layout: Layout, index: int, slots: int) -> bool:
    if names.is_named(layout.title(index), names.NEVER_FOOD):
        return False
    return len(set(layout.cells(index).sample())) >= len(set(layout.cells(slots).sample()))


def _exercise_columns(layout: Layout) -> list[int]:
    is_log = layout.free(names.DURATION) and not layout.has_data
    columns = _worded(layout, f"{names.EXERCISE}|activity(type)?" if is_log else names.EXERCISE)
    columns += [index for index in layout.free(names.EXERCISE_MINUTES) if layout.cells(index).holds_numbers]
    return [index for index in columns if not is_as_dense_as_a_sensor(layout, index)]


def _worded(layout: Layout, name: str) -> list[int]:
    return [index for index in layout.free(name) if layout.cells(index).mostly(_is_text)]


def _is_text(text: str) -> bool:
    return any(map(str.isalpha, text)) and not is_number(text)
