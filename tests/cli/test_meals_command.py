from pathlib import Path

import numpy as np

from tests.making import at

HEADER = "person,time,label,carbs,bolus,baseline,peak,rise,minutes_to_peak,glucose_2h,iauc_2h,usable,reason"


def write(name, *entries):
    """Two days, on each of which glucose goes from 100 at 08:00 to 160 at 09:00 and back by 10:00."""
    minutes = np.arange(0, 2880, 5)
    values = np.interp(minutes % 1440, [480, 540, 600], [100, 160, 100])
    rows = [(minute, f"sensor,{value:g},mg/dL,") for minute, value in zip(minutes, values, strict=True)]
    lines = [f"{name},{at(minute).isoformat()},{rest}\n" for minute, rest in sorted([*rows, *entries])]
    Path(f"{name}.csv").write_text("person,time,kind,value,unit,note\n" + "".join(lines))
    return f"{name}.csv"


def eater():
    toast = "carbs,50,g,<i>toast"
    return write("Ann", (470, "bolus,4,U,"), (480, toast), (1920, toast), (3400, "meal,,,=soup"))


def test_a_row_for_each_meal_even_beyond_the_readings(run):
    assert run("meals", eater()).out.splitlines() == [
        HEADER,
        "Ann,2024-03-18T08:00:00,<i>toast,50,4,100,160,60,60,100,3600,True,",
        "Ann,2024-03-19T08:00:00,<i>toast,50,,100,160,60,60,100,3600,True,",
        "Ann,2024-03-20T08:40:00,'=soup,,,,,,,,,False,no_baseline",
    ]
    assert len(run("meals", eater(), "--end", "2024-03-18").out.splitlines()) == 2


def test_foods(run):
    assert run("meals", eater(), "--foods", "word").out == "person,food,meals,rise,least,most\nAnn,Toast,2,60,60,60\n"


def test_whoever_has_no_meals_is_named(run):
    printed = run("meals", write("Bo"), write("Cy", (480, "bolus,4,U,")), "--jobs", 1)
    assert "Bo: No meals are recorded in this period." in printed.err
    assert "Cy: No meals are recorded, so the times of your boluses" in printed.err
    assert printed.out.splitlines()[1].startswith("Cy,2024-03-18T08:00:00,,,4,100,160")
    assert "Nobody has meals" in run("meals", write("Bo"), write("Di"), "--jobs", 1, status=1).err


def test_the_report_has_the_pages_answers(run):
    run("report", eater(), "--with", "meals", "-o", "report.html")
    report = Path("report.html").read_text(encoding="utf-8")
    assert "After breakfast you go from 100 to 160 mg/dL. 0 of 2 went over 180, and none went low." in report
    assert "“Toast” goes with your largest rise: typically +60 mg/dL" in report
