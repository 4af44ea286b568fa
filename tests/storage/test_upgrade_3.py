"""A library of index version 3, as 0.3.0 wrote it."""

import hashlib
import json
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.presentation.messages.quality.exclusion_labels import exclusion_label
from glucoscope.presentation.messages.quality.flags import LABELS as FLAG_LABELS
from glucoscope.presentation.messages.translation import translated
from glucoscope.storage.annotations import annotations_of
from glucoscope.storage.index import VERSION, sealed
from glucoscope.storage.members import members_of
from glucoscope.storage.migrations import files
from glucoscope.storage.sites.connection import connection_of
from glucoscope.storage.workspace import LIBRARY
from tests.pseudo_language import in_pseudo_language, unmarked

LOG = (
    b"person,time,glucose (mg/dL)\nKept,2024-03-18 07:00,100\nKept,2024-03-18 07:05,300\n"
    b"Odd,2024-03-18 07:00,110\nOdd,2024-03-18 07:05,111\nTwin,2024-03-18 07:00,120\nTwin,2024-03-18 07:05,121\n"
)
LABELS = {
    "Fingerstick disagrees, Tue 19 Mar 09:00": "meter_disagrees",
    "Spike, all 1,204": "spike:1204",
    "The stretch Tue 19 Mar 09:02 – Tue 19 Mar 10:00": "stretch",
    "The stretch Tue 19 Mar 09:03 – Tue 19 Mar 10:00, before the clock went back": "stretch:before",
    "The stretch Tue 19 Mar 09:04 – Tue 19 Mar 10:00, after the clock went back": "stretch:after",
    "Spikes of my own": "Spikes of my own",
}
SITE_PROBLEMS = {
    "p233e2be223c8": "The site refused the token, so connect with another. To make a read-only token, open…",
    "pe84076868dbf": "The site is down or busy (HTTP 503). Try again later.",
}


@pytest.fixture(autouse=True)
def stored(workspace):
    library = workspace.library
    digest = hashlib.sha256(LOG).hexdigest()
    library.originals.folder.mkdir(parents=True)
    library.originals.path(digest).write_bytes(LOG)
    with closing(sqlite3.connect(library.index_path)) as index:
        index.executescript(Path(__file__).with_name("library_v3.sql").read_text().replace("digest", digest))
        for number, label in enumerate(LABELS):
            stretches = f'[["2024-03-19T09:0{number}:00", "2024-03-19T10:00:00", "", null]]'
            index.execute("INSERT INTO exclusions VALUES (?, 'demo-pens', ?, '', ?, '')", (number, label, stretches))
        for person_id, problem in SITE_PROBLEMS.items():
            progress = json.dumps({"cursors": {"rechecked_at": 5}, "problem": problem, "is_refused": True})
            index.execute("INSERT INTO sites VALUES (?, 'https://example.invalid', 'UTC', ?)", (person_id, progress))
        index.commit()
        library.spare_path.write_bytes(sealed(index).data)


def test_it_opens_whole_and_its_files_are_not_upgraded_twice(shelf, workspace, monkeypatch):
    monkeypatch.setattr(files, "upgrade_files", lambda *_: pytest.fail("Exclusions would move again."))
    assert [shelf.values(name) for name in shelf.names()] == [[100], [110, 111], [120, 121]]
    assert shelf.person("Kept").exclusions[0].note == "Wet hands"
    assert shelf.person("Kept").patient.name == "Kept"
    assert workspace.library.select("PRAGMA user_version")[0][0] == VERSION


def test_its_note_and_its_review_become_the_first_of_their_histories(shelf, workspace):
    kept = annotations_of(workspace, members_of(workspace, LIBRARY))[shelf.id_of("Kept")]
    assert (kept.last_note.text, kept.last_note.authorship, kept.tags) == ("Call back", ("", ""), ["pump"])
    assert kept.reviewed_on == "2024-03-19"
    assert [kept.is_new_since_my_review(date(2024, 3, day)) for day in (19, 20)] == [False, True]


def test_attributes_that_plainly_are_details_become_them_and_the_others_stay(shelf, workspace):
    assert [shelf.person(name).patient for name in ("Kept", "Odd", "Twin")] == [
        Patient("Kept", date(1980, 4, 3), "00123", DiabetesType.TYPE_1, "Dr Lee"),
        Patient("Odd"),
        Patient("Twin", None, "", DiabetesType.TYPE_2, "Dr Lee"),
    ]
    assert [kept.attributes for kept in annotations_of(workspace, members_of(workspace, LIBRARY)).values()] == [
        {"site": "North"},
        {"mrn": "7", "date of birth": "03/04/1975", "diabetes type": "not sure", "doctor": "", "site": "South"},
        {"mrn": "7", "date of birth": "", "site": ""},
    ]


def test_labels_of_exclusions_become_codes_that_read_in_any_language(workspace):
    exclusions = workspace.library.exclusions("demo-pens")
    assert [exclusion.label for exclusion in exclusions] == list(LABELS.values())
    labels = [exclusion_label(exclusion.label, exclusion.stretches) for exclusion in exclusions]
    assert labels[0] == f"{FLAG_LABELS['meter_disagrees']}, Tue 19 Mar 09:00"
    assert labels[1] == f"{FLAG_LABELS['spike']}, all 1,204"
    assert labels[2:] == list(LABELS)[2:]
    with in_pseudo_language():
        assert unmarked(*map(translated, labels)) == {"Spikes of my own"}


def test_a_lasting_problem_of_a_site_can_be_translated_and_a_passing_one_is_kept(workspace):
    refused, busy = (connection_of(workspace.library, person_id).progress for person_id in SITE_PROBLEMS)
    assert refused.problem.startswith("The site refused the token")
    assert (refused.is_refused, refused.cursors.rechecked_at) == (True, 5)
    assert busy.problem == SITE_PROBLEMS["pe84076868dbf"]
    with in_pseudo_language():
        assert not unmarked(translated(refused.problem))
