import pytest

from glucoscope.core.errors import GlucoscopeError, UnreadableError
from glucoscope.readers.answers import Answers, LayoutAnswer
from glucoscope.readers.roles import Meaning, Role
from tests.making import zipped
from tests.readers.looking import asked, taken, timed, times, workbook_of

TRACE = [("sensor", 110), ("sensor", 120)]


def answering(**keywords):
    return vars(Answers.of(**keywords))


@pytest.mark.parametrize(
    "title",
    [
        "glucose",
        "gl",
        "SensorGlucose",
        "Dexcom GL",
        "Blutzucker",
        "Measurement(mg/dL)",
        "mg/dL",
        "Sugar (mg/dL)",
        "血糖",
    ],
)
def test_a_glucose_name_or_unit_is_evidence(read, title):
    assert taken(read(timed(title, 110, 120))) == TRACE


def test_a_unit_in_the_cells_or_beside_them_is_evidence(read):
    assert taken(read(timed("x", "110 mg/dL", "120 mg/dL"))) == TRACE
    assert taken(read(timed("value,units", "110,mg/dL", "120,mg/dL"))) == TRACE


@pytest.mark.parametrize(
    "title",
    [
        *("value", "Sugar", "Glucose (g)"),
        *("Target BG (mg/dL)", "Average glucose", "Glucose rate of change (mg/dL/min)", "Glycemic index"),
    ],
)
def test_other_numbers_never_become_glucose_unasked(read, title):
    question = asked(read, timed(title, 110, 120))
    assert question.option == f"--column glucose=NAME (one of: {title})"
    assert question.keyword == f'columns={{"glucose": NAME}} (one of: {title})'
    assert taken(read(timed(title, 110, 120), glucose_column=title)) == TRACE


def test_a_table_with_no_header_is_asked_about_and_not_remembered(read):
    content = "2024-03-18 07:00,110\n2024-03-18 07:05,120\n"
    question = asked(read, content)
    assert question.layout == ""
    assert taken(read(content, layouts=question.choices[0].value)) == TRACE


def test_a_food_diary_gives_its_carbs_and_lists_the_rest(read):
    contents = read(timed("Carbs (g),Net carbs (g),Sugars (g),Glucose,Fructose", "56,50,12,6,5"))
    assert taken(contents) == [("carbs", 56)]
    assert contents.left_out.columns == {"export.csv": ["Net carbs (g)", "Sugars (g)", "Glucose", "Fructose"]}


def test_doses_beside_numbers_that_could_be_glucose_are_asked_about(read):
    assert asked(read, timed("sokeri,bolus", "110,4")).choices[0].meaning == "sokeri: 110"
    assert taken(read(timed("weight,bolus", "110,4"))) == [("bolus", 4)]


COLUMNS = {
    "two doses": ("meal_bolus,correction_bolus", "2,2", [("bolus", 2), ("bolus", 2)]),
    "a total": ("bolus,meal bolus,correction bolus", "6,4,2", [("bolus", 6)]),
    "a total of all kinds": ("rapid,Lantus,insulin", "4,18,22", [("bolus", 4), ("long_acting", 18)]),
    "what was asked for": ("bolus requested,bolus delivered", "6,4", [("bolus", 4)]),
    "exchanges": ("insulin,Kohlenhydrate (BE)", "3,4", [("insulin", 3)]),
    "a rate": ("basal (U/h),carbs,carb ratio", "0.8,40,10", [("basal_rate", 0.8), ("carbs", 40)]),
    "a product": ("insulin,insulin type", "18,Tresiba", [("long_acting", 18)]),
    "fast and slow": ("fast_insulin,slow_insulin,longitude", "4,18,1.5", [("bolus", 4), ("long_acting", 18)]),
    "a translated kind": ("insulin,insulin type", "18,Lang wirkend", [("long_acting", 18)]),
    "a premix": ("insulin,insulin type", "18,Humalog Mix 75/25", [("insulin", 18)]),
    "one basal a day": ("insulin,type", "18,basal", [("long_acting", 18)]),
    "words": ("Medication", '"Lantus 14 U, Vitamin D 400 IU, Fiasp: 2,5 IU"', [("bolus", 2.5), ("long_acting", 14)]),
    "words after": ("Medication", "4u Humalog", [("bolus", 4)]),
    "a drip": ("Insulin dose - s.c.,Insulin dose - i.v.", '"Novolin R, 6 IU","Novolin R 12 IU"', [("bolus", 6)]),
}


@pytest.mark.parametrize("name", COLUMNS)
def test_each_dose_counts_once(read, name):
    header, row, expected = COLUMNS[name]
    assert sorted(taken(read(timed(header, row)))) == expected


@pytest.mark.parametrize(
    ("header", "row", "option"),
    [
        ("glucose,bolus,insulin", "110,4,9", "--column insulin=NAME or --column ignore=NAME"),
        ("glucose,total bolus,meal bolus", "110,9,4", "--column bolus=NAME"),
        ("glucose,carbs,carbs eaten", "110,40,30", "--column carbs=NAME"),
        ("BG,CGM", "110,120", "--column glucose=NAME"),
    ],
)
def test_columns_that_may_or_may_not_repeat_each_other_are_asked_about(read, header, row, option):
    assert asked(read, timed(header, row)).option.startswith(option)


def test_a_column_can_be_ignored_by_name(read):
    contents = read(timed("glucose,bolus,insulin", "110,4,9"), **answering(columns={"ignore": "Insulin"}))
    assert taken(contents) == [("meter", 110), ("bolus", 4)]
    assert contents.left_out.columns == {"export.csv": ["insulin"]}


def test_a_doses_type_marks_the_automatic_and_leaves_out_priming_and_pumped_basal(read):
    rows = ["4,Standard", "0.5,Automatic Bolus/Correction", "9,Prime", *["0.1,basal"] * 4]
    contents = read(timed("insulin,BolusType", *rows))
    assert taken(contents) == [("insulin", 4), ("bolus", 0.5)]
    assert contents.subjects[0].rows.query("detail == 'automatic'").value.tolist() == [0.5]
    assert sum(contents.left_out.counts().values()) == 5


@pytest.mark.parametrize("header", ["CGM (mg / dl),CBG (mg / dl)", "Sensor Glucose,BG Reading", "glucose,fingerstick"])
@pytest.mark.parametrize("names_the_trace", [False, True])
def test_sensor_and_fingerstick_columns_are_both_kept(read, header, names_the_trace):
    answers = {"glucose_column": header.split(",")[0]} if names_the_trace else {}
    assert taken(read(timed(header, "110,", "120,131"), **answers)) == [*TRACE, ("meter", 131)]


def test_one_reading_in_two_units_counts_once(read):
    assert taken(read(timed("glucose mmol/L,glucose mg/dL", "6.1,110", "6.7,120"))) == TRACE


def test_two_sensors_in_one_table_are_two_devices(read):
    columns = [("sensor", "Libre GL"), ("sensor", "Dexcom GL")]
    contents = read(timed("Libre GL,Dexcom GL", "100,110", "105,120"), **answering(columns=columns))
    assert contents.subjects[0].rows.groupby("device").value.sum().to_dict() == {"Libre GL": 205, "Dexcom GL": 230}


ROW_TYPES = {
    "class": (
        "class,value",
        ["GlucoseMeasurement,110", "GlucoseMeasurement,120", "StepCountMeasurement,640", "BloodGlucoseMeasurement,99"],
        [*TRACE, ("meter", 99)],
    ),
    "type": (
        "glucose,type",
        ["110,cgm", "120,cgm", "99,manual", "98,directRead"],
        [*TRACE, ("meter", 99), ("scan", 98)],
    ),
    "an unnamed type": ("glucose,how", ["110,CGM", "120,CGM", "99,Calibration"], [*TRACE, ("meter", 99)]),
    "everything": (
        "type,value,unit",
        ["glucose,110,mg/dL", "glucose,120,mg/dL", "carbs,45,g", "carbs,4,BE", "Bolus,4,U", "Ketone,1.2,mmol/L"],
        [*TRACE, ("carbs", 45), ("bolus", 4)],
    ),
    "units alone": ("value,unit", ["110,mg/dL", "120,mg/dL", "4,U", "80,kg"], [*TRACE, ("insulin", 4)]),
    "when tested": ("glucose,type", ["110,Before meal", "120,", "100,Control solution"], TRACE),
    "about the person": ("glucose,type", ["110,T1D", "120,T1D"], TRACE),
    "events with their own columns": ("glucose,event,carbs", ["110,,", "120,Carbs,30"], [*TRACE, ("carbs", 30)]),
    "a name that is a type": ("name,value", ["glucose,110", "glucose,120"], TRACE),
}


@pytest.mark.parametrize("name", ROW_TYPES)
def test_a_column_that_says_what_the_row_is_decides(read, name):
    header, rows, expected = ROW_TYPES[name]
    contents = read(timed(header, *rows))
    assert taken(contents) == expected
    assert contents.subjects[0].name == "export"
    assert len(set(contents.subjects[0].rows.line)) + sum(contents.left_out.counts().values()) == len(rows)


def test_a_row_of_totals_raises_no_question_and_a_stopped_pump_is_a_rate(read):
    contents = read(timed("type,value,basal rate", "sgv,110,0.8 U/h", "sgv,120,suspended") + "Total,,230,\n")
    assert taken(contents) == [TRACE[0], ("basal_rate", 0.8), TRACE[1], ("basal_rate", 0)]
    assert sum(contents.left_out.counts().values()) == 1


def test_a_type_of_row_that_cannot_be_placed_is_asked_about(read):
    content = timed("type,value", "sgv,110", "sgv,120", "XQ,45", "XQ,30")
    question = asked(read, content)
    assert question.text == "What are the rows whose “type” is “XQ”?"
    assert "--row-type" in question.option and "row_types=" in question.keyword
    assert [(row.text, row.count, row.examples, row.meaning) for row in question.row_types] == [
        ("sgv", 2, "110, 120", Meaning.SENSOR),
        ("XQ", 2, "45, 30", None),
    ]
    assert taken(read(content, **answering(row_types={"xq": "carbs"}))) == [*TRACE, ("carbs", 45), ("carbs", 30)]


def test_an_answer_holds_for_its_layout_and_no_other(read):
    question = asked(read, timed("a,b", "110,4", "120,"))
    assert [(column.title, column.cells, column.in_doubt) for column in question.columns[1:]] == [
        ("a", ("110", "120"), True),
        ("b", ("4", ""), True),
    ]
    answer = LayoutAnswer({"time": Role.TIME, "a": Role.SENSOR, "b": Role.BOLUS}).as_text(question.key)
    contents = read(timed("A,B", "90,2"), layouts=answer)
    assert (taken(contents), contents.used) == ([("sensor", 90), ("bolus", 2)], {"layouts"})
    assert asked(read, timed("a,c", "110,4"), layouts=answer).layout != question.layout


def test_an_answer_about_columns_applies_only_to_the_tables_that_ask(read):
    files = {"a.csv": timed("glucose,value", "110,7", "120,8"), "b.csv": timed("value,glucose_flag", "90,1", "95,1")}
    files["c.csv"] = timed("CGM", 130, 140)
    contents = read(zipped(files), glucose_column="value")
    assert [subject.rows.value.sum() for subject in contents.subjects] == [230, 185, 270]
    assert "was not used" in contents.left_out.remarks[0]


def test_a_unit_given_for_several_files_applies_only_where_it_is_open(read):
    assert taken(read(timed("glucose", 110, 120), unit="mmol/L", only_if_asked=True)) == TRACE
    assert read(timed("glucose", 5, 6, 40), unit="mmol/L", only_if_asked=True).used == {"unit"}


def test_a_name_that_the_only_table_lacks_is_refused(read):
    with pytest.raises(UnreadableError, match="no column called “glucos”"):
        read(timed("glucose", 110), glucose_column="glucos")


@pytest.mark.parametrize(
    "keywords",
    [{"unit": "g"}, {"date_order": "x"}, {"columns": {"x": "a"}}, {"row_types": {"a": "x"}}, {"timezone": "Atlantis"}],
)
def test_an_answer_that_means_nothing_is_refused(keywords):
    with pytest.raises(GlucoscopeError, match=r"must be|one of|not a time zone"):
        Answers.of(**keywords)


TIMES = {
    "AM or PM": (
        "Date,Time,AM/PM,Glucose\n2024-03-18,12:30,PM,200\n2024-03-19,12:15,AM,60\n",
        ["2024-03-18 12:30", "2024-03-19 00:15"],
    ),
    "a diary": (
        "Date,Breakfast time,Breakfast glucose,Dinner time,Dinner glucose\n2024-03-18,07:00,110,18:00,200\n",
        ["2024-03-18 07:00", "2024-03-18 18:00"],
    ),
    "a diary with the times after": (
        "Date,BG 1,Time 1,BG 2,Time 2\n2024-03-18,110,07:00,200,18:00\n",
        ["2024-03-18 07:00", "2024-03-18 18:00"],
    ),
    "an offset beside UTC": ("time,timezoneOffset,glucose\n2024-03-18T07:00:00Z,120,110\n", ["2024-03-18 09:00"]),
    "an offset in hours": ("time (UTC),tz,glucose\n2024-03-18 07:00,-5,110\n", ["2024-03-18 02:00"]),
    "an offset in seconds": ("epoch,offset,glucose\n1710745200,19800,110\n", ["2024-03-18 12:30"]),
    "an offset as text": ("time,offset,glucose\n2024-03-18T07:00Z,+05:30,110\n", ["2024-03-18 12:30"]),
    "a zone beside UTC": ("time,timezone,glucose\n2024-03-18T07:00Z,Asia/Tokyo,110\n", ["2024-03-18 16:00"]),
    "local beside UTC": (
        "Time (UTC),Local time,glucose\n2024-03-18 07:00,2024-03-18 08:00,110\n",
        ["2024-03-18 08:00"],
    ),
    "a fraction of a day": ("Date,Time,glucose\n45369,0.3125,110\n", ["2024-03-18 07:30"]),
    "day numbers": (
        "PtID|DeviceDtTmDaysFromEnroll|DeviceTm|DexInternalDtTmDaysFromEnroll|DexInternalTm|GlucoseValue\n"
        "7|-2|07:15:00|-2|14:15:00|111\n",
        ["1999-12-30 07:15"],
    ),
}


@pytest.mark.parametrize("name", TIMES)
def test_each_reading_gets_its_own_local_time(read, name):
    content, expected = TIMES[name]
    assert times(read(content)) == expected


def test_two_times_that_could_each_be_the_readings_are_asked_about(read):
    content = "a,b,glucose\n2024-03-18 07:00,2024-03-18 09:00,110\n"
    assert asked(read, content).option == "--column time=NAME (one of: a, b)"
    assert times(read(content, time_column="b")) == ["2024-03-18 09:00"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("date,glucose\n2024-03-18,110\n", "no column holds a time of day"),
        ("time,glucose\nmorning,110\n", "No column holds dates"),
        (timed("glucose,note", "5,4,", "6,1,late"), "decimal comma"),
        (timed("bolus,glucose", "4,5,110", "4,120"), "decimal comma"),
    ],
)
def test_a_table_that_cannot_be_read_says_why(read, content, cause):
    with pytest.raises(UnreadableError, match=cause):
        read(content)


def test_an_unquoted_decimal_comma_in_the_last_column_is_not_cut_off(read):
    assert taken(read(timed("glucose (mmol/L)", "5,4", "6"))) == [("sensor", 97.28), ("sensor", 108.09)]
    assert taken(read(timed("glucose,bolus,carbs", "110,4,45,", "120,,,")))[:3] == [
        TRACE[0],
        ("bolus", 4),
        ("carbs", 45),
    ]


def test_grams_a_litre_are_converted(read):
    assert taken(read(timed("Glycémie (g/L)", '"1,10"', '"1,20"'))) == TRACE
    assert taken(read(timed("glucose,unit", "1.1,g/L", "120,mg/dL", "15,g"))) == TRACE


@pytest.mark.parametrize(
    ("names", "expected"),
    [
        (["7", "", "", ""], {"7": 4}),
        (["7", "11/19/18 4:07", "11/26/18 4:07", ""], {"7": 4}),
        (["A", "", "B", ""], {"A": 2, "B": 2}),
        (["A", "B", "C", "D"], {"A": 1, "B": 1, "C": 1, "D": 1}),
        (["A", "A", "", "B"], {"A": 2, "B": 1}),
    ],
)
def test_a_name_written_once_holds_for_the_rows_below(read, names, expected):
    contents = read(timed("subjectid,glucose", *(f"{name},110" for name in names)))
    assert {subject.name: len(subject.rows) for subject in contents.subjects} == expected


def test_rows_pasted_twice_count_once(read):
    rows = "2024-03-18 07:00,110,4\n2024-03-18 07:05,120,\n"
    contents = read("time,glucose,bolus\n" + rows * 2)
    assert taken(contents) == [TRACE[0], ("bolus", 4), TRACE[1]]
    assert contents.left_out.counts() == {"Repeats another row": 2}


def test_an_equal_reading_in_a_repeated_hour_is_no_repeat(read):
    passes = [[100] * 12, [100, *[105] * 11]]
    lines = [f"2024-10-27 01:{5 * step:02},{value}\n" for values in passes for step, value in enumerate(values)]
    rows = read("time,glucose\n" + "".join(lines)).subjects[0].rows
    assert rows.query("kind == 'sensor'").fold.tolist() == [0] * 12 + [1] * 12


def test_a_second_table_below_the_first_is_read_under_its_own_header(read):
    treatments = "\n# TREATMENTS\nDate,Time,Event Type,Insulin (U)\n2024-03-18,08:00,SMB,0.3\n"
    steps = "\nDate,Time,Steps\n2024-03-18,09:00,640\n"
    contents = read("# CGM\n" + timed("glucose", 110, 120) + treatments + steps)
    assert taken(contents) == [*TRACE, ("bolus", 0.3)]
    assert not contents.left_out.faults
    assert contents.left_out.notes() == [
        "export.csv, from line 11: Not read. Nothing in this table was recognised as glucose, a dose or food."
    ]


def test_a_sheet_of_doses_belongs_to_the_sheet_of_readings_beside_it(read):
    contents = read(
        workbook_of(
            CGM=[["time", "glucose"], ["2024-03-18 07:00", 110], ["2024-03-18 07:05", 120]],
            Pen=[["time", "bolus"], ["2024-03-18 08:00", 4]],
            Watch=[["time", "steps"], ["2024-03-18 08:00", 400]],
        ),
        "book.xlsx",
    )
    assert [subject.name for subject in contents.subjects] == ["book"]
    assert taken(contents) == [*TRACE, ("bolus", 4)]
    assert [line.partition(":")[0] for line in contents.left_out.unread_lines()] == ["book.xlsx › Watch"]


def test_a_table_laid_out_like_the_others_but_for_one_name_is_asked_about(read):
    files = {"1.csv": timed("mode,CGM", "a,110"), "2.csv": timed("mode,Wert", "a,110")}
    assert asked(read, zipped(files)).choices[0].meaning == "Wert: 110"
