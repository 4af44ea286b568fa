"""Exports as other programs save them again, and Glooko's and Diasend's own variations."""

import csv
import gzip
import io
import json

import pandas as pd
import pytest

import glucoscope
from glucoscope.core.errors import UnreadableError
from glucoscope.readers.refusals import EmptyExportError
from tests.making import entries, zipped
from tests.readers.exports import APPLE, CARELINK, CLARITY, EXPORTS, LIBREVIEW, NIGHTSCOUT, TABLES, UCI
from tests.readers.looking import taken, timed, workbook_of
from tests.readers.old_excel import old_workbook

TRACE = [("sensor", 110), ("sensor", 120)]
CARELINK_PUMP = "\n".join(CARELINK.splitlines()[3:8])
WITHOUT_TITLES = {
    "Dexcom Clarity": CLARITY,
    "LibreView": LIBREVIEW.partition("\n")[2],
    "CareLink": CARELINK_PUMP,
    "CareLink (legacy)": TABLES["CareLink (legacy)"][0].partition("\n")[2],
    "mySugr": TABLES["mySugr"][0],
    "xDrip+ SiDiary": "DAY,TIME,UDT_CGMS,BG_LEVEL\n18.03.2024,13:00,99,\n18.03.2024,13:05,,98\n",
    "Table": timed("glucose,bolus", "110,4", "120,"),
}


def in_a_workbook(frame):
    frame.to_excel(data := io.BytesIO())
    return data.getvalue()


SAVERS = {
    "pandas": lambda frame: frame.to_csv(),
    "pandas, twice": lambda frame: pd.read_csv(io.StringIO(frame.to_csv()), dtype=str).to_csv(),
    "pandas, some rows gone": lambda frame: frame.set_axis(frame.index * 7 + 3).to_csv(),
    "pandas, as decimals": lambda frame: frame.set_axis(frame.index * 1.0).to_csv(),
    "pandas, to a workbook": in_a_workbook,
    "write.csv": lambda frame: frame.set_axis(frame.index + 1).to_csv(quoting=csv.QUOTE_ALL, na_rep="NA"),
    "write.table": lambda frame: (
        pd.concat([frame] * (1 + (len(frame) == 1)))
        .set_axis(range(1, max(len(frame), 2) + 1))
        .to_csv(sep="\t", na_rep="NA", index_label=False)
    ),
}


@pytest.mark.parametrize("saver", SAVERS)
@pytest.mark.parametrize("name", WITHOUT_TITLES)
def test_row_numbers_before_a_table_change_nothing(read, name, saver):
    original = WITHOUT_TITLES[name]
    contents = read(SAVERS[saver](pd.read_csv(io.StringIO(original), dtype=str)))
    assert contents.formats == [name]
    assert set(entries(contents)) == set(entries(read(original)))
    assert not contents.left_out.faults


@pytest.mark.parametrize("name", TABLES)
def test_row_numbers_before_the_titles_too_change_nothing(read, name):
    content, expected = TABLES[name]
    frame = pd.DataFrame([dict(enumerate(row)) for row in csv.reader(io.StringIO(content))])
    assert entries(read(frame.to_csv())) == entries(read(frame.to_csv(header=False))) == expected


def test_row_numbers_before_a_format_with_no_header_change_nothing(read):
    frame = pd.read_csv(io.StringIO(UCI), sep="\t", header=None, dtype=str)
    assert entries(read(frame.to_csv())) == EXPORTS["UCI diabetes log"][1]


def test_a_row_that_lost_its_number_is_read_too(read):
    numbered = pd.read_csv(io.StringIO(CARELINK_PUMP), dtype=str).to_csv().replace("\n0,1,", "\nNA,1,")
    assert entries(read(numbered)) == entries(read(CARELINK_PUMP))


def test_a_named_counter_and_a_split_decimal_are_not_taken_for_row_numbers(read):
    content = "nr,time,glucose (mmol/L)\n1,2024-03-18 07:00,5,4\n2,2024-03-18 07:05,6,0\n"
    assert taken(read(content)) == [("sensor", 97.28), ("sensor", 108.09)]


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
def test_a_nul_in_a_text_cell_is_passed_over(read, encoding):
    contents = read(timed("glucose,note", "110,Für die\0\0\0 Ärztin", "120,").encode(encoding))
    assert taken(contents) == TRACE
    assert contents.subjects[0].rows.query("kind == 'note'").note.tolist() == ["Für die Ärztin"]


@pytest.mark.parametrize("name", TABLES)
def test_so_it_is_in_a_vendors_file(read, name):
    content, expected = TABLES[name]
    assert entries(read(f"For my\0 doctor\n{content}")) == expected


@pytest.mark.parametrize("spoilt", ["13\0", "1\x003", "\x0030"])
def test_a_nul_inside_a_number_spoils_it(read, spoilt):
    contents = read(timed("glucose", 110, 120, spoilt))
    assert (taken(contents), contents.left_out.faults[0].lines.tolist()) == (TRACE, [4])


def test_one_nul_in_json_is_passed_over_but_a_lost_stretch_is_refused(read):
    with_device = NIGHTSCOUT.replace('"sgv": 110', '"sgv": 110, "device": "a\0"')
    assert entries(read(with_device, timezone="Europe/Berlin")) == EXPORTS["Nightscout"][1]
    with pytest.raises(UnreadableError, match="damaged"):
        read(with_device.replace("\0", "\0" * 9), timezone="UTC")


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("name", ["Nightscout", "Tidepool", "Apple Health"])
def test_json_and_xml_may_be_utf_16(read, name, encoding):
    content, expected = EXPORTS[name]
    data = (content if content is APPLE else content + " " * 200_000).encode(encoding)
    for packed in (data, gzip.compress(data)):
        assert entries(read(packed, timezone="Europe/Berlin")) == expected


@pytest.mark.parametrize("empty", ["[]", " [\n]\n", json.dumps({"status": 200, "result": []})])
def test_an_empty_list_is_no_fault_beside_other_files(read, empty):
    contents = read(zipped({"a.csv": timed("glucose", 110, 120), "treatments.json": empty}))
    assert (taken(contents), contents.left_out.faults) == (TRACE, [])
    with pytest.raises(EmptyExportError):
        read(empty)


@pytest.mark.parametrize("dash", [" - ", " -", "- ", "-", " – "])
@pytest.mark.parametrize("number", ["", "_1"])
def test_glookos_files_are_one_export_however_they_are_titled_and_numbered(read, dash, number):
    title = f"Name:A,Date Range:2024-03-18{dash}2024-03-20\nTimestamp,"
    files = {
        f"cgm_data{number}.csv": f"{title}CGM (mg/dl),Serial\n2024-03-18 07:00,110,s\n",
        f"Insulin data/insulin_data{number}.csv": f"{title}Total Bolus (U),Total Insulin (U),Total Basal (U),Serial\n"
        "2024-03-18 23:59,12,30.5,18.5,s\n",
    }
    contents = read(zipped(files))
    assert (contents.formats, len(contents.subjects)) == (["Glooko"], 1)
    assert sorted(taken(contents)) == [("basal_total", 18.5), ("insulin_total", 30.5), ("sensor", 110)]
    parts = [read(text, name.rpartition("/")[2]).subjects[0] for name, text in files.items()]
    assert parts[0].belongs_to == parts[1].belongs_to != ""


@pytest.mark.parametrize("write", [old_workbook, lambda sheets: workbook_of(**sheets)])
def test_diasends_workbook_gives_its_doses_and_the_pumps_totals(read, write):
    insulin = ["Time", "Basal Amount (U/h)", "Bolus Type", "Bolus Volume (U)", "Immediate", "Extended", "Duration"]
    sheets = {
        "Name and glucose": [["Time", "mg/dl"], ["18/03/2024 07:00", 99]],
        "Insulin use and carbs": [
            [*insulin, "Carbs(g)", "Notes", "Total daily dose", "Total daily basal"],
            ["18/03/2024 00:00", 0.5],
            ["18/03/2024 08:00", None, "Normal", 3],
            ["18/03/2024 23:59", *[None] * 8, 15, 12],
        ],
    }
    expected = [("basal_rate", 0.5), ("basal_total", 12), ("bolus", 3), ("insulin_total", 15), ("meter", 99)]
    assert sorted(taken(read(write(sheets)))) == expected


def test_an_old_workbook_that_was_cut_short_is_refused(read):
    whole = old_workbook({"a": [["time", "glucose"], *[["2024-03-18 07:00", 110]] * 200]})
    with pytest.raises(UnreadableError, match="cut short"):
        read(whole[:-2000])


def test_an_empty_list_that_is_named_beside_other_files_stops_nothing(tmp_path):
    (tmp_path / "entries.json").write_text(NIGHTSCOUT)
    (tmp_path / "treatments.json").write_text("[]")
    with pytest.warns(UserWarning):
        assert len(glucoscope.read(*tmp_path.glob("*.json"), timezone="UTC", jobs=1).people) == 1
