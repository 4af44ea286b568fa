"""The question as the Data page shows it, and the manual's account of it."""

import json

import pytest

from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import words_of
from dashboard.pages.data.question import answer_from, question_fields
from dashboard.pages.data.waiting import answer
from glucoscope.core.errors import GlucoscopeError
from glucoscope.readers import limits
from glucoscope.readers.roles import Meaning, Role
from tests.dashboard.pages.data.helpers import sent_by
from tests.readers.looking import asked, taken, timed
from tests.servers import ROOT

IN_UTC = "time,glucose\n2024-03-18T07:00Z,110\n"
TYPED = timed("type,value,<b>x</b>", "sgv,110,1", "XQ,45,2")


def drawn(question):
    form = Form(answer)
    return form(question_fields(form, question))


def as_shown(question, **changes):
    return sent_by(drawn(question), **changes)


def test_a_zone_is_found_by_its_city_and_never_assumed(read):
    question = asked(read, IN_UTC)
    listed = next(place for place in drawn(question).children[1].data if place.startswith("New York"))
    assert listed.endswith("the last row is at 03:00")
    assert {answer_from(question, Fields(answer=text)) for text in (listed, "new york")} == {"America/New_York"}
    for text in ("", "Nowhere"):
        with pytest.raises(GlucoscopeError, match="time zone"):
            answer_from(question, Fields(answer=text))


def test_a_choice_must_be_made(read):
    question = asked(read, "time,glucose\n03/04/2024 07:00,110\n")
    assert as_shown(question) == {"answer": None}
    assert answer_from(question, Fields(answer="day-first")) == "day-first"
    with pytest.raises(GlucoscopeError, match="Choose"):
        answer_from(question, as_shown(question))


def test_our_reading_is_shown_and_every_part_of_it_can_be_changed(read):
    question = asked(read, TYPED)
    fields = as_shown(question)
    assert list(fields.values()) == ["time", "type", "value", "ignore", "sensor", None]
    assert "<b>x</b>" in words_of(drawn(question))
    fields |= {"column-3": "bolus", "row-type-0": "meter", "row-type-1": "carbs"}
    contents = read(TYPED, layouts=answer_from(question, fields))
    assert taken(contents) == [("meter", 110), ("bolus", 1), ("carbs", 45), ("bolus", 2)]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"row-type-1": ""}, "each type of row"),
        ({"column-0": "ignore"}, "date"),
        ({"column-2": "ignore"}, "glucose, insulin, carbs, food or exercise"),
        ({"column-1": "ignore"}, "another column must hold the type"),
        ({"column-3": "type"}, "at most one column"),
        ({"column-3": "nonsense"}, "Reload"),
    ],
)
def test_an_answer_by_which_nothing_could_be_read_is_not_taken(read, changes, cause):
    question = asked(read, TYPED)
    with pytest.raises(GlucoscopeError, match=cause):
        answer_from(question, as_shown(question, **{"row-type-1": "carbs"} | changes))


def test_the_page_and_the_manual_offer_every_role_and_meaning(read):
    manual = (ROOT / "docs" / "formats.md").read_text(encoding="utf-8")
    page = json.dumps(drawn(asked(read, TYPED)), default=lambda node: node.to_plotly_json())
    assert [name for name in (*Role, *Meaning) if f"`{name}`" not in manual or f'"value": "{name}"' not in page] == []
    assert f"{limits.ROWS // 10**6} million rows, {limits.COLUMNS} columns, {limits.CELLS // 10**6} million" in manual
