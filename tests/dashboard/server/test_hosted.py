import io

import pytest

from dashboard.server.site import Mode, Site, current_workspace
from dashboard.server.visitors import IDLE_S
from glucoscope.core.period import Stretch
from glucoscope.folders import size_of
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.space import Allowance, NoRoomError
from tests.dashboard.server.serving import drop, server_for
from tests.making import at, table_text
from tests.storage.shelving import everything_in, make_old

KB = 1000


def visitor(server):
    client = server.test_client()
    client.get("/")
    return client


def workspace_of(client):
    with client:
        client.get("/health")
        return current_workspace()


def folders_of(site):
    return list(site.folder.glob("visitors/*"))


def test_without_a_cookie_there_is_the_demo_and_nothing_is_stored(own_home):
    site = Site(own_home, Mode.VISITORS)
    client = server_for(site).test_client(use_cookies=False)
    assert "needs a cookie" in drop(client, table_text([100], start=30)).text
    assert client.post("/upload/0123abcd", data="x").status_code == 400
    with pytest.raises(NoRoomError), workspace_of(client).library.changing():
        pass
    assert client.get("/export/demo-fingersticks.csv").status_code == 200
    assert folders_of(site) == []


def test_visitors_never_see_each_other(own_home):
    server = server_for(Site(own_home, Mode.VISITORS))
    ours, theirs = visitor(server), visitor(server)
    address = f"/export/{drop(ours, table_text([100, 110])).json['person']}"
    assert [client.get(f"{address}.csv").status_code for client in (ours, theirs)] == [200, 400]
    assert ours.get(f"{address}.xlsx").data.startswith(b"PK")


def test_a_visitors_decisions_about_the_demo_stay_out_of_the_shared_cache(own_home):
    site = Site(own_home, Mode.VISITORS)
    workspace = workspace_of(visitor(server_for(site)))
    with workspace.library.changing() as change:
        change.exclude("demo-fingersticks", "A stretch", "Secretnote", [Stretch(at(0), at(1))])
    person = workspace.person(workspace.entry("demo-fingersticks"))
    person.cache.keep("exclusions", lambda: person.exclusions)
    assert b"Secret" in everything_in(workspace.caches)
    assert b"Secret" not in everything_in(site.folder / "cache")


def test_a_chunked_upload_is_stored_whole_and_within_the_quota(own_home):
    client = visitor(server_for(Site(own_home, Mode.VISITORS, allowance=Allowance(visitor_bytes=300 * KB))))

    def send(content):
        chunked = {"wsgi.input_terminated": True, "HTTP_TRANSFER_ENCODING": "chunked"}
        return client.post("/upload/0123abcd", input_stream=io.BytesIO(content), environ_overrides=chunked)

    assert send(table_text([100, 110]).encode()).status_code == 204
    assert "space here" in send(bytes(400 * KB)).text
    person = client.post("/upload/0123abcd/finish").json["person"]
    assert client.get(f"/export/{person}.csv").text.count("mg/dL,") == 4


def test_the_cache_counts_towards_the_quota_and_gives_way_to_files(own_home):
    client = visitor(server_for(Site(own_home, Mode.VISITORS, allowance=Allowance(visitor_bytes=1000 * KB))))
    workspace = workspace_of(client)
    results = workspace.cache(drop(client, table_text([100, 110])).json["person"])
    for key in "abcde":
        assert len(results.keep(key, lambda: bytes(300 * KB))) == 300 * KB
    assert 600 * KB < size_of(workspace.folder) <= 1000 * KB
    assert Batches(workspace).announce("4567abcd", [("fits", 500 * KB), ("too much", 500 * KB)], "") == [0]


@pytest.mark.parametrize("allowance", [Allowance(visitors=1), Allowance(total_bytes=50 * KB)])
def test_there_is_a_cap_in_all(own_home, allowance):
    site = Site(own_home, Mode.VISITORS, allowance=allowance)
    server = server_for(site)
    assert drop(visitor(server), table_text([100], start=30)).status_code == 200
    assert "server is full" in drop(visitor(server), table_text([100], start=30)).text
    assert len(folders_of(site)) == 1


def test_a_visitor_is_erased_after_24_idle_hours_and_no_sooner(own_home):
    site = Site(own_home, Mode.VISITORS)
    server = server_for(site)
    folders = []
    for idle_s in (IDLE_S + 60, IDLE_S - 60):
        client = visitor(server)
        drop(client, table_text([100, 110]))
        folders.append(workspace_of(client).folder)
        make_old(folders[-1], idle_s)
    not_ours = site.folder / "visitors" / "guest-list"
    not_ours.mkdir()
    make_old(not_ours, 2 * IDLE_S)
    site.tidy()
    assert set(folders_of(site)) == {folders[1], not_ours}


def test_a_list_of_files_that_is_not_one_is_refused(own_home):
    client = visitor(server_for(Site(own_home, Mode.VISITORS)))
    assert client.post("/upload/0123abcd/start", json={"files": [1]}).status_code == 400
