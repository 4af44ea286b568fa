"""Every row is read or listed, and the place that is cited holds it."""

import csv
import io
import json
from datetime import datetime, time

import numpy as np
import openpyxl
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from glucoscope.core.errors import UnreadableError
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.places import cite
from glucoscope.readers.tables.delimited import DelimitedText
from glucoscope.readers.tables.numbers import parse_number, parse_numbers
from glucoscope.readers.tables.table import clean_cells
from tests.making import zipped
from tests.readers.exports import CLARITY, TABLES
from tests.readers.looking import taken, timed, times, workbook_of

CELLS = st.sampled_from(["", "a", "7", "1,5", 'say "hi"', "two\nlines", "x\r\n\r\ny", "é"])
ENTRIES = [{"type": "sgv", "date": 1710745200000 + 300_000 * step, "sgv": 110 + 10 * step} for step in range(2)]


def cited(contents):
    return {row.value: cite(row) for row in contents.subjects[0].rows.itertuples()}


@given(st.lists(st.lists(CELLS, max_size=5), max_size=12), st.sampled_from(["\n", "\r\n", "\r"]))
def test_ragged_and_quoted_rows_keep_their_cells_and_lines(rows, line_end):
    text = ""
    expected = []
    for row in [["h", "h", "h"], *rows]:
        if any(row):
            expected.append((len(text.splitlines()) + 1, clean_cells(row)))
        csv.writer(line := io.StringIO()).writerow(row)
        text += line.getvalue().removesuffix("\r\n") + line_end
    table = DelimitedText("", text.encode()).table(True, LeftOut())
    assert [(line, table.row(index)) for index, line in enumerate(table.lines)] == expected


@given(st.lists(st.text("0123456789.,+-e gU'", max_size=8) | st.sampled_from(["9" * 25, "1e99", "٣", "5 mg/dL"])))
def test_a_column_of_numbers_is_read_as_each_would_be_alone(texts):
    texts = [*texts, *map(str, range(30))]  # a few texts would not go to Arrow
    np.testing.assert_array_equal(parse_numbers(pa.array(texts, pa.string())), [parse_number(text) for text in texts])


def test_a_long_column_of_distinct_cells_is_read_like_a_short_one(read):
    moments = np.datetime64("2024-01-01T00:00") + np.arange(25_000) * np.timedelta64(5, "m")
    rows = read("time,glucose\n" + "".join(f" {moment} ,{100 + step % 7}\n" for step, moment in enumerate(moments)))
    assert (rows.subjects[0].rows.time.to_numpy() == moments).all()
    assert rows.subjects[0].rows.line.iloc[-1] == 25_001


def test_a_stray_quote_swallows_no_rows(read):
    contents = read(timed("glucose,note", '110,"a"b', '120, "spaced, quoted"', '130,5" tall'))
    assert taken(contents) == [("sensor", 120), ("sensor", 130)]
    assert [(fault.reason, fault.where()) for fault in contents.left_out.faults] == [
        ("Misplaced quotation mark", "line 2")
    ]
    with pytest.raises(UnreadableError, match="line 2 is never closed"):
        read(timed("glucose,note", '110,"a', "120,", '130,"b"'))


def test_a_row_cut_inside_a_number_is_no_reading(read):
    contents = read(timed("glucose,device", "110,a", "120,a") + "2024-03-18 07:10,13")
    assert taken(contents) == [("sensor", 110), ("sensor", 120)]
    assert "cut short" in contents.left_out.faults[0].reason


@pytest.mark.parametrize(
    ("encoding", "note"),
    [
        ("cp1251", "перед завтраком, после прогулки"),
        ("cp1250", "przed śniadaniem, później ćwiczenia"),
        ("cp1252", "Frühstück, Müsli"),
    ],
)
def test_a_windows_code_page_is_found_even_far_into_a_file(read, encoding, note):
    content = timed("glucose,note", "110," + "x" * 70_000, f'120,"{note}"')
    assert read(content.encode(encoding)).subjects[0].rows.note.iloc[-1] == note


def as_database_dump(entries):
    return "\n".join(json.dumps(entry | {"date": {"$numberLong": str(entry["date"])}}) for entry in entries)


@pytest.mark.parametrize(
    "write",
    [json.dumps, lambda entries: json.dumps({"status": 200, "result": entries}, indent=1), as_database_dump],
)
def test_json_is_cited_by_record(read, write):
    contents = read(write(ENTRIES), "a.json", timezone="UTC")
    assert cited(contents) == {110: "a.json, record 1", 120: "a.json, record 2"}


def test_what_json_holds_besides_is_listed(read):
    entries = [ENTRIES[0] | {"battery": 80}, "text", ENTRIES[1]]
    contents = read(json.dumps({"entries": entries, "more": {"food": [{"name": "oats"}]}}), "a.json", timezone="UTC")
    assert cited(contents)[120] == "a.json › entries, record 3"
    assert [omission.where() for omission in contents.left_out.omissions] == ["all of it", "record 2"]
    assert contents.left_out.columns == {"a.json › entries": ["battery"]}


def test_a_workbook_is_cited_by_sheet_and_row(read):
    rows = [[], [], [None, "Date", "Time", "Glucose"], [], [None, datetime(2024, 3, 18), time(7, 4, 59, 999_000), 110]]
    contents = read(zipped({"b.xlsx": workbook_of(Empty=[], Log=rows)}), "a.zip")
    assert cited(contents) == {110: "a.zip › b.xlsx › Log, row 5"}
    assert times(contents) == ["2024-03-18 07:05"]


def test_a_stray_cell_far_away_is_refused_before_it_fills_the_memory(read):
    book = openpyxl.load_workbook(io.BytesIO(workbook_of(Log=[["time", "glucose"], ["2024-03-18 07:00", 110]])))
    book.active["AB3"] = "near"
    book.save(near := io.BytesIO())
    book.active["XFD1000000"] = "far"
    book.save(far := io.BytesIO())
    assert taken(read(near.getvalue())) == [("meter", 110)]
    with pytest.raises(UnreadableError, match="single cell far from the table"):
        read(far.getvalue())


def test_a_damaged_old_workbook_is_refused(read):
    with pytest.raises(UnreadableError, match="damaged"):
        read(b"\xd0\xcf\x11\xe0" + bytes(600))


@pytest.mark.parametrize("name", TABLES)
def test_every_line_with_a_reading_is_read_or_listed(read, name):
    content = TABLES[name][0]
    contents = read(content)
    accounted = {*contents.subjects[0].rows.line, *contents.left_out.by_line().line}
    with_a_clock = {number for number, line in enumerate(content.splitlines(), 1) if ":0" in line}
    assert with_a_clock <= accounted


def test_an_unknown_section_of_a_vendors_file_is_listed_and_not_misread(read):
    section = "Number,Time,Event,a,b,c,d,Steps\n1,2024-03-18T20:00:00,EGV,,,,,640\n"
    contents = read(CLARITY + section)
    assert taken(contents) == taken(read(CLARITY))
    assert contents.left_out.counts()["In a section that is not read"] == 1
    assert "“Steps”" in contents.left_out.notes()[0]


def test_many_faults_are_cited_briefly(read):
    contents = read(timed("glucose", 110, *["oops"] * 10))
    assert contents.left_out.faults[0].where() == "lines 3, 4, 5, 6, 7, 8, 9, 10 and 2 more"
