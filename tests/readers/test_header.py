import pytest

from glucoscope.readers.general.header import Start, locate

HEADER = ["time", "glucose"]
OTHER_HEADER = ["date", "glucose (mg/dL)"]
READING = ["2024-03-18 07:30", "120"]


@pytest.mark.parametrize(
    ("rows", "row"),
    [
        ([HEADER, READING, OTHER_HEADER, READING, READING], 0),
        ([HEADER, ["a remark"], READING, OTHER_HEADER, READING, READING], 0),
        ([HEADER, ["a remark"], OTHER_HEADER, READING], 2),
        ([["made by", "someone"], HEADER], 1),
    ],
)
def test_a_table_starts_at_the_first_header_with_data_of_its_own(rows, row):
    assert locate(rows) == Start(row, True)
