from dataclasses import fields, replace
from types import SimpleNamespace

import pytest

from glucoscope.presentation.messages import holdups, library, sites
from glucoscope.readers.answers import Answers
from glucoscope.storage.imports.batches import Arrival
from glucoscope.storage.sites.fetching import Fetching

MARCH_18_2024_S = 1_710_720_000


@pytest.mark.parametrize(
    ("readings", "new", "said"),
    [
        (0, 0, []),
        (1, 1, ["This brings 1 new reading."]),
        (1200, 0, ["Of 1,200 readings, none is new."]),
        (1200, 1, ["Of 1,200 readings, 1 is new. The others were there already, and are not counted twice."]),
    ],
)
def test_what_a_file_brought(readings, new, said):
    assert library.news(Arrival("p", "added", "", [], readings, new)) == said


def test_every_answer_has_a_name_on_the_receipt():
    topics = {field.name: "x" for field in fields(Answers) if field.default == ""}
    shown = library.answers_shown(SimpleNamespace(answers=Answers(**topics), used=set(topics)))
    assert (shown.keys(), shown["timezone"]) == (topics.keys(), ("Time zone", "x"))


def test_how_a_fetch_is_going_and_how_it_ended():
    fetching = Fetching(documents=1200, collection="treatments", reached_s=MARCH_18_2024_S)
    assert sites.how_far(fetching) == "1,200 records so far. Fetching treatments, now at March 2024…"
    assert sites.how_far(replace(fetching, is_rechecking=True)).startswith("Looking for late changes to treatments")
    assert sites.how_it_ended(fetching, "Kim") == "Kim is up to date. Nothing was new."
    assert sites.how_it_ended(replace(fetching, has_changed=True), "Kim").endswith("1,200 records came from the site.")


def test_several_files_that_hold_up_a_person_are_counted():
    assert holdups.waiting(("a", "b")) == (
        "2 files wait for your answer.",
        "Their data are not shown until you answer.",
    )
    assert holdups.refused(("a", "b"))[0] == "2 files from the watched folder were not added."
