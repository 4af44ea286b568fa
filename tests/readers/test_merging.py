"""Several files of one person: who they belong to, their receipts, and the card of streams."""

from pathlib import Path

import pytest
from dashboard.kit import HIDDEN, View
from werkzeug.datastructures import MultiDict

from dashboard.pages.data.streams import choose_stream, streams_card
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.presentation.messages.receipts import receipt_of
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import read_file
from glucoscope.readers.paths import group_subjects
from glucoscope.readers.stream_question import require_one_person
from glucoscope.storage.importing import ReadFile, add_files
from glucoscope.storage.workspace import owners_workspace
from tests.making import record_in, table_text, wander

GLUCOSE = wander(2, seed=1)
DENSE = table_text(GLUCOSE)
SPARSE = table_text(GLUCOSE[::3] + 10, step=15, start=2)
STRANGER = table_text(wander(2, seed=9, level=220), start=1)


@pytest.mark.parametrize(
    ("ids", "names"),
    [
        (["1", "1"], ["file0", "file1"]),
        (["Subject 01", "Subject 01"], ["file0", "file1"]),
        (["1", "1", "2"], ["1", "2"]),
        (["Ada", "Ada"], ["Ada"]),
        (["1"], ["1"]),
    ],
)
def test_a_default_id_does_not_make_files_one_person(read, ids, names):
    subjects = []
    for number, person in enumerate(ids):
        name = f"file{number}.csv"
        contents = read(f"person,time,kind,value,unit\n{person},2024-03-18 07:00,meter,100,mg/dL\n", name)
        subjects.append((Path(name), contents.subjects[0]))
    assert [group[0][1].name for group in group_subjects(subjects)] == names


def test_a_receipt_says_what_an_earlier_file_already_had(read):
    def log(clock):
        return read(f"time,kind,value\n2024-03-18 {clock},bolus,6\n2024-03-18 {clock},carbs,60\n")

    files = [log("07:10:55"), log("07:11:05")]
    first, second = map(receipt_of, files, [file.subjects[0] for file in files], record_in(*files).known_before)
    assert first.facts["Insulin"] == second.facts["Insulin"] == "6 U in 1 dose"
    assert second.facts.items() - first.facts.items() == {("Also in an earlier file, counted once", "1 dose, 1 meal")}


def test_streams_that_clash_are_a_question_until_one_is_chosen(read):
    record = record_in(read(DENSE), read(STRANGER))
    with pytest.raises(OpenQuestionError, match=r"48 hours.*stream"):
        require_one_person(record)
    chosen = record.preferring(record.streams[1].name)
    require_one_person(chosen)
    assert chosen.sensor.mgdl.tolist() == wander(2, seed=9, level=220).tolist()


@pytest.fixture
def view_of(own_home, tmp_path):
    def view_of(*texts):
        workspace = owners_workspace(own_home)
        for number, text in enumerate(texts):
            path = tmp_path / f"{number}.csv"
            path.write_text(text)
            add_files(workspace, [ReadFile(path, Answers(), read_file(path, Answers()))], to="P")
        return View(workspace, {"entry": workspace.named("P").id})

    return view_of


def test_the_card_shows_the_streams_and_the_choice_is_kept(view_of):
    view = view_of(DENSE, SPARSE)
    entry = view.workspace.named("P")
    dense, sparse = (stream.name for stream in view.workspace.person(entry).original.streams)
    before = streams_card.make(view)
    assert before.title == f"Of 2 streams, “{dense}” counts first"
    assert "From 1.csv" in before.words
    assert "576 readings, all counted" in before.words
    assert "192 readings, none counted" in before.words

    choose_stream(view, MultiDict({"entry": entry.id, "stream": sparse}))
    assert len(view.workspace.person(entry).record.sensor) == 192
    assert "You chose which" in streams_card.make(view).words
    with pytest.raises(GlucoscopeError, match="No stream is called"):
        choose_stream(view, MultiDict({"entry": entry.id, "stream": "Other"}))
    choose_stream(view, MultiDict({"entry": entry.id, "stream": ""}))
    assert len(view.workspace.person(entry).record.sensor) == 576


def test_the_card_asks_about_a_clash(view_of):
    assert "Which sensor belongs to P?" in streams_card.make(view_of(DENSE, STRANGER)).words


def test_someone_with_no_sensor_has_no_card(view_of):
    assert streams_card.make(view_of("time,kind,value\n2024-03-18 07:00,meter,100\n")) is HIDDEN
