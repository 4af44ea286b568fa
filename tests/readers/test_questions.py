import pytest

from glucoscope.core.errors import OpenQuestionError, UnreadableError
from tests.making import entries
from tests.readers.exports import NIGHTSCOUT


def asked(read, content):
    with pytest.raises(OpenQuestionError) as error:
        read(content)
    return error.value.question


@pytest.mark.parametrize(
    "spelling",
    [
        "2024-03-18 13:05",
        "18/03/2024 13:05",
        "3/18/24 1:05 PM",
        "18.03.2024 13.05.00",
        "18 Mär 2024 13:05",
        "45369.5451389",
    ],
)
def test_a_date_is_read_however_it_is_spelled(read, spelling):
    assert entries(read(f"time,glucose\n{spelling},100\n")) == [("2024-03-18 13:05", "meter", 100)]


def test_an_open_date_order_is_asked_with_what_each_answer_means(read):
    content = "time,glucose\n03/04/2024 08:00,100\n"
    assert ["3 April" in each.meaning for each in asked(read, content).choices] == [True, False]
    assert entries(read(content, date_order="month-first"))[0][0] == "2024-03-04 08:00"


def test_one_telling_date_settles_the_whole_file(read):
    found = read("time,glucose\n03/04/2024 08:00 AM,100\n13/04/2024 08:00 AM,100\n")
    assert entries(found)[0][0] == "2024-04-03 08:00"


def test_dates_in_both_orders_are_refused(read):
    with pytest.raises(UnreadableError, match="mix day-first"):
        read("time,glucose\n" + "13/04/2024 08:00,100\n04/14/2024 08:00,100\n" * 3)


def test_utc_needs_a_zone(read):
    assert asked(read, NIGHTSCOUT).topic == "timezone"
    assert entries(read(NIGHTSCOUT, timezone="America/New_York"))[0][0] == "2024-03-18 08:00"


@pytest.mark.parametrize(("values", "mgdl"), [((5.5, 6, 30), 99.09), ((30, 90, 120), 30), ((5.5, 6, 120), None)])
def test_an_unnamed_unit_is_asked_only_where_the_values_leave_it_open(read, values, mgdl):
    content = "time,glucose\n" + "".join(f"2024-03-18 0{hour}:00,{value}\n" for hour, value in enumerate(values))
    if mgdl:
        assert entries(read(content))[0][2] == mgdl
    else:
        assert asked(read, content).topic == "unit"


def test_two_possible_glucose_columns_are_asked_about(read):
    content = "time,glucose left,glucose right\n2024-03-18 08:00,100,140\n"
    assert [choice.meaning for choice in asked(read, content).choices] == ["glucose left: 100", "glucose right: 140"]
    assert entries(read(content, glucose_column="glucose right"))[0][2] == 140


def test_a_table_that_names_its_people_keeps_them_apart(read):
    lines = [f"{name},2024-03-18 08:{minute:02},100\n" for name in ("Zoë Bölâ-Soçbövö", "B") for minute in (0, 5, 10)]
    found = read("id,time,gl\n" + "".join(lines))
    assert [(each.name, len(each.rows)) for each in found.subjects] == [("Zoë Bölâ-Soçbövö", 3), ("B", 3)]


def test_trials_in_seconds_with_blanks_and_no_score(read):
    found = read("subject,diagnosis,rt\n1,A,0.8\n1,A,\n1,A,1.25\n2,B,0.5\n")
    trials = found.subjects[0].rows
    assert trials[["participant", "group", "trial", "response_ms"]].values.tolist() == [
        ["1", "A", 1, 800],
        ["1", "A", 3, 1250],
        ["2", "B", 1, 500],
    ]
    assert found.left_out.counts() == {"No response": 1}
