"""Damage to the index, and indexes that earlier releases wrote."""

import random
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Stretch
from glucoscope.storage.editing.erasing import delete_person
from glucoscope.storage.imports.ownership import Decisions, owner_questions
from glucoscope.storage.index import VERSION, Image
from glucoscope.storage.originals import digest_of
from glucoscope.storage.workspace import open_in_place
from tests.making import at, table_text, zipped
from tests.storage.shelving import everything_in, several_people, varied

SHARED = several_people(Kept=[100, 101], Secretname=[333, 333], Cy=[120, 121])


def flip(path, place, bit=0):
    data = bytearray(path.read_bytes())
    data[place] ^= 1 << bit
    path.write_bytes(data)


def place_of_the_exclusion(path):
    return path.read_bytes().index(b"T00:01:00") + 2


@pytest.fixture
def library(shelf, workspace):
    shelf.add(table_text([100, 110, 120]))
    shelf.exclude(shelf.id_of("first"), Stretch(at(0), at(1)))
    return workspace.library


def test_no_flipped_bit_changes_an_answer_or_reaches_the_spare(shelf, library):
    def answers():
        (person,) = library.people()
        return person, library.files(person.id), library.exclusions(person.id)

    good, spare = answers(), library.spare_path.read_bytes()
    chance = random.Random(1)
    used = [place for place, byte in enumerate(spare) if byte]
    for place in [*range(100), *chance.sample(used, 100), place_of_the_exclusion(library.index_path)]:
        library.index_path.write_bytes(spare)
        flip(library.index_path, place, chance.randrange(8))
        assert answers() == good, place
        assert library.spare_path.read_bytes() == spare, place


def test_a_write_to_a_damaged_index_starts_from_the_spare(shelf, library, caplog):
    data = library.index_path.read_bytes()
    page_end = (place_of_the_exclusion(library.index_path) // 4096 + 1) * 4096
    library.index_path.write_bytes(data[: page_end - 512] + bytes(512) + data[page_end:])
    with library.changing() as change:
        change.add_person("Second")
    library.index_path.unlink()
    assert (shelf.names(), shelf.values("first")) == (["first", "Second"], [110, 120])
    assert "spare copy" in caplog.text


def test_with_a_bit_flipped_in_both_there_is_no_answer_and_nothing_is_touched(shelf, library):
    for path in (library.index_path, library.spare_path):
        flip(path, place_of_the_exclusion(path))
    before = everything_in(library.folder)
    open_in_place()
    with pytest.raises(GlucoscopeError, match="damaged"):
        shelf.values("first")
    assert everything_in(library.folder) == before


def test_a_damaged_spare_is_renewed_by_any_use(library):
    flip(library.spare_path, place_of_the_exclusion(library.spare_path))
    open_in_place()
    assert library.spare_path.read_bytes() == library.index_path.read_bytes()


def test_the_checksum_holds_through_growing_shrinking_and_undone_changes(library, caplog):
    chance = random.Random(2)
    kept = {}
    for _ in range(60):
        name, value = str(chance.randrange(6)), "x" * chance.choice([0, 10, 5_000, 3_000_000])
        with suppress(KeyError), library.changing() as change:
            change.set("p", name, value)
            if chance.random() < 0.2:
                raise KeyError
            kept[name] = value
        assert Image(library.index_path.read_bytes()).is_whole
    assert (library.settings("p"), caplog.text) == (kept, "")


def unpack(library, version, content):
    """The stored index of that version, about one original."""
    path = library.originals.folder / "new"
    path.parent.mkdir(parents=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    digest = digest_of(path)
    path.rename(library.originals.path(digest))
    script = Path(__file__).with_name(f"library_v{version}.sql").read_text()
    with closing(sqlite3.connect(library.index_path)) as index:
        index.executescript(script.replace("digest", digest))
    if version == 2:
        library.spare_path.write_bytes(library.index_path.read_bytes())


def change_old_index(library, statement):
    with closing(sqlite3.connect(library.index_path)) as index:
        index.executescript(statement)
    if library.spare_path.exists():
        library.spare_path.write_bytes(library.index_path.read_bytes())


def test_a_version_2_library_opens_whole_recognises_and_forgets_answers_that_no_file_has(shelf, workspace):
    library = workspace.library
    unpack(library, 2, varied(0, 50))
    person = shelf.person("Kept")
    assert (len(person.record.glucose), person.notes[0].text, person.target.high) == (49, "Fever", 160)
    assert [bool(library.layout_answer(layout, "layouts")) for layout in ("inuse", "orphan")] == [True, False]
    (question,) = owner_questions(workspace.parsed, [shelf.read(varied(30, 80))], Decisions())
    assert question.suggestion == person.id
    assert [Image.at(path).version for path in (library.index_path, library.spare_path)] == [VERSION] * 2


def test_a_version_2_index_that_differs_from_its_spare_is_not_trusted(shelf, workspace):
    library = workspace.library
    unpack(library, 2, varied(0, 50))
    flip(library.index_path, place_of_the_exclusion(library.index_path))
    with pytest.raises(GlucoscopeError, match="one of them is damaged"):
        shelf.values("Kept")
    library.index_path.unlink()
    assert len(shelf.values("Kept")) == 49


def test_a_version_2_index_with_a_zeroed_page_end_comes_back_from_its_spare(shelf, workspace):
    path = workspace.library.index_path
    unpack(workspace.library, 2, varied(0, 50))
    data = path.read_bytes()
    page_end = (place_of_the_exclusion(path) // 4096 + 1) * 4096
    path.write_bytes(data[: page_end - 512] + bytes(512) + data[page_end:])
    assert len(shelf.values("Kept")) == 49


@pytest.mark.parametrize("version", [1, 2])
def test_someone_who_was_deleted_under_version_1_is_taken_out_of_a_shared_file(shelf, workspace, own_home, version):
    unpack(workspace.library, version, SHARED)
    answers = '{"settled": true}' if version == 2 else "{}"
    change_old_index(
        workspace.library, f"UPDATE files SET subject = 'Kept', answers = '{answers}'; DELETE FROM exclusions"
    )
    open_in_place()
    assert (shelf.names(), shelf.values("Kept")) == (["Kept"], [100, 101])
    assert b"Secret" not in everything_in(own_home)
    delete_person(workspace, shelf.id_of("Kept"))
    assert list(workspace.library.originals.folder.iterdir()) == []


def test_a_shared_file_of_version_2_is_never_cut_unasked(workspace):
    unpack(workspace.library, 2, SHARED)
    change_old_index(workspace.library, "UPDATE files SET subject = 'Kept'")
    open_in_place()
    assert [path.read_text() for path in workspace.library.originals.folder.iterdir()] == [SHARED]


def test_an_export_that_version_1_could_not_read_is_not_taken_for_someone_deleted(shelf, workspace):
    content = zipped({"a.csv": f"time,glucose,note\n{at(0)},90,a\0\n", "b.csv": table_text([100, 101])})
    unpack(workspace.library, 1, content)
    change_old_index(workspace.library, "UPDATE files SET name = 'all.zip'; DELETE FROM exclusions")
    open_in_place()
    assert [path.read_bytes() for path in workspace.library.originals.folder.iterdir()] == [content]
    assert shelf.values("Kept") == [100, 101]
