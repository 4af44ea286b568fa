import io

import pandas as pd
import pytest

import glucoscope
from glucoscope.readers.export import plain_table, to_csv
from tests.review.glucose.test_nights_after import runner

HEADER = "person,tag,nights_with,lows_with,nights_without,lows_without,difference,low95,high95,p,verdict"


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "runner.csv"
    path.write_text(to_csv(plain_table(runner().record)), encoding="utf-8")
    return path


def test_the_command_and_python_give_the_same_row(run, export):
    printed = run("nights-after", export, "--tag", "sport", "--start", "2024-03-19").out
    header, row = printed.splitlines()
    assert header == HEADER
    assert ",sport,14,9,70,6,55.71" in row
    assert row.endswith(",more")
    table = glucoscope.read(export).nights_after(start="2024-03-19")
    pd.testing.assert_frame_equal(table, pd.read_csv(io.StringIO(printed)), check_dtype=False)


def test_a_tag_that_no_day_has_is_too_few_and_an_empty_one_is_refused(run, export):
    assert run("nights-after", export, "--tag", "ill").out.endswith(",ill,0,0,85,15,,,,,too_few\n")
    assert "The tag cannot be empty." in run("nights-after", export, "--tag", " ", status=1).err


def test_whoever_has_no_sensor_is_named_and_the_others_are_answered(run):
    printed = run("nights-after")
    assert "needs sensor readings" in printed.err
    assert len(printed.out.splitlines()) > 2
