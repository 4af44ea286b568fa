"""A person's own pages say when their newest data cannot arrive."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from dashboard.components.forms import Fields
from dashboard.components.person_header import notices
from dashboard.components.view import View
from dashboard.components.watching import keep_up
from dashboard.components.widgets import words_of
from dashboard.pages.data import sources
from dashboard.server import refreshing
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.watching import QUIET_FOR_S, add_new_exports, watch
from glucoscope.storage.sites import fetching
from glucoscope.storage.sites.address import SiteError
from glucoscope.storage.sites.connecting import connect
from glucoscope.storage.sites.fetching import Fetching, refresh
from tests.dashboard.pages.data.helpers import wait_for_fetching
from tests.storage.shelving import AMBIGUOUS_DATES, make_old, utc_entries, varied
from tests.storage.sites.stand_in import NOW_S, TOKEN, StandIn, reading, serving


@pytest.fixture
def site():
    with serving(StandIn(token=TOKEN, entries=[reading(NOW_S - 3600 * hours, 100) for hours in range(200)])) as site:
        yield site


@pytest.fixture
def kim(workspace, site):
    person_id = connect(workspace, site.url, TOKEN, "Kim", "UTC").person_id
    refresh(workspace.library, person_id)
    return person_id


def said_to(workspace, person_id):
    return words_of(notices(View(workspace, {"person": person_id})))


@pytest.mark.parametrize(
    ("status", "is_cancelled", "words"),
    [(401, False, "given a new token"), (403, False, "last refresh failed"), (200, True, "It was cancelled")],
)
def test_a_site_that_is_not_being_read_is_named_on_that_persons_pages_alone(
    shelf, workspace, site, kim, status, is_cancelled, words
):
    shelf.add(varied(0, 50), to="Ann")
    site.fault = lambda handler: handler.send(status, "[]")
    with pytest.raises(SiteError):
        refresh(workspace.library, kim, Fetching(is_cancelled=is_cancelled))
    assert words in said_to(workspace, kim)
    assert words not in said_to(workspace, shelf.id_of("Ann"))
    site.fault = None
    connect(workspace, site.url, TOKEN, "Kim")
    assert words not in said_to(workspace, kim)


def test_a_fault_of_our_own_does_not_pass_for_a_current_record(workspace, kim, monkeypatch):
    monkeypatch.setattr(fetching, "missing_from", lambda *_: {}["a reading of 123"])
    refreshing.start(workspace, kim)
    wait_for_fetching()
    assert "last refresh failed" in said_to(workspace, kim)
    on_data_page = sources.nightscout(View(workspace, {"person": kim})).words
    assert ("KeyError" in on_data_page, "123" in on_data_page) == (True, False)


def test_a_watched_file_that_waits_and_a_folder_that_is_gone_are_named(shelf, workspace, tmp_path):
    shelf.add(varied(0, 50), to="Kim")
    shelf.add(varied(9000, 9050), "second.csv", to="Ann")
    kim = shelf.id_of("Kim")
    folder = tmp_path / "exports"
    folder.mkdir()
    watch(workspace, kim, str(folder))
    export = folder / "entries.json"
    export.write_text(utc_entries(600, 605))  # its zone has to be asked
    make_old(export, 2 * QUIET_FOR_S)
    add_new_exports(workspace)
    assert "A file waits for your answer. The data in entries.json" in said_to(workspace, kim)
    assert "waits" not in said_to(workspace, shelf.id_of("Ann"))
    batches = Batches(workspace)
    (batch,) = batches.all()
    with batches.editing(batch.id) as unanswered:
        unanswered.give_up("It waited for a day.")
    assert "from the watched folder was not added. The data in entries.json" in said_to(workspace, kim)
    batches.discard(batch.id)
    folder.rename(tmp_path / "elsewhere")
    said = said_to(workspace, kim)
    assert ("entries.json" in said, "folder cannot be found" in said) == (False, True)


def test_a_page_does_not_wait_for_files_that_are_being_added(shelf, workspace, kim):
    shelf.drop({"export.csv": AMBIGUOUS_DATES}, to="Kim")
    with ThreadPoolExecutor() as other_thread, Batches(workspace).locked():
        assert "waits" not in other_thread.submit(said_to, workspace, kim).result(timeout=60)
    assert "waits" in said_to(workspace, kim)


@pytest.mark.parametrize("is_routine", [True, False])
def test_pages_wait_only_for_a_recheck_that_was_asked_for(workspace, site, kim, monkeypatch, is_routine):
    monkeypatch.setattr(fetching, "TURN_EVERY_S", 1e-6)
    is_busy = []
    site.fault = lambda _: is_busy.append(refreshing.under_way(kim) is not None)
    refreshing.start(workspace, kim, is_routine)
    wait_for_fetching()
    assert is_busy == [True] * 4 + [not is_routine]


def test_the_button_rechecks_all_history(shelf, workspace, site, kim):
    site.entries.append(reading(NOW_S - 900 * 86_400, 55))
    site.documents_sent = 0
    sources.recheck_all(View(workspace, {}), Fields({"person": kim}))
    wait_for_fetching()
    assert (shelf.values("Kim")[0], site.documents_sent) == (55, 201)


def test_an_open_page_is_redrawn_when_refreshing_stops_and_not_by_a_refresh_that_finds_nothing(workspace, site, kim):
    stamp = keep_up(workspace, kim)
    refresh(workspace.library, kim)
    assert keep_up(workspace, kim) == stamp
    site.token = "revoked"
    with pytest.raises(SiteError):
        refresh(workspace.library, kim)
    assert keep_up(workspace, kim) != stamp


def test_a_fetch_shows_its_progress_and_can_be_cancelled_resumed_and_disconnected(workspace, site, kim):
    view = View(workspace, {"person": kim})
    fields = Fields(person=kim)
    said = []

    def look_and_cancel(_request):
        said.append(sources.nightscout(view).words)
        sources.cancel(view, fields)

    site.fault = look_and_cancel
    sources.refresh(view, fields)
    wait_for_fetching()
    assert ("Asking the site… Cancel" in said[0], bool(view.progress)) == (True, True)
    assert "It was cancelled" in said_to(workspace, kim)
    assert sources.disconnect(view, fields).say.startswith("Kim is disconnected")
    assert sources.nightscout(view).title == "Connect a Nightscout site"
