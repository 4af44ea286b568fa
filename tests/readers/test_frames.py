import pandas as pd
import pytest

from glucoscope.core.errors import OpenQuestionError, UnreadableError
from glucoscope.readers.answers import Answers
from glucoscope.readers.frames import read_frame
from glucoscope.readers.places import cite
from tests.readers.looking import taken, times

TIMES = pd.date_range("2024-01-18 07:00", periods=4, freq="5min")


def test_iglus_table_gives_a_person_for_each_id():
    frame = pd.DataFrame({"id": pd.Categorical([1, 1, 2, 2]), "time": TIMES, "gl": [110, None, 90.5, 95]})
    contents = read_frame(frame, Answers())
    assert {subject.name: subject.rows.value.tolist() for subject in contents.subjects} == {"1": [110], "2": [90.5, 95]}
    assert cite(contents.subjects[1].rows.iloc[0]) == "table, row 3"
    assert [omission.where() for omission in contents.left_out.omissions] == ["row 2"]


def test_the_plain_table_is_read_as_such():
    frame = pd.DataFrame({"time": TIMES[:2], "kind": ["meter", "bolus"], "value": [5.5, 4], "unit": ["mmol/L", "U"]})
    assert taken(read_frame(frame, Answers())) == [("meter", 99.09), ("bolus", 4)]


@pytest.mark.parametrize("zone", [None, "Europe/London", "Asia/Tokyo"])
def test_an_index_of_times_is_the_local_clock(zone):
    frame = pd.DataFrame({"glucose": 110}, TIMES.tz_localize(zone))
    assert times(read_frame(frame, Answers()))[0] == "2024-01-18 07:00"


def test_utc_is_asked_about_with_the_keyword():
    frame = pd.DataFrame({"time": TIMES.tz_localize("UTC"), "gl": 110})
    with pytest.raises(OpenQuestionError, match="timezone="):
        read_frame(frame, Answers())
    assert times(read_frame(frame, Answers.of(timezone="Tokyo")))[0] == "2024-01-18 16:00"


def test_the_callers_frame_is_left_as_it_was():
    frame = pd.DataFrame({"glucose": 110}, TIMES)
    read_frame(frame, Answers())
    pd.testing.assert_frame_equal(frame, pd.DataFrame({"glucose": 110}, TIMES))


def test_an_empty_frame_is_refused():
    with pytest.raises(UnreadableError, match="empty"):
        read_frame(pd.DataFrame(), Answers())
