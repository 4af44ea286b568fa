import io

import pandas as pd
import pytest
from click.testing import CliRunner

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import words_of
from dashboard.pages import access_log, notes
from dashboard.pages.accounts import managing, own
from dashboard.pages.overview import ranges
from dashboard.pages.people import listing, member
from dashboard.pages.people.cohort import Everyone, key_for
from glucoscope.cli.log import log as log_command
from glucoscope.core.authorship import Authorship
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.storage.annotations import history_of
from glucoscope.storage.clinic.access_log import LOCAL_USER, Action, LogFilter
from glucoscope.storage.clinic.acting import acting_as
from glucoscope.storage.clinic.reading import collecting_reads
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.workspace import open_in_place
from tests.clinic import ANA, BEN, add_accounts, dash_client_of
from tests.making import at
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.storage.shelving import Shelf, varied


@pytest.fixture
def shelf(tmp_path):
    shelf = Shelf(open_in_place(), tmp_path / "files")
    shelf.add(varied(0, 50), "Kim.csv")
    shelf.add(varied(500, 550), "Lee.csv")
    return shelf


def ready(shelf, **parameters):
    for job in Everyone.of(View(shelf.workspace)).stats.jobs:
        job.run()
    return View(shelf.workspace, parameters)


def done_by(shelf, user):
    names = {person.id: person.name for person in shelf.workspace.library.people()}
    rows = shelf.workspace.library.access_log.rows(LogFilter(user))[::-1]
    return [(row.action, names.get(row.person, ""), row.detail) for row in rows if row.action != "sign_in"]


def test_a_visit_of_many_pages_is_one_row_and_a_list_opens_nobody(shelf, clinic):
    ready(shelf)
    http = clinic("ben")
    ben = dash_client_of(http)
    ben.open("/people")
    ben.draw_the_rest()
    for path in ("/insulin", "/data"):
        ben.open(path, f"?person={shelf.id_of('Lee')}")
        ben.draw_the_rest()
    ben.open("/people", f"?member={shelf.id_of('Kim')}")
    ben.draw_the_rest()
    assert http.get(f"/export/{shelf.id_of('Lee')}.csv").status_code == 200
    assert done_by(shelf, "ben") == [
        ("list", "", ""),
        ("view", "Lee", ""),
        ("view", "Kim", ""),
        ("export", "Lee", "csv"),
    ]


def test_working_out_a_list_is_no_view_of_anyone(shelf):
    with collecting_reads() as read:
        ready(shelf)
    assert (read.opened, len(read.listed)) == (set(), 2)


def test_an_export_of_many_has_a_row_for_each_and_the_log_is_for_administrators(shelf, clinic):
    ready(shelf)
    ana = clinic("ana")
    assert ana.get("/download/cohort").status_code == 200
    assert sorted(done_by(shelf, "ana")) == [("export", "Kim", "csv"), ("export", "Lee", "csv")]
    table = pd.read_csv(io.BytesIO(ana.get(f"/download/access-log?log-person={shelf.id_of('Kim')}").data))
    assert table.drop(columns="time").values.tolist() == [["ana", "export", shelf.id_of("Kim"), "csv"]]
    assert done_by(shelf, "ana")[-1] == ("export", "", "csv")
    assert b"sign_in" not in clinic("ben").get("/download/access-log").data


def test_an_export_of_a_filtered_list_names_only_those_in_it(shelf, clinic):
    ready(shelf)
    assert clinic("ana").get(f"/download/people?found={shelf.id_of('Lee')}").status_code == 200
    assert done_by(shelf, "ana") == [("export", "Lee", "csv")]


def test_nothing_is_sent_that_cannot_be_logged(shelf, clinic):
    ben = clinic("ben")
    shelf.workspace.library.access_log.path.write_bytes(b"not a database" * 100)
    answer = ben.get(f"/export/{shelf.id_of('Lee')}.csv")
    assert (answer.status_code, answer.text[:29]) == (503, "The access log cannot be used")


def test_an_owner_gets_no_log(shelf, http, own_home):
    assert http.get(f"/export/{shelf.id_of('Lee')}.csv").status_code == 200
    assert CliRunner().invoke(log_command).stdout == "time,user,action,person,detail\n"
    assert access_log.who_opened(View(shelf.workspace)) is HIDDEN
    assert not (own_home / "clinic").exists()


@pytest.fixture
def merged(shelf, own_home):
    """Ben saw Kim, whom Ana then merged into Lee. Gives the id that Kim had."""
    add_accounts(own_home)
    kim = shelf.id_of("Kim")
    shelf.workspace.library.access_log.add(Action.VIEW, kim, user="ben")
    with acting_as(ANA):
        merge_people(shelf.workspace, kim, shelf.id_of("Lee"))
    return kim


def test_a_patient_shows_who_opened_them_also_before_a_merge(shelf, merged):
    with acting_as(BEN):
        panel = access_log.who_opened(View(shelf.workspace))
        assert access_log.patient_log_file(View(shelf.workspace)).content.count(b"\n") == 4
    assert panel.title == "2 people have used this record"
    assert sorted(cells[1:] for cells in panel.tables[0][1:]) == [
        ["ana", "Changed", "Files, Settings"],
        ["ana", "Merged", "Into Lee"],
        ["ben", "Viewed", ""],
    ]


def test_the_page_filters(shelf, merged):
    def page(**parameters):
        with acting_as(ANA):
            return access_log.whole_log(View(shelf.workspace, {f"log-{key}": parameters[key] for key in parameters}))

    assert page().title == "5 log entries"
    assert page(user=key_for("ben")).tables[0][1][1:] == ["ben", "Viewed", f"No longer here ({merged})", ""]
    assert [page(action="add_account").title, page(person=merged).title] == ["2 log entries"] * 2
    today = f"{pd.Timestamp.now('UTC'):%Y-%m-%d}"
    assert (page(until=today).title, page(until="2020-01-01").title) == ("5 log entries", "No log entries")


def test_the_command_filters_and_is_logged_itself(merged):
    def actions(*options):
        printed = CliRunner().invoke(log_command, options, catch_exceptions=False).stdout
        return sorted(pd.read_csv(io.StringIO(printed)).action)

    assert actions("--person", "lee") == ["change", "merge", "view"]
    assert actions("--person", merged, "--user", "ben") == ["view"]
    assert actions("--action", "export", "--start", "2020-01-01") == ["export"] * 2
    with pytest.raises(GlucoscopeError, match="Nobody"):
        actions("--person", "Zed")
    with pytest.raises(GlucoscopeError, match="before the start"):
        actions("--start", "2020-01-02", "--end", "2020-01-01")


def test_author_and_time_stand_with_what_was_written_on_the_readers_clock(shelf):
    kim = shelf.id_of("Kim")
    with shelf.workspace.library.changing() as change:
        for author, time in (("ana", "2025-03-03T23:30:00+00:00"), ("", "2025-03-05T10:00:00+00:00"), ("", "")):
            change.add_note(kim, Period(at(0), at(5)), "", "Ill", authorship=Authorship(author, time))
    view = View(shelf.workspace, {"person": kim, "zone": "Europe/Berlin"})
    shown = words_of(notes.note_list(view, list(view.person.notes)))
    assert ("Saved: ana, 4 Mar 2025, 00:30" in shown, "Saved: 5 Mar 2025, 11:00" in shown) == (True, True)
    assert shown.count("Saved") == 2
    with acting_as(BEN):
        ranges.choose_target(view, Fields(name="pregnancy"))
        assert "Saved: ben, " in words_of(ranges.in_range.draw(View(shelf.workspace, {"person": kim})))


def test_a_file_that_came_while_the_dialog_stood_open_is_not_reviewed(shelf):
    kim = shelf.id_of("Kim")
    fields = Fields(person=kim, tags="", note="Call her", button="reviewed")
    fields.shown = {"tags": "", "seen": ["2030-01-01", [file.id for file in shelf.workspace.library.files(kim)]]}
    shelf.add(varied(50, 60), "more.csv", to="Kim")
    with acting_as(BEN):
        member.save(ready(shelf), fields)
        assert Everyone.of(View(shelf.workspace)).annotations[kim].my_review.has_new_sources
        shown = words_of(member.details(ready(shelf, member=kim)))
    assert ("✓ Reviewed: ben, " in shown, "Call her ben, " in shown) == (True, True)
    member.save(ready(shelf), Fields(person=kim, note="Called"))
    assert "Kim Called ✓ Reviewed: ben, " in listing.people(ready(shelf)).words
    (_called, first), _reviews = history_of(shelf.workspace, Everyone.of(ready(shelf)).by_id[kim])
    with acting_as(BEN):
        member.remove_note(ready(shelf), Fields(person=kim, note=first.id))
    assert Everyone.of(ready(shelf)).annotations[kim].note == "Called"


def test_every_word_of_the_log_and_the_accounts_is_marked(shelf, merged):
    cards = [access_log.whole_log, access_log.who_opened, managing.listing, managing.adding, own.password_card]
    users = [user.removeprefix(LOCAL_USER) for user in shelf.workspace.library.access_log.users()]
    with acting_as(ANA), in_pseudo_language():
        drawn = [card.draw(View(shelf.workspace)) for card in [*cards, own.code_card]]
        assert unmarked(drawn, own_words=["Lee", merged, *filter(None, users)]) == set()
