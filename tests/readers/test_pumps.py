"""Each pump format, against insulin added up by hand."""

import io
import json

import numpy as np
import openpyxl
import pandas as pd
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.pages import insulin as insulin_page
from glucoscope.core.errors import OpenQuestionError
from glucoscope.core.kinds import SETTING_KINDS
from glucoscope.readers.export import plain_table, to_csv
from tests.making import at, entries, record_in, zipped
from tests.review.making import review_of, view_of

MS = 60_000


def day(record):
    """Units of basal on Monday, and its minutes that are known, automated and suspended."""
    basal = record.basal
    edges = record.clock.elapsed_at(at(np.array([0, 1440])))
    totals = (basal.units_by, basal.known_min_by, basal.automated_min_by, basal.suspended_min_by)
    return [round(float(np.diff(total(edges))[0]), 2) for total in totals]


def doses(record):
    rows = record.events("bolus", "long_acting", "insulin")
    columns = (rows.time.dt.strftime("%H:%M"), rows.kind, rows.value, rows.detail, rows.duration_min.fillna(0))
    return list(zip(*columns, strict=True))


def settings(record):
    latest = [schedule for kind in SETTING_KINDS for schedule in record.schedules(kind)[-1:]]
    return [dict(zip(schedule.from_min, schedule.values, strict=True)) for schedule in latest]


def times(record, kind):
    return record.events(kind).time.dt.strftime("%H:%M").tolist()


def workbook(sheets, hidden=()):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "veryHidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(saved := io.BytesIO())
    return saved.getvalue()


def tidepool(clock, kind, **fields):
    local = pd.Timestamp(f"2024-03-18 {clock}")
    when = {"time": f"{(local + pd.Timedelta(hours=4)).isoformat()}Z", "deviceTime": local.isoformat()}
    return {"type": kind, **when, "timezoneOffset": -240, "uploadId": "u", "deviceId": "Serial123", **fields}


def tidepool_day(unit_min):
    def basal(clock, minutes, delivery, **fields):
        return tidepool(clock, "basal", deliveryType=delivery, duration=minutes * unit_min, **fields)

    status = {"subType": "status", "status": "suspended", "reason": {"suspended": "automatic"}}
    return [
        basal("00:00", 360, "scheduled", rate=1),
        basal("06:00", 120, "temp", rate=0.5),
        basal("08:00", 240, "automated", rate=2),
        basal("12:00", 30, "suspend", suppressed={"deliveryType": "automated"}),
        basal("12:30", 30, "suspend"),
        tidepool("12:30", "deviceEvent", duration=30 * unit_min, **status),
        basal("13:00", 660, "scheduled", rate=1),
        tidepool("08:00", "bolus", subType="dual/square", normal=2, extended=2, duration=90 * unit_min),
        tidepool("10:00", "bolus", subType="automated", normal=0.35, expectedNormal=1),
        tidepool("12:05", "deviceEvent", subType="prime", primeTarget="tubing", volume=12),
        tidepool("12:10", "deviceEvent", subType="prime", primeTarget="cannula", volume=0.3),
        tidepool("12:15", "deviceEvent", subType="prime", primeTarget="cannula", volume=0.3),
        tidepool("11:00", "deviceEvent", subType="alarm", alarmType="low_insulin"),
    ]


PLATFORM = tidepool_day(MS)
EXPORTED = [record | {"localTime": f"{record['deviceTime']}Z"} for record in tidepool_day(1)]
TIDEPOOL_SETTINGS = [{0: 1, 330: 0.8}, {0: 10}, {0: 45}, {0: 110}, {0: 130}]


@pytest.mark.parametrize("records", [PLATFORM, EXPORTED], ids=["milliseconds", "minutes"])
def test_tidepool_basal_boluses_and_events(read, records):
    record = record_in(read(json.dumps(records)))
    assert day(record) == [6 + 1 + 8 + 11, 1440, 270, 60]
    assert record.basal.suspensions.by_pump.tolist() == [False, True]
    assert doses(record) == [
        ("08:00", "bolus", 2, "", 0),
        ("08:00", "bolus", 2, "extended", 90),
        ("10:00", "bolus", 0.35, "automatic", 0),
    ]
    assert times(record, "site_change") == ["12:10"]
    assert record.events("alarm").detail.tolist() == ["Low insulin"]


def test_tidepools_guess_past_the_upload_is_not_delivered_insulin(read):
    guessed = [{"code": "final-basal/fabricated-from-schedule"}]
    last = tidepool("00:00", "basal", deliveryType="scheduled", rate=1, duration=1440 * MS, annotations=guessed)
    assert day(record_in(read(json.dumps([last]))))[1] == 120


def test_a_new_pod_is_a_new_site(read):
    change = tidepool("09:00", "deviceEvent", subType="reservoirChange")
    assert entries(read(json.dumps([change | {"deviceId": "InsOmn-1"}])))[0][1] == "site_change"
    assert entries(read(json.dumps([change])))[0][1] == "reservoir_change"


def test_tidepools_nested_settings_are_the_active_ones_in_mgdl(read):
    nested = {
        "activeSchedule": "Work",
        "basalSchedules": {
            "Ill": [{"start": 0, "rate": 3}],
            "Work": [{"start": 0, "rate": 1}, {"start": 330 * MS, "rate": 0.8}],
        },
        "carbRatios": {"Work": [{"start": 0, "amount": 10}]},
        "insulinSensitivity": [{"start": 0, "amount": 2.49784}],
        "bgTarget": [{"start": 0, "target": 6.6609, "range": 0.55507}],
        "units": {"bg": "mg/dL", "carb": "grams"},
    }
    assert settings(record_in(read(json.dumps([tidepool("09:00", "pumpSettings", **nested)])))) == TIDEPOOL_SETTINGS


def test_tidepools_exported_settings_have_a_row_for_each_part(read):
    def part(name, fields, schedule="Work"):
        named = {"activeSchedule": "Work", "scheduleName": schedule, "units.bg": "mg/dL"}
        return tidepool("09:00", f"pumpSettings.{name}", **named, **fields)

    midnight = "1970-01-01T00:00:00.000Z"
    records = [
        part("basalSchedules", {"basalSchedule.start": midnight, "basalSchedule.rate": 1}),
        part("basalSchedules", {"basalSchedule.start": "1970-01-01T05:30:00.000Z", "basalSchedule.rate": 0.8}),
        part("basalSchedules", {"basalSchedule.start": midnight, "basalSchedule.rate": 3}, "Ill"),
        part("carbRatios", {"carbRatio.start": midnight, "carbRatio.amount": 10}),
        part("insulinSensitivities", {"insulinSensitivity.start": midnight, "insulinSensitivity.amount": 44.99999}),
        part("bgTargets", {"bgTarget.start": midnight, "bgTarget.low": 110, "bgTarget.high": 130}),
    ]
    assert settings(record_in(read(json.dumps(records)))) == TIDEPOOL_SETTINGS


def test_tidepools_copies_scans_and_converted_values(read):
    copy = {"deviceId": None, "payload": '{"HKMetadataKey.GlucoseIsDisplayOnly": 1}'}
    records = [
        tidepool("08:00", "cbg", units="mg/dL", value=69.99994),
        tidepool("08:00", "smbg", units="mg/dL", value=70, **copy),
        tidepool("08:01", "smbg", subType="scanned", units="mg/dL", value=72),
        tidepool("08:02:01", "bolus", normal=5),
        tidepool("08:02:03", "bolus", normal=5, deviceId=None),
        tidepool("08:03", "bolus", normal=1, carbInput=12),
        tidepool("22:00", "insulin", dose={"total": 18}, formulation={"simple": {"actingType": "long"}}),
    ]
    expected = [("sensor", 70), ("scan", 72), ("bolus", 5), ("bolus", 1), ("carbs", 12), ("long_acting", 18)]
    assert [entry[1:] for entry in entries(read(json.dumps(records)))] == expected


def test_what_tidepools_export_lost_is_a_fault(read):
    records = [tidepool("08:00", "bolus", normal=1), tidepool("22:00", "insulin"), {"exportError": "Due to the size"}]
    reasons = " ".join(fault.reason for fault in read(json.dumps(records)).left_out.faults)
    assert "cut this export off" in reasons
    assert "pen dose" in reasons


TIMES = ["Zulu Time", "Local Time", "Device Time"]
TIDEPOOL_SHEETS = {
    "EXPORT ERROR": [["Due to the size of your export"]],
    "Basal": [
        ["A title that someone added"],
        [*TIMES, "Tidepool Data Type", "Delivery Type", "Duration (mins)", "Rate", "Timezone Offset"],
        [at(240), at(0), at(0), "basal", "scheduled", 1440, 0.5, -240],
    ],
    "Bolus Calculator": [
        [*TIMES, "Tidepool Wizard Type", "Carb Input", "Timezone Offset"],
        [at(720), at(480), None, "wizard", 45, -240],
    ],
}


@pytest.mark.parametrize(("hidden", "faults"), [(["EXPORT ERROR"], 0), ([], 1)])
def test_tidepools_workbook_is_whole_only_if_its_error_sheet_is_hidden(read, hidden, faults):
    contents = read(workbook(TIDEPOOL_SHEETS, hidden))
    assert entries(contents) == [("2024-03-18 00:00", "basal_rate", 0.5), ("2024-03-18 08:00", "carbs", 45)]
    assert day(record_in(contents))[0] == 12
    assert len(contents.left_out.faults) == faults


def test_a_workbooks_local_time_is_utc_without_an_offset(read):
    header = [*TIMES, "Tidepool Data Type", "Value", "Units", "Timezone Offset"]
    phone = workbook({"CGM": [header, [at(300), at(300), None, "cbg", 100, "mg/dL"]]})
    with pytest.raises(OpenQuestionError, match="time zone"):
        read(phone)
    assert entries(read(phone, timezone="America/New_York"))[0][0] == "2024-03-18 01:00"


def treatment(clock, event, **fields):
    return {"eventType": event, "created_at": f"2024-03-18T{clock}:00.000Z", **fields}


PROFILE = {
    "timezone": "Europe/London",
    "units": "mmol",
    "basal": [{"time": "00:00", "value": "1"}, {"timeAsSeconds": 43200, "value": 2}],
    "carbratio": 10,
    "sens": [{"time": "00:00", "value": 2.5}],
    "target_low": [{"time": "00:00", "value": 5}],
    "target_high": [{"time": "00:00", "value": 6}],
}
PROFILES = [{"startDate": "1970-01-01T00:00:00.000Z", "defaultProfile": "A", "store": {"A": PROFILE, "B": {}}}]
LOOP = [
    treatment("00:00", "Temp Basal", absolute=2, duration=120, enteredBy="Trio"),
    treatment("00:30", "Temp Basal", duration=0),
    treatment("05:00", "Temp Basal", percent=-50, duration=60),
    treatment("08:00", "Temp Basal", rate=3, amount=1.4, duration=30, automatic=True),
    treatment("10:00", "Note", notes="PumpSuspend"),
    treatment("11:00", "Note", notes="PumpResume"),
    treatment("14:00", "Profile Switch", percentage=150, duration=120),
    treatment("20:00", "Temp Basal", rate=0, duration=30, reason="suspend"),
    treatment("21:00", "Temp Basal", rate=9, duration=30, isValid=False),
    treatment("23:30", "Temp Basal", rate=2, duration=30, enteredBy="loop://phone", automatic=False),
]
# The schedule gives 36 U.
LOOP_DAY = [round(36 + 0.5 - 0.5 + 0.9 - 1 + 2 - 1, 2), 1440, 60, 90]


def test_nightscouts_basal_is_its_profile_under_its_treatments(read):
    files = [read(json.dumps(records), timezone="Europe/London") for records in (LOOP, PROFILES)]
    record = record_in(*files)
    assert day(record) == LOOP_DAY
    assert settings(record) == [{0: 1, 720: 2}, {0: 10}, {0: 45}, {0: 90.1}, {0: 108.1}]
    assert record.span.days == 1
    assert not len(record.events("note"))


def test_a_profile_in_the_same_export_gives_the_zone(read):
    export = zipped({"treatments.json": json.dumps(LOOP), "profile.json": json.dumps(PROFILES)})
    assert day(record_in(read(export))) == LOOP_DAY
    with pytest.raises(OpenQuestionError):
        read(json.dumps(LOOP + PROFILES).replace("Europe/London", "ETC/GMT+7"))


def test_a_lasting_profile_switch_brings_its_own_schedule(read):
    switch = treatment("00:00", "Profile Switch", duration=0, timeshift=2, profileJson=json.dumps(PROFILE))
    assert settings(record_in(read(json.dumps([switch]), timezone="UTC")))[0] == {120: 1, 840: 2}


def test_what_each_loop_and_app_calls_a_dose(read):
    mixed = '[{"insulin":"Lantus","units":20},{"insulin":"Fiasp","units":2}]'
    records = [
        treatment("01:00", "Correction Bolus", insulin=0.1, automatic=True, insulinType="Novolog"),
        treatment("02:00", "Correction Bolus", insulin=0.2, type="SMB"),
        treatment("03:00", "SMB", insulin=0.3),
        treatment("04:00", "Meal Bolus", insulin=12, type="PRIMING"),
        treatment("05:00", "Combo Bolus", insulin=2.4, enteredinsulin="8", duration=120),
        treatment("06:00", "Combo Bolus", relative=2, duration=90),
        treatment("07:00", "Correction Bolus", insulin=18, insulinType="Tresiba"),
        treatment("08:00", "<none>", insulin=22, insulinInjections=mixed),
        treatment("09:00", "<none>", insulin=4, insulinInjections="[]"),
    ]
    assert doses(record_in(read(json.dumps(records), timezone="UTC"))) == [
        ("01:00", "bolus", 0.1, "automatic", 0),
        ("02:00", "bolus", 0.2, "automatic", 0),
        ("03:00", "bolus", 0.3, "automatic", 0),
        ("05:00", "bolus", 2.4, "", 0),
        ("05:00", "bolus", 5.6, "extended", 120),
        ("06:00", "bolus", 3, "extended", 90),
        ("07:00", "long_acting", 18, "Tresiba", 0),
        ("08:00", "bolus", 2, "Fiasp", 0),
        ("08:00", "long_acting", 20, "Lantus", 0),
        ("09:00", "bolus", 4, "", 0),
    ]


def test_nightscouts_other_treatments(read):
    records = [
        treatment("07:00", "Meal Bolus", carbs=60),
        treatment("07:10", "Carb Correction", carbs=10),
        treatment("07:20", "Carb Correction", carbs=-30),
        treatment("08:00", "BG Check", glucose=62, units="mg/dl"),
        treatment("08:30", "BG Check", glucose=99, units="mg/dl", glucoseType="Sensor"),
        treatment("09:00", "Temporary Target", targetBottom=140, targetTop=160, duration=60),
        treatment("09:30", "Temporary Target", duration=0),
        treatment("10:00", "Exercise", duration=43200, enteredBy="Trio"),
        treatment("11:00", "Site Change"),
        *[treatment("12:00", "Sensor Start")] * 3,
    ]
    assert [entry[1:] for entry in entries(read(json.dumps(records), timezone="UTC"))] == [
        ("carbs", 40),
        ("meter", 62),
        ("temporary_target", 150),
        ("temporary_target", None),
        ("site_change", None),
        ("sensor_change", None),
    ]


def test_38_is_an_error_only_from_xdrip(read):
    text = ',1710720000000,38,"Flat","xDrip-DexcomG5"\n,1710720300000,38,"Flat","share2"\n'
    assert entries(read(text, timezone="UTC")) == [("2024-03-18 00:05", "sensor", 38)]


def carelink(*rows):
    names = {
        "rate": "Basal Rate (U/h)",
        "temp": "Temp Basal Amount",
        "temp_type": "Temp Basal Type",
        "temp_length": "Temp Basal Duration (h:mm:ss)",
        "type": "Bolus Type",
        "units": "Bolus Volume Delivered (U)",
        "length": "Bolus Duration (h:mm:ss)",
        "number": "Bolus Number",
        "source": "Bolus Source",
        "prime": "Prime Type",
        "alert": "Alert",
        "suspend": "Suspend",
        "sensor": "Sensor Glucose (mg/dL)",
        "test": "BG Reading (mg/dL)",
        "test_source": "BG Source",
    }
    lines = [["Index", "Date", "Time", *names.values()]]
    for clock, fields in rows:
        lines.append(["1", "2024/03/18", clock, *(str(fields.get(name, "")) for name in names)])
    return "".join(";".join(line) + "\n" for line in lines)


def test_carelink_in_manual_mode(read):
    text = carelink(
        ("00:00:00", {"rate": 1}),
        ("02:00:00", {"temp": 50, "temp_type": "Percent", "temp_length": "2:00:00"}),
        ("06:00:00", {"temp": 3, "temp_type": "Rate", "temp_length": "4:00:00"}),
        ("07:00:00", {"temp": 0, "temp_type": "Rate", "temp_length": "0:00:00"}),
        ("09:00:00", {"rate": 0, "suspend": "PLGM_PREDICTED_LOW_SG"}),
        ("09:30:00", {"suspend": "NORMAL_PUMPING"}),
        ("12:00:00", {"type": "Dual (square part)", "length": "3:00:00", "number": 7}),
        ("13:00:00", {"type": "Dual (square part)", "length": "3:00:00", "number": 7, "units": 1.5}),
        ("15:00:00", {"prime": "Cannula Fill"}),
        ("16:00:00", {"alert": "SENSOR CONNECTED: tone and vibration"}),
        ("23:00:00", {"alert": "ALERT ON HIGH: tone and vibration"}),
    )
    record = record_in(read(text))
    assert day(record) == [24 - 1 + 2 - 0.5, 1440, 0, 30]
    assert record.basal.suspensions.by_pump.tolist() == [True]
    assert doses(record) == [("12:00", "bolus", 1.5, "extended", 60)]
    assert (times(record, "site_change"), times(record, "sensor_change")) == (["15:00"], ["16:00"])
    assert record.events("alarm").detail.tolist() == ["Alert on high"]


def test_carelink_in_automation_until_it_leaves(read):
    micro_dose = {"units": 0.1, "source": "CLOSED_LOOP_AUTO_BASAL"}
    text = carelink(
        ("00:00:00", {"rate": 1}),
        *[(f"{hour:02}:00:00", micro_dose) for hour in range(12)],
        ("06:30:00", {"rate": 1}),
        ("08:02:00", {"units": 0.4, "source": "CLOSED_LOOP_AUTO_BOLUS"}),
        ("12:12:00", {"rate": 1}),
        ("23:00:00", {"alert": "LOW RESERVOIR"}),
    )
    record = record_in(read(text))
    assert day(record) == [1.2 + 11.8, 1440, 732, 0]
    assert doses(record) == [("08:02", "bolus", 0.4, "automatic", 0)]


def legacy(*rows):
    header = [f"Column {index}" for index in range(39)]
    for index in (5, 29, 30):
        header[index] = "Glucose (mg/dL)"
    lines = [header]
    for clock, raw_type, raw, cells in rows:
        filled = {1: "3/18/24", 2: clock, 33: raw_type, 34: f'"{raw}"'} | cells
        lines.append([str(filled.get(index, "")) for index in range(39)])
    return "".join(",".join(line) + "\n" for line in lines)


def test_legacy_carelink(read):
    text = legacy(
        ("00:00:00", "BasalProfileStart", "RATE=1, START_TIME=0", {}),
        ("02:00:00", "ChangeTempBasalPercent", "PERCENT_OF_RATE=0, DURATION=7200000", {7: 0}),
        ("06:00:00", "ChangeTempBasal", "RATE=2, DURATION=3600000", {7: 2}),
        ("09:00:00", "ChangeSuspendEnable", "ENABLE=user_suspend, PRE_ENABLE=null", {}),
        ("09:15:00", "ChangeSuspendEnable", "ENABLE=normal_pumping", {}),
        ("12:00:00", "BolusSquare", "AMOUNT=2, DURATION=3600000", {12: 2}),
        ("22:00:00", "BasalProfileStart", "RATE=0.5, START_TIME=79200000", {}),
        ("23:00:00", "CurrentActiveBasalProfilePattern", "PATTERN_NAME=standard", {}),
        ("23:00:00", "CurrentBasalProfilePattern", "PATTERN_NAME=standard", {35: 1}),
        ("23:00:00", "CurrentBasalProfilePattern", "PATTERN_NAME=pattern a", {35: 2}),
        ("23:00:00", "CurrentBasalProfile", "PATTERN_DATUM=1, RATE=1, START_TIME=0", {}),
        ("23:00:00", "CurrentBasalProfile", "PATTERN_DATUM=2, RATE=4, START_TIME=0", {}),
        ("23:00:00", "CurrentBGTargetRange", "AMOUNT_LOW=90, AMOUNT_HIGH=120, START_TIME=0", {}),
    )
    record = record_in(read(text))
    assert day(record) == [24 - 2 + 1 - 0.25 - 1, 1440, 0, 15]
    assert doses(record) == [("12:00", "bolus", 2, "extended", 60)]
    assert settings(record) == [{0: 1}, {0: 90}, {0: 120}]


def test_an_old_pumps_basal_is_its_days_total_less_its_boluses(read):
    text = legacy(("00:00:00", "ResultDailyTotal", "AMOUNT=25.05", {}), ("22:00:00", "BolusNormal", "", {12: 5}))
    assert record_in(read(text)).basal.day_totals.tolist() == [20.05]


def test_tandem(read):
    text = (
        "Type,EventDateTime,BasalRate\nBasal,2024-03-18T00:00:00,1\nBasal,2024-03-18T22:00:00,0.5\n\n"
        "Type,Description,CompletionDateTime,InsulinDelivered,BolexInsulinDelivered,StandardPercent,Duration\n"
        "Bolus,Automatic Bolus/Correction,2024-03-18T08:00:00,0.6,,100,0\n"
        "Bolus,Extended,2024-03-18T12:00:00,4,3,25,120\n"
        "Bolus,Extended,2024-03-18T18:00:00,1,3,25,120\n"
    )
    record = record_in(read(text))
    assert day(record) == [23, 1440, 0, 0]
    assert [dose[2:] for dose in doses(record)] == [(0.6, "automatic", 0), *[(1, "", 0), (3, "extended", 120)] * 2]


def test_tandem_sources_five_minute_doses(read):
    lines = "".join(f"1,{at(minute).isoformat()},0.05\n" for minute in range(0, 1440, 5))
    record = record_in(read(f"Serial Number,Event Date Time,Commanded Basal Dose (units of insulin)\n{lines}"))
    assert day(record) == [14.4, 1440, 0, 0]


def glooko(**tables):
    title = "Name:A B,Date Range:2024-03-18 - 2024-03-18\n"
    return zipped({f"{name}_data_1.csv": title + text.replace("@", "2024-03-18 ") for name, text in tables.items()})


def test_glooko_pump(read):
    export = glooko(
        basal="Timestamp,Insulin Type,Duration (minutes),Percentage (%),Rate,Insulin Delivered (U),Serial Number\n"
        "@00:00,Scheduled,720,,1,,1\n@12:00,Suspend,60,,,,1\n@13:00,Temporary,660,50,0.5,,1\n",
        bolus="Timestamp,Insulin Type,Blood Glucose Input (mg/dl),Carbs Input (g),Carbs Ratio,Insulin Delivered (U),"
        "Initial Delivery (U),Extended Delivery (U),Serial Number\n"
        "@08:00,Extended,0,40,10,4,1,3,1\n@10:00,Automatic,0,0,,0.5,,,1\n",
        cgm_carbs="Timestamp,Carbs (g)\n@08:03,40\n",
        alarms="Timestamp,Alarm/Event,Serial Number\n@11:00,Occlusion,1\n",
    )
    record = record_in(read(export))
    assert day(record) == [17.5, 1440, 0, 60]
    assert [dose[2:4] for dose in doses(record)] == [(1, ""), (3, "extended"), (0.5, "automatic")]
    assert record.events("carbs").value.tolist() == [40]
    assert times(record, "alarm") == ["11:00"]


GLOOKO_TOTALS = "Timestamp,Total Bolus (U),Total Insulin (U),Total Basal (U),Serial Number\n@23:59,5,23,18,1\n"


def test_glookos_total_stands_in_for_a_basal_that_it_does_not_list(read):
    assert record_in(read(glooko(insulin=GLOOKO_TOTALS))).basal.day_totals.tolist() == [18]


def test_glooko_pens(read):
    export = glooko(
        manual_insulin="Timestamp,Name,Value,Insulin Type\n@08:00,Other,5,Rapid acting\n@22:00,Tresiba,18,\n",
        medication="Timestamp,Name,Value,Medication Type\n@08:00,Metformin,500,Tablet\n",
        food="Timestamp,Name,Carbs (g),Fat\n@12:30,Sandwich,35,9\n",
        exercise="Timestamp,Name,Intensity,Duration (minutes)\n@17:00,Run,High,30\n",
        notes="Timestamp,Value\n@18:00,Tired\n",
        insulin=GLOOKO_TOTALS,
    )
    record = record_in(read(export))
    assert [dose[1:3] for dose in doses(record)] == [("bolus", 5), ("long_acting", 18)]
    assert record.events("carbs", "exercise", "note").kind.tolist() == ["carbs", "exercise", "note"]
    assert record.basal.day_totals.empty


def test_diasend(read):
    title = [["Name", "A B"], ["Date", "18/03/2024 to 18/03/2024"], ["Time", "mmol/L"]]
    insulin = ["Time", "Basal Amount (U/h)", "Bolus Type", "Bolus Volume (U)", "Immediate Volume (U)"]
    sheets = {
        "Name and glucose": [*title, ["18/03/2024 07:00", 10]],
        "CGM": [[None, *row] for row in [*title, ["18/03/2024 07:05", 10]]],
        "Insulin use and carbs": [
            [*insulin, "Extended Volume (U)", "Duration (min)", "Carbs(g)", "Notes"],
            ["18/03/2024 00:00", 1],
            ["18/03/2024 08:00", None, "Combination", 3, 1, 2, 60, 50],
            ["18/03/2024 12:00", None, "Combination", 1, None, None, 60, None, "Combination unknown"],
            ["18/03/2024 22:00", 0.5],
        ],
        "Insulin pump settings": [["BG unit", "mg/dl"], ["Max bolus", 15]],
    }
    record = record_in(read(workbook(sheets)))
    assert (record.meter.mgdl.tolist(), record.sensor.mgdl.tolist()) == ([180], [180])
    assert day(record) == [23, 1440, 0, 0]
    assert [dose[2:] for dose in doses(record)] == [(1, "", 0), (2, "extended", 60), (1, "", 0)]
    assert record.events("carbs", "note").value.tolist() == [50]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps([treatment("08:00", "Site Change"), treatment("09:00", "Temp Basal", rate="x", duration=30)]),
        carelink(("00:00:00", {"rate": 1}), ("02:00:00", {"temp": "#REF!", "temp_length": "2:00:00"})),
        workbook(TIDEPOOL_SHEETS | {"Bolus": [["Normal"], [4]]}, ["EXPORT ERROR"]),
        workbook({"Name and glucose": [["Time", "mg/dl"], ["18/03/2024 07:00", 99]], "CGM": [["mg/dl"], [99]]}),
    ],
    ids=["Nightscout", "CareLink", "Tidepool", "Diasend"],
)
def test_a_rate_or_a_sheet_that_cannot_be_read_is_a_fault(read, content):
    assert len(read(content, timezone="UTC").left_out.faults) == 1


def test_the_plain_table_carries_a_pump_and_two_streams(read):
    def sensor(minute, device):
        return {"type": "sgv", "date": 1710720000000 + minute * MS, "sgv": 100 + minute, "device": device}

    readings = [sensor(minute, "Serial1") for minute in (0, 5, 10)] + [sensor(7, "Serial2")]
    targets = [treatment("09:00", "Temporary Target", targetTop=8, duration=60), treatment("09:30", "Temporary Target")]
    original = record_in(read(json.dumps([*readings, *LOOP, *targets, *PROFILES])))
    text = to_csv(plain_table(original))
    again = record_in(read(text))
    assert "Serial" not in text
    assert [stream.name for stream in again.streams] == ["Nightscout", "Nightscout 2"]
    assert day(again) == LOOP_DAY
    assert sorted(to_csv(plain_table(again)).splitlines()) == sorted(text.splitlines())


def test_a_plain_tables_own_limits_and_units(read):
    text = (
        "time,kind,value,unit,mark\n2024-03-18 08:00,sensor,55,mg/dL,low\n2024-03-18 08:05,sensor,,,high\n"
        "2024-03-18 08:10,target_low,5,mmol/L,\n2024-03-18 08:15,carbs,4,BE,\n2024-03-18 08:20,basal_percent,-5,%,\n"
    )
    contents = read(text)
    assert [entry[1:] for entry in entries(contents)] == [("sensor", 55), ("sensor", 400), ("target_low", 90.1)]
    assert sum(contents.left_out.counts().values()) == 2


def without_clock(record):
    return {key: value for key, value in record.items() if key != "deviceTime"}


def test_todays_tidepool_download_has_minutes_and_no_local_time(read):
    record = record_in(read(json.dumps([without_clock(record) for record in tidepool_day(1)])))
    assert day(record) == [26, 1440, 270, 60]
    assert doses(record)[1] == ("08:00", "bolus", 2, "extended", 90)


@pytest.mark.parametrize("answers", [{}, {"timezone": "Asia/Tokyo"}])
@pytest.mark.parametrize("apart", [False, True])
def test_apple_healths_copies_count_once_in_any_zone(read, answers, apart):
    def copy(record, reason):
        time = (pd.Timestamp(record["time"]) + pd.Timedelta(seconds=2)).isoformat()
        kept = {key: record[key] for key in ("type", "uploadId", "rate", "duration", "normal") if key in record}
        return kept | {"time": time, "deliveryType": "temp", "payload": {"HKInsulinDeliveryReason": reason}}

    bolus = tidepool("09:00", "bolus", normal=4)
    own = [*PLATFORM[:7], bolus]
    if apart:
        files = [read(json.dumps(own)), read(json.dumps([copy(bolus, 2)]), timezone="Asia/Tokyo")]
    else:
        files = [read(json.dumps([*own, copy(bolus, 2), copy(PLATFORM[2], 1)]), **answers)]
    record = record_in(*files)
    assert day(record) == [26, 1440, 270, 60]
    assert [dose[:3] for dose in doses(record)] == [("09:00", "bolus", 4)]


def test_what_loop_delivered_counts_and_not_what_it_asked_for(read):
    def segment(clock, units):
        asked = {"deliveryType": "automated", "rate": 3, "duration": 30 * MS}
        return tidepool(clock, "basal", **asked, payload={"deliveredUnits": units})

    records = [segment("08:00", 0.2), segment("08:05", 0), segment("08:10", 1.45)]
    assert day(record_in(read(json.dumps(records))))[:2] == [1.65, 40]


@pytest.mark.parametrize(("device", "entry"), [("MMT-1712", ("meal", None)), ("MedT-723", ("carbs", 45))])
def test_tidepools_exchanges_are_not_grams(read, device, entry):
    wizard = tidepool("08:00", "wizard", carbInput=45, carbUnits="exchanges", deviceId=device)
    assert entries(read(json.dumps([wizard])))[0][1:] == entry


def night_in_manual_mode():
    """Automation is left at 02:18, and can be back when the sensor is, at 08:06."""
    steps = [(f"{hour:02}:00:00", {"rate": 1}) for hour in (0, 2, 4, 4, 6, 6, 8, 8, 10, 12, 22)]
    return carelink(
        ("00:00:00", {"units": 8, "source": "CLOSED_LOOP_AUTO_INSULIN"}),
        *steps,
        ("02:18:00", {"rate": 1}),
        ("05:30:00", {"rate": 0, "suspend": "NOTSEATED_SUSPEND"}),
        ("05:48:00", {"rate": 1}),
        ("05:48:00", {"suspend": "NORMAL_PUMPING"}),
        ("13:00:00", {"units": 4, "source": "CLOSED_LOOP_BG_CORRECTION_AND_FOOD_BOLUS"}),
        ("15:00:00", {"rate": 0, "suspend": "USER_SUSPEND"}),
        ("15:30:00", {"suspend": "NORMAL_PUMPING"}),
        *[(clock, {"sensor": 100}) for clock in ("00:30:00", "08:06:00", "23:55:00")],
    )


def test_a_780gs_manual_mode_and_suspensions_count_beside_its_total(read):
    record = record_in(read(night_in_manual_mode()))
    assert record.basal.day_totals.tolist() == [8 + 5.5]
    insulin = review_of(record).insulin
    assert (insulin.daily.total, insulin.daily.suspended_min) == (17.5, 48)
    assert insulin.suspensions.table.length_min.tolist() == [18, 30]
    assert insulin.suspensions.basal_known_min == 1440
    page = view_of(record)
    assert insulin_page.basal(page) is HIDDEN
    assert "5 h 48 min" in insulin_page.basal_totals(page).words
    assert "5.5 U" in insulin_page.basal_totals(page).words


def test_a_fingerstick_that_the_pump_reports_again_counts_once(read):
    text = carelink(
        ("07:00:00", {"test": 120, "test_source": "BG_READIN_RECEIVED"}),
        ("07:12:00", {"test": 120, "test_source": "REMOTE_BG_ACCEPTANCE_SCREEN_TIMEOUT"}),
        ("12:00:00", {"test": 120, "test_source": "REMOTE_BG_ACCEPTANCE_SCREEN_TIMEOUT"}),
        ("12:15:00", {"test": 120, "test_source": "BG_READIN_RECEIVED"}),
    )
    assert times(record_in(read(text)), "meter") == ["07:00", "12:00", "12:15"]


@pytest.mark.parametrize(("changes", "totals"), [(["ChangeTimeGH"], []), (["ChangeTimeGH", "ChangeTime"], [20])])
def test_a_reset_pumps_total_is_not_the_whole_days(read, changes, totals):
    rows = [("14:00:00", change, "", {}) for change in changes]
    text = legacy(("00:00:00", "ResultDailyTotal", "AMOUNT=25", {}), *rows, ("22:00:00", "BolusNormal", "", {12: 5}))
    assert record_in(read(text)).basal.day_totals.tolist() == totals
