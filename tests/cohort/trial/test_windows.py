import io
from datetime import date

import pandas as pd
import pytest

from glucoscope.cohort.labels import natural_order
from glucoscope.cohort.members import Member
from glucoscope.cohort.sheets import read_roster
from glucoscope.cohort.trial.plan import Plan, check_plan
from glucoscope.cohort.trial.windows import PlannedVisit, planned_windows, read_windows, start_dates, visits_in_order
from glucoscope.core.errors import Unavailable
from glucoscope.presentation.messages.refusals import explain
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
        ("", "No column is headed “person”"),
        ("person,visit,start\n", "No column is headed “end”"),
        (HEADER.replace("arm", "Visit"), "names the column “visit” twice"),
        (HEADER, "no rows"),
        (HEADER + "\nP9,a,2024-01-01,2024-01-14,X", "Row 3 names “P9”, who has no data"),
        (HEADER + "P0,a,03/04/2024,2024-05-14,X", "whether “03/04/2024” has the day or the month first"),
        (HEADER + "P0,a,13/04/2024,04/28/2024,X", "has the day or the month first"),
        (HEADER + FIRST + "P0,b,2024-01-14,2024-01-20,X", "Row 3 overlaps row 2"),
        (HEADER + FIRST + "P0,A,2024-02-01,2024-02-14,X", "Row 3 gives P0 the visit “A” again"),
        (HEADER + FIRST + "P0,b,2024-02-01,2024-02-14,Y", "Row 3 puts P0 in another arm than row 2"),
        (HEADER + FIRST + 'P1,"a\nP2,a,2024-01-01,2024-01-14,X', "Row 3 has a stray quotation mark"),
    ],
)
def test_a_bad_file_is_refused_with_its_row(text, said):
    assert said in refusal(read_windows, text.encode(), MEMBERS)


def test_a_resaved_file_gives_the_same_windows():
    text = HEADER + "zoë müller,a,2024-01-01,2024-01-14,\nZoë Müller,b,2024-01-15,2024-01-28,X\n"
    expected = read_windows(text.encode(), MEMBERS).windows
    assert [(window.person, window.arm, window.period.days) for window in expected] == [("Zoë Müller", "X", 14)] * 2
    frame = pd.read_csv(io.StringIO(text), parse_dates=["start", "end"])
    frame.to_excel(workbook := io.BytesIO(), index=False)
    semicolons = text.replace(",", ";").replace("\n", "\r\n")
    for sheet in (frame, workbook.getvalue(), semicolons.encode("utf-8-sig"), text.replace(",", "\t").encode("utf-16")):
        assert read_windows(sheet, MEMBERS).windows == expected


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
        (windows_of("AABB", age=[1, "adult", 3, 4]), Plan("after", "A"), "Row 4 has “adult” under “age”"),
        (windows_of("AABB", sex=["F", "NA", "M", "F"]), Plan("after", "A"), "Row 4 gives P1 no “sex”"),
        (windows_of(["A", "n/a", "B", "B"]), Plan("after", "A"), "Row 4 gives P1 no arm"),
    ],
)
def test_a_plan_that_the_windows_do_not_allow(windows, plan, said):
    assert said in refusal(check_plan, plan, read_windows(windows, MEMBERS).windows)


def test_windows_are_counted_from_each_persons_start():
    starts = start_dates(MEMBERS, {"P0": "2024-01-01", "P1": "2024-03-01", "P2": ""})
    windows = planned_windows(MEMBERS, starts, [PlannedVisit("week 5", 29, 7)], {"P1": {"arm": "X"}})
    assert [(window.person, window.start, window.end, window.arm) for window in windows] == [
        ("P0", date(2024, 1, 29), date(2024, 2, 4), ""),
        ("P1", date(2024, 3, 29), date(2024, 4, 4), "X"),
    ]
    assert "P0 has “soon” as their start" in refusal(start_dates, MEMBERS, {"P0": "soon"})


def test_a_roster_names_each_person_once():
    assert read_roster(b"Person,Group\nP1,T2D\n", MEMBERS).attributes == {"P1": {"group": "T2D"}}
    assert "Row 3 names P1 again" in refusal(read_roster, b"person,age\nP1,3\nP1,4\n", MEMBERS)
    assert "several people" in refusal(read_roster, b"person\nP0\n", MEMBERS * 2)


UNTIDY = [
    ["Site 4, as of May"],
    [],
    ["No.", "Patient", "Timepoint", "Start date", "End date", "Study arm"],
    ["1", "P0", "Baseline", "01/02/2024", "14/02/2024", "Control"],
    ["2", "P0", "Week 4", "missed", "", "control"],
    ["3", "P9", "Baseline", "01/02/2024", "14/02/2024", "Active"],
    ["4", "P1", "baseline", "2 Feb 2024", "15 Feb 2024", "control"],
    ["5", "P2", "Baseline", "31/02/2024", "14/03/2024", "Active"],
    ["6", "P2", "Week 4", "14/03/2024", "01/03/2024", "Active"],
    ["7", "", "Week 4", "01/03/2024", "14/03/2024", "Active"],
    ["8", "P3", "Baseline", "01/02/2024", "14/02/2024", "Control", "stray"],
    ["4", "P1", "baseline", "2 Feb 2024", "15 Feb 2024", "control"],
]


@pytest.mark.parametrize("kind", ["text", "workbook"])
def test_an_untidy_file_gives_what_it_can_and_lists_the_rest(kind):
    content = "\n".join(map(";".join, UNTIDY)).encode()
    if kind == "workbook":
        with pd.ExcelWriter(saved := io.BytesIO()) as book:
            pd.DataFrame([["Read me"]]).to_excel(book, sheet_name="Cover", index=False, header=False)
            pd.DataFrame(map(pd.Series, UNTIDY)).to_excel(book, sheet_name="Visits", index=False, header=False)
        content = saved.getvalue()
    read = read_windows(content, MEMBERS)
    assert [(window.row, window.person, window.visit, window.start, window.arm) for window in read.windows] == [
        (4, "P0", "Baseline", date(2024, 2, 1), "Control"),
        (7, "P1", "Baseline", date(2024, 2, 2), "Control"),
    ]
    reasons = {1: "title", 5: "missed", 6: "unknown", 8: "date", 9: "reversed", 10: "nobody", 11: "cells", 12: "repeat"}
    assert {row.number: row.reason for row in read.skipped} == reasons


def test_a_roster_finds_the_column_that_names_its_people():
    roster = read_roster(b'Patient\nID,Name,Note\n7,P1,"two\nlines"\n8,Nobody,\n', MEMBERS)
    assert roster.attributes == {"P1": {"id": "7", "note": "two\nlines"}}
    assert [(row.reason, row.person) for row in roster.skipped] == [("title", ""), ("unknown", "Nobody")]


def test_visits_are_ordered_by_date_whatever_the_rows_and_whenever_people_joined():
    rows = ["P0,z,2024-02-01,2024-02-02", "P1,z,2024-02-03,2024-02-04", "P2,a,2024-08-01,2024-08-02"]
    rows += ["P2,z,2024-07-01,2024-07-02", "P2,m,2024-06-01,2024-06-02"]
    windows = read_windows((HEADER + "\n".join(rows)).encode(), MEMBERS).windows
    assert visits_in_order(windows) == [window.visit for window in windows[2:]] == ["m", "z", "a"]


def test_numbers_sort_as_numbers():
    ordered = ["-3", "7.5", "9", "10", "100", "site 2", "Site 10", ""]
    assert sorted(sorted(ordered), key=natural_order) == ordered
