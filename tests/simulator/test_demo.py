import pandas as pd
import pytest

from glucoscope.analysis.findings import findings
from glucoscope.model.limits import STANDARD
from glucoscope.model.units import Unit
from glucoscope.quality.flags import ARTEFACTS, find_flags
from glucoscope.simulator.demo import DEMO
from glucoscope.store.workspace import owners_workspace
from tests.servers import ROOT


@pytest.mark.parametrize("demo", DEMO, ids=lambda demo: demo.key)
def test_the_simulator_is_seeded_and_its_files_say_that_they_are_simulated(demo):
    pd.testing.assert_frame_equal(demo.make(), demo.make())
    assert "simulated" in demo.name
    assert (ROOT / "data" / demo.file).name.startswith("simulated")


def test_the_first_demo_gives_the_views_something_to_find(own_home):
    workspace = owners_workspace(own_home)
    record = workspace.person(workspace.entry(None)).record
    assert set(ARTEFACTS) | {"after_gap"} <= set(find_flags(record).reason)
    assert findings(record, record.span.last_days(14), STANDARD, Unit.MGDL)[0].rule == "recurring-lows"
    assert sum(path.stat().st_size for path in (ROOT / "data").glob("*.*")) < 3_000_000
