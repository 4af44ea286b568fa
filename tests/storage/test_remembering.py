"""What a workspace keeps in memory of the whole library."""

from itertools import count

from glucoscope.storage.annotations import set_tags
from glucoscope.storage.case_notes import add_case_note
from glucoscope.storage.clinic.reading import collecting_reads
from glucoscope.storage.members import members_of
from glucoscope.storage.workspace import LIBRARY
from tests.making import table_text


def tag(workspace, person_id, *tags):
    with workspace.library.changing() as change:
        set_tags(change, person_id, tags)


def test_an_answer_outlasts_a_case_note_but_no_change_to_a_record(shelf, workspace):
    shelf.add(table_text([100, 110]))
    make = count().__next__
    assert [workspace.remember("key", make), workspace.remember("key", make)] == [0, 0]
    before = workspace.library.revision
    with workspace.library.changing() as change:
        add_case_note(change, shelf.id_of("first"), "Called.")
    assert (workspace.remember("key", make), workspace.library.revision == before) == (0, False)
    tag(workspace, shelf.id_of("first"), "pump")
    assert workspace.remember("key", make) == 1


def test_an_answer_that_a_change_overtook_is_not_kept(shelf, workspace):
    shelf.add(table_text([100, 110]))
    person_id = shelf.id_of("first")
    tag(workspace, person_id, "pens")
    earlier = workspace.library.records_revision
    workspace.remember("key", lambda: tag(workspace, person_id, "pump") or "made meanwhile")
    assert workspace.remember("other", lambda: "from what was read before", earlier)
    assert workspace.remember("other", lambda: "new") == "new"
    tag(workspace, person_id, "pens")
    assert workspace.remember("key", lambda: "new") == "new"


def test_a_list_from_memory_is_logged_like_the_first(shelf, workspace):
    shelf.add(table_text([100, 110]))
    members_of(workspace, LIBRARY)
    with collecting_reads() as read:
        members_of(workspace, LIBRARY)
    assert read.listed == {shelf.id_of("first")}
