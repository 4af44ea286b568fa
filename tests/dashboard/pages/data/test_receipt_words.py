"""Receipts, questions and refusals: what is in sight, and that all of it can be translated."""

import json
import pickle

import pytest
from dash import html

from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import words_of
from dashboard.pages.data import receipts
from dashboard.pages.data.question import answer_from, question_fields
from dashboard.pages.data.streams import streams_card
from dashboard.pages.data.waiting import answer
from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.locales import locale_name
from glucoscope.core.language.stored import from_json, to_json
from glucoscope.presentation.messages.receipts import headline, receipt_of
from glucoscope.presentation.messages.translation import translated
from glucoscope.readers.zones import check_zone
from tests.making import table_text, wander, zipped
from tests.pseudo_language import in_pseudo_language, unmarked
from tests.readers.exports import EXPORTS
from tests.readers.looking import asked, timed

GOOD = timed("glucose,steps", "110,20", "112,35")
DAMAGED = timed("glucose,steps", "110,20", "oops,35", "115,8")
OWN_WORDS = ["export.csv", "steps", "time", "type", "value", "glucose", "sgv", "XQ", "bolus", "subject", "ms", "UTC"]


def receipt_for(contents):
    return receipts.receipt((contents, contents.subjects[0]), "0", None)


def in_sight(receipt):
    return words_of([part for part in receipt.children if not isinstance(part, html.Details)])


@pytest.mark.parametrize(
    ("rows", "said"),
    [
        (["18 07:00,meter,100", "18 08:00,bolus,4", "25 08:00,carbs,40"], "2 days of glucose, insulin and carbs"),
        (["18 07:00,meter,100", "18 23:59,meter,110", "19 07:00,exercise,"], "1 day of glucose"),
        (["18 07:00,meter,100", "19 08:00,carbs,40"], "2 days of glucose and carbs"),
        (["18 07:00,meter,100", "18 08:00,long_acting,12"], "1 day of glucose and insulin"),
        (["18 07:00,bolus,4", "18 07:00,carbs,40"], "1 day of insulin and carbs"),
        (["18 07:00,basal_rate,0.8"], "1 day of insulin"),
        (["18 07:00,carbs,40"], "1 day of carbs"),
    ],
)
def test_the_headline_counts_the_days_that_have_data(read, rows, said):
    contents = read("time,kind,value\n" + "".join(f"2024-03-{row}\n" for row in rows))
    assert headline(contents.subjects[0]) == f"Imported {said}."


def test_a_good_import_names_no_column_until_asked(read):
    receipt = receipt_for(read(GOOD))
    assert " ".join(in_sight(receipt).split()) == "export.csv Imported 1 day of glucose. Mon, 18 Mar 2024"
    assert "“steps”" in words_of(receipt)
    assert "2 sensor readings" in words_of(receipt)


def test_what_changes_a_result_stays_in_sight(read):
    assert "1 row could not be used." in in_sight(receipt_for(read(DAMAGED)))
    broken_member = in_sight(receipt_for(read(zipped({"a.csv": GOOD, "b.json": "[{"}), "a.zip")))
    assert "Part of this file could not be used." in broken_member
    assert "b.json: Not read. The JSON is damaged" in broken_member
    unrelated_member = read(zipped({"a.csv": GOOD, "b.json": "[]"}), "a.zip")
    assert "1 part of this file was not read." in in_sight(receipt_for(unrelated_member))


def test_what_is_left_out_of_any_export_is_translated_after_the_cache(read):
    for name, export in EXPORTS.items():
        left_out = pickle.loads(pickle.dumps(read(export[0], timezone="UTC").left_out))
        with in_pseudo_language():
            said = [omission.reason for omission in left_out.omissions] + left_out.remarks
            assert [text for text in said if translated(text) == text] == [], name


def test_a_receipt_and_its_rows_are_translated(read, shelf, view):
    added = shelf.add(DAMAGED, "export.csv", to="P")[0]
    with in_pseudo_language():
        lines = receipts.left_out_lines.draw(view(lines=added.file.id))
        assert not unmarked(receipt_for(read(DAMAGED)), lines, own_words=OWN_WORDS)


def test_a_whole_total_has_no_decimals_in_any_language(read):
    contents = read("time,kind,value\n2024-03-18 07:00,carbs,600\n2024-03-18 12:00,carbs,600\n")
    with in_pseudo_language():
        assert any(text.startswith("1.200 ") for text in receipt_of(contents, contents.subjects[0]).facts.values())


@pytest.mark.parametrize(
    "content",
    [
        "time,glucose\n03/04/2024 07:00,110\n",
        timed("glucose", "5", "20", "60"),
        timed("type,value", "sgv,110", "XQ,45"),
        timed("glucose,bolus", "110,1", "112,1"),
        "2024-03-18 07:00,110,4\n2024-03-18 07:05,112,90\n",
    ],
)
def test_a_question_is_translated(read, content):
    question = asked(read, content)
    with in_pseudo_language():
        assert not unmarked(question_fields(Form(answer), question), own_words=OWN_WORDS)


@pytest.mark.parametrize("content", ["", "[]", "a," * 400, table_text([100]) + '"2024', timed("glucose", "9999")])
def test_a_refusal_is_translated_after_waiting_on_disk(read, content):
    with pytest.raises(UnreadableError) as refusal:
        read(content)
    stored = json.dumps(to_json(pickle.loads(pickle.dumps(refusal.value)).message))
    with in_pseudo_language():
        assert not unmarked(translated(from_json(json.loads(stored))))


def test_a_zone_is_found_by_its_name_in_the_readers_language(read):
    question = asked(read, "time,glucose\n2024-03-18T07:00Z,110\n")
    token = locale_name.set("de_DE")
    try:
        listed = next(place for place in question_fields(Form(answer), question)[1].data if place.startswith("Wien"))
        assert listed.startswith("Wien / Vienna, Österreich (Europe/Vienna)")
        assert answer_from(question, Fields(answer=listed)) == "Europe/Vienna"
        assert {check_zone(text).key for text in ("Österreich", "Austria", "wien")} == {"Europe/Vienna"}
    finally:
        locale_name.reset(token)


def test_streams_that_clash_are_translated(shelf, view):
    shelf.add(table_text(wander(2, seed=1)), "export.csv", to="P")
    shelf.add(table_text(wander(2, seed=9, level=220), start=1), "other.csv", to="P")
    with in_pseudo_language():
        assert not unmarked(streams_card.draw(view(entry=shelf.id_of("P"))), own_words=["export.csv", "other.csv"])
