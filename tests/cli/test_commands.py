import io
import json
import re
import subprocess
import sys

import pandas as pd
import pytest

from dashboard import cli
from glucoscope.cli import backtest
from glucoscope.model.period import Stretch
from glucoscope.store.workspace import owners_workspace
from tests.making import at, table_text, wander
from tests.readers.exports import NIGHTSCOUT
from tests.servers import ROOT


@pytest.fixture
def run(monkeypatch, capsys, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["glucoscope", *arguments])
        with pytest.raises(SystemExit) as stopped:
            cli.main()
        printed = capsys.readouterr()
        assert stopped.value.code == status, printed.err
        return printed

    return run


@pytest.fixture
def cohort(tmp_path):
    (tmp_path / "cohort").mkdir()
    for seed in range(3):
        (tmp_path / "cohort" / f"person-{seed}.csv").write_text(table_text(wander(3, seed)))
    (tmp_path / "cohort" / "notes.txt").write_text("Not an export")
    return "cohort"


def table(text):
    return pd.read_csv(io.StringIO(text))


def test_help_imports_nothing_heavy():
    script = "import sys, glucoscope.cli.main; print({'numpy', 'pandas', 'dash'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, text=True).strip() == "set()"


def test_convert_prints_the_plain_table_and_stores_nothing(run, tmp_path, own_home):
    (tmp_path / "anna.csv").write_text("time;glucose (mmol/L)\n18.03.2024 08:00;10,0\n")
    assert (
        run("convert", "anna.csv").out.splitlines()[1].startswith("anna,2024-03-18T08:00:00,meter,180,mg/dL,10,mmol/L")
    )
    assert not (own_home / "library").exists()


def test_an_open_question_exits_2_and_names_the_option(run, tmp_path):
    (tmp_path / "entries.json").write_text(NIGHTSCOUT)
    printed = run("convert", "entries.json", status=2)
    assert (printed.out, "--timezone" in printed.err) == ("", True)
    assert len(table(run("convert", "entries.json", "--timezone", "UTC").out)) == 3


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["summary", "missing.csv"], "no such file"),
        (["summary", "--person", "Nobody"], "Nobody in the library"),
        (["backtest", "--model", "oracle"], "no model called"),
        (["backtest", "--test-from", "soon"], "--test-from takes"),
        (["convert", "cohort", "--timezone", "Mars/Base"], "not a time zone"),
        (["distractions", "cohort"], "needs response-time trials"),
        (["report", "cohort/person-0.csv", "-o", "cohort/person-0.csv"], "one of the files to read"),
    ],
)
def test_a_mistake_gets_a_message_and_no_traceback(run, cohort, arguments, cause):
    printed = run(*arguments, status=1)
    assert cause in printed.err
    assert "Traceback" not in printed.err


def test_a_cohort_carries_on_past_a_bad_file(run, cohort):
    printed = run("summary", cohort, "--json")
    assert [(row["person"], row["mean"]) for row in json.loads(printed.out)] == [
        (f"person-{seed}", pytest.approx(wander(3, seed).mean(), abs=1e-3)) for seed in range(3)
    ]
    assert "Skipped notes.txt" in printed.err


def test_a_backtest_resumes_from_the_cache(run, cohort, monkeypatch):
    first = run("backtest", cohort, "--model", "smooth-ar", "--jobs", "2").out
    monkeypatch.setattr(backtest, "_backtest", None)
    assert run("backtest", cohort, "--model", "smooth-ar", "--jobs", "1").out == first
    assert set(table(first).person) == {"person-0", "person-1", "person-2"}


def test_predictions_cover_every_test_reading_and_horizon(run, cohort):
    arguments = ["--model", "last-value", "--test-from", "2024-03-20T12:00", "--predictions", "all.csv"]
    run("backtest", "cohort/person-1.csv", *arguments)
    hour = pd.read_csv("all.csv").query("horizon_min == 60")
    assert (hour.origin.iloc[0], hour.forecast.tolist()) == ("2024-03-20T12:00:00", wander(3, 1)[720:].tolist())


def test_exclusions_apply_to_commands_and_are_disclosed(run, tmp_path, own_home):
    (tmp_path / "a.csv").write_text(table_text([100, 100, 400]))
    assert "3 sensor readings" in run("import", "a.csv", "--to", "<b>Kim</b>").out
    workspace = owners_workspace(own_home)
    with workspace.library.changing() as change:
        change.exclude(workspace.named("<b>Kim</b>").id, "Stretch", "", [Stretch(at(10), at(11))])
    without, whole = (
        run("summary", "--person", "<b>kim</b>", "--json", *more) for more in ([], ["--ignore-exclusions"])
    )
    assert [json.loads(each.out)[0]["mean"] for each in (without, whole)] == [100, 200]
    assert "1 reading" in without.err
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
    assert (header, len(lines) >= 900) == (columns, True)


def test_a_trained_model_can_be_used(run, cohort, monkeypatch, tmp_path):
    run("train", cohort, "--quick", "-o", "own.npz")
    (tmp_path / "other.csv").write_text(table_text(wander(3, 9)))
    monkeypatch.setenv("GLUCOSCOPE_MODEL", str(tmp_path / "own.npz"))
    own = table(run("backtest", "other.csv", "--model", "default").out)
    assert own.skill[0] > 10
