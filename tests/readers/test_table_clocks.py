"""Rows with no time of day, and two columns for one time."""

import csv
import io
from datetime import date, datetime

import pytest

from tests.making import entries
from tests.readers.exports import CLARITY, LIBREVIEW, TANDEM
from tests.readers.looking import asked, times, workbook_of
from tests.readers.old_excel import old_workbook

MORNINGS = ["2024-03-18 07:00", "2024-03-20 07:05"]
WRITERS = pytest.mark.parametrize("write", [lambda rows: workbook_of(a=rows), lambda rows: old_workbook({"a": rows})])


def log(*stamps):
    return [["time", "glucose"], *([stamp, 110] for stamp in stamps)]


def text(rows):
    csv.writer(written := io.StringIO()).writerows(rows)
    return written.getvalue()


def fault_lines(contents):
    return [line for fault in contents.left_out.faults for line in fault.lines]


@pytest.mark.parametrize(
    "stamps",
    [
        ("2024-03-18 07:00", "2024-03-19", "2024-03-20 07:05"),
        ("18.03.2024 07:00", "19.03.2024", "20.03.2024 07:05"),
        ("3/18/24 7:00 AM", "3/19/24", "3/20/24 7:05 AM"),
        ("2024-03-18T07:00+01:00", "2024-03-19", "2024-03-20T07:05+01:00"),
    ],
)
def test_a_date_alone_among_times_is_reported(read, stamps):
    contents = read(text(log(*stamps)))
    assert (times(contents), fault_lines(contents)) == (MORNINGS, [3])


@pytest.mark.parametrize(
    ("content", "clock"),
    [
        (CLARITY, "T13:06:00"),
        (LIBREVIEW, " 13:21"),
        (TANDEM, "T13:01:00"),
        ("time,kind,value,unit\n2024-03-18T13:00,meter,110,mg/dL\n2024-03-18T13:01,meter,52,mg/dL\n", "T13:01"),
    ],
    ids=["Clarity", "LibreView", "Tandem", "plain"],
)
def test_so_it_is_in_every_format(read, content, clock):
    whole = entries(read(content))
    contents = read(content.replace(clock, ""))
    assert entries(contents) == [entry for entry in whole if entry[0][-5:] != clock[1:6]]
    assert len(fault_lines(contents)) == 1


@WRITERS
@pytest.mark.parametrize("alone", [date(2024, 3, 19), "2024-03-19"])
def test_and_in_a_workbook(read, write, alone):
    contents = read(write(log(datetime(2024, 3, 18, 7), alone, datetime(2024, 3, 20, 7, 5))))
    assert (times(contents), fault_lines(contents)) == (MORNINGS, [3])


@WRITERS
def test_a_spreadsheets_true_midnight_is_read(read, write):
    contents = read(write(log(datetime(2024, 3, 18, 7), datetime(2024, 3, 19), datetime(2024, 3, 20, 7, 5))))
    assert times(contents) == [MORNINGS[0], "2024-03-19 00:00", MORNINGS[1]]


def test_so_is_a_whole_day_number(read):
    assert times(read(text(log(45369.5, 45370)))) == ["2024-03-18 12:00", "2024-03-19 00:00"]


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("day", ["2024-03-0{}", "0{}/03/2024"])
def test_a_date_alone_is_midnight_where_a_sensors_reading_fell_due_then(read, day, order):
    before, after = day.format(4), day.format(5)
    stamps = [f"{before} 23:50", f"{before} 23:55", after, f"{after} 00:05", f"{after} 00:10", f"{after} 00:15"]
    assert times(read(text(log(*stamps[::order])), date_order="day-first"))[2] == "2024-03-05 00:00"
    with_midnight = [*stamps[:3], f"{after} 00:00", *stamps[3:]]
    assert len(fault_lines(read(text(log(*with_midnight[::order])), date_order="day-first"))) == 1


def test_a_log_of_dates_alone_is_read_where_its_format_is_known(read):
    content = "time,kind,value,unit\n2024-03-18,long_acting,18,U\n2024-03-19,long_acting,20,U\n"
    assert times(read(content)) == ["2024-03-18 00:00", "2024-03-19 00:00"]


UTC = ["2024-03-17 22:00:00", "2024-03-17T22:00:00Z", "17.03.2024 22:00", "1710712800000"]
LOCAL = [
    "2024-03-18T00:00:00+02:00",
    "Mon Mar 18 00:00:00 GMT+02:00 2024",
    "Mon Mar 18 00:00:00 EET 2024",
    "Mon Mar 18 2024 00:00:00 GMT+0200 (Eastern European Standard Time)",
]


@pytest.mark.parametrize("local", LOCAL)
@pytest.mark.parametrize("utc", UTC)
@pytest.mark.parametrize("header", ["date,dateString,sgv,type", "time,created,glucose,note", "Time (UTC),t,glucose,x"])
def test_a_column_with_an_offset_outranks_one_in_utc(read, header, utc, local):
    for answers in ({}, {"timezone": "Asia/Tokyo"}):
        assert set(times(read(f"{header}\n{utc},{local},110,sgv\n", **answers))) == {"2024-03-18 00:00"}


def test_each_row_keeps_its_own_offset(read):
    rows = ["2024-03-31 00:55,2024-03-31T01:55+01:00,110", "2024-03-31 01:00,2024-03-31T03:00+02:00,120"]
    assert set(times(read("\n".join(["date,created,glucose", *rows])))) == {"2024-03-31 01:55", "2024-03-31 03:00"}


def test_a_column_of_other_moments_is_left_alone(read):
    row = "2024-03-18 07:00,2024-03-18T09:41:00+02:00,110\n"
    assert times(read(f"time,upload time,glucose\n{row}")) == ["2024-03-18 07:00"]
    assert asked(read, f"a,b,glucose\n{row}").option.startswith("--column time=")
