import io
import json
import os
import re
import subprocess
import sys

import pandas as pd
import pytest

from glucoscope.core.period import Stretch
from glucoscope.storage.workspace import owners_workspace
from tests.making import at, table_text, wander
from tests.servers import GLUCOSCOPE, ROOT

IN_UTC = "time,glucose (mg/dL)\n2024-03-18T08:00:00Z,100\n2024-03-18T08:05:00Z,110\n2024-03-18T08:10:00Z,120\n"


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_help_imports_nothing_heavy():
    script = "import sys, glucoscope.cli.main; print({'numpy', 'pandas', 'dash'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


def test_convert_prints_the_plain_table_and_stores_nothing(run, tmp_path, own_home):
    (tmp_path / "anna.csv").write_text("time;glucose (mmol/L)\n18.03.2024 08:00;10,0\n")
    first_row = run("convert", "anna.csv").out.splitlines()[1]
    assert first_row.startswith("anna,2024-03-18T08:00:00,meter,180,mg/dL,10,mmol/L")
    assert not (own_home / "library").exists()


def test_an_open_question_exits_2_and_names_the_option(run, tmp_path):
    (tmp_path / "utc.csv").write_text(IN_UTC)
    printed = run("convert", "utc.csv", status=2)
    assert printed.out == ""
    assert "--timezone" in printed.err
    assert table(run("convert", "utc.csv", "--timezone", "Asia/Tokyo").out).time[0] == "2024-03-18T17:00:00"


def test_an_open_question_in_a_folder_decides_the_status_once_the_others_are_done(run, cohort):
    (cohort / "utc.csv").write_text(IN_UTC)
    printed = run("summary", cohort, "--json", status=2)
    assert len(json.loads(printed.out)) == 3
    assert re.search("Skipped utc.csv.*--timezone", printed.err)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summary", "missing.csv"], "no such file"),
        (["summary", "cohort/notes.txt", "cohort/person-0.csv"], "Error: notes.txt"),
        (["summary", "--person", "Nobody"], "Nobody in the library"),
        (["summary", "--start", "2024-03-19", "--end", "2024-03-18"], "before the start"),
        (["backtest", "--model", "oracle"], "no model called"),
        (["backtest", "--test-from", "soon"], "--test-from takes"),
        (["convert", "cohort", "--timezone", "Mars/Base"], "not a time zone"),
        (["convert", "cohort", "--column", "glucose"], "ROLE=NAME"),
        (["distractions", "cohort"], "needs response-time trials"),
        (["autocorrelation", "cohort"], "takes one person, and was given 3"),
        (["report", "cohort/person-0.csv", "-o", "nowhere/visit.html"], "nowhere"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(run, cohort, arguments, cause):
    printed = run(*arguments, status=1)
    assert cause in printed.err
    assert "Traceback" not in printed.err


def test_an_unexpected_error_quotes_no_data(run, monkeypatch):
    def fail(record):
        raise ValueError("Anna had 54 mg/dL")

    monkeypatch.setattr("glucoscope.readers.export.plain_table", fail)
    printed = run("convert", status=1)
    assert "ValueError at" in printed.err
    assert "Anna" not in printed.err


@pytest.mark.parametrize(
    "command",
    [["report", "-o"], ["backtest", "--predictions"], ["train", "-o"]],
    ids=lambda command: command[0],
)
@pytest.mark.parametrize("given", ["cohort", "cohort/person-0.csv"])
@pytest.mark.parametrize("output", ["cohort/person-0.csv", "link.csv"])
def test_no_output_replaces_an_input(run, cohort, tmp_path, command, given, output):
    (tmp_path / "link.csv").symlink_to(cohort / "person-0.csv")
    before = (cohort / "person-0.csv").read_bytes()
    name, option = command
    assert "one of the files to read" in run(name, given, option, output, status=1).err
    assert (cohort / "person-0.csv").read_bytes() == before


def test_an_earlier_report_in_the_folder_is_replaced(run, tmp_path):
    (tmp_path / "a.csv").write_text(table_text(wander(3, 1)))
    run("report", ".", "-o", "visit.html")
    run("report", ".", "-o", "visit.html", "--show-in", "mmol/l")
    assert "mmol/L" in (tmp_path / "visit.html").read_text(encoding="utf-8")


def test_a_name_outside_the_code_page_survives_a_pipe(tmp_path):
    (tmp_path / "Łódź.csv").write_text(table_text(wander(1, 1)))
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    printed = subprocess.check_output([*GLUCOSCOPE, "summary", tmp_path / "Łódź.csv"], env=environment)
    assert "Łódź" in printed.decode()


def test_a_cohort_carries_on_past_a_bad_file(run, cohort):
    printed = run("summary", cohort, "--json")
    means = {row["person"]: row["mean"] for row in json.loads(printed.out)}
    assert means == pytest.approx({f"person-{seed}": wander(3, seed).mean() for seed in range(3)}, abs=1e-3)
    assert "Skipped notes.txt" in printed.err


def test_a_summary_takes_dates_and_a_part_of_the_day(run, cohort):
    arguments = ["summary", cohort / "person-1.csv", "--json", "--start", "2024-03-19", "--end", "2024-03-20"]
    last_two_days = wander(3, 1).reshape(3, 288)[1:]
    assert json.loads(run(*arguments).out)[0]["mean"] == pytest.approx(last_two_days.mean(), abs=1e-3)
    until_six = last_two_days[:, :72]
    assert json.loads(run(*arguments, "--part", "night").out)[0]["mean"] == pytest.approx(until_six.mean(), abs=1e-3)


def test_a_few_people_go_side_by_side_and_a_cohort_gets_a_row_each(run, cohort):
    assert re.search(r"readings +864 +864 +864", run("summary", cohort).out)
    for seed in range(3, 6):
        (cohort / f"person-{seed}.csv").write_text(table_text(wander(1, seed)))
    assert re.search(rf"person-5 +1 +100.0 +{wander(1, 5).mean():.1f}", run("summary", cohort).out)


def test_predictions_cover_every_test_reading_and_horizon(run, cohort):
    arguments = ["--model", "last-value", "--test-from", "2024-03-20T12:00", "--predictions", "all.csv"]
    run("backtest", "cohort/person-1.csv", *arguments)
    hour = pd.read_csv("all.csv").query("horizon_min == 60")
    assert hour.origin.iloc[0] == "2024-03-20T12:00:00"
    assert hour.forecast.tolist() == wander(3, 1)[720:].tolist()


def test_a_backtest_names_whom_it_leaves_out(run, cohort):
    (cohort / "short.csv").write_text(table_text([100, 110, 120]))
    printed = run("backtest", cohort, "--model", "last-value", "--jobs", "1")
    assert set(table(printed.out).person) == {"person-0", "person-1", "person-2"}
    assert "short: " in printed.err


def test_exclusions_apply_to_commands_and_are_disclosed(run, tmp_path, own_home):
    (tmp_path / "a.csv").write_text(table_text([100, 100, 400]))
    assert "3 sensor readings" in run("import", "a.csv", "--to", "<b>Kim</b>").out
    workspace = owners_workspace(own_home)
    with workspace.library.changing() as change:
        change.exclude(workspace.named("<b>Kim</b>").id, "Stretch", "", [Stretch(at(10), at(11))])

    without = run("summary", "--person", "<b>kim</b>", "--json")
    whole = run("summary", "--person", "<b>kim</b>", "--json", "--ignore-exclusions")
    assert json.loads(without.out)[0]["mean"] == 100
    assert json.loads(whole.out)[0]["mean"] == 200
    assert "1 reading. --ignore-exclusions" in without.err

    run("report", "--person", "<b>Kim</b>", "-o", "visit.html")
    report = (tmp_path / "visit.html").read_text(encoding="utf-8")
    assert "Excluded from these figures: 1 reading" in report
    assert "&lt;b&gt;Kim" in report
    assert not re.search(r"<script|https?://|src=|href=", report)


@pytest.mark.parametrize(
    ("command", "columns"),
    [
        ("autocorrelation", "lag_min,r,pairs"),
        ("flags", "person,time,value,reason"),
        ("distractions", "participant,test,trial,response_ms,median,lower,upper,distraction"),
    ],
)
def test_with_no_path_a_command_works_on_the_demo(run, command, columns):
    header, *lines = run(command).out.splitlines()
    assert header == columns
    assert len(lines) >= 500
