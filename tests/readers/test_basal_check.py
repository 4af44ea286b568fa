"""No file's basal is wrong in silence, and no length or span is beyond reason."""

import json
import os
from pathlib import Path

import pytest

from glucoscope.core.kinds import DAY_TOTAL_KINDS
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from tests.making import at, record_in, table_text


def plain(*rows):
    lines = [f"{at(minute)},{kind},{value},{length}" for minute, kind, value, length in rows]
    return "\n".join(["time,kind,value,duration_min", *lines])


def test_a_total_that_disagrees_is_on_the_receipt(read):
    rates = [(0, "basal_rate", 1, 1440), (1439, "bolus", 5, "")]
    assert read(plain(*rates, (0, "insulin_total", 29.4, ""))).left_out.remarks == []
    (remark,) = read(plain(*rates, (0, "insulin_total", 35, ""))).left_out.remarks
    assert "6.0 U on 18 March 2024" in remark


@pytest.mark.parametrize(("length", "remarks"), [(0.001, 1), (29, 1), (31, 0)])
def test_basal_that_covers_little_time_is_on_the_receipt(read, length, remarks):
    contents = read(plain(*[(60 * hour, "basal_rate", 1, length) for hour in range(24)]))
    assert ["less than half" in remark for remark in contents.left_out.remarks] == [True] * remarks


@pytest.mark.parametrize(
    ("kind", "length"), [("bolus", 1441), ("bolus", 1e8), ("carbs", 1e9), ("basal_rate", 1e5), ("bolus", -5)]
)
def test_a_length_past_the_limit_is_a_fault(read, kind, length):
    contents = read(plain((0, "bolus", 2, 1440), (5, kind, 3, length)))
    assert record_in(contents).rows.value.tolist() == [2]
    assert [(fault.lines.tolist(), "limit" in fault.reason) for fault in contents.left_out.faults] == [([3], True)]


def test_an_endless_combo_bolus_is_a_fault_too(read):
    combo = {"eventType": "Combo Bolus", "created_at": "2024-03-18T08:00:00Z", "duration": 1e12}
    contents = read(json.dumps([combo | {"insulin": 1, "enteredinsulin": 4}]), timezone="UTC")
    assert (record_in(contents).rows.value.tolist(), len(contents.left_out.faults)) == ([1], 1)


@pytest.mark.parametrize(("early", "late", "year"), [(400, 500, 2099), (500, 400, 1970), (400, 400, 2099)])
def test_of_a_span_past_the_limit_the_fuller_end_is_read(read, early, late, year):
    first = table_text([100] * early).replace("2024", "1970")
    second = table_text([100] * late).replace("2024", "2099").partition("\n")[2]
    contents = read(first + second)
    assert set(record_in(contents).rows.time.dt.year) == {year}
    assert contents.left_out.counts() == {"Beyond the limit of 40 years from the first row to the last": 400}


@pytest.mark.skipif("REAL_EXPORTS" not in os.environ, reason="needs a folder of real exports")
def test_real_pumps_own_totals_agree_with_our_sums():
    compared_days = 0
    differences = {}
    for path in sorted(Path(os.environ["REAL_EXPORTS"]).glob("*/*")):
        if path.parent.name.startswith(("carelink", "glooko", "diasend", "tandem", "tidepool")):
            record = record_in(read_file(path, Answers.of(timezone="UTC")))
            compared_days += record.events(*DAY_TOTAL_KINDS).time.dt.date.nunique() - len(record.basal.day_totals)
            differences |= {(path.name, day): units for day, units in record.basal.differences.items()}
    assert differences == {}
    assert compared_days > 0
