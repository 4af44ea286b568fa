import re

import pandas as pd
import pytest

import glucoscope
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Stretch
from glucoscope.presentation.reports.shared_set import COLUMNS, KINDS
from glucoscope.storage.workspace import owners_workspace
from glucoscope.version import __version__
from tests.making import at, table_text
from tests.servers import ROOT
from tests.storage.shelving import Shelf, everything_in

HEADER = "person,time,kind,value,unit,fold,detail,mark,note,stream,from_min,duration_min\n"


def line(minute, kind, value="", unit="", fold="", detail="", mark="", note="", stream="", start="", length=""):
    return f"Quill,{at(minute)},{kind},{value},{unit},{fold},{detail},{mark},{note},{stream},{start},{length}\n"


def awkward():
    """Two sensors, a repeated hour, a reading at the limit, and private words wherever they can stand."""
    first = [line(minute, "sensor", 100, "mg/dL", stream="SN-SECRET-1") for minute in range(0, 600, 5)]
    again = [line(minute, "sensor", 60, "mg/dL", fold=1, stream="SN-SECRET-1") for minute in range(120, 180, 5)]
    second = [line(minute, "sensor", 130, "mg/dL", stream="SN-SECRET-2") for minute in range(302, 900, 15)]
    others = [
        line(180, "clock_change", -60, "min"),
        line(600, "sensor", 400, "mg/dL", mark="high", stream="SN-SECRET-1"),
        line(200, "note", note="secret visit"),
        line(210, "carbs", 30, "g", note="secret cake"),
        line(400, "meal", note="secret tea"),
        line(215, "bolus", 2, "U", detail="Secretlog"),
        line(220, "bolus", 1, "U", detail="automatic"),
        line(230, "alarm", detail="secret pump alarm"),
        line(240, "meter", 90, "mg/dL", detail="secret place for lunch"),
        line(250, "forecast", 90, "mg/dL", detail="secret model", length=30),
        "Quill,2020-01-01 00:00:00,carb_ratio,10,g/U,,,,,,0,\n",
    ]
    return HEADER + "".join(first + again + second + others)


@pytest.fixture
def shared(tmp_path):
    def shared(people):
        key = people.share(tmp_path / "out", tmp_path / "key.csv")
        return key, glucoscope.read(tmp_path / "out")

    return shared


@pytest.mark.parametrize("stream", ["", "SN-SECRET-2"])
def test_the_figures_are_the_same_and_no_private_word_is_left(shared, own_home, tmp_path, stream):
    shelf = Shelf(owners_workspace(own_home), tmp_path / "files")
    shelf.add(awkward(), "secret.csv", to="Quill")
    shelf.exclude(shelf.id_of("Quill"), Stretch(at(30), at(60)), note="secret reason")
    shelf.workspace.choose_stream(shelf.workspace.named("Quill"), stream)
    with pytest.warns(glucoscope.GlucoscopeWarning, match="exclu"):
        people = glucoscope.library()
        key, again = shared(people)
    before, after = (some.summary().drop(columns=["person", "excluded_readings"]) for some in (people, again))
    pd.testing.assert_frame_equal(before, after)
    assert not re.search(rb"secret|quill", everything_in(tmp_path / "out").lower())
    table = again.convert()
    assert table.person.unique().tolist() == key.id.tolist()
    assert set(table.detail) == {"", "automatic", "lunch"}
    assert (table.fold == 1).sum() == 12
    assert (table.mark == "high").sum() == (0 if stream else 1)
    assert len(again.meals()) == 2
    assert table.time.min() - pd.Timedelta(days=key.shift_days[0]) == at(-1)  # the old setting
    removed = (tmp_path / "out" / "glucoscope-removed.md").read_text()
    assert "| Readings that were excluded | 6 |" in removed
    assert "| Notes in the files, with their rows | 1 |" in removed


def test_each_person_has_a_shift_of_whole_weeks_and_an_order_of_their_own(run, tmp_path):
    names = [f"name{number:02}" for number in range(12)]
    lines = [f"{name},{at(5 * step)},{100 + place}\n" for place, name in enumerate(names) for step in range(3)]
    (tmp_path / "all.csv").write_text("id,time,glucose (mg/dL)\n" + "".join(lines))
    assert "pseudonymised, not anonymous" in run("share", "all.csv", "-o", "out", "--key", "key.csv").err
    key = pd.read_csv(tmp_path / "key.csv")
    assert key.person.tolist() == names
    assert not key.id.is_monotonic_increasing
    assert key.shift_days.nunique() > 6
    for place, row in key.iterrows():
        table = pd.read_csv(tmp_path / "out" / f"{row.id}.csv", parse_dates=["time"])
        assert row.shift_days % 7 == 0 and row.shift_days < -366
        assert (table.time[0], table.value[0]) == (at(0) + pd.Timedelta(days=row.shift_days), 100 + place)
        assert list(table) == list(COLUMNS)


def test_two_pumps_stay_apart_under_new_numbers(shared, tmp_path):
    rates = [f"Ada,{at(minute)},basal_rate,1,U/h,{pump}\n" for minute, pump in ((0, 7), (600, 7), (2400, 9), (3000, 9))]
    rates.insert(2, f"Ada,{at(1500)},bolus,1,U,9\n")
    (tmp_path / "pumps.csv").write_text("person,time,kind,value,unit,pump_number\n" + "".join(rates))
    key, _ = shared(glucoscope.read(tmp_path / "pumps.csv"))
    assert pd.read_csv(tmp_path / "out" / f"{key.id[0]}.csv").pump_number.tolist() == [1, 1, 2, 2, 2]


def test_the_dictionary_knows_every_kind_that_is_shared():
    assert set(KINDS) == set(Kind) - {Kind.NOTE}


def test_very_old_dates_move_forward(shared):
    frame = pd.DataFrame({"id": "Ada", "time": pd.date_range("1970-06-01", periods=3, freq="5min"), "gl": 100})
    key, again = shared(glucoscope.read(frame))
    assert key.shift_days[0] > 366
    assert len(again.convert()) == 3


@pytest.mark.parametrize(
    ("folder", "key", "cause"),
    [
        ("out", "out/key.csv", "cannot be inside"),
        ("out", "other/../out/deep/key.csv", "cannot be inside"),
        ("out", "a.csv", "exists"),
        ("out", "nowhere/key.csv", "no folder"),
        ("a.csv", "key.csv", "not an empty folder"),
        ("full", "key.csv", "not an empty folder"),
    ],
)
def test_a_place_that_would_leak_or_lose_something_is_refused(run, tmp_path, folder, key, cause):
    (tmp_path / "a.csv").write_text(table_text([100, 110]))
    (tmp_path / "full" / "something").mkdir(parents=True)
    assert cause in run("share", "a.csv", "-o", folder, "--key", key, status=1).err
    assert sorted(path.name for path in tmp_path.iterdir()) == ["a.csv", "full"]


def test_a_set_whose_key_cannot_be_written_is_erased(run, tmp_path, monkeypatch):
    def full(path):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("glucoscope.api.sharing.replacing", full)
    (tmp_path / "a.csv").write_text(table_text([100, 110]))
    assert "No space" in run("share", "a.csv", "-o", "out", "--key", "key.csv", status=1).err
    assert not (tmp_path / "out").exists()


def test_the_citation_names_this_version():
    assert f"version: {__version__}" in (ROOT / "CITATION.cff").read_text().splitlines()
