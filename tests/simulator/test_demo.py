import gzip

import numpy as np
import pytest

from glucoscope.core.kinds import Kind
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
    assert Review(person, person.record.span.last_days(14)).findings.found[0].rule == "recurring-lows"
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
