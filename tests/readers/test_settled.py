"""Files that index version 1 stored keep the reading that they had, right or wrong, and are asked nothing."""

import pytest

from glucoscope.core.errors import UnreadableError
from tests.making import zipped
from tests.readers.looking import taken, timed, times

AS_BEFORE = {
    "no evidence": (timed("value", 110, 120), [("sensor", 110), ("sensor", 120)]),
    "no header": ("2024-03-18 07:00,110\n", [("meter", 110)]),
    "row types": (timed("glucose,type", "110,cgm", "120,XQ"), [("sensor", 110), ("sensor", 120)]),
    "two doses": (timed("glucose,meal bolus,correction bolus,insulin", "110,4,2,9"), [("meter", 110), ("bolus", 4)]),
    "two units": (timed("glucose mmol/L,glucose mg/dL", "6.1,110"), [("meter", 110)]),
    "a study": ("bg_ts,value\n13/01/2024 00:02,110\n", [("meter", 110)]),
    "a clock column": ("Date,Time,bg\n2024-03-18,07:00,110\n", [("meter", 110)]),
    "a cut row": (
        timed("glucose,note", "110,a", "120,b") + "2024-03-18 07:10,13",
        [("sensor", value) for value in (110, 120, 13)],
    ),
}


@pytest.mark.parametrize("name", AS_BEFORE)
def test_a_general_table_is_read_as_it_was(read, name):
    content, expected = AS_BEFORE[name]
    assert taken(read(content, settled=True)) == expected


def test_its_answers_still_hold(read):
    content = "id,a,b,left,right\nP,2024-03-18 07:00,2024-03-18 09:00,100,140\n"
    contents = read(content, settled=True, time_column="b", glucose_column="right")
    assert (contents.subjects[0].key, times(contents), taken(contents)) == ("P", ["2024-03-18 09:00"], [("meter", 140)])


def test_a_zone_still_moves_times_that_have_an_offset(read):
    content = "time,glucose\n2024-03-18T07:00+09:00,110\n"
    assert times(read(content, settled=True, timezone="UTC")) == ["2024-03-17 22:00"]
    assert times(read(content, settled=True)) == ["2024-03-18 07:00"]


def test_what_was_not_read_in_a_zip_does_not_change_its_keys(read):
    contents = read(zipped({"a.csv": timed("glucose", 110), "doses.csv": timed("bolus", 4)}), settled=True)
    assert [(subject.key, len(subject.rows)) for subject in contents.subjects] == [("", 1)]


@pytest.mark.parametrize("content", ["date,glucose\n2024-03-18,110\n", "time,glucose\nmorning,110\n"])
def test_what_was_refused_is_not_turned_into_a_question(read, content):
    with pytest.raises(UnreadableError, match="Add the file again"):
        read(content, settled=True)


def test_trials_keep_their_groups_and_unit(read):
    trials = read("subject,group,RTs\n1,A,0.8\n1,a,0.9\nTotal,,1.7\n", settled=True).subjects[0].rows
    assert trials[["participant", "group", "response_ms"]].values.tolist() == [
        ["1", "A", 800],
        ["1", "a", 900],
        ["Total", "No group", 1700],
    ]
