"""A small file cannot ask for much work, and is refused before its tables are read."""

import json

import pytest

import glucoscope
from glucoscope.core.errors import UnreadableError
from glucoscope.readers import grouping, limits
from tests.making import zipped
from tests.readers.looking import taken, timed, workbook_of
from tests.readers.old_excel import old_workbook

TABLE = timed("glucose", 110, 120)
ENTRY = {"type": "sgv", "date": 1_710_763_200_000, "sgv": 110}


def copies(content, count):
    return zipped({f"{number}": content for number in range(count)})


PAST_A_LIMIT = {
    "zips of many tables": (lambda: copies(copies(TABLE, 100), 100), "inner files"),
    "many tables": (lambda: copies(TABLE, 3_000), "more than 2,\\d+ files"),
    "zips of long tables": (lambda: copies(copies(TABLE * 40_000, 6), 4), "far larger than any export"),
    "sheets": (lambda: workbook_of(**{f"s{number}": [] for number in range(600)}), "sheets"),
    "lists": (lambda: json.dumps({f"{number}": [ENTRY] for number in range(600)}), "inner files"),
    "stacked tables": (lambda: TABLE * 600, "tables"),
    "empty lines": (lambda: "\n" * (2 * limits.ROWS + 1) + TABLE, "too large"),
    "empty lines first": (lambda: "\n" * limits.BLANK_LINES + TABLE, "empty"),
    "keys": (lambda: json.dumps([ENTRY | dict.fromkeys(map(str, range(limits.JSON_KEYS)), 1)]), "not a list"),
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_it_is_refused_before_any_table_is_read(read, monkeypatch, name):
    make, cause = PAST_A_LIMIT[name]
    monkeypatch.setattr(grouping, "_read", lambda *_: pytest.fail("A table was read"))
    with pytest.raises(UnreadableError, match=cause):
        read(make())


def test_a_zip_of_a_few_zips_is_read(read):
    assert len(read(copies(copies(TABLE, 3), 4)).subjects) == 12


def test_stray_cells_are_counted_over_all_the_sheets(read, monkeypatch):
    monkeypatch.setattr(limits, "EMPTY_WORKBOOK_CELLS", 50_000)
    stray = [["time", "glucose"], ["2024-03-18 07:00", 110], *[[]] * 20_000, [None, "x"]]
    assert taken(read(workbook_of(a=stray))) == [("meter", 110)]
    with pytest.raises(UnreadableError, match="single cell far from the table"):
        read(workbook_of(a=stray, b=stray))


def test_and_so_are_an_old_workbooks_rows(read, monkeypatch):
    monkeypatch.setattr(limits, "OLD_WORKBOOK_ROWS", 1_500)
    with pytest.raises(UnreadableError, match="span more than 1,500 rows"):
        read(old_workbook({"a": [["x"]], "b": [["x"]]}, first_row=1_000))


def test_a_cell_of_endless_doses_is_listed_and_not_read(read):
    contents = read(timed("Medication", "Lantus 14 U", "Fiasp 2 U " * (limits.DOSES_IN_A_CELL + 1)))
    assert (taken(contents), sum(contents.left_out.counts().values())) == ([("long_acting", 14)], 1)


def test_only_so_many_unread_keys_are_named(read):
    records = [ENTRY | {f"key{number}": 1} for number in range(2 * limits.COLUMNS)]
    assert len(read(json.dumps(records), timezone="UTC").left_out.columns["export.csv"]) == limits.COLUMNS


def test_a_fault_of_ours_names_its_file_and_stops_no_other(cohort, monkeypatch):
    def failing(format, table, draft, read=grouping._read):
        if table.source == "person-1.csv":
            raise MemoryError("6.2 mmol/L")
        read(format, table, draft)

    monkeypatch.setattr(grouping, "_read", failing)
    with pytest.warns(UserWarning) as warnings:
        assert len(glucoscope.read(cohort, jobs=1).people) == 2
    (said,) = [str(warning.message) for warning in warnings if "person-1.csv" in str(warning.message)]
    assert "MemoryError" in said and "6.2" not in said
