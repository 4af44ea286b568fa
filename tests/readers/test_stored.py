"""What an earlier version stored still opens. The keys and answers here are those that it wrote."""

import pytest

from glucoscope.core.errors import GlucoscopeError, UnreadableError
from glucoscope.readers import limits
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file, read_stored, stored_subject
from tests.making import zipped
from tests.readers.exports import CLARITY, NIGHTSCOUT
from tests.readers.looking import timed

TITLE = "Name:A,Date Range:2024-03-18 - 2024-03-20\nTimestamp,"
GLOOKO = zipped(
    {
        "cgm_data.csv": f"{TITLE}CGM (mg/dl),Serial\n2024-03-18 07:00,110,s\n",
        "Manual data/carbs_data.csv": f"{TITLE}Carbs (g)\n2024-03-18 08:00,40\n",
    }
)
TABLE = timed("glucose", 110, 120)
DISHES = timed("Meal,Name,Carbs (g)", *[f"Snack,Dish {grams},{grams}" for grams in range(30, 35)] * 2)
# The content, the person's key, and the values that they must have.
STORED = {
    "a unit that is now asked about": (timed("glucose,Bolus (mL)", "110,3", "120,"), "", [110, 120]),
    "nothing but that": (timed("Bolus (mL)", 3), "", []),
    "ones": (timed("glucose,bolus", "110,1", "120,"), "", [110, 120]),
    "row types beside scans": (timed("glucose,Source", "110,cgm", "98,scan", "50,a", "60,b"), "", [98, 110]),
    "Glooko's readings": (GLOOKO, "cgm_data", [110]),
    "Glooko's carbs": (GLOOKO, "Manual data/carbs_data", [40]),
    "beside a file with a NUL": (zipped({"a.csv": timed("glucose,note", "90,a\0"), "b.csv": TABLE}), "", [110, 120]),
    "beside UTF-16": (zipped({"a.json": NIGHTSCOUT.encode("utf-16"), "b.csv": TABLE}), "", [110, 120]),
    "beside a diary": (
        zipped({"a.csv": timed("Food,kcal", "Toast,90"), "b.csv": CLARITY}),
        "",
        [2.5, 20, 30, 40, 61, 104],
    ),
    "a dish": (DISHES, "Dish 31", [31, 31]),
    "only dates": (timed("id,glucose", "A,110", "A,120", "A,130") + "2024-03-19,B,52\n", "B", []),
    "only status codes": (timed("sgv (mg/dL)", 10, 10), "", []),
}


def stored(tmp_path, content):
    path = tmp_path / "original"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


@pytest.mark.parametrize("name", STORED)
def test_a_stored_person_opens_with_their_own_rows(tmp_path, name):
    content, key, expected = STORED[name]
    answers = Answers(timezone="UTC")
    contents = read_stored(stored(tmp_path, content), answers, "export")
    assert sorted(stored_subject(contents, key).rows.value.dropna()) == expected
    assert contents.answers == answers


def test_what_was_left_open_is_a_fault_on_the_receipt(tmp_path):
    path = stored(tmp_path, timed("glucose,Bolus (mL)", "110,3"))
    assert "“Bolus (mL)” is not understood" in read_stored(path, Answers(), "export").left_out.faults[0].reason


def test_the_limits_on_new_files_do_not_hold_for_it(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "FREE_INNER_TABLES", 1)
    path = stored(tmp_path, zipped({"a": zipped({"a": TABLE, "b": TABLE})}))
    with pytest.raises(GlucoscopeError):
        read_file(path, Answers())
    assert len(read_stored(path, Answers(), "export").subjects) == 2


def test_a_table_that_is_now_refused_keeps_its_answer(tmp_path):
    path = stored(tmp_path, timed("Amount,Balance", "5,110"))
    contents = read_stored(path, Answers(glucose_column="Balance", only_if_asked=True), "export")
    assert stored_subject(contents, "").rows.value.tolist() == [110]


def test_nobody_gets_another_persons_rows(tmp_path):
    contents = read_stored(stored(tmp_path, zipped({"a.csv": TABLE, "b.csv": TABLE})), Answers(), "export")
    for key in ("", "c.csv"):
        with pytest.raises(UnreadableError, match="no longer holds"):
            stored_subject(contents, key)
