from datetime import datetime, timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.stamps import parse_stamps
from tests.readers.looking import asked, times

SPELLINGS = [
    "%Y-%m-%dT%H:%M:%S",
    "%Y-%m-%d %H:%M:%S.250",
    "%Y-%m-%d-%H:%M:%S",
    "%Y%m%dT%H%M%S",
    "%d/%m/%Y %I:%M:%S %p",
    "%d.%m.%Y %H.%M.%S",
    "%d%b%Y:%H:%M:%S",
    "%a, %b %d, %Y at %I:%M:%S%p",
    "{0.day}/{0.month}/%Y {0.hour}:%M:%S",
    "%Y年{0.month}月{0.day}日 %H:%M:%S",
]


def stamp(text):
    return parse_stamps(Column.of([text]))


@pytest.mark.parametrize("spelling", SPELLINGS)
@given(st.lists(st.datetimes(datetime(1990, 1, 1), datetime(2060, 1, 1)), min_size=1, max_size=8))
def test_any_moment_comes_back_from_any_spelling(spelling, moments):
    moments = [moment.replace(microsecond=0) for moment in moments]
    column = Column.of(moment.strftime(spelling.format(moment)) for moment in moments)
    assert parse_stamps(column).day_first.tolist() == moments


@pytest.mark.parametrize(
    ("clock", "expected"),
    [
        ("12:30 PM", "12:30"),
        ("12:30 AM", "00:30"),
        ("12:00 p.m.", "12:00"),
        ("1:30 PM", "13:30"),
        ("11:59 PM", "23:59"),
    ],
)
def test_a_twelve_hour_clock_stays_on_its_day(read, clock, expected):
    assert times(read(f"time,glucose\n3/18/2024 {clock},100\n")) == [f"2024-03-18 {expected}"]
    assert times(read(f"date,time,glucose\n3/18/2024,{clock},100\n")) == [f"2024-03-18 {expected}"]


@pytest.mark.parametrize(
    "text", ["2024-03-18 13:30 PM", "2024-03-18 24:01", "2024-03-18 07:60", "2024-02-30 07:00", "0024-03-18 07:00"]
)
def test_an_impossible_time_is_no_time(text):
    assert stamp(text).day_first.tolist() == [None]


@pytest.mark.parametrize(
    ("zone", "minutes"), [("Z", 0), ("+0530", 330), (" -03:30", -210), (" GMT-3", -180), ("+10", 600)]
)
def test_an_offset_is_read_in_minutes(zone, minutes):
    assert stamp(f"2024-03-18 07:00{zone}").offset_min.tolist() == [minutes]


@pytest.mark.parametrize("dates", [("24-03-18", "24-03-19"), ("18-03-24", "19-03-24")])
def test_two_digit_years_are_read_so_that_the_days_follow_each_other(read, dates):
    content = "time,glucose\n" + "".join(f"{date} 07:00,100\n" for date in dates)
    assert times(read(content)) == ["2024-03-18 07:00", "2024-03-19 07:00"]


@pytest.mark.parametrize(
    "content",
    [
        "Timestamp (UTC),glucose\n2024-03-18 07:00,100\n",
        "date,time_gmt,glucose\n2024-03-18,07:00,100\n",
        "time,utcOffset,glucose\n2024-03-18T07:00Z,0,100\n",
        "time,glucose\n2024-03-18T07:00Z,100\n2024-03-19T07:00-04:00,100\n",
    ],
)
def test_utc_is_never_taken_for_the_local_clock(read, content):
    assert asked(read, content).keyword.startswith("timezone=")
    contents = read(content, timezone="America/New_York")
    assert (times(contents)[0], contents.used) == ("2024-03-18 03:00", {"timezone"})


@pytest.mark.parametrize(
    "content",
    [
        "time,glucose\n2024-03-18T07:00+09:00,100\n",
        "Time (UTC+2),glucose\n2024-03-18 07:00,100\n",
        "time,glucose\n2024-03-18T07:00+00:00,100\n2024-04-18T07:00+01:00,100\n",
    ],
)
def test_a_zone_does_not_move_a_file_that_has_its_own_clock(read, content):
    contents = read(content, timezone="America/New_York")
    assert (times(contents)[0], contents.used) == ("2024-03-18 07:00", set())


def test_one_odd_cell_among_iso_times_costs_only_its_own_row():
    cells = ["2024-03-18T07:00:00", "2024-03-18 07:05", "2024-03-18T07:10:00", "", "18 Mar 2024 07:15", "soon"]
    minutes = [moment and moment.minute for moment in parse_stamps(Column.of(cells)).day_first.tolist()]
    assert minutes == [0, 5, 10, None, 15, None]


def test_stray_dates_are_left_out_with_their_lines(read):
    moments = [datetime(2024, 3, 18) + timedelta(minutes=5 * step) for step in range(50)]
    moments += [datetime(1970, 1, 1, 0, 5), datetime(2099, 1, 1)]
    contents = read("time,glucose\n" + "".join(f"{moment},100\n" for moment in moments))
    assert times(contents)[::49] == ["2024-03-18 00:00", "2024-03-18 04:05"]
    assert [fault.where() for fault in contents.left_out.faults] == ["lines 52, 53"]
