import io

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.core.record import Record
from glucoscope.readers.export import plain_table, to_csv, to_workbook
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


def test_text_never_becomes_a_formula():
    table = pd.DataFrame({"note": ["=1+1", "@SUM(A1)", "-2+3", "fine"], "value": [-1, 2, 3, 4]})
    assert to_csv(table).splitlines()[1:] == ["'=1+1,-1", "'@SUM(A1),2", "'-2+3,3", "fine,4"]
    sheet = openpyxl.load_workbook(io.BytesIO(to_workbook(table))).active
    assert {cell.data_type for cell in sheet["A"]} == {"s"}
