import gzip

import numpy as np
import pandas as pd
import pytest

from glucoscope.core.kinds import Kind
from glucoscope.core.record import Record
from glucoscope.core.rows import make_rows
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import ARTEFACTS
from glucoscope.review.review import Review
from glucoscope.simulator.demo import DEMO, write_table
from glucoscope.storage.workspace import owners_workspace
from tests.servers import ROOT


def demo_person(home, entry_id=None):
    workspace = owners_workspace(home)
    return workspace.person(workspace.entry(entry_id))


@pytest.mark.parametrize("demo", DEMO, ids=lambda demo: demo.key)
def test_the_bundled_files_are_the_simulators_and_say_so(demo, tmp_path):
    write_table(demo.make(), tmp_path / "made.csv")
    bundled = gzip.decompress((ROOT / "data" / demo.file).read_bytes())
    assert (tmp_path / "made.csv").read_bytes().splitlines() == bundled.splitlines()
    assert "simulated" in demo.name
    assert demo.file.startswith("simulated")


def test_the_first_demo_gives_the_views_something_to_find(own_home):
    person = demo_person(own_home)
    assert {*ARTEFACTS, "after_gap"} <= set(Inspection(person).flag_table().reason)
    assert Review(person, person.record.span.last_days(14)).findings.patterns[0].rule == "recurring-lows"
    assert sum(path.stat().st_size for path in (ROOT / "data").glob("*.*")) < 3_000_000


def test_the_automated_pump_shows_all_that_a_pump_records(own_home):
    record = demo_person(own_home, "demo-automated-pump").record
    basal = record.basal
    minutes = 90 * 1440
    assert basal.known_min_by(np.array(minutes)) == minutes
    assert 0.9 < basal.automated_min_by(np.array(minutes)) / minutes < 1
    assert set(basal.suspensions.by_pump) == {True, False}
    assert set(record.events(Kind.BOLUS).detail) == {"", "automatic", "extended"}
    assert [schedule.values for schedule in record.schedules(Kind.CARB_RATIO)] == [(11, 15), (11,)]
    assert {"site_change", "sensor_change", "temporary_target", "alarm"} <= set(record.rows.kind)


def test_the_first_demo_has_foods_that_differ_and_sport_before_low_nights():
    record = Record.of("Demo", make_rows(DEMO[0].make().filter(["time", "kind", "value", "note"]).fillna({"note": ""})))
    trace = pd.Series(record.sensor.mgdl, record.sensor.time)
    meals = record.events(Kind.CARBS)
    assert (meals.note != "").all()

    def median_rise(food):
        after = [trace[time : time + pd.Timedelta(hours=2)] for time in meals.time[meals.note == food]]
        return np.median([readings.max() - readings.iloc[0] for readings in after if len(readings)])

    assert median_rise("Cornflakes") > median_rise("Yoghurt and berries") + 20
    went_low = trace.between_time("00:00", "05:59").resample("D").min().dropna() < 70
    after_sport = went_low.index.isin(record.events(Kind.EXERCISE).time.dt.ceil("D"))
    assert after_sport.sum() >= 20
    assert went_low[after_sport].mean() > 1.5 * went_low[~after_sport].mean()
