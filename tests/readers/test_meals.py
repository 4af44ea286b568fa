"""The words of meals, and exercise with its length."""

import json

import pytest

from glucoscope.readers.answers import Answers
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.readers.files import read_stored
from glucoscope.readers.paths import assemble
from tests.making import record_in, zipped
from tests.readers.looking import asked, timed


def diary(record):
    """Kind, grams or minutes, and words."""
    rows = record.events("carbs", "meal", "exercise", "note")
    amounts = rows.value.fillna(rows.duration_min).fillna(0)
    return sorted(zip(rows.kind, amounts, rows.note, strict=True))


def as_json(*records):
    return json.dumps(records)


def treatment(clock, event, **fields):
    return {"eventType": event, "created_at": f"2024-03-18T{clock}+01:00", **fields}


def tidepool(hour, kind, **fields):
    return {"type": kind, "time": f"2024-03-18T{hour}:00:00Z", "timezoneOffset": 0, "uploadId": "a", **fields}


def libre(clock, record_type, grams="", note=""):
    return f"Libre,1,2024-03-18 {clock},{record_type},,,,,,{grams},,,,{note},,,,,\n"


def mysugr(hour, grams="", food="", minutes="", sport=""):
    return f"2024-03-18,{hour}:00:00,,,,,,,,,,{grams},{food},{minutes},,{sport},,,Home\n"


LIBRE = (
    "Device,Serial,Timestamp,Record Type,Historic mg/dL,Scan mg/dL,Rapid flag,Rapid (units),Food flag,Carbs (grams),"
    "Carbs (servings),Long flag,Long (units),Notes,Strip mg/dL,Ketone mmol/L,Meal (units),Fix (units),Change (units)\n"
)
CLARITY = (
    "Index,Timestamp (YYYY-MM-DDThh:mm:ss),Event Type,Event Subtype,Glucose Value (mg/dL),Insulin Value (u),"
    "Carb Value (grams),Duration (hh:mm:ss)\n"
)
MYSUGR = "Date,Time,Tags,Glucose (mg/dL),a,b,c,d,e,f (%),g,Carbs (Grams),Meal,Minutes,h,Activity,i,Note,Location\n"
NUTRISENSE = """class,value,time,length,photo_url,description,occurred_at,body,updated_at,started_at,ended_at
GlucoseMeasurement,94,,,,,2024-03-18 07:00,,,,
GlucoseMeasurement,98,,,,,2024-03-18 07:15,,,,
StepCountMeasurement,640,,,,,2024-03-18 07:20,,,,
Meal,,lunch,,,Soup,2024-03-18 12:00,,,,
ExerciseActivity,,,2700,,Run,2024-03-18 17:00,,,2024-03-18 17:00,2024-03-18 17:45
JournalEntry,,,,,,2024-03-18 20:00,Tired,,,
"""
APPLE = """<?xml version="1.0"?><HealthData>
<Record type="HKQuantityTypeIdentifierDietaryCarbohydrates" unit="g" startDate="2024-06-18 08:00:00 +0100" value="30">
<MetadataEntry key="HKFoodType" value="Toast"/></Record>
<Workout workoutActivityType="HKWorkoutActivityTypeTableTennis" startDate="2024-01-18 17:00:00 +0100"
 endDate="2024-01-18 17:45:00 +0100"><WorkoutStatistics startDate="a" startDate="b"/></Workout>
</HealthData>"""

TOAST = ("carbs", 30, "Toast")
RUN = ("exercise", 45, "Run")
SOUP = ("meal", 0, "Soup")
TIRED = ("note", 0, "Tired")
FILES = {
    "LibreView": (
        LIBRE
        + libre("08:00", 5, 30)
        + libre("12:00", 5)
        + libre("08:00", 6, note="Toast")
        + libre("12:00", 6, note="Soup")
        + libre("17:00", 6, note="Exercise")
        + libre("17:00", 6, note="Run")
        + libre("20:00", 6, note="Tired"),
        [TOAST, ("exercise", 0, "Run"), SOUP, TIRED],
    ),
    "Clarity": (
        CLARITY + "1,2024-03-18T07:00:00,EGV,,100,,,\n2,2024-03-18T08:00:00,Carbs,Toast,,,30,\n"
        "3,2024-03-18T12:00:00,Meal,Soup,,,,\n4,2024-03-18T17:00:00,Exercise,Run,,,,0:45:00\n",
        [TOAST, RUN, SOUP],
    ),
    "mySugr": (
        MYSUGR + mysugr("08", 30, "Toast") + mysugr(12, food="Soup") + mysugr(17, minutes=45, sport="Run"),
        [TOAST, RUN, SOUP],
    ),
    "Nightscout": (
        as_json(
            treatment("08:00:00", "Carb Correction", carbs=30),
            treatment("08:00:01", "Carb Correction", carbs=30, notes="Toast"),
            treatment("10:00:00", "Meal Bolus", carbs=40, notes="Normal bolus with wizard."),
            treatment("12:00:00", "Carb Correction", foodType="Soup", notes="Tired"),
            treatment("17:00:00", "Exercise", duration=45, notes="Run"),
        ),
        [TOAST, ("carbs", 40, ""), RUN, SOUP, ("note", 0, "Normal bolus with wizard."), TIRED],
    ),
    "Tidepool": (
        as_json(
            tidepool("08", "food", name="Toast", nutrition={"carbohydrate": {"net": 30, "units": "grams"}}),
            tidepool(12, "food", name="Soup"),
            tidepool(15, "physicalActivity", name="Run", duration={"value": 2700, "units": "seconds"}),
            tidepool(17, "physicalActivity", name="Run", duration=45 / 1440),
            tidepool(19, "physicalActivity", name="Run", duration="0:45:00"),
        ),
        [TOAST, RUN, RUN, RUN, SOUP],
    ),
    "Nutrisense": (NUTRISENSE, [RUN, SOUP, TIRED]),
    "Apple Health": (APPLE, [TOAST, ("exercise", 45, "Table tennis")]),
    "T1D-UOM": (
        "meal_ts,meal_type,meal_tag,carbs_g\n18/03/2024 08:00,Breakfast,Toast,30\n18/03/2024 12:00,Lunch,Soup,0\n",
        [TOAST, SOUP],
    ),
    "one value column": (
        timed(
            "type,value,unit,comment",
            *("glucose,100,mg/dL,", "carbs,30,g,Toast", "Food,Soup,,", "Workout,0.75,h,Run", "Note,,,Tired"),
            *("glucose,110,mg/dL,", "glucose,120,mg/dL,"),
        ),
        [TOAST, RUN, SOUP, TIRED],
    ),
    "a log with no readings": (
        timed("Activity,Comment,Duration", "Food,Soup,", "Exercise,Run,45 min", "Sleep,,8 h", "Note,Tired,"),
        [RUN, SOUP, TIRED],
    ),
    "columns beside readings": (
        timed("glucose,carbs,food,sport", "100,30,Toast,no", "110,,Soup,", "120,,none,Run", minutes=200),
        [TOAST, ("exercise", 0, "Run"), SOUP],
    ),
    "minutes of exercise": (timed("glucose,Exercise (min)", "100,0", "110,45"), [("exercise", 45, "")]),
    "a list of workouts": (timed("Activity,Duration (s)", "Run,2700"), [RUN]),
    "Swedish": (timed("Mat,Kolhydrater (g)", "Toast,30", "Soup,", minutes=200), [TOAST, SOUP]),
    "unknown headings": (
        timed("Quand,Où,Quoi", "Déjeuner,,Soup", "Dîner,,Tea", minutes=200),
        [SOUP, ("meal", 0, "Tea")],
    ),
    "carbs and a description": (timed("Carbs,Description", "30,Toast"), [TOAST]),
    "a study's arm": (timed("glucose,diet", "100,vegan", "110,vegan"), []),
    "the last meal on every row": (timed("glucose,food", *["100,Soup"] * 20), []),
}


@pytest.mark.parametrize("name", FILES)
def test_words_and_lengths_are_read_and_survive_the_plain_table(read, name):
    content, expected = FILES[name]
    contents = read(content)
    assert not contents.left_out.faults
    record = record_in(contents)
    assert diary(record) == expected
    assert diary(record_in(read(to_csv(plain_table(record))))) == expected


def test_a_row_type_or_a_column_can_be_said_to_be_food(read):
    content = timed("type,value,unit,comment", "glucose,100,mg/dL,", "Meal,450,,Soup", "Lauf,,,Run", "Memo,,,Tired")
    question = asked(read, content)
    assert {row.text: row.count for row in question.row_types} == {"glucose": 1, "Meal": 1, "Lauf": 1, "Memo": 1}
    answers = Answers.of(row_types={"Meal": "meal", "Lauf": "exercise", "Memo": "note"})
    assert diary(record_in(read(content, layouts=answers.layouts))) == [("exercise", 0, "Run"), SOUP, TIRED]
    answers = Answers.of(columns={"food": "x"})
    assert diary(record_in(read(timed("x", "Soup"), layouts=answers.layouts))) == [SOUP]


def test_a_type_of_reading_with_no_value_in_this_file_is_not_answered_for(read):
    question = asked(read, timed("type,value,unit", "sensor,100,mg/dL", "Meal,450,", "calibration,,"))
    assert [row.text for row in question.row_types] == ["sensor", "Meal"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_meal_or_exercise_in_two_files_keeps_its_words_and_length(read, order):
    header = "kind,value,duration_min,note"
    bare = read(timed(header, "carbs,30,,", "exercise,,,run", "meal,,,Soup"), "pump.csv")
    worded = read(timed(header, "carbs,30,,Toast", "exercise,,45,Long run", "meal,,,Tea"), "diary.csv")
    subjects = [*bare.subjects, *worded.subjects][::order]
    both = ", ".join(["Soup", "Tea"][::order])
    assert diary(assemble("Test", subjects)) == [TOAST, ("exercise", 45, "Long run"), ("meal", 0, both)]


@pytest.mark.parametrize("time", ["2024-03-18T17:00:00Z", "03/04/2024 17:00", "2024-03-18 17:00,2024-03-18 18:00"])
def test_a_stored_archive_still_opens_if_its_list_of_workouts_leaves_a_question(tmp_path, time):
    path = tmp_path / "export.zip"
    workouts = f"{'from,to' if ',' in time else 'time'},Sport\n{time},Run\n"
    path.write_bytes(zipped({"a.csv": timed("glucose", 100, 110), "b.csv": workouts}))
    contents = read_stored(path, Answers(), path.name)
    assert contents.subjects[0].rows.value.tolist() == [100, 110]
    assert len(contents.left_out.faults) == 1
