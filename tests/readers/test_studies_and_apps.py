import json

import pytest

from glucoscope.core.errors import UnreadableError
from tests.making import zipped
from tests.readers.exports import SIDIARY
from tests.readers.looking import asked, taken, times

OHIO = """<patient id="900" weight="99">
<glucose_level><event ts="02-01-2022 08:01:00" value="103"/></glucose_level>
<finger_stick><event ts="02-01-2022 08:02:00" value="115"/></finger_stick>
<temp_basal><event ts_begin="02-01-2022 08:03:00" ts_end="02-01-2022 08:33:00" value="0.0"/></temp_basal>
<bolus><event ts_begin="02-01-2022 08:04:00" ts_end="02-01-2022 08:04:00" dose="4.2" bwz_carb_input="40"/>
<event ts_begin="02-01-2022 08:05:00" ts_end="02-01-2022 09:05:00" dose="2"/></bolus>
<meal><event ts="02-01-2022 08:06:00" carbs="40"/></meal>
<basis_heart_rate><event ts="02-01-2022 08:07:00" value="90"/></basis_heart_rate>
</patient>"""


def test_ohio_gives_each_section_its_kind(read):
    contents = read(OHIO)
    rows = contents.subjects[0].rows.sort_values("time")
    assert taken(contents) == [
        ("sensor", 103),
        ("meter", 115),
        ("basal_rate", 0),
        ("bolus", 4.2),
        ("bolus", 2),
        ("carbs", 40),
    ]
    assert rows.duration_min.dropna().tolist() == [30, 60]
    assert (contents.subjects[0].name, times(contents)[0], rows.line.iloc[0]) == ("900", "2022-01-02 08:01", 2)
    assert "basis_heart_rate" in contents.left_out.unread_lines()[0]
    with pytest.raises(UnreadableError, match="cut short"):
        read(OHIO[:-20])


def test_ai_readi_is_utc_with_words_at_the_limits(read):
    def record(minute, value):
        interval = {"start_date_time": f"2023-08-14T18:0{minute}:00Z"}
        glucose = {"unit": "mg/dL", "value": value}
        return {"effective_time_frame": {"time_interval": interval}, "event_type": "EGV", "blood_glucose": glucose}

    content = json.dumps({"header": {"timezone": "pst"}, "body": {"cgm": [record(0, 103), record(5, "High")]}})
    assert asked(read, content).topic == "timezone"
    contents = read(content, timezone="America/Los_Angeles")
    assert (taken(contents), times(contents)[0]) == ([("sensor", 103), ("sensor", 400)], "2023-08-14 11:00")


def test_the_files_of_one_person_of_t1d_uom_are_one_person(read):
    files = {
        "Glucose Data/UoMGlucose2301.csv": "bg_ts,value\n02/01/2024 07:00,5\n02/01/2024 07:05,6\n",
        "Glucose Data/UoMGlucose2302.csv": "bg_ts,value\n02/01/2024 07:00,9\n",
        "Insulin Data/Bolus Data/UoMBolus2301.csv": "bolus_ts,bolus_dose\n02/01/2024 08:00,4\n",
        "Insulin Data/Basal Data/UoMBasal2301.csv": (
            "basal_ts,basal_dose,insulin_kind\n02/01/2024 09:00,0.7,R\n02/01/2024 10:00,18,L\n"
        ),
        "Nutrition Data/UoMNutrition2301.csv": "meal_ts,meal_type,carbs_g,fat_g\n02/01/2024 11:00,Lunch,45,9\n",
    }
    contents = read(zipped(files))
    assert [subject.name for subject in contents.subjects] == ["UoM 2301", "UoM 2302"]
    assert taken(contents)[1:] == [
        ("sensor", 108.09),
        ("bolus", 4),
        ("basal_rate", 0.7),
        ("long_acting", 18),
        ("carbs", 45),
    ]
    assert times(contents)[0] == "2024-01-02 07:00"


def test_jaeb_tells_calibrations_from_the_trace(read):
    rows = [
        "1|7|04MAR17:12:00:00|CGM|110|mgdl",
        "2|7|04MAR17:12:05:00|CGM|120|mgdl",
        "3|7|04MAR17:12:06:00|Calibration|99|mgdl",
    ]
    contents = read("\n".join(["RecID|PtID|DeviceDtTm|RecordType|Value|Units", *rows, ""]))
    assert taken(contents) == [("sensor", 110), ("sensor", 120), ("meter", 99)]
    assert (contents.subjects[0].name, times(contents)[0]) == ("7", "2017-03-04 12:00")


def test_lingos_out_of_range_is_at_the_limit_that_its_neighbours_show(read):
    values = [190, "Out of range", 180, 60, "Out of range", "Out of range"]
    lines = [f"2025-11-17T21:{5 * step:02}+00:00,{value}\n" for step, value in enumerate(values)]
    rows = read("Time of Glucose Reading [T=(local time)], Measurement(mg/dL)\n" + "".join(lines)).subjects[0].rows
    assert rows.value.tolist() == [190, 200, 180, 60, 55, 55]
    assert rows.mark.tolist() == ["", "high", "", "", "low", "low"]


def test_a_readers_dump_keeps_scans_strips_and_ketones_out_of_the_trace(read):
    rows = [
        "103.00,,CGM,(Sensor)",
        "113.00,,CGM,(Scan); Rapid-acting insulin (4.5)",
        "150.00,,blood sample,(Blood)",
        "21.00,,blood sample,(Ketone)",
    ]
    contents = read("".join(f"2026-06-15 06:0{minute}:15,{row}\n" for minute, row in enumerate(rows)))
    assert taken(contents) == [("sensor", 103), ("scan", 113), ("bolus", 4.5), ("meter", 150)]


def test_xdrips_error_mark_is_no_low(read):
    assert taken(read(SIDIARY + "19.03.2024;12:00;38;;;;\n")) == taken(read(SIDIARY))


def health(*records, exported=""):
    export_date = f'<ExportDate value="{exported}"/>' if exported else ""
    return "\n".join([f"<HealthData>{export_date}", *records, "</HealthData>"])


def record(kind="BloodGlucose", at="2024-01-15 08:00:00 -0400", value=100, source="App", **metadata):
    entries = "".join(f'<MetadataEntry key="{key}" value="{text}"/>' for key, text in metadata.items())
    attributes = f'sourceName="{source}" unit="mg/dL" startDate="{at}" endDate="{at}" value="{value}"'
    return f'<Record type="HKQuantityTypeIdentifier{kind}" {attributes}>{entries}</Record>'


def test_apple_health_is_read_around_its_damage(read):
    doctype = "<!DOCTYPE HealthData [\n<!ATTLIST Record type CDATA\n<!ELEMENT Eye EMPTY>\n]>\n"
    workout = '<Workout startDate="a" startDate="b"/>'
    contents = read(doctype + health(record(source="A\x0bpp"), workout, record(source="R&D"), record("StepCount")))
    assert (taken(contents), contents.subjects[0].rows.line.tolist()) == ([("meter", 100)], [6])
    assert [fault.where() for fault in contents.left_out.faults] == ["line 8"]
    assert contents.left_out.notes() == ["Records of other types were not read: 1, such as StepCount."]


def test_apple_health_is_read_across_blocks_and_past_long_runs_of_workouts(read):
    workouts = ['<Workout name="' + "x" * 1000 + '"/>'] * 3500
    rows = read(health(record(), *workouts, record(at="2024-01-15 09:00:00 -0400", value=120))).subjects[0].rows
    assert rows[["line", "value"]].values.tolist() == [[2, 100], [3503, 120]]


def test_apple_healths_winter_is_put_back_on_winter_time(read):
    summer = "2024-07-20 10:00:00 -0400"
    with_zone = health(record(HKTimeZone="America/New_York"), record(at="2024-01-16 08:00:00 -0400"), exported=summer)
    assert times(read(with_zone)) == ["2024-01-15 07:00", "2024-01-16 07:00"]
    assert asked(read, health(record(), exported=summer)).topic == "timezone"
    assert times(read(health(record(), exported=summer), timezone="America/New_York")) == ["2024-01-15 07:00"]


def test_loops_own_boluses_are_marked(read):
    metadata = {"HKInsulinDeliveryReason": 2, "com.loopkit.InsulinKit.MetadataKeyAutomaticallyIssued": 1}
    rows = read(health(record("InsulinDelivery", value=0.25, **metadata))).subjects[0].rows
    assert rows[["kind", "value", "detail"]].values.tolist() == [["bolus", 0.25, "automatic"]]
