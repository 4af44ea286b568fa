import re
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

import glucoscope
from glucoscope.core.period import Stretch
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.storage.imports.importing import add_files
from glucoscope.storage.imports.incoming import ReadFile
from glucoscope.storage.workspace import owners_workspace
from tests.making import at, table_text, wander
from tests.servers import ROOT

pytestmark = pytest.mark.filterwarnings("ignore::glucoscope.GlucoscopeWarning")


def frame_of(values, **more):
    return pd.DataFrame({"time": at(5 * np.arange(len(values))), "glucose (mg/dL)": values, **more})


@pytest.fixture
def kim(tmp_path, own_home):
    """In the library, with the last of three readings excluded."""
    path = tmp_path / "kim.csv"
    path.write_text(table_text([100, 100, 400]))
    workspace = owners_workspace(own_home)
    add_files(workspace, [ReadFile(path, Answers(), read_file(path, Answers()))], "Kim")
    with workspace.library.changing() as change:
        change.exclude(workspace.named("Kim").id, "Stretch", "Wet hands", [Stretch(at(10), at(11))])


def test_the_manuals_examples_run(cohort, kim, monkeypatch):
    monkeypatch.chdir(cohort.rename(cohort.with_name("exports")).parent)
    examples = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(encoding="utf-8"), re.DOTALL)
    names = {}
    for example in examples:
        exec(example, names)
    assert set(names["forecasts"].scores().model) == {"smooth-ar", "Ridge"}
    assert names["html"].lower().startswith("<!doctype html>")


def test_it_works_beside_a_users_own_dashboard_and_without_the_web_stack(cohort):
    (cohort / "dashboard.py").write_text("raise SystemExit('my own')")
    script = """
import sys, glucoscope
print(glucoscope.read("person-0.csv").summary().readings[0], {"dash", "flask"} & set(sys.modules))
"""
    assert subprocess.check_output([sys.executable, "-c", script], cwd=cohort, text=True).strip() == "864 set()"


def test_a_dataframe_gives_what_its_file_gives(cohort):
    from_file = glucoscope.read(cohort / "person-1.csv").summary().drop(columns="person")
    from_frame = glucoscope.read(frame_of(wander(3, 1))).summary().drop(columns="person")
    pd.testing.assert_frame_equal(from_frame, from_file)
    assert from_frame["mean"][0] == pytest.approx(wander(3, 1).mean())


def test_the_plain_table_reads_back_in(cohort):
    people = glucoscope.read(cohort)
    pd.testing.assert_frame_equal(glucoscope.read(people.convert()).summary(), people.summary())


def test_people_are_found_by_name_by_place_and_in_a_loop(cohort):
    with pytest.warns(glucoscope.GlucoscopeWarning, match="Skipped notes.txt"):
        people = glucoscope.read([cohort, frame_of(wander(1, 7))])
    assert repr(people) == "<People: person-0, person-1, person-2, table>"
    assert people["person-2"].summary().person.tolist() == people[2].names == ["person-2"]
    assert [len(person) for person in people] == [1, 1, 1, 1]


def test_the_librarys_people_come_with_their_exclusions(kim):
    with pytest.warns(glucoscope.GlucoscopeWarning, match="1 reading. ignore_exclusions=True keeps"):
        assert glucoscope.library("kim").summary()["mean"][0] == 100
    assert glucoscope.library(ignore_exclusions=True).summary()["mean"][0] == 200
    assert glucoscope.library().exclusions()[["person", "note", "start"]].values.tolist() == [
        ["Kim", "Wet hands", at(10)]
    ]


def test_dates_outside_the_record_give_no_figures_and_say_why(cohort):
    for dates in ({"start": "2030-01-01"}, {"end": "2001-01-01"}):
        row = glucoscope.read(cohort / "person-0.csv").summary(**dates).iloc[0]
        assert row.readings == 0
        assert pd.isna(row["mean"])
        assert "no glucose readings" in row.withheld


def test_interpolated_data_are_not_scored():
    every_quarter_hour = wander(5, 1)[::3]
    filled = np.interp(np.arange(5 * 288), np.arange(0, 5 * 288, 3), every_quarter_hour)
    forecasts = glucoscope.read(frame_of(filled)).backtest("last-value")
    with pytest.raises(glucoscope.GlucoscopeError, match="scores are not shown"):
        forecasts.scores()


def test_the_person_who_stands_out_comes_first():
    frames = [frame_of(wander(3, seed, level=260 if seed == 4 else 130), id=f"P{seed}") for seed in range(6)]
    first = glucoscope.read(pd.concat(frames)).outliers().iloc[0]
    assert first.person == "P4"
    assert "higher_mean" in first.unusual


def test_a_figure_holds_the_readings_and_offers_no_cloud():
    values = wander(1, 1)
    figure = glucoscope.read(frame_of(values)).trace()
    assert max(value for trace in figure.data for value in trace.y if value) == values.max()
    assert '"showSendToCloud": false' in figure.to_html(include_plotlyjs=False)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda folder: glucoscope.read(), "a path or a DataFrame"),
        (lambda folder: glucoscope.read(3), "not int"),
        (lambda folder: glucoscope.read(folder / "person-0.csv", folder / "notes.txt"), "notes.txt"),
        (lambda folder: glucoscope.read(folder, date_order="soon"), "day-first"),
        (lambda folder: glucoscope.read(folder)["Ada"], "They are: person-0"),
        (lambda folder: glucoscope.read(folder).trace(), r"people\[NAME\]"),
        (lambda folder: glucoscope.read(folder).summary(part="noon"), "part takes one of: all, day, night"),
        (lambda folder: glucoscope.read(folder).summary(start="03/04/2024"), "start takes"),
        (lambda folder: glucoscope.read(folder)[0].typical_day(start="2030-01-01"), "no glucose readings"),
        (lambda folder: glucoscope.read(frame_of([100, 110])).backtest().scores(), "readings"),
        (lambda folder: glucoscope.demo().distractions(k=0), "more than 0"),
        (lambda folder: glucoscope.library(), "library is empty"),
    ],
)
def test_every_refusal_is_ours_and_in_words(cohort, call, words):
    with pytest.raises(glucoscope.GlucoscopeError, match=words):
        call(cohort)


def test_an_open_question_names_the_keyword_that_answers_it():
    frame = pd.DataFrame({"time": ["03/04/2024 07:00", "03/04/2024 07:05"], "glucose (mg/dL)": [100, 110]})
    with pytest.raises(glucoscope.GlucoscopeError, match="date_order="):
        glucoscope.read(frame)
    assert glucoscope.read(frame, date_order="day-first").convert().time[0] == pd.Timestamp("2024-04-03 07:00")
