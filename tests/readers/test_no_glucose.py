"""Food diaries, and tables that are about something else."""

import pytest

from glucoscope.readers.refusals import UnrelatedTableError
from tests.making import entries, zipped
from tests.readers.looking import asked, taken, timed

MEALS = [("2024-03-18 07:00", "meal", None), ("2024-03-18 12:00", "meal", None)]
DIARIES = {
    "words alone": ("Food", "Toast", "Soup"),
    "calories": ("Meal,Food,Calories", "Breakfast,Toast,180", "Lunch,Soup,240"),
    "an amount": ("Food Name,Amount", "Toast,80", "Soup,250"),
    "nutrients": ("Name,Protein,Fat,Sugar,Vitamin C", "Toast,4,3,6,5", "Soup,9,7,5,12"),
    "German": ("Lebensmittel,Menge,kcal", "Toast,80,180", "Soup,250,240"),
    "exchanges": ("Food,Carbs (BE)", "Toast,4", "Soup,3"),
    "a price": ("Food,Price", "Toast,4.5", "Soup,6.2"),
}
UNRELATED = {
    "a bank statement": timed("Description,Amount,Balance", "Shop,-12.50,110.20", "Pay,30.00,140.20"),
    "one with dates alone": "Date,Payee,Debit,Credit\n2024-03-18,Shop,12.50,\n2024-03-19,Work,,120.00\n",
    "one with two dates": "Started,Completed,Amount,Currency\n2024-03-18 07:00,2024-03-19 09:00,5.5,EUR\n",
    "one with types": timed("Type,Amount,Balance", "Manual,5.5,110", "Card,6.5,103.5"),
    "expenses": timed("Description,Amount", "Shop,5.50", "Bus,7.20"),
    "numbers that no glucose has": timed("x", -4, 12_000),
    "steps": timed("steps", 110, 120),
    "a watch": timed("Name,Calories", "Run,110", "Run,120"),
    "other blood tests": timed("Cholesterol (mg/dL),Ketones mg/dL", "110,4", "120,5"),
    "no numbers": timed("place,value", "here,", "there,"),
    "row numbers": ",time,place\n" + "".join(f"{row},2024-03-18 07:{row:02},here\n" for row in range(12)),
}


@pytest.mark.parametrize("name", DIARIES)
def test_a_diary_gives_its_meals_unasked(read, name):
    contents = read(timed(*DIARIES[name], minutes=300))
    assert entries(contents) == MEALS
    assert contents.subjects[0].rows.note.tolist() == ["Toast", "Soup"]


def test_a_diarys_carbs_carry_their_food_and_a_dish_names_no_person(read):
    dishes = ["Toast", "Soup", "Rice", "Figs", "Oats"] * 2
    rows = [f"Snack,{dish},{'' if dish == 'Soup' else 30}" for dish in dishes]
    (diary,) = read(timed("Meal,Name,Carbs (g)", *rows, minutes=60)).subjects
    assert diary.rows.sort_values("time").note.tolist() == dishes
    assert diary.rows.sort_values("time").kind.tolist() == ["carbs", "meal", "carbs", "carbs", "carbs"] * 2


def test_a_households_diary_keeps_its_people_apart(read):
    contents = read(timed("Meal,Name,Carbs (g)", *["Snack,Ann,30", "Snack,Bo,20"] * 2))
    assert [subject.name for subject in contents.subjects] == ["Ann", "Bo"]


@pytest.mark.parametrize("name", UNRELATED)
def test_a_table_about_something_else_is_refused_with_no_question(read, name):
    with pytest.raises(UnrelatedTableError, match="glucose, a dose or food"):
        read(UNRELATED[name])


def test_its_columns_can_still_be_named(read):
    content = timed("Amount,Balance", "5,110", "6,120")
    for among_several in (False, True):
        contents = read(content, glucose_column="Balance", only_if_asked=among_several)
        assert taken(contents) == [("sensor", 110), ("sensor", 120)]


def test_beside_readings_it_is_listed_and_is_no_fault(read):
    contents = read(zipped({"a.csv": timed("glucose", 110), "bank.csv": UNRELATED["a bank statement"]}))
    assert not contents.left_out.faults
    assert contents.left_out.notes()[0].startswith("export.csv › bank.csv: Not read.")


@pytest.mark.parametrize(
    "content",
    [
        timed("x", 5.5, 7.1),
        timed("x", 1.1, 1.4),
        timed("Food,sokeri", "Toast,110", "Soup,140", minutes=300),
        timed("Amount", 110, 120),
        timed("Place,Amount", *(f"Home,{value}" for value in range(100, 120))),
        timed("x,Protein,Carbs", *(f"{value},," for value in range(100, 120))),
    ],
)
def test_a_table_that_may_well_be_glucose_is_still_asked_about(read, content):
    assert asked(read, content).option.startswith("--column glucose=NAME")


def test_a_table_that_may_be_of_doses_is_asked_about_those(read):
    assert asked(read, timed("Dose", 4, 6)).option.startswith("--column insulin=NAME")


def test_beside_readings_a_meal_marker_is_no_meal(read):
    assert entries(read(timed("glucose,Meal", "110,Before meal"))) == [("2024-03-18 07:00", "meter", 110)]
