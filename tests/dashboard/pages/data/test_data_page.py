import re
from dataclasses import replace

import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import ChangedElsewhereError, Fields
from dashboard.components.view import View
from dashboard.components.watching import keep_up
from dashboard.pages.data import adding, answers, changes, chosen, library, receipts, sources, waiting
from dashboard.server import refreshing
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.imports import recognising
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.sites.connecting import connect
from glucoscope.storage.sites.fetching import refresh
from glucoscope.storage.space import Allowance, NoSpace, VisitorSpace
from tests.dashboard.pages.data.helpers import form_fields, wait_for_fetching
from tests.making import at, table_text
from tests.servers import ROOT
from tests.storage.shelving import food_diary, several_people, utc_doses, utc_entries, varied
from tests.storage.sites.stand_in import NOW_S, TOKEN, StandIn, profile, reading, serving


def test_every_dropped_file_is_accounted_for_on_the_page(shelf, view):
    shelf.drop({"<b>good</b>": table_text([100, 110]), "bad": ""}, batch_id="aaaaaaaa")
    shelf.drop({"entries.json": utc_entries(0, 5), "treatments.json": utc_doses(5)}, to="Kim", batch_id="bbbbbbbb")
    Batches(shelf.workspace).announce("cccccccc", [("lost.csv", 9)], "")
    words = adding.adding(view()).words
    for said in ("bad: not added. The file is empty.", "Added to b>", "One question about entries.json"):
        assert said in words
    for said in ("Also waiting: treatments.json", "To be added to Kim.", "Not here yet: lost.csv"):
        assert said in words


def test_a_zone_is_never_stored_unchosen_and_the_earlier_one_is_offered(shelf, view):
    shelf.add(utc_entries(0, 5), "old.json", to="Kim", timezone="Europe/Paris")
    shelf.drop({"new.json": utc_entries(600, 605)}, to="Kim")
    page = view(zone="Asia/Tokyo")
    words = adding.adding(page).words
    assert ("Use Europe/Paris, as before" in words, "browser's zone, Asia/Tokyo" in words) == (True, True)
    with pytest.raises(GlucoscopeError):
        waiting.answer(page, form_fields(adding.adding, page))
    done = waiting.answer(page, form_fields(adding.adding, page, button="Europe/Paris"))
    assert done.go["person"] == shelf.id_of("Kim")
    assert shelf.person("Kim").record.rows.time.max() == at(665)


def test_a_match_is_offered_with_its_evidence_and_the_receipt_says_what_was_new(shelf, view):
    shelf.add(varied(0, 100), to="Kim")
    shelf.drop({"next.csv": varied(80, 150)})
    assert "20 of its 70 readings are the same as Kim’s" in str(adding.adding.draw(view()))
    waiting.choose_owners(view(), form_fields(adding.adding, view()))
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
    assert form_fields(changes.merging, page)["target"] == shelf.id_of("Kim")


def test_a_diary_is_asked_whose_it_is_and_is_never_offered_a_new_person(shelf, view):
    batch = shelf.drop({"diary.csv": food_diary(600)})
    assert "Nobody is in your library yet" in adding.adding(view()).words
    shelf.add(table_text([100, 110], start=-9000), to="Kim")
    words = adding.adding(view()).words
    assert ("Whose food diary is this?" in words, "Make a new person" in words) == (True, False)
    (key,) = re.findall(r"other-(\w+)", " ".join(form_fields(adding.adding, view())))
    with pytest.raises(GlucoscopeError, match="Choose an answer"):
        waiting.choose_owners(view(), form_fields(adding.adding, view()))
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
    words = library.people_and_files(view()).words
    assert ("Time zone Europe/Paris" in words, "Date order" in words) == (True, False)
    page = view(reanswer=f"{added.file.id}:timezone")
    answers.reanswer(page, form_fields(answers.answer_again, page, answer="New York"))
    assert "Time zone America/New_York" in library.people_and_files(view()).words
    assert shelf.person("Kim").record.rows.time[0] == at(360)


def test_a_damaged_file_says_so_while_its_reading_is_still_cached_and_can_be_deleted(shelf, view):
    (added,) = shelf.add(table_text([100, 110]))
    shelf.workspace.library.originals.path(added.file.original).write_text("time")
    assert "damaged or missing" in library.people_and_files(view()).words
    page = view(delete=added.file.id)
    assert "The person stays" in changes.deleting(page).text
    changes.delete(page, form_fields(changes.deleting, page))
    assert library.people_and_files(view()).text.startswith("No files.")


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
    done = changes.delete(page, form_fields(changes.deleting, page))
    assert done.go == {"delete": None, "person": None, "scroll": "library"}
    assert shelf.names() == []


def test_a_stale_form_overwrites_no_newer_name(shelf, view):
    shelf.drop({"export-0412.csv": table_text([100, 110])})
    page = view(rename=shelf.id_of("export-0412"))
    first_name = form_fields(adding.adding, page, name="Old")
    second_name = form_fields(changes.renaming, page, name="Older")
    changes.rename(page, form_fields(changes.renaming, page, name="Kim"))
    for action, fields in ((adding.give_name, first_name), (changes.rename, second_name)):
        with pytest.raises(ChangedElsewhereError, match="Kim"):
            action(page, fields)
    assert shelf.names() == ["Kim"]


def test_dialogs_refuse_what_is_gone_or_not_filled_in(shelf, view):
    (added,) = shelf.add(table_text([100, 110]), to="Kim")
    page = view(merge=shelf.id_of("Kim"), rename="gone", move="gone", reanswer=f"{added.file.id}:timezone")
    assert "deleted" in changes.renaming(page).text
    assert "deleted" in changes.moving(page).text
    assert "no such answer" in answers.answer_again(page).text
    with pytest.raises(GlucoscopeError, match="Choose a person"):
        changes.merge(page, form_fields(changes.merging, page))
    with pytest.raises(GlucoscopeError, match="Type the folder"):
        sources.watch(page, form_fields(sources.watched_folder, page))


def test_the_picker_drops_simulated_people_and_its_choice_holds_for_other_pages(shelf, view):
    def offered(**parameters):
        return [item["value"] for group in chosen.entry_picker(view(**parameters)).data for item in group["items"]]

    assert "demo-pump" in offered()
    study = shelf.workspace.entry(None, is_study=True).id
    shelf.add(table_text([100, 110]), to="Kim")
    kim = shelf.id_of("Kim")
    assert (offered(), offered(entry="demo-pump")) == ([kim, study], [kim, "demo-pump", study])
    assert chosen.choose_entry(view(), Fields(entry=kim)).go == {"entry": None, "person": kim}
    assert chosen.choose_entry(view(), Fields(entry=study)).go == {"entry": study}
    assert "See the study" in library.people_and_files(view(entry=study, person=kim)).words


def test_a_waiting_file_can_be_left_out_and_an_interrupted_upload_finished_or_discarded(shelf, view):
    batch = shelf.drop({"a.json": utc_entries(0, 5), "b.json": utc_entries(600, 605)})
    stale = form_fields(adding.adding, view(), answer="Munich")
    assert stale["for_all"] is True
    assert waiting.leave_out(view(), stale).go == {"scroll": f"batch-{batch.id}"}
    with pytest.raises(GlucoscopeError, match="answered already"):
        waiting.answer(view(), stale)
    waiting.discard(view(), stale)
    Batches(shelf.workspace).announce("cccccccc", [("lost.csv", 9)], "")
    waiting.go_on(view(), Fields(batch="cccccccc"))
    words = adding.adding(view()).words
    assert ("lost.csv: not added." in words, "b.json" in words) == (True, False)


def test_a_site_with_only_a_profile_so_far_has_a_receipt(shelf, view):
    with serving(StandIn(profile=[profile("Europe/Paris")])) as site:
        person_id = connect(shelf.workspace, site.url, "", "Kim").person_id
        assert library.people_and_files(view(entry=person_id)).text == "Nothing has come from their site yet."
        refresh(shelf.workspace.library, person_id)
    assert "Readings none" in library.people_and_files(view(entry=person_id)).words


def test_a_hosted_page_says_what_it_does_not_do(shelf):
    hosted = View(replace(shelf.workspace, space=VisitorSpace(shelf.workspace.folder, Allowance())))
    assert "up to 200 MB" in adding.adding(hosted).text
    assert "connects to nothing" in sources.nightscout(hosted).text
    assert sources.watched_folder(hosted) is HIDDEN
    assert "no cookie" in adding.adding(View(replace(shelf.workspace, space=NoSpace()))).text


def test_a_folder_is_watched_and_let_go(shelf, view, tmp_path):
    shelf.add(table_text([100, 110]), to="Kim")
    sources.watch(view(), form_fields(sources.watched_folder, view(), folder=str(tmp_path)))
    assert sources.watched_folder(view()).title == "New exports are added to Kim"
    sources.stop_watching(view(), Fields({"person": shelf.id_of("Kim")}))
    assert sources.watched_folder(view()).title == "Watch a folder for Kim"


def test_a_site_is_connected_shown_and_refreshed_while_a_page_is_open(shelf, view, monkeypatch):
    nightscout = StandIn(token=TOKEN, entries=[reading(NOW_S - 300, 100)], profile=[profile("UTC")])
    with serving(nightscout):
        fields = Fields({"url": nightscout.url, "token": TOKEN, "name": "Kim", "timezone": ""})
        with pytest.raises(GlucoscopeError, match="Fill in the time zone"):
            sources.connect(view(), fields)
        fields["timezone"] = "Europe/Paris"
        sources.connect(view(), fields)
        wait_for_fetching()
        assert sources.nightscout(view()).title == "Kim is connected to 127.0.0.1"
        assert "Time zone Europe/Paris" in library.people_and_files(view()).words
        assert TOKEN not in str(sources.nightscout.draw(view()))

        nightscout.entries.append(reading(NOW_S, 110))
        kim = shelf.id_of("Kim")
        too_soon = keep_up(shelf.workspace, kim)
        assert (refreshing.under_way(kim), shelf.values("Kim")) == (None, [100])
        monkeypatch.setattr(refreshing, "EVERY_S", 0)
        keep_up(shelf.workspace, kim)
        wait_for_fetching()
        assert shelf.values("Kim") == [100, 110]

        nightscout.token = "revoked"
        nightscout.requests.clear()
        for _ in range(2):
            assert keep_up(shelf.workspace, kim) != too_soon
            wait_for_fetching()
        assert len(nightscout.requests) == 1
        assert "refused the token" in sources.nightscout(view()).words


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
