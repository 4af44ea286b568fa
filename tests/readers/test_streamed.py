"""JSON and XML are read a part at a time, and no value may slip to another row where two parts meet."""

import io
import json

import pyarrow as pa
import pytest

from glucoscope.core.errors import UnreadableError
from glucoscope.readers.formats import apple_health
from glucoscope.readers.left_out import LeftOut
from glucoscope.readers.tables import json_records
from glucoscope.readers.tables.column import Column


def test_a_rare_key_stays_with_its_record(monkeypatch):
    monkeypatch.setattr(json_records, "_BATCH_RECORDS", 2)
    monkeypatch.setattr(json_records, "CHUNK_ROWS", 6)
    records = [{"n": number} for number in range(15)]
    records[3] |= {"dose": {"total": 4}}
    records[8] |= {"dose.total": 2.5, "unread": 1}
    records[14] |= {"dose": {"total": {"$numberInt": "7"}}}
    table = json_records.records_table("a.json", records, ("n", "dose.total"))
    assert table[0].numbers.tolist() == list(range(15))
    assert {row: text for row, text in enumerate(table[1].text) if text} == {3: "4", 8: "2.5", 14: "7"}
    assert table.other_numbers == ("unread",)


def test_values_of_every_json_type_share_a_column():
    values = [1, True, 2.0, None, "x", {"$date": {"$numberLong": "5"}}, {"$numberDouble": 2.0}, {"a": [1.5, "é"]}]
    table = json_records.records_table("a.json", [{"v": value} for value in values], ("v",))
    assert table[0].text.tolist() == ["1", "true", "2", "", "x", "5", "2", '{"a":[1.5,"é"]}']


@pytest.mark.parametrize("last", ["7", " 7", "7\t", "\xa07\u200e"])
def test_a_lone_cell_in_the_last_chunk_is_kept_without_its_padding(last):
    cells = pa.chunked_array([["", ""], [], ["", last]], pa.string())
    assert Column.from_arrow(cells).text.tolist() == ["", "", "", "7"]


def test_a_deep_value_in_one_small_record_is_refused(read):
    entry = {"type": "sgv", "date": 1_710_763_200_000, "sgv": 110, "notes": json.loads("[" * 300 + "]" * 300)}
    with pytest.raises(UnreadableError, match="too many levels"):
        read(json.dumps([entry]))


def test_a_column_that_never_repeats_loses_its_padding_in_every_chunk():
    numbers = [str(number) for number in range(30_000)]
    cells = pa.chunked_array([["Index "], numbers, [""], [], ["\xa07"]], pa.string())
    assert Column.from_arrow(cells).text.tolist() == ["Index", *numbers, "", "7"]


@pytest.mark.parametrize("block_bytes", [97, 400, 10_000])
def test_apple_records_keep_their_lines_and_metadata(monkeypatch, block_bytes):
    def dose(minute, units, reason):
        time = f"2024-01-18 08:{minute:02}:00 +0100"
        start = f'<Record type="HKQuantityTypeIdentifierInsulinDelivery" startDate="{time}" endDate="{time}"'
        return f'{start} value="{units}">\n<MetadataEntry key="HKInsulinDeliveryReason" value="{reason}"/>\n</Record>\n'

    xml = f"<HealthData>\n{dose(0, 4, 2)}{dose(10, '&x;', 1)}{dose(20, 12, 1)}{dose(30, 3, 2)}</HealthData>"
    monkeypatch.setattr(apple_health, "_BLOCK_BYTES", block_bytes)
    left_out = LeftOut()
    table = apple_health.table("export.xml", io.BytesIO(xml.encode()), left_out)
    assert table.lines.tolist() == [2, 8, 11]
    assert (table["value"].text.tolist(), table["reason"].text.tolist()) == (["4", "12", "3"], ["2", "1", "2"])
    assert [fault.where() for fault in left_out.faults] == ["line 5"]
