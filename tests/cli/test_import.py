import sys

import click
import pytest

from glucoscope.store.workspace import owners_workspace
from tests.making import table_text, wander
from tests.store.shelving import AMBIGUOUS_DATES, utc_doses, varied


@pytest.fixture
def add(run, tmp_path):
    def add(name, text, *options, status=0):
        (tmp_path / name).write_text(text)
        return run("import", name, *options, status=status)

    return add


def test_the_receipt_shows_the_answer_and_a_second_import_corrects_it(add, run):
    first = add("log.csv", AMBIGUOUS_DATES, "--month-first", "--timezone", "UTC", "--to", "P").out
    assert ("Date order:   month-first" in first, "Time zone" in first) == (True, False)
    assert "read again with the new answer" in add("log.csv", AMBIGUOUS_DATES, "--day-first", "--to", "P").out
    times = [line.split(",")[1][:10] for line in run("convert", "--person", "P").out.splitlines()[1:]]
    assert times == ["2024-04-03", "2024-04-03", "2024-04-04"]


def test_the_persons_earlier_zone_is_offered_and_another_doubles_nothing(add, run):
    add("a.json", utc_doses(60, 600), "--timezone", "Europe/Paris", "--to", "P")
    assert "earlier files are in Europe/Paris" in add("b.json", utc_doses(600, 900), "--to", "P", status=2).err
    assert "of those days" in add("b.json", utc_doses(600, 900), "--timezone", "UTC", "--to", "P").out
    assert run("convert", "--person", "P").out.count(",bolus,") == 3


@pytest.mark.parametrize(("at_a_terminal", "names"), [(True, ["Kim"]), (False, ["Kim", "next"])])
def test_a_match_is_confirmed_at_a_terminal_and_only_pointed_out_in_a_script(
    add, own_home, monkeypatch, at_a_terminal, names
):
    add("first.csv", varied(0, 100), "--to", "Kim")
    monkeypatch.setattr(sys.stdin, "isatty", lambda: at_a_terminal)
    monkeypatch.setattr(click.termui, "visible_prompt_func", lambda _: "")
    printed = add("next.csv", varied(80, 150))
    assert "20 of its 70 readings are the same as Kim’s" in printed.err
    assert ("Kim: Of 70 readings, 50 are new." in printed.out) is at_a_terminal
    assert [person.name for person in owners_workspace(own_home).library.people()] == names


def test_a_file_that_cannot_be_the_same_persons_is_pointed_out(add):
    add("a.csv", table_text(wander(2, 1)), "--to", "P")
    assert "Which sensor belongs to P?" in add("b.csv", table_text(wander(2, 2, level=220)), "--to", "P").err


def test_import_needs_a_path(run):
    assert "Name the files" in run("import", status=1).err
