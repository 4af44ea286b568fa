"""Several files of one person: who they belong to, their receipts, and the card of streams."""

from pathlib import Path

import pytest

from glucoscope.core.errors import OpenQuestionError
from glucoscope.presentation.messages.receipts import receipt_of
from glucoscope.readers.paths import group_subjects
from glucoscope.readers.stream_question import require_one_person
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
