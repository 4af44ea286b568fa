"""All that the Data page says can be translated, also what was stored before its reader was known."""

import io
import json

import pytest

from dashboard.components.widgets import words_of
from dashboard.pages.data import adding, changes, library, sources
from dashboard.pages.export_help import export_addresses, export_help
from dashboard.server.guards import message_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import LARGEST_UPLOAD_BYTES, Batches
from glucoscope.storage.sites import connecting
from glucoscope.storage.sites.client import TOKEN_REFUSED
from glucoscope.storage.sites.connection import Connection, Progress
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.storage.shelving import varied

BATCH = "0123abcd"
# As 0.3.0 wrote it.
RELEASED_BATCH = {
    "id": BATCH,
    "dropped_at": 1.0,
    "uploads": [
        {"number": 0, "name": "a.csv", "state": "waiting", "refusal": "", "answers": {}},
        {"number": 1, "name": "b.csv", "state": "refused", "refusal": "You left it out.", "answers": {}},
    ],
    "is_complete": True,
    "person_id": "",
    "new_name": "Kim",
    "is_watched": False,
    "answers_for_all": {},
    "layouts": [],
    "owners": {},
    "overruled": [],
    "arrivals": [],
}


def unmarked_in(cards, view, *own_words):
    with in_pseudo_language():
        return unmarked([card.draw(view) for card in cards], own_words=own_words)


def test_files_that_were_refused_in_english_are_explained_in_the_readers_language(workspace, view):
    batches = Batches(workspace)
    batches.announce(BATCH, [("1", LARGEST_UPLOAD_BYTES + 1), ("2", 3), ("3", 3)], "")
    batches.receive(BATCH, "2", io.BytesIO(b"???"), 3)
    uploads.go_on(workspace, BATCH)
    assert words_of(adding.adding.draw(view())).count("not added") == 3
    assert unmarked_in([adding.adding], view()) == set()


def test_a_batch_that_the_last_release_left_waiting_goes_on(workspace, shelf, view):
    folder = Batches(workspace).folder(BATCH)
    folder.mkdir(parents=True)
    (folder / "batch.json").write_text(json.dumps(RELEASED_BATCH))
    (folder / "0000").write_text(varied(0, 40))
    uploads.go_on(workspace, BATCH)
    assert len(shelf.values("Kim")) == 40
    assert "You left it out." in words_of(adding.adding.draw(view()))


def test_a_damaged_file_a_refused_site_and_the_dialogs(workspace, shelf, view):
    shelf.add(varied(0, 40), to="Kim")
    kim = shelf.id_of("Kim")
    (file,) = workspace.library.files(kim)
    workspace.library.originals.path(file.original).write_text("damaged")
    with workspace.library.changing() as change:
        Connection(kim, "http://127.0.0.1", "UTC", Progress(problem=TOKEN_REFUSED, is_refused=True)).save(change)
    seen = view(person=kim, rename=kim, delete=kim, merge=kim, move=file.id)
    cards = [library.people_and_files, sources.nightscout, changes.renaming, changes.deleting, changes.merging]
    assert "damaged or missing" in words_of(library.people_and_files.draw(seen))
    assert unmarked_in([*cards, changes.moving], seen, "Kim", file.name, "https://") == set()


def test_the_help_and_the_names_in_the_demo(view):
    seen = view(person="demo-pens")
    assert unmarked_in([export_help, sources.nightscout], seen, "https://", *export_addresses("nightscout")) == set()
    assert not [text for text in unmarked_in([library.people_and_files], seen) if "imulated " in text or "(" in text]
    assert seen.workspace.named("pen user (simulated)").id == "demo-pens"


@pytest.mark.parametrize(
    "refused",
    [
        lambda workspace: workspace.entry("gone"),
        lambda workspace: Batches(workspace).get(BATCH),
        lambda workspace: Batches(workspace).announce(BATCH, [("a", 1)] * 501, ""),
        lambda workspace: connecting.connect(workspace, "no address", "", "Kim", ""),
        lambda workspace: connecting.connect(workspace, "https://secret@127.0.0.1", "", "Kim", ""),
    ],
)
def test_refusals(workspace, refused):
    with pytest.raises(GlucoscopeError) as refusal:
        refused(workspace)
    with in_pseudo_language():
        assert unmarked(message_for(refusal.value), message_for(OSError(28, "…")), message_for(KeyError())) == set()
