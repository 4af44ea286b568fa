import pytest

import glucoscope
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Stretch
from glucoscope.storage.clinic.acting import Actor, acting_as
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.queries import StoredFile
from tests.making import at
from tests.storage.shelving import everything_in, varied


@pytest.fixture
def news(shelf, workspace):
    """Gives the rows that were added since it was last asked, with names for the ids."""
    shelf.add(varied(0, 50), "Kim.csv")
    shelf.add(varied(90_000, 90_050), "Lee.csv")
    assert not (workspace.folder / "clinic").exists()
    (workspace.folder / "clinic").mkdir()
    names = {person.id: person.name for person in workspace.library.people()}
    told = []

    def news():
        rows = workspace.library.access_log.rows()[::-1][len(told) :]
        told.extend(rows)
        return sorted(
            (row.action, names.get(row.person, row.person), names.get(row.detail, row.detail)) for row in rows
        )

    return news


def test_changing_merging_and_deleting_are_logged_by_id_alone(shelf, workspace, news):
    kim, lee = shelf.id_of("Kim"), shelf.id_of("Lee")
    with acting_as(Actor("ana", True)):
        shelf.exclude(kim, Stretch(at(0), at(6)), note="Wet hands")
        shelf.exclude("demo-pump", Stretch(at(0), at(6)))
        assert news() == [("change", "Kim", "exclusions")]
        merge_people(workspace, kim, lee)
        assert news() == [("change", "Lee", "exclusions files settings"), ("merge", "Kim", "Lee")]
        delete_person(workspace, lee)
        assert news() == [("delete", "Lee", "")]
    assert workspace.library.access_log.users() == ["ana"]
    stored = everything_in(workspace.folder / "clinic")
    assert [word for word in (b"Kim", b"Lee", b"Wet", b".csv") if word in stored] == []


def test_a_table_that_the_log_never_heard_of_is_logged(shelf, workspace, news):
    with workspace.library.changing() as change:
        change.index.execute("CREATE TABLE goals (person_id TEXT)")
        change.set("demo-pump", "goal", "")  # only a change of rows renews the checksum
    with workspace.library.changing() as change:
        change.index.execute("INSERT INTO goals (person_id) VALUES (?)", [shelf.id_of("Kim")])
    assert news() == [("change", "Kim", "goals")]


def test_polling_a_site_or_a_folder_does_not_fill_the_log(shelf, workspace, news):
    kim = shelf.id_of("Kim")
    (file,) = workspace.library.files(kim)
    for poll in range(3):
        with workspace.library.changing() as change:
            change.save_site(kim, "https://kim.example", "UTC", {"tried_at": poll})
            change.mark_seen(kim, {})
        with workspace.library.changing() as change:
            change.save_file(StoredFile("p1", kim, "site", file.original, "s", file.answers, site_part="key:day"))
    assert news() == [("change", "Kim", "sites"), ("refresh", "Kim", "")]


def test_a_change_that_cannot_be_logged_is_not_made(shelf, workspace, news):
    workspace.library.access_log.path.write_bytes(b"not a database" * 100)
    with pytest.raises(GlucoscopeError, match="access log"):
        delete_person(workspace, shelf.id_of("Kim"))
    assert shelf.values("Kim")


def test_python_is_logged_for_those_it_reads(workspace, news):
    people = glucoscope.library()
    assert news() == [("list", "", "")]
    people["Lee"].summary()
    assert news() == [("export", "Lee", "command")]
    assert workspace.library.access_log.users()[0].startswith("local:")
