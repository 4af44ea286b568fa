import io

import pandas as pd
import pytest

import glucoscope
from glucoscope.core.errors import GlucoscopeError
from tests.making import table_text

MORNINGS_RAISED = [120] * 96 * 8 + ([120] * 24 + [190] * 20 + [120] * 52) * 7


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "sam.csv"
    path.write_text(table_text(MORNINGS_RAISED, step=15))
    return path


def test_the_command_and_python_give_the_same_table(run, export):
    printed = run("change", export, "--on", "2024-03-25", "--days", "7", "--hours", "06:00-11:00").out
    assert printed.startswith("person,metric,before,after,difference,low95,high95,verdict\nsam,mean,120,190,70,")
    table = glucoscope.read(export).change("2024-03-25", days=7, hours="06:00-11:00")
    pd.testing.assert_frame_equal(pd.read_csv(io.StringIO(printed)), table, check_dtype=False)
    assert table.verdict.tolist() == ["higher", "lower", "unclear", "unclear", "unclear"]


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (("--on", "2020-01-01"), "no glucose readings"),
        (("--on", "2024-03-25", "--hours", "6-11"), "such as 06:00-11:00"),
        (("--on", "2024-03-25", "--days", "999999"), "days takes a number"),
    ],
)
def test_bad_input_is_refused_in_words(run, export, options, said):
    assert said in run("change", export, *options, status=1).err


@pytest.mark.parametrize("on", [None, "0001-01-01", "2020-01-01"])
def test_a_date_on_which_nobody_has_readings_is_refused(cohort, on, recwarn):
    with pytest.raises(GlucoscopeError, match="date"):
        glucoscope.read(cohort).change(on)
