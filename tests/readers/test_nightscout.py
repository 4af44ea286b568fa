"""What a pump followed and where its person was, from Nightscout's records. Every value is added up by hand."""

import json

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.errors import OpenQuestionError
from glucoscope.core.kinds import Kind
from glucoscope.core.rows import join_rows
from glucoscope.readers.contents import Subject
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.readers.paths import assemble
from glucoscope.review.insulin.totals import amounts_by_date
from tests.making import MONDAY, entries, record_in, zipped

HOUR_MS = 3_600_000
FLAT = {0: 1}
STEPPED = {0: 0.5, 6: 1.5, 12: 1}


def stamp(hour):
    return (MONDAY + pd.Timedelta(hours=hour)).isoformat(timespec="milliseconds") + "Z"


def treatment(hour, event, **fields):
    return {"eventType": event, "created_at": stamp(hour), **fields}


def reading(hour, **fields):
    return {
        "type": "sgv",
        "sgv": 100 + round(hour * 12) % 50,
        "date": pd.Timestamp(stamp(hour)).value // 10**6,
        **fields,
    }


def profile(rates, zone="UTC"):
    return {"timezone": zone, "basal": [{"time": f"{hour:02}:00", "value": rate} for hour, rate in rates.items()]}


def document(hour, default="Usual", fields=None, **store):
    return {"startDate": stamp(hour), "defaultProfile": default, "store": store, **(fields or {})}


def switch(hour, name=None, carries=None, **fields):
    carried = {"profileJson": json.dumps(profile(carries))} if carries else {}
    return treatment(hour, "Profile Switch", profile=name, **carried, **fields)


def pump(first=-24, last=72, **fields):
    """Signs of a pump that change no basal."""
    return [treatment(hour, "SMB", insulin=0.1, **fields) for hour in range(first, last, 6)]


def basal_by_day(record, days=2):
    return amounts_by_date(record, pd.date_range(MONDAY, periods=days, unit="s")).basal.round(2).tolist()


@pytest.fixture(params=["one file", "separate files", "plain table"])
def site(request, read):
    """The record of some lists of records, which must not depend on how they came."""

    def record_of(*lists, timezone="UTC"):
        if request.param == "one file":
            return record_in(read(json.dumps([item for items in lists for item in items]), timezone=timezone))
        record = record_in(*(read(json.dumps(items), timezone=timezone) for items in lists))
        return record if request.param == "separate files" else record_in(read(to_csv(plain_table(record))))

    return record_of


STORE = [document(-500, Usual=profile(FLAT), Ill=profile({0: 2}))]
ANDROID = {"app": "AAPS"}
EFFECTIVE = {"originalProfileName": "Usual", "notes": "Usual (150%)", "profileJson": json.dumps(profile({0: 1.5}))}


@pytest.mark.parametrize(
    ("documents", "switches", "units"),
    [
        (STORE, [switch(16, "Ill")], [32, 48]),
        (STORE, [switch(16, "Ill", duration=120)], [26, 24]),
        (STORE, [switch(16, "Ill (50%)", percentage=50)], [24, 24]),
        (STORE, [switch(-2, "Ill"), switch(4, "Usual", duration=60)], [47, 48]),
        (STORE, [switch(4, "Ill", duration=600), switch(6, "Usual")], [26, 24]),
        (STORE, [switch(4, carries={0: 3}, duration=60)], [26, 24]),
        (STORE, [switch(0, carries=STEPPED, duration=360, timeshift=-6 * HOUR_MS)], [27, 24]),
        (STORE, [switch(-2, percentage=130), switch(0, percentage=70, duration=120)], [30, 31.2]),
        (STORE, [switch(24, "Nowhere to be found")], [24, np.nan]),
        (STORE, [switch(16, "Ill", isValid=False)], [24, 24]),
        ([*STORE, document(24, Usual=profile(FLAT), Ill=profile({0: 3}))], [switch(0, "Ill")], [48, 72]),
        ([*STORE, document(24, "Off", Off=profile({0: 0.5}))], [switch(0, "Ill")], [48, 12]),
        ([*STORE, document(24, "Ill", Ill=profile({0: 2}))], [switch(-2, "Usual", FLAT)], [24, 24]),
        (
            [*STORE, document(24, fields={"enteredBy": "Loop"}, Usual=profile(FLAT))],
            [switch(-2, "Ill", {0: 2}, percentage=150)],
            [72, 24],
        ),
        ([STORE[0] | ANDROID], [], [np.nan, np.nan]),
        ([STORE[0] | {"date": 1}], [], [np.nan, np.nan]),
        ([document(-500, fields=ANDROID, Usual=profile(FLAT))], [], [24, 24]),
        ([STORE[0] | ANDROID], [treatment(-2, "Note", **EFFECTIVE)], [36, 36]),
        (STORE, [switch(-2, "Usual", FLAT, percentage=150), treatment(-1.9, "Note", **EFFECTIVE)], [36, 36]),
    ],
)
def test_the_pump_follows_profiles_and_switches(site, documents, switches, units):
    record = site(pump() + switches, documents)
    np.testing.assert_equal(basal_by_day(record), units)
    assert record.events(Kind.NOTE).empty


def test_only_a_lasting_switch_is_a_change_of_setting(site):
    record = site([*pump(), switch(4, "Ill", duration=60), switch(30, "Ill")], STORE)
    assert [schedule.values for schedule in record.schedules(Kind.BASAL_SCHEDULE)] == [(1,), (2,)]


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(1, 4), st.sampled_from([0, 1, 3, 9])), min_size=1, max_size=8))
def test_any_switches_give_what_an_hourly_walk_gives(read, chosen):
    hourly = np.ones(48)
    lasting = 1
    switches = []
    for number, (rate, hours) in enumerate(chosen):
        switches.append(switch(4 * number, carries={0: rate}, duration=60 * hours))
        lasting = lasting if hours else rate
        hourly[4 * number :] = lasting
        hourly[4 * number : 4 * number + hours] = rate
    record = record_in(read(json.dumps(pump() + switches + STORE), timezone="UTC"))
    assert basal_by_day(record) == [hourly[:24].sum(), hourly[24:].sum()]


@pytest.mark.parametrize(
    ("zone", "fields", "offset", "rate_at_0630"),
    [
        ("ETC/GMT+5", {}, 0, 0.5),
        ("ETC/GMT+5", {}, -240, 0.5),
        ("America/Chicago", {}, 0, 0.5),
        ("America/New_York", {}, 0, 1.5),
        ("UTC", {}, 0, 1.5),
        ("America/Chicago", ANDROID, 0, 1.5),
        ("Europe/Berlin", {}, -240, 1.5),
    ],
)
def test_a_schedule_runs_on_its_profiles_zone(site, zone, fields, offset, rate_at_0630):
    documents = [document(-900, fields=fields, Usual=profile(STEPPED, zone))]
    record = site(pump(utcOffset=offset), documents, timezone="America/New_York")
    assert record.basal.rate_at(record.clock.elapsed_at(MONDAY + pd.Timedelta(hours=6.5))) == rate_at_0630
    assert record.schedules(Kind.BASAL_SCHEDULE)[0].from_min == (0, 360, 720)


def test_a_pump_left_on_winter_time_falls_behind_when_the_clocks_change(site):
    spring = -8 * 24 + 7  # 10 March at 02:00 in New York
    readings = [reading(hour) for hour in np.arange(spring - 48, spring + 48, 0.25)]
    documents = [document(-900, Usual=profile(STEPPED, "ETC/GMT+5"))]
    record = site(readings, pump(spring - 48, spring + 48), documents, timezone="America/New_York")
    mornings = record.clock.elapsed_at(pd.to_datetime(["2024-03-09 06:30", "2024-03-11 06:30", "2024-03-11 07:30"]))
    assert record.basal.rate_at(mornings).tolist() == [1.5, 0.5, 1.5]


def flight(hour):
    """From Berlin to New York, where 17:00 UTC turns 18:00 into 13:00."""
    return 60 if hour < 17 else -240


FLYING = [reading(hour, utcOffset=flight(hour)) for hour in np.arange(0, 48, 0.25)]


@pytest.mark.parametrize("offset_of", [flight, lambda hour: 0, lambda hour: 600], ids=["own", "none", "another's"])
def test_doses_stay_beside_their_readings_on_a_flight(site, offset_of):
    doses = [treatment(hour, "Bolus", insulin=hour, utcOffset=offset_of(hour)) for hour in (10, 19, 30)]
    record = site(FLYING, doses, timezone="Europe/Berlin")
    boluses = record.events(Kind.BOLUS)
    assert boluses.time.dt.strftime("%H:%M").tolist() == ["11:00", "15:00", "02:00"]
    assert (boluses.elapsed_min - record.sensor.elapsed_min[0]).tolist() == [600, 1140, 1800]
    assert np.diff(record.sensor.elapsed_min).tolist() == [15] * 191


def test_readings_with_no_offset_take_the_clock_of_the_doses(site):
    record = site([reading(hour) for hour in (9, 9.25)], pump(utcOffset=-240), timezone="Europe/Berlin")
    assert pd.Timestamp(record.sensor.time[0]).hour == 5


def test_a_clock_change_between_two_stored_parts_is_found(read):
    halves = [read(json.dumps(half)).subjects[0].rows for half in (FLYING[:68], FLYING[68:])]
    parts = [half.assign(file=pd.Categorical([name] * len(half))) for name, half in zip("ab", halves, strict=True)]
    record = assemble("", [Subject("", "", join_rows(parts))])
    assert np.diff(record.sensor.elapsed_min).tolist() == [15] * 191


def test_own_offsets_need_no_question_and_outrank_a_wrongly_named_zone(read):
    readings = [reading(12, utcOffset=-240), reading(12.25, utcOffset=0), reading(100, utcOffset=0)]
    assert [time[-5:] for time, *_ in entries(read(json.dumps(readings[:2])))] == ["08:00", "08:15"]
    with pytest.raises(OpenQuestionError):
        read(json.dumps(readings))
    wrong = [document(-900, Usual=profile(FLAT, "Asia/Tokyo"))]
    record = record_in(read(zipped({"entries.json": json.dumps(readings), "profile.json": json.dumps(wrong)})))
    assert pd.DatetimeIndex(record.sensor.time).strftime("%H:%M").tolist() == ["08:00", "08:15", "00:00"]


def test_an_old_servers_offset_is_in_the_text_of_the_date(read):
    old = reading(12, dateString="2024-03-18T07:00:00.000-0500")
    assert entries(read(json.dumps([old])))[0][0] == "2024-03-18 07:00"


def test_british_winter_is_not_taken_for_a_missing_offset(read):
    autumn = 223 * 24 + 1  # 27 October at 02:00 in London
    readings = [reading(autumn + hour, utcOffset=60 * (hour < 0)) for hour in (-1, 5)]
    times = [
        time for time, kind, _ in entries(read(json.dumps(readings), timezone="Europe/London")) if kind == "sensor"
    ]
    assert times == ["2024-10-27 01:00", "2024-10-27 06:00"]


def test_each_profiles_place_holds_from_its_start(read):
    documents = [
        document(-900, Usual=profile(FLAT, "Europe/Berlin")),
        document(17, Usual=profile(FLAT, "America/Lima")),
    ]
    record = record_in(read(json.dumps([reading(10), reading(30), *documents])))
    assert pd.DatetimeIndex(record.sensor.time).hour.tolist() == [11, 1]


@pytest.mark.parametrize(
    "length", [{"duration": 4 * HOUR_MS}, {"duration": 240, "durationInMilliseconds": 4 * HOUR_MS}]
)
def test_extended_carbs_are_spread_over_their_duration(site, length):
    record = site(
        [treatment(23, "Meal Bolus", carbs=40, **length), treatment(30, "Combo Bolus", carbs=7, duration=1200)]
    )
    assert amounts_by_date(record, pd.date_range(MONDAY, periods=2, unit="s")).carbs.tolist() == [10, 37]


def test_trios_fat_and_protein_were_not_eaten_later(read):
    def carbs(hour, grams, entry_id, **fields):
        given = {"carbs": grams, "id": entry_id, "enteredBy": "Trio", "fat": 0, "protein": 0} | fields
        return treatment(hour, "Carb Correction", **given)

    records = [
        carbs(8, 50, "pizza", fat=30, protein=20),
        *[carbs(hour, 11, "its equivalents") for hour in (9, 9.5, 10)],
        carbs(12.001, 20, "egg", protein=12),
        carbs(13.501, 10, "its one equivalent"),
        carbs(13.75, 15, "juice"),
        carbs(8.5, 5, "entered afterwards"),
    ]
    contents = read(json.dumps(records), timezone="UTC")
    assert [grams for *_, grams in entries(contents)] == [50, 5, 20, 15]
    assert contents.left_out.counts() == {"A meal's fat and protein, which the loop enters as later carbs": 4}


def test_an_open_ended_override_and_the_notes_that_are_the_persons_own(read):
    records = [
        treatment(8, "Temporary Override", durationType="indefinite", correctionRange=[140, 160]),
        treatment(9, "Note", notes="AAPS started - Google Pixel"),
        treatment(10, "Note", notes="Pump felt loose"),
    ]
    assert [entry[1:] for entry in entries(read(json.dumps(records), timezone="UTC"))] == [
        ("temporary_target", 150),
        ("note", None),
    ]


def test_the_600_series_uploader(site):
    def temporary(hour, key, **fields):
        return treatment(hour, "Temp Basal", key600=f"{key}0000AB12", **fields)

    records = [
        switch(0, "Auto Mode", key600="LOOP1", notes="Auto Mode: active"),
        *[temporary(hour / 2, "MB", absolute=2.4, duration=5, notes="Mikrobolus 0,2 IE") for hour in range(24)],
        switch(12, "Usual", key600="LOOP2"),
        temporary(14, "SUSPEND", absolute=0, duration=1440, notes="Pump suspended: Predicted low glucose suspend"),
        temporary(15, "RESUME", duration=0, notes="Pump resumed insulin delivery"),
        treatment(23, "Bolus", insulin=1, key600="BOLUS1"),
    ]
    record = site(records, [document(-900, Usual=profile(FLAT), **{"Auto Mode": profile({0: 0})})])
    day = amounts_by_date(record, pd.date_range(MONDAY, periods=1, unit="s")).iloc[0]
    assert (day.basal, day.automated_min, day.suspended_min) == pytest.approx((4.8 + 11, 720, 60))
    assert record.basal.suspensions.by_pump.tolist() == [True]
    assert record.events(Kind.NOTE).empty
    assert len(record.schedules(Kind.BASAL_SCHEDULE)) == 1


def test_of_two_uploaders_that_disagree_the_fuller_gives_the_clock(read):
    phone = [reading(hour, utcOffset=60, device="phone") for hour in (1, 2, 3)]
    follower = reading(2.5, utcOffset=-300, device="follower")
    assert [time[-5:] for time, *_ in entries(read(json.dumps([*phone, follower])))] == [
        "02:00",
        "03:00",
        "03:30",
        "04:00",
    ]


@pytest.mark.parametrize(("hour", "offset", "shown"), [(23, 0, "18:00"), (25, 0, "01:00"), (25, 2, "01:00")])
def test_a_neighbours_clock_reaches_a_day_and_an_offset_is_in_minutes(read, hour, offset, shown):
    records = [reading(0, utcOffset=-300), treatment(hour, "Bolus", insulin=1, utcOffset=offset)]
    assert entries(read(json.dumps(records), timezone="UTC"))[-1][0][-5:] == shown
