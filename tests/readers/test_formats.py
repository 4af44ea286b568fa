import csv
import gzip
import io
import re

import openpyxl
import pytest

from glucoscope.core.errors import UnreadableError
from glucoscope.core.record import Record
from glucoscope.presentation.messages.receipts import receipt_of
from glucoscope.readers.export import plain_table, to_csv
from tests.making import entries, zipped
from tests.readers.exports import CLARITY, EXPORTS, LEGACY, LIBREVIEW, MYSUGR, SIDIARY, TABLES, UCI


def cells(text):
    return list(csv.reader(io.StringIO(text)))


def written(table, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(table)
    return text.getvalue()


def workbook(text):
    book = openpyxl.Workbook()
    for row in cells(text):
        book.active.append([float(cell) if re.fullmatch(r"\d+(\.\d+)?", cell) else cell or None for cell in row])
    book.save(data := io.BytesIO())
    return data.getvalue()


def without_column(text, at):
    return written([row[:at] + row[at + 1 :] for row in cells(text)])


RESAVED = {
    "semicolons and decimal commas": lambda text: written(
        [[re.sub(r"^(\d+)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in cells(text)], delimiter=";"
    ),
    "tabs in UTF-16": lambda text: written(cells(text), delimiter="\t").encode("utf-16"),
    "quotes, BOM and CRLF": lambda text: written(cells(text), quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "padded, with empty rows": lambda text: written(
        [part for row in cells(text) for part in (row + [""] * (45 - len(row)), [""] * 45)]
    ),
    "a title in Windows-1252": lambda text: f"Für die Ärztin\n\n{text}".encode("cp1252"),
    "upper case": str.upper,
    "workbook": workbook,
    "gzip": lambda text: gzip.compress(text.encode()),
    "zip from a Mac": lambda text: zipped({"a/export.csv": text, "__MACOSX/a/._export.csv": b"\0\5"}),
}


@pytest.mark.parametrize("name", EXPORTS)
def test_each_format_is_recognised_by_content_and_gives_its_rows(read, name):
    content, expected = EXPORTS[name]
    found = read(content, "unnamed.dat", timezone="Europe/Berlin")
    assert found.formats == [name]
    assert entries(found) == expected
    assert not found.left_out.faults
    assert "Secretname" not in to_csv(plain_table(Record.of(found.subjects[0].name, found.subjects[0].rows)))


@pytest.mark.parametrize("form", RESAVED)
@pytest.mark.parametrize("name", TABLES)
def test_a_resaved_export_gives_the_same_rows(read, name, form):
    content, expected = TABLES[name]
    assert entries(read(RESAVED[form](content))) == expected


def test_translated_clarity_events_are_understood(read):
    spanish = CLARITY.replace("EGV", "Niveles estimados").replace("Calibration", "Calibración").replace("Low", "Bajo")
    assert entries(read(spanish)) == TABLES["Dexcom Clarity"][1]


def test_deleting_the_column_with_the_name_changes_nothing(read):
    assert entries(read(without_column(CLARITY, 4))) == TABLES["Dexcom Clarity"][1]


@pytest.mark.parametrize(("content", "column"), [(CLARITY, 2), (CLARITY, 8), (LIBREVIEW, 7), (MYSUGR, 4)])
def test_shifted_columns_are_refused_and_not_misread(read, content, column):
    with pytest.raises(UnreadableError, match="removed or moved"):
        read(without_column(content, column))


def test_the_transmitters_counter_untangles_a_repeated_hour(read):
    readings = [("01:50", 0), ("01:55", 300), ("01:00", 600), ("01:05", 900), ("01:10", 1200), ("01:45", -300)]
    lines = [f"1,2024-10-27T{clock}:00,EGV,,,,p,{200 + s // 300},,,,,{90_000 + s},T\n" for clock, s in sorted(readings)]
    sensor = Record.of("", read(CLARITY.split("1,,First")[0] + "".join(lines)).subjects[0].rows).sensor
    assert sensor.mgdl.tolist() == [199, 200, 201, 202, 203, 204]
    assert (sensor.elapsed_min - sensor.elapsed_min[0]).tolist() == [0, 5, 10, 15, 20, 25]


def test_an_hour_that_the_local_zone_skipped_is_kept(read):
    found = read(LEGACY.replace("3/18/24", "3/31/24").replace(",13:0", ",02:3"), timezone="Europe/Berlin")
    assert entries(found)[0] == ("2024-03-31 02:30", "sensor", 120)


def test_isig_and_the_sensors_limit_are_kept(read):
    sensor = read(LEGACY).subjects[0].rows.query("kind == 'sensor'")
    assert (sensor.isig.iloc[0], sensor.mark.tolist()) == (25.5, ["", "high"])


def test_a_remark_goes_on_over_a_line_break(read):
    assert read(SIDIARY).subjects[0].rows.note.iloc[-1] == "a\nb"


def test_bad_rows_are_skipped_and_reported_with_their_lines(read):
    bad = "06-31-2024\t8:00\t58\t100\n03-19-2024\t56:35\t58\t100\n03-19-2024\t8:00\t4\t1\n03-19-2024\t9:00\t58\t0\n"
    found = read(UCI * 3 + bad)
    assert found.left_out.by_line().query("fault").set_index("line").reason.to_dict() == {
        13: "Impossible or missing date or time",
        14: "Impossible or missing date or time",
        15: "Unknown code",
        16: "Impossible glucose value",
    }


def test_the_receipt_accounts_for_every_row(read):
    contents = read(CLARITY)
    receipt = receipt_of(contents, contents.subjects[0])
    assert receipt.facts == {
        "Format": "Dexcom Clarity",
        "Dates": "Mon, 18 Mar 2024",
        "Unit": "mg/dL",
        "Readings": "2 sensor readings, 1 fingerstick",
        "Insulin": "22.5 U in 2 doses",
        "Carbs": "30 g in 1 meal",
    }
    assert receipt.left_out == {"Name, device or alert setting": 2}


def test_a_receipt_counts_exercise_and_food_without_an_amount(read):
    contents = read("person,time,kind,value,unit\nA,2024-03-18T08:00:00,meal,,\nA,2024-03-18T17:00:00,exercise,,\n")
    assert receipt_of(contents, contents.subjects[0]).facts["Diary"] == "1 meal with no amount, 1 exercise entry"
