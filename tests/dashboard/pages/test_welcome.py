from datetime import UTC, datetime

from dashboard.components.view import View
from dashboard.components.widgets import words_of
from dashboard.pages.export_help import export_help, nightscout_paths
from dashboard.pages.welcome import welcome
from glucoscope.storage.workspace import owners_workspace
from tests.making import table_text
from tests.storage.shelving import Shelf


def test_the_welcome_stays_until_there_is_someone_real(own_home, tmp_path):
    view = View(owners_workspace(own_home))
    assert "The data below are simulated." in words_of(welcome(view))
    Shelf(view.workspace, tmp_path / "files").add(table_text([100, 110]))
    assert welcome(view) is None


def test_the_welcome_gives_the_steps_of_the_chosen_device_alone(own_home):
    def said(device):
        return words_of(welcome(View(owners_workspace(own_home), {"export-from": device})))

    assert ("Clarity" in said("dexcom"), "LibreView" in said("dexcom")) == (True, False)
    assert ("entries.json" in said("nightscout"), "connect your Nightscout site" in said("nightscout")) == (True, True)
    assert said("toaster") == said("")


def test_the_data_page_lists_every_device(own_home):
    words = export_help(View(owners_workspace(own_home))).words
    assert [name for name in ("Clarity", "LibreView", "CareLink", "last 90 days") if name not in words] == []


def test_the_nightscout_addresses_lift_both_of_its_default_limits():
    entries, treatments, _ = nightscout_paths(datetime(2024, 3, 18, tzinfo=UTC))
    assert entries.endswith("entries.json?find[date][$gte]=1710720000000&count=1000000")
    assert treatments.endswith("treatments.json?find[created_at][$gte]=2024-03-18&count=1000000")
