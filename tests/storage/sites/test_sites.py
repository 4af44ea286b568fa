import json
import logging
import socket
import ssl
import stat
import subprocess
import sys
import time
from dataclasses import replace
from urllib.parse import unquote

import httpx
import pandas as pd
import pytest
from click.testing import CliRunner

from glucoscope.cli.main import glucoscope
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.core.period import Stretch
from glucoscope.folders import DAY_S
from glucoscope.storage.editing.erasing import delete_file, delete_person
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.sites import client, paging
from glucoscope.storage.sites.address import Address, SiteError
from glucoscope.storage.sites.connecting import connect, disconnect, local_now
from glucoscope.storage.sites.connection import Progress, connection_of, store_token
from glucoscope.storage.sites.fetching import CancelledError, Fetching, refresh
from glucoscope.storage.space import NoSpace
from tests.making import table_text
from tests.storage.shelving import everything_in
from tests.storage.sites.stand_in import (
    ADMIN_TOKEN,
    HASHED_SECRET,
    NOW_S,
    SECRET,
    TOKEN,
    StandIn,
    bolus,
    document,
    iso,
    profile,
    reading,
    serving,
)

DAYS = 45
HOURS = range(0, 24 * DAYS, 6)


def level(hours_ago):
    return 100 + hours_ago % 97


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(paging, "PAGE_SIZE", 40)


@pytest.fixture
def site():
    entries = [reading(NOW_S - 3600 * hours, level(hours)) for hours in HOURS]
    treatments = [bolus(NOW_S - days * DAY_S, days + 1) for days in (0, 1, 40)]
    with serving(StandIn(token=TOKEN, entries=entries, treatments=treatments, profile=[profile("Asia/Tokyo")])) as site:
        yield site


@pytest.fixture
def kim(workspace, site):
    """Connected, with nothing fetched yet."""
    person_id = connect(workspace, site.url, TOKEN, "Kim").person_id
    site.profile.clear()  # it has given the zone
    return person_id


def readings_of(shelf):
    return shelf.person("Kim").record.sensor.mgdl.tolist()


def doses_of(shelf):
    return shelf.person("Kim").record.events("bolus").value.tolist()


WHOLE_HISTORY = [level(hours) for hours in reversed(HOURS)]


def test_the_whole_history_arrives_on_the_clock_of_the_profile(shelf, workspace, site, kim):
    status = document(created_at=iso(NOW_S - 9 * DAY_S), device="invented", uploader={"battery": 50})
    site.devicestatus.append(status)
    refresh(workspace.library, kim)
    assert (readings_of(shelf), doses_of(shelf)) == (WHOLE_HISTORY, [41, 2, 1])
    latest = pd.Timestamp(NOW_S + 9 * 3600, unit="s")
    assert shelf.person("Kim").record.sensor.time[-1] == latest
    assert latest <= local_now(workspace, kim) < latest + pd.Timedelta(hours=2)
    assert local_now(workspace, "demo-pens") is None
    ((contents, _),) = workspace.files(workspace.entry(kim))
    assert sum("“devicestatus” records were not read" in note for note in contents.left_out.notes()) == 1


def test_a_refresh_brings_edits_and_deletions_and_costs_only_the_recent_stretch(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    site.treatments[0]["insulin"] = 7
    del site.treatments[1]
    site.entries[0] = reading(NOW_S + 60, 222)
    site.documents_sent = 0
    assert refresh(workspace.library, kim, is_routine=True).has_changed
    assert (readings_of(shelf), doses_of(shelf)) == ([*WHOLE_HISTORY[:-1], 222], [41, 7])
    assert site.documents_sent == 9 + 30 + 2  # two days of readings, room for new ones, and the doses


def test_a_refresh_with_nothing_new_rewrites_nothing(workspace, kim):
    refresh(workspace.library, kim)
    before = workspace.library.files(kim)
    assert not refresh(workspace.library, kim).has_changed
    assert workspace.library.files(kim) == before


def test_a_refresh_with_nothing_new_does_not_wait_for_pandas(workspace, kim):
    refresh(workspace.library, kim)
    done = subprocess.run([sys.executable, "-X", "importtime", "-m", "glucoscope", "refresh"], capture_output=True)
    assert (b"Nothing was new" in done.stdout, b"pandas" in done.stderr) == (True, False)


def test_a_site_that_prunes_its_history_does_not_eat_ours(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    site.entries.clear()
    for _ in range(3):
        refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY
    disconnect(workspace, kim)
    connect(workspace, site.url, TOKEN, "Kim")
    refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY


def test_readings_uploaded_days_late_arrive(shelf, workspace, site, kim):
    late, site.entries = site.entries[:30], site.entries[30:]
    refresh(workspace.library, kim)
    site.entries += late
    refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY


def test_a_cancelled_fetch_keeps_what_came_and_goes_on_from_there(shelf, workspace, site, kim):
    def cancel_near_the_end(fetching):
        fetching.is_cancelled = fetching.documents > len(HOURS) - 60

    with pytest.raises(CancelledError):
        refresh(workspace.library, kim, Fetching(on_page=cancel_near_the_end))
    kept = readings_of(shelf)
    assert 0 < len(kept) < len(HOURS)
    assert connection_of(workspace.library, kim).progress.is_paused
    site.documents_sent = 0
    refresh(workspace.library, kim, is_routine=True)
    assert readings_of(shelf) == WHOLE_HISTORY
    assert site.documents_sent < len(HOURS) - len(kept) + paging.PAGE_SIZE + 10  # a page of recent ones comes again


def test_more_than_a_page_in_one_second_and_times_with_fractions_or_offsets_all_arrive(workspace, site):
    entries = [{**reading(NOW_S, 100), "date": NOW_S * 1000 + number / 2} for number in range(90)]
    site.entries = [*entries, reading(NOW_S - 1, 90)]
    site.treatments = [{**bolus(NOW_S, 1), "created_at": f"{iso(NOW_S - 60 * n)[:19]}-07:00"} for n in range(90)]
    with client.client_for(Address(site.url), TOKEN) as asking:
        for collection, documents in ((paging.ENTRIES, site.entries), (paging.TREATMENTS, site.treatments)):
            pages = paging.pages(asking, collection, paging.END_S)
            ids = [one.id for page in pages for one in page.documents]
            assert sorted(ids) == sorted(one["_id"] for one in documents)


def test_like_doses_on_either_side_of_a_stored_parts_edge_both_count(shelf, workspace, site, kim):
    edge_s = NOW_S // paging.TREATMENTS.part_s * paging.TREATMENTS.part_s
    site.treatments = [bolus(edge_s - 120, 0.5), bolus(edge_s + 180, 0.5)]
    refresh(workspace.library, kim)
    assert doses_of(shelf) == [0.5, 0.5]


def test_a_long_list_of_profiles_is_fetched_once(workspace, site, kim):
    site.profile += [profile("Asia/Tokyo", NOW_S - days * DAY_S) for days in range(1, 25)]
    refresh(workspace.library, kim)
    site.profile.append(profile("Asia/Tokyo", NOW_S))
    site.requests.clear()
    assert refresh(workspace.library, kim, is_routine=True).has_changed
    assert [request.path for request in site.requests if "profile" in request.path] == ["/api/v1/profile.json?count=10"]


def cut_off(handler):
    handler.send_response(200)
    handler.send_header("Content-Length", "999")
    handler.end_headers()
    handler.wfile.write(b'[{"type": "sgv"')
    handler.close_connection = True
    return True


def endless(handler, block=b" " * 65_536, pause_s=0):
    handler.send_response(200)
    handler.end_headers()
    while True:
        handler.wfile.write(block)
        time.sleep(pause_s)


def ignore_the_bounds(handler):
    count = int(handler.path.rpartition("count=")[2])
    return handler.send(200, str([reading(NOW_S, 100) for _ in range(count)]).replace("'", '"'))


FAULTS = {
    "null": (lambda handler: handler.send(200, "null"), "null"),
    "a web page": (lambda handler: handler.send(200, "<html>Hello</html>"), "not as a Nightscout"),
    "other JSON": (lambda handler: handler.send(200, "[1, 2]"), "not as a Nightscout"),
    "not found": (lambda handler: handler.send(404, "<html></html>"), "not as a Nightscout"),
    "down": (lambda handler: handler.send(503, ""), "down or busy"),
    "half a list": (lambda handler: handler.send(200, '[{"type": '), "cut off"),
    "cut off": (cut_off, "cut off"),
    "endless": (endless, "does not end"),
    "dripping": (lambda handler: endless(handler, b" ", 0.02), "too slow"),
    "silent": (lambda handler: time.sleep(2), "too slow"),
    "endless pages": (ignore_the_bounds, "not asked for"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_gets_a_plain_message_and_loses_nothing(shelf, workspace, site, kim, monkeypatch, fault):
    site.entries = site.entries[:3]
    site.treatments.clear()
    refresh(workspace.library, kim)
    before = workspace.library.files(kim)
    answer, words = FAULTS[fault]
    site.fault = lambda handler: "entries" in handler.path and answer(handler)
    monkeypatch.setattr(client, "LARGEST_ANSWER_BYTES", 1_000_000)
    if words == "too slow":
        monkeypatch.setattr(client, "SILENCE_S", 0.5)
        monkeypatch.setattr(client, "LONGEST_ANSWER_S", 0.5)
    with pytest.raises(SiteError, match=words):
        refresh(workspace.library, kim)
    assert workspace.library.files(kim) == before
    assert words in connection_of(workspace.library, kim).progress.problem


def test_a_site_that_is_gone_or_is_no_nightscout_stores_nothing(workspace, own_home, site):
    site.fault = lambda handler: handler.send(200, '{"hello": 1}')
    with pytest.raises(SiteError, match="not as a Nightscout"):
        connect(workspace, site.url, TOKEN, "Kim")
    with socket.socket() as ours:  # bound, and not listening
        ours.bind(("127.0.0.1", 0))
        with pytest.raises(SiteError, match="cannot be reached"):
            connect(workspace, f"http://127.0.0.1:{ours.getsockname()[1]}", TOKEN, "Kim")
    assert not own_home.exists()


def test_a_certificate_that_cannot_be_trusted_is_named(workspace, site, monkeypatch):
    def refuse(transport, request):
        assert transport._pool._ssl_context.verify_mode == ssl.CERT_REQUIRED
        raise httpx.ConnectError("") from ssl.SSLCertVerificationError()

    monkeypatch.setattr(httpx.HTTPTransport, "handle_request", refuse)
    with pytest.raises(SiteError, match="certificate"):
        connect(workspace, site.url.replace("http:", "https:"), TOKEN, "Kim")


@pytest.mark.parametrize(("token", "words"), [("wrong-0000000000000000", "refused the token"), ("", "is closed")])
def test_a_wrong_token_is_tried_once(workspace, site, token, words):
    with pytest.raises(SiteError, match=words):
        connect(workspace, site.url, token, "Kim")
    assert len(site.requests) == 1


def test_a_revoked_token_is_never_sent_again_and_a_new_one_goes_on(shelf, workspace, site, kim):
    site.token = "another-0123456789abcdef"
    site.requests.clear()
    for _ in range(3):
        with pytest.raises(SiteError, match="refused the token"):
            refresh(workspace.library, kim)
    assert len(site.requests) == 1
    connect(workspace, site.url, site.token, "kim")
    refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY


def test_neither_a_redirect_nor_a_proxy_takes_the_token_elsewhere(workspace, site, monkeypatch):
    with serving(StandIn()) as other:
        monkeypatch.setenv("ALL_PROXY", other.url)
        monkeypatch.setenv("NO_PROXY", "")
        site.fault = lambda handler: handler.send(307, "", Location=f"{other.url}{handler.path}")
        with pytest.raises(SiteError, match="does not follow"):
            connect(workspace, site.url, TOKEN, "Kim")
    assert (len(site.requests), other.requests) == (1, [])


@pytest.mark.parametrize("ending", [disconnect, delete_person, "delete its data"])
def test_the_token_is_in_one_private_file_and_goes_with_the_connection(workspace, own_home, site, caplog, ending):
    site.entries = site.entries[:3]
    with caplog.at_level(logging.DEBUG):
        kim = connect(workspace, f"{site.url}/api/v1/entries.json?token={TOKEN}", "", "Kim").person_id
        refresh(workspace.library, kim)
    assert {(request.method, request.token) for request in site.requests} == {("GET", TOKEN)}
    assert TOKEN not in caplog.text + "".join(unquote(request.path) for request in site.requests)
    assert everything_in(own_home).count(TOKEN.encode()) == 1
    assert sys.platform == "win32" or stat.S_IMODE(workspace.library.token_path(kim).stat().st_mode) == 0o600
    if callable(ending):
        ending(workspace, kim)
    else:
        delete_file(workspace, workspace.library.files(kim)[0].id)
    assert TOKEN.encode() not in everything_in(own_home)
    assert bool(workspace.library.files(kim)) is (ending is disconnect)
    with pytest.raises(SiteError, match="no connected site"):
        refresh(workspace.library, kim)


def test_a_deletion_during_a_fetch_is_not_undone(workspace, own_home, kim):
    with pytest.raises(CancelledError):
        refresh(workspace.library, kim, Fetching(on_page=lambda _: delete_person(workspace, kim)))
    assert (workspace.library.people(), everything_in(own_home / "library" / "originals")) == ([], b"")


def test_one_site_is_not_fetched_twice_at_once(workspace, kim):
    with pytest.raises(SiteError, match="being fetched already"):
        refresh(workspace.library, kim, Fetching(on_page=lambda _: refresh(workspace.library, kim)))


@pytest.mark.parametrize(("stated", "hint"), [("ETC/GMT+7", "UTC-7"), ("UTC", "no place"), ("Not/There", "no place")])
def test_a_profile_that_names_no_place_leaves_the_zone_open(workspace, site, stated, hint):
    site.profile = [profile(stated)]
    with pytest.raises(OpenQuestionError, match=hint):
        connect(workspace, site.url, TOKEN, "Kim")
    assert connect(workspace, site.url, TOKEN, "Kim", "New York").timezone == "America/New_York"


def test_connecting_again_corrects_the_zone_and_exclusions_follow(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    first = pd.Timestamp(shelf.person("Kim").record.sensor.time[0])
    shelf.exclude(kim, Stretch(first, first + pd.Timedelta(minutes=1)))
    connect(workspace, site.url, TOKEN, "Kim", "UTC")
    assert shelf.person("Kim").record.sensor.time[-1] == pd.Timestamp(NOW_S, unit="s")
    assert readings_of(shelf) == WHOLE_HISTORY[1:]


def test_connecting_again_mends_a_damaged_part(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    for file in workspace.library.files(kim):
        workspace.library.originals.path(file.original).write_bytes(b"")
    with pytest.raises(GlucoscopeError, match="Connect the site again"):
        readings_of(shelf)
    with pytest.raises(SiteError, match="Connect the site again"):
        refresh(workspace.library, kim)
    connect(workspace, site.url, TOKEN, "Kim")
    refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY


def test_a_connection_goes_along_in_a_merge_and_doubles_nothing(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    site.treatments.append(bolus(NOW_S - 3600, 9))
    again = connect(workspace, site.url, TOKEN, "Again", "Asia/Tokyo").person_id
    refresh(workspace.library, again)
    with pytest.raises(GlucoscopeError, match="Both have a connected site"):
        merge_people(workspace, again, kim)
    disconnect(workspace, kim)
    merge_people(workspace, again, kim)
    assert doses_of(shelf) == [41, 2, 9, 1]
    assert not refresh(workspace.library, kim).has_changed
    assert not workspace.library.token_path(again).exists()


def test_only_a_person_of_the_owners_library_can_be_connected(shelf, workspace, site, kim):
    site.requests.clear()
    with pytest.raises(SiteError, match="connects to nothing"):
        connect(replace(workspace, space=NoSpace()), site.url, TOKEN, "Ann")
    with pytest.raises(SiteError, match="demo"):
        connect(workspace, site.url, TOKEN, "Pen user (simulated)")
    with pytest.raises(SiteError, match="another site"):
        connect(workspace, f"{site.url}/other", TOKEN, "Kim")
    with pytest.raises(SiteError, match="not a token"):
        connect(workspace, site.url, "tø\nken", "Ann")
    assert site.requests == []


@pytest.mark.parametrize(
    ("typed", "url"),
    [(" Kim.example/ ", "https://kim.example"), ("https://kim.example/ns/api/v1/?x=1#y", "https://kim.example/ns")],
)
def test_an_address_is_tidied(typed, url):
    assert Address.parse(typed) == Address(url)


@pytest.mark.parametrize("site_url", ["https://report.example", "https://kim.example:8443/reporter"])
@pytest.mark.parametrize(
    "page", ["admin", "admin/", "report#", "Report/", "profile", "food", "split", "clock/bgclock", "index.html"]
)
def test_an_address_pasted_from_any_page_is_the_sites(site_url, page):
    assert Address.parse(f"{site_url}/{page}") == Address(site_url)
    assert Address.parse(f"{site_url}/{page.rstrip('#')}?token={TOKEN}") == Address(site_url, TOKEN)


@pytest.mark.parametrize("typed", ["", "file:///x", "https://Secret@kim.example", "https://kim.example:Secret", "a b"])
def test_what_is_no_address_is_refused_without_quoting_it(typed):
    with pytest.raises(SiteError) as refusal:
        Address.parse(typed)
    assert "Secret" not in str(refusal.value)


@pytest.mark.parametrize(
    ("resolved", "is_allowed"),
    [(["192.168.1.9", "::1"], True), (["192.0.2.1"], False), (["10.0.0.2", "192.0.2.1"], False), (None, False)],
)
def test_plain_http_is_only_for_ones_own_network(monkeypatch, resolved, is_allowed):
    def look_up(*_):
        if resolved is None:
            raise socket.gaierror
        return [(0, 0, 0, "", (address, 0)) for address in resolved]

    monkeypatch.setattr(socket, "getaddrinfo", look_up)
    try:
        Address("http://kim.example").check()
    except SiteError:
        assert not is_allowed
    else:
        assert is_allowed


def test_the_commands_connect_and_refresh(shelf, site, monkeypatch):
    def run(*arguments):
        return CliRunner().invoke(glucoscope, arguments)

    assert "Nobody is connected" in run("refresh").stderr
    monkeypatch.setenv("GLUCOSCOPE_NIGHTSCOUT_TOKEN", TOKEN)
    connected = run("connect", site.url, "--name", "Kim")
    assert connected.stdout == f"Kim is up to date. {len(HOURS) + 3} records came from the site.\n"
    assert ("plain HTTP" in connected.stderr, TOKEN in connected.output) == (True, False)
    assert run("refresh").stdout == "Kim is up to date. Nothing was new.\n"
    shelf.add(table_text([100, 110]), to="Ann")
    both = run("refresh", "--person", "Ann", "--person", "kim")
    assert (str(both.exception), both.stdout[:3]) == ("Ann: This person has no connected site.", "Kim")
    assert "Nobody in the library" in str(run("refresh", "--person", "Cy").exception)


def test_a_stretch_whose_only_dose_was_deleted_is_dropped(workspace, site, kim):
    del site.treatments[1:]
    refresh(workspace.library, kim)
    site.treatments.clear()
    refresh(workspace.library, kim)
    assert {file.site_part.split(":")[1] for file in workspace.library.files(kim)} == {"entries"}


def test_the_disconnect_command_erases_the_token_and_keeps_the_record(shelf, workspace, own_home, kim):
    refresh(workspace.library, kim)
    done = CliRunner().invoke(glucoscope, ["disconnect", "--person", "kim"])
    assert done.stdout.startswith("Kim is disconnected")
    assert (connection_of(workspace.library, kim), readings_of(shelf)) == (None, WHOLE_HISTORY)
    assert TOKEN.encode() not in everything_in(own_home)
    for name, words in (("Kim", "Kim has no connected site"), ("Cy", "Nobody in the library")):
        assert words in str(CliRunner().invoke(glucoscope, ["disconnect", "--person", name]).exception)


def test_a_hosts_403_is_tried_again(shelf, workspace, site, kim):
    site.fault = lambda handler: handler.send(403, "<html>This web app is stopped</html>")
    with pytest.raises(SiteError, match="HTTP 403"):
        refresh(workspace.library, kim)
    site.fault = None
    refresh(workspace.library, kim, is_routine=True)
    assert (readings_of(shelf), connection_of(workspace.library, kim).progress.problem) == (WHOLE_HISTORY, "")


@pytest.mark.parametrize("token", [ADMIN_TOKEN, HASHED_SECRET, SECRET])
def test_a_token_that_can_write_is_refused_with_the_steps_to_make_another(workspace, own_home, site, token):
    for url, typed in ((site.url, token), (f"{site.url}/admin?token={token}", "")):
        with pytest.raises(SiteError, match=r"Admin Tools.*Add new Subject.*readable") as refusal:
            connect(workspace, url, typed, "Kim")
        assert token not in str(refusal.value)
    assert not own_home.exists()
    assert SECRET not in [request.token for request in site.requests]


@pytest.mark.parametrize(("said", "may_write"), [("OK", True), ("UNAUTHORIZED", False)])
def test_an_old_site_tells_an_administrator_in_one_word(site, said, may_write):
    site.fault = lambda handler: handler.send(200, json.dumps({"status": 200, "message": said}))
    with client.client_for(Address(site.url), TOKEN) as asking:
        assert asking.may_write() is may_write


def test_an_administrators_token_that_is_stored_already_goes_on_working(shelf, workspace, site, kim):
    store_token(workspace.library, kim, ADMIN_TOKEN)
    refresh(workspace.library, kim)
    assert readings_of(shelf) == WHOLE_HISTORY
    assert connect(workspace, site.url, ADMIN_TOKEN, "Kim", "UTC").timezone == "UTC"
    with pytest.raises(SiteError, match="administrator"):
        connect(workspace, site.url, ADMIN_TOKEN, "Ann")


def test_progress_that_was_migrated_leads_to_one_whole_fetch(shelf, workspace, site, kim):
    refresh(workspace.library, kim)
    with workspace.library.changing() as change:
        replace(connection_of(change, kim), progress=Progress(tried_at=2.0, succeeded_at=1.0)).save(change)
    assert connection_of(workspace.library, kim).progress.succeeded_at == 1.0
    site.entries[-1]["sgv"] = 222
    refresh(workspace.library, kim, is_routine=True)
    assert readings_of(shelf) == [222, *WHOLE_HISTORY[1:]]
    assert refresh(workspace.library, kim, is_routine=True).documents < len(HOURS) / 3
