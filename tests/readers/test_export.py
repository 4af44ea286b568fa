import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.pump.pump_log import PAST_THE_LOG_MIN
from glucoscope.core.record import Record
from glucoscope.readers.export import plain_table, to_csv, to_workbook
from glucoscope.readers.paths import assemble
from tests.making import record, rows
from tests.readers.exports import EXPORTS

NOTES = st.text("ab =+-@'\",;\né👩", min_size=1, max_size=12).map(str.strip).filter(bool)
ENTRIES = st.tuples(st.sampled_from(["sensor", "meter", "scan", "bolus", "carbs"]), st.integers(4000, 40_000), NOTES)


def again(read, original, write):
    subject = read(write(plain_table(original))).subjects[0]
    return Record.of(subject.name, subject.rows)


@pytest.mark.parametrize("write", [to_csv, to_workbook])
@settings(max_examples=10)
@given(st.lists(ENTRIES, min_size=1, max_size=8))
def test_the_plain_table_round_trips(read, write, made):
    original = record(*(rows(kind, [7 * n], [value / 100], note=note) for n, (kind, value, note) in enumerate(made)))
    columns = ["person", "time", "kind", "value", "note"]
    assert to_csv(plain_table(again(read, original, write))[columns]) == to_csv(plain_table(original)[columns])


@pytest.mark.parametrize("name", EXPORTS)
def test_every_format_survives_the_plain_table(read, name):
    original = Record.of("A", read(EXPORTS[name][0], timezone="Europe/Berlin").subjects[0].rows)
    assert to_csv(plain_table(again(read, original, to_csv))) == to_csv(plain_table(original))


@pytest.mark.parametrize("told_by", ["device", "file"])
def test_a_rate_still_ends_with_its_own_pumps_log(read, told_by):
    first = rows("basal_rate", [0, 600], [1, 1], **{told_by: "SN123456"})
    second = rows("bolus", [1500, 2400], [2, 2], **{told_by: "SN654321"})
    original = record(first, second)
    text = to_csv(plain_table(original))
    assert "SN" not in text
    for whole in (original, assemble("A", read(text).subjects)):
        assert whole.basal.known_min_by(np.array([10_000.0])).tolist() == [600 + PAST_THE_LOG_MIN]


def test_the_total_of_a_day_on_which_its_file_ended_stays_unused(read):
    totals = rows("basal_total", [0, 1440], [20, 9], file="pump.csv")
    original = record(totals, rows("sensor", [0, 3000], [100, 100], file="sensor.csv"))
    for whole in (original, assemble("A", read(to_csv(plain_table(original))).subjects)):
        assert whole.basal.day_totals.tolist() == [20]


def test_equal_doses_of_two_pumps_are_not_matched_again(read):
    first = rows("basal_rate", [0], [1], device="a"), rows("bolus", [60], [2], device="a")
    original = record(*first, rows("bolus", [65], [2], device="b"))
    assert assemble("A", read(to_csv(plain_table(original))).subjects).events("bolus").value.tolist() == [2, 2]


def test_text_never_becomes_a_formula():
    table = pd.DataFrame({"note": ["=1+1", "@SUM(A1)", "-2+3", "fine"], "value": [-1, 2, 3, 4]})
    assert to_csv(table).splitlines()[1:] == ["'=1+1,-1", "'@SUM(A1),2", "'-2+3,3", "fine,4"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_workbook(table))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
