import json
import re
import threading
from dataclasses import replace
from html import unescape

import pytest
from dashboard.kit import HIDDEN, Fields, View

from dashboard.pages.data import adding, answers, changes, current, library, receipts, waiting
from dashboard.server import refreshing
from dashboard.server.site import Site
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage import recognising
from glucoscope.storage.batches import Batches
from glucoscope.storage.sites.connecting import connect
from glucoscope.storage.sites.fetching import refresh
from glucoscope.storage.space import Allowance, NoSpace, VisitorSpace
from glucoscope.storage.workspace import owners_workspace
from tests.dashboard.server.serving import server_for
from tests.making import at, table_text
from tests.servers import ROOT
from tests.storage.shelving import Shelf, food_diary, several_people, utc_doses, utc_entries, varied
from tests.storage.sites.stand_in import NOW_S, TOKEN, StandIn, profile, reading, serving


@pytest.fixture
def shelf(own_home, tmp_path):
    return Shelf(owners_workspace(own_home), tmp_path / "files")


@pytest.fixture
def view(shelf):
    return lambda **parameters: View(shelf.workspace, parameters)


def form_fields(card, view, **typed):
    """What the card's form sends."""
    call = re.search(r'data-submit="([^"]*)"', str(card.draw(view)))[1]
    return Fields([*json.loads(unescape(call))["fields"], *typed.items()])


def test_every_dropped_file_is_accounted_for_on_the_page(shelf, view):
    shelf.drop({"<b>good</b>": table_text([100, 110]), "bad": ""}, batch_id="aaaaaaaa")
    shelf.drop({"entries.json": utc_entries(0, 5), "treatments.json": utc_doses(5)}, to="Kim", batch_id="bbbbbbbb")
    Batches(shelf.workspace).announce("cccccccc", [("lost.csv", 9)], "")
    words = adding.adding(view()).words
    for said in ("bad: not added. The file is empty.", "Added to b>", "One question about entries.json"):
        assert said in words
    for said in ("Waiting with it: treatments.json", "To be added to Kim.", "Not here yet: lost.csv"):
        assert said in words


def test_a_zone_is_never_stored_unchosen_and_the_earlier_one_is_offered(shelf, view):
    shelf.add(utc_entries(0, 5), "old.json", to="Kim", timezone="Europe/Paris")
    shelf.drop({"new.json": utc_entries(600, 605)}, to="Kim")
    page = view(zone="Asia/Tokyo")
    words = adding.adding(page).words
    assert ("Use Europe/Paris, as before" in words, "browser's zone, Asia/Tokyo" in words) == (True, True)
    with pytest.raises(GlucoscopeError):
        waiting.answer(page, form_fields(adding.adding, page))
    done = waiting.answer(page, form_fields(adding.adding, page, offered="Europe/Paris"))
    assert done.go["person"] == shelf.id_of("Kim")
    assert shelf.person("Kim").record.rows.time.max() == at(665)


def test_a_match_is_offered_with_its_evidence_and_the_receipt_says_what_was_new(shelf, view):
    shelf.add(varied(0, 100), to="Kim")
    shelf.drop({"next.csv": varied(80, 150)})
    assert "20 of its 70 readings are the same as Kim’s" in adding.adding(view()).words
    name, value = re.search(r'name="(owner-\w+)" value="(\w+)" checked', str(adding.adding.draw(view()))).groups()
    waiting.choose_owners(view(), form_fields(adding.adding, view(), **{name: value}))
    assert "Added to Kim. Of 70 readings, 50 are new." in adding.adding(view()).words


def test_someone_new_is_asked_for_a_name_once(shelf, view):
    shelf.drop({"export-0412.csv": table_text([100, 110])})
    assert "Whose data are these?" in adding.adding(view()).words
    adding.give_name(view(), form_fields(adding.adding, view(), name="Kim"))
    assert "Added to Kim. See the overview ✕" in adding.adding(view()).words


def test_the_name_of_someone_in_the_library_adds_to_them(shelf, view):
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.drop({"export-0412.csv": table_text([120, 130], start=7 * 1440)})
    done = adding.give_name(view(), form_fields(adding.adding, view(), name="kim"))
    assert (done.go["person"], done.say) == (shelf.id_of("Kim"), "Added to Kim.")
    assert (shelf.names(), shelf.values("Kim")) == (["Kim"], [100, 110, 120, 130])


def test_renaming_to_a_name_that_exists_offers_the_merge(shelf, view):
    shelf.add(table_text([100, 110]), to="Kim")
    shelf.add(table_text([120, 130], start=600), to="Again")
    done = changes.rename(view(), Fields({"which": shelf.id_of("Again"), "name": "KIM"}))
    assert shelf.names() == ["Kim", "Again"]
    page = view(merge=done.go["merge"], into=done.go["into"])
    assert f'value="{shelf.id_of("Kim")}" selected' in str(changes.merging.draw(page))


def test_a_diary_is_asked_whose_it_is_and_is_never_offered_a_new_person(shelf, view):
    batch = shelf.drop({"diary.csv": food_diary(600)})
    assert "Nobody is in your library yet" in adding.adding(view()).words
    shelf.add(table_text([100, 110], start=-9000), to="Kim")
    words = adding.adding(view()).words
    assert ("Whose food diary is this?" in words, "Make a new person" in words) == (True, False)
    (key,) = re.findall(r'name="other-(\w+)"', str(adding.adding.draw(view())))
    ticked = {"batch": batch.id, f"owner-{key}": "else"}
    with pytest.raises(GlucoscopeError, match="choose the person"):
        waiting.choose_owners(view(), Fields(ticked))
    waiting.choose_owners(view(), Fields({**ticked, f"other-{key}": shelf.id_of("Kim")}))
    assert shelf.person("Kim").record.events("carbs").value.tolist() == [40]


def test_many_people_are_summed_up(shelf, view):
    shelf.drop({"all.csv": several_people(**{name: [100, 110] for name in "abcdef"})})
    assert "Added to 6 of the 6 people" in adding.adding(view()).words


def test_an_answer_is_shown_and_can_be_changed(shelf, view):
    (added,) = shelf.add(utc_doses(600), "treatments.json", to="Kim", timezone="Europe/Paris", date_order="day-first")
    words = library.shelf(view()).words
    assert ("Time zone Europe/Paris" in words, "Date order" in words) == (True, False)
    page = view(reanswer=f"{added.file.id}:timezone")
    answers.reanswer(page, form_fields(answers.answer_again, page, answer="New York"))
    assert "Time zone America/New_York" in library.shelf(view()).words
    assert shelf.person("Kim").record.rows.time[0] == at(360)


def test_a_damaged_file_says_so_while_its_reading_is_still_cached_and_can_be_deleted(shelf, view):
    (added,) = shelf.add(table_text([100, 110]))
    shelf.workspace.library.originals.path(added.file.original).write_text("time")
    assert "damaged or missing" in library.shelf(view()).words
    page = view(delete=added.file.id)
    assert "The person stays" in changes.deleting(page).text
    changes.delete(page, form_fields(changes.deleting, page))
    assert library.shelf(view()).text.startswith("No files.")


def test_left_out_rows_are_listed_for_stored_and_opened_files(shelf, view):
    text = table_text([100, 110, 120]).replace("110", "oops")
    (added,) = shelf.add(text)
    assert [row["line"] for row in receipts.left_out_lines(view(lines=added.file.id)).grid.rows] == [3]
    assert receipts.every_line(view(lines=added.file.id)).rows.line.tolist() == [3]
    assert "no such file" in receipts.left_out_lines(view(entry="demo-fingersticks", lines="7")).text


def test_renaming_moving_merging_and_deleting(shelf, view):
    shelf.add(table_text([100, 110]), to="Ann")
    (later,) = shelf.add(table_text([120, 130], start=10), "later.csv", to="Ann")
    shelf.add(table_text([140, 150], start=20), to="Cy")
    ann, cy = shelf.id_of("Ann"), shelf.id_of("Cy")
    page = view(rename=cy, move=later.file.id, merge=ann, delete=cy, person=cy)
    changes.rename(page, form_fields(changes.renaming, page, name="Kim"))
    changes.move(page, form_fields(changes.moving, page, target=cy))
    assert shelf.values("Kim") == [120, 130, 140, 150]
    changes.merge(page, form_fields(changes.merging, page, target=cy))
    assert (shelf.names(), len(shelf.values("Kim"))) == (["Kim"], 6)
    assert changes.delete(page, form_fields(changes.deleting, page)).go == {"delete": None, "person": None}
    assert shelf.names() == []


def test_a_site_with_only_a_profile_so_far_has_a_receipt(shelf, view):
    with serving(StandIn(profile=[profile("Europe/Paris")])) as site:
        person_id = connect(shelf.workspace, site.url, "", "Kim").person_id
        assert library.shelf(view(entry=person_id)).text == "Nothing has come from their site yet."
        refresh(shelf.workspace.library, person_id)
    assert "Readings none" in library.shelf(view(entry=person_id)).words


def test_a_hosted_page_says_what_it_does_not_do(shelf):
    hosted = View(replace(shelf.workspace, space=VisitorSpace(shelf.workspace.folder, Allowance())))
    assert "up to 200 MB" in adding.adding(hosted).text
    assert "connects to nothing" in current.nightscout(hosted).text
    assert current.watched_folder(hosted) is HIDDEN
    assert "no cookie" in adding.adding(View(replace(shelf.workspace, space=NoSpace()))).text


def test_a_folder_is_watched_and_let_go(shelf, view, tmp_path):
    shelf.add(table_text([100, 110]), to="Kim")
    current.watch(view(), form_fields(current.watched_folder, view(), folder=str(tmp_path)))
    assert current.watched_folder(view()).title == "New exports are added to Kim"
    current.stop_watching(view(), Fields({"person": shelf.id_of("Kim")}))
    assert current.watched_folder(view()).title == "Watch a folder for Kim"


def wait_for_fetching():
    for thread in threading.enumerate():
        if thread.name == refreshing.THREAD_NAME:
            thread.join()


def test_a_site_is_connected_shown_and_refreshed_while_a_page_is_open(shelf, view, own_home, monkeypatch):
    site = Site(own_home)
    client = server_for(site).test_client()
    client.get(f"/?token={site.guard.token}")
    nightscout = StandIn(token=TOKEN, entries=[reading(NOW_S - 300, 100)], profile=[profile("UTC")])
    with serving(nightscout):
        fields = Fields({"url": nightscout.url, "token": TOKEN, "name": "Kim", "timezone": ""})
        with pytest.raises(GlucoscopeError, match="Fill in the time zone"):
            current.connect(view(), fields)
        fields["timezone"] = "Europe/Paris"
        current.connect(view(), fields)
        wait_for_fetching()
        assert current.nightscout(view()).title == "Kim is connected to 127.0.0.1"
        assert "Time zone Europe/Paris" in library.shelf(view()).words
        assert TOKEN not in str(current.nightscout.draw(view()))

        nightscout.entries.append(reading(NOW_S, 110))
        too_soon = client.post("/current").json
        assert (too_soon["busy"], shelf.values("Kim")) == (False, [100])
        monkeypatch.setattr(refreshing, "EVERY_S", 0)
        client.post("/current")
        wait_for_fetching()
        assert shelf.values("Kim") == [100, 110]

        nightscout.token = "revoked"
        nightscout.requests.clear()
        for _ in range(2):
            assert client.post("/current").json["stamp"] != too_soon["stamp"]
            wait_for_fetching()
        assert len(nightscout.requests) == 1
        assert "refused the token" in current.nightscout(view()).words


def test_the_manual_has_the_numbers_of_the_code():
    pages = [(ROOT / "docs" / name).read_text("utf-8") for name in ("library.md", "hosting.md")]
    manual = " ".join("".join(pages).split())
    allowance = Allowance()
    for said in (
        f"at least {recognising.FEWEST_SHARED} readings",
        f"for at least {recognising.FEWEST_SHARED_ENTRIES} ",
        f"{recognising.LEAST_AGREEMENT:.0%} of the minutes",
        f"| {allowance.visitor_bytes // 10**6} MB |",
        f"| {allowance.total_bytes // 10**6:,} MB |",
        f"| {allowance.visitors} |",
    ):
        assert said in manual
