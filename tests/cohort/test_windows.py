import io
from datetime import date

import pandas as pd
import pytest

from glucoscope.cohort.plan import Plan, check_plan
from glucoscope.cohort.sheets import read_roster
from glucoscope.cohort.windows import PlannedVisit, planned_windows, read_windows, start_dates
from glucoscope.model.errors import Unavailable
from glucoscope.model.members import Member
from glucoscope.text.refusals import explain
from tests.cohort.people import person, windows_of

MEMBERS = [Member.of(person(name, [120])) for name in ("P0", "P1", "P2", "P3", "Zoë Müller")]
HEADER = "person,visit,start,end,arm\n"
FIRST = "P0,a,2024-01-01,2024-01-14,X\n"


def refusal(act, *arguments):
    with pytest.raises(Unavailable) as raised:
        act(*arguments)
    return explain(raised.value)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "Row 1 names no column “person”"),
        ("person,visit,start\n", "Row 1 names no column “end”"),
        (HEADER.replace("arm", "Visit"), "names the column “visit” twice"),
        (HEADER, "no rows"),
        (HEADER + FIRST + "\nP9,a,2024-01-01,2024-01-14,X", "Row 4 names “P9”, who is not"),
        (HEADER + ",a,2024-01-01,2024-01-14,X", "Row 2 has nothing under “person”"),
        (HEADER + "P0,a,2024-01-01", "Row 2 has nothing under “end”"),
        (HEADER + "P0,a,2024-01-01,2024-01-14,X,3", "Row 2 has more cells"),
        (HEADER + "P0,a,03/04/2024,2024-05-14,X", "Row 2 has “03/04/2024” under “start”"),
        (HEADER + "P0,a,2024-01-01 12:00,2024-05-14,X", "Write dates as YYYY-MM-DD"),
        (HEADER + "P0,a,2024-01-15,2024-01-14,X", "Row 2 ends before it starts"),
        (HEADER + FIRST + "P0,b,2024-01-14,2024-01-20,X", "Row 3 overlaps row 2"),
        (HEADER + FIRST + "P0,a,2024-02-01,2024-02-14,X", "Row 3 gives P0 the visit “a” again"),
        (HEADER + FIRST + "P0,b,2024-02-01,2024-02-14,Y", "Row 3 puts P0 in another arm than row 2"),
        (HEADER + 'P0,"a', "not a table"),
    ],
)
def test_a_bad_file_is_refused_with_its_row(text, said):
    assert said in refusal(read_windows, text.encode(), MEMBERS)


def test_a_resaved_file_gives_the_same_windows():
    text = HEADER + "zoë müller,a,2024-01-01,2024-01-14,\nZoë Müller,b,2024-01-15,2024-01-28,X\n"
    expected = read_windows(text.encode(), MEMBERS)
    assert [(window.person, window.arm, window.period.days) for window in expected] == [("Zoë Müller", "X", 14)] * 2
    frame = pd.read_csv(io.StringIO(text), parse_dates=["start", "end"])
    frame.to_excel(workbook := io.BytesIO(), index=False)
    semicolons = text.replace(",", ";").replace("\n", "\r\n")
    for sheet in (frame, workbook.getvalue(), semicolons.encode("utf-8-sig"), text.replace(",", "\t").encode("utf-16")):
        assert read_windows(sheet, MEMBERS) == expected


@pytest.mark.parametrize(
    ("windows", "plan", "said"),
    [
        (windows_of("AABB"), Plan("later", "A"), "The visits are: before, after."),
        (windows_of("AABB"), Plan("after", "A", "after"), "two different visits"),
        (windows_of("AABB"), Plan("after", "C"), "The arms are: A, B."),
        (windows_of("AAAA"), Plan("after", "A"), "Rows 2 to 9 all have the arm “A”"),
        (windows_of("AAAB"), Plan("after", "A"), "Row 8 has the only person in the arm “B”"),
        (windows_of(["A", "", "B", "B"]), Plan("after", "A"), "Row 4 gives P1 no arm"),
        (windows_of("AABB"), Plan("after", "A", covariates=("age",)), "no column “age”"),
        (windows_of("AABB", age=[1, 2, "", 4]), Plan("after", "A"), "Row 6 gives P2 no “age”"),
        (windows_of("AABB", age=[1, "NA", 3, 4]), Plan("after", "A"), "Row 4 has “NA” under “age”"),
    ],
)
def test_a_plan_that_the_windows_do_not_allow(windows, plan, said):
    assert said in refusal(check_plan, plan, read_windows(windows, MEMBERS))


def test_windows_are_counted_from_each_persons_start():
    starts = start_dates(MEMBERS, {"P0": "2024-01-01", "P1": "2024-03-01", "P2": ""})
    windows = planned_windows(MEMBERS, starts, [PlannedVisit("week 5", 29, 7)], {"P1": {"arm": "X"}})
    assert [(window.person, window.start, window.end, window.arm) for window in windows] == [
        ("P0", date(2024, 1, 29), date(2024, 2, 4), ""),
        ("P1", date(2024, 3, 29), date(2024, 4, 4), "X"),
    ]
    assert "P0 has “soon” as their start" in refusal(start_dates, MEMBERS, {"P0": "soon"})


def test_a_roster_names_each_person_once():
    assert read_roster(b"Person,Group\nP1,T2D\n", MEMBERS) == {"P1": {"group": "T2D"}}
    assert "Row 3 names P1 again" in refusal(read_roster, b"person\nP1\nP1\n", MEMBERS)
    assert "several people" in refusal(read_roster, b"person\nP0\n", MEMBERS * 2)
