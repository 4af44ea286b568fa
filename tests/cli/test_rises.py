import pytest

import glucoscope
from glucoscope.core.errors import GlucoscopeError
from tests.cli.test_meals_command import write


def test_rises_with_no_meal_are_printed(run):
    printed = run("meals", write("Ann", (480, "carbs,50,g,toast")), "--rises")
    assert printed.out == "person,time,start,peak,minutes_to_peak\nAnn,2024-03-19T08:00:00,100,160,60\n"


def test_dates_with_no_readings_are_refused(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(GlucoscopeError):
        glucoscope.read(write("Ann")).rises(start="2025-01-01", end="2025-01-02")
