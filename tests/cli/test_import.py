import re
import sys

import click
import pytest

from glucoscope.api import opening
from glucoscope.storage.workspace import owners_workspace
from tests.making import at, wander
from tests.storage.shelving import AMBIGUOUS_DATES, food_diary, utc_doses, varied, with_doses


@pytest.fixture
def add(run, tmp_path):
    def add(name, text, *options, status=0):
        (tmp_path / name).write_text(text)
        return run("import", name, *options, status=status)

    return add


def test_the_receipt_shows_the_answer_and_a_second_import_corrects_it(add, run):
    first = add("log.csv", AMBIGUOUS_DATES, "--month-first", "--timezone", "UTC", "--to", "P").out
    assert ("Date order:   month first" in first, "Time zone" in first) == (True, False)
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


def test_a_file_that_contradicts_the_record_is_not_added(add, run):
    add("a.csv", with_doses(wander(2, 1), 4), "--to", "P")
    assert (
        "contradict the ones that P has"
        in add("b.csv", with_doses(wander(2, 2, level=220), 9), "--to", "P", status=2).err
    )
    converted = run("convert", "--person", "P").out
    assert (",bolus,4," in converted, ",bolus,9," in converted) == (True, False)


@pytest.mark.parametrize("options", [(), ("--to", "Someone new")])
def test_a_diary_makes_nobody_and_does_not_hold_up_the_rest(add, run, tmp_path, own_home, options):
    assert "Answer with --to NAME" in add("diary.csv", food_diary(600), *options, status=2).err
    (tmp_path / "kim.csv").write_text(varied(0, 50))
    run("import", "diary.csv", "kim.csv", status=2)
    library = owners_workspace(own_home).library
    assert ([person.name for person in library.people()], len(library.digests())) == (["kim"], 1)
    assert "diary.csv: added to kim" in run("import", "diary.csv", "--to", "kim").out


def test_a_terminal_asks_whose_a_diary_is_until_the_name_is_known(add, monkeypatch):
    add("first.csv", varied(5000, 5100), "--to", "Kim")
    typed = iter(["Kym", "kim"])
    monkeypatch.setattr(sys.stdin, "isatty", lambda: True)
    monkeypatch.setattr(click.termui, "visible_prompt_func", lambda _: next(typed))
    assert "diary.csv: added to Kim" in add("diary.csv", food_diary(600)).out


def test_in_a_script_the_named_person_gets_a_file_that_only_looks_like_anothers(add):
    add("a.csv", varied(0, 100), "--to", "Ann")
    add("b.csv", varied(5000, 5100), "--to", "Kim")
    printed = add("c.csv", varied(50, 150), "--to", "Kim")
    assert ("same as Ann’s" in printed.err, "added to Kim" in printed.out) == (True, True)


def test_import_needs_a_path(run):
    assert "Name the files" in run("import", status=1).err


def test_the_stream_option_leaves_out_the_other_persons_insulin(run, tmp_path):
    (tmp_path / "both").mkdir()
    for name, text in {"a": with_doses(wander(2, 1), 4), "b": with_doses(wander(2, 2, level=220), 9)}.items():
        (tmp_path / "both" / f"{name}.csv").write_text("person," + text.rstrip().replace("\n", "\nJo,") + "\n")
    converted = run("convert", "both", "--stream", "Plain table").out
    assert (",bolus,4," in converted, ",bolus,9," in converted) == (True, False)


@pytest.mark.parametrize(("second_seed", "is_asked"), [(2, True), (1, False)])
def test_two_sensors_in_someones_only_file_are_asked_about_if_they_clash(add, second_seed, is_asked):
    sensors = {"A": wander(2, 1), "B": wander(2, second_seed, level=220)}
    lines = [
        f"{at(5 * step)},{device},{mgdl:.0f}" for device, values in sensors.items() for step, mgdl in enumerate(values)
    ]
    printed = add("both.csv", "\n".join(["time,device,glucose (mg/dL)", *lines]))
    assert ("Which sensor belongs to both?" in printed.err) is is_asked


def test_files_that_are_read_in_batches_keep_their_own_names_and_faults(run, tmp_path, monkeypatch):
    monkeypatch.setattr(opening, "_SECONDS_A_BATCH", 0.005)  # two files
    (tmp_path / "files").mkdir()
    for count, name in enumerate("abcde", 2):
        lines = [f"{at(5 * step)},{20 * count + 60}" for step in range(count)]
        (tmp_path / "files" / f"{name}.csv").write_text("" if name == "c" else "\n".join(["time,glucose", *lines]))
    printed = run("import", "files")
    assert "Skipped c.csv" in printed.err
    counts = re.findall(r"(\w)\.csv: added to.*?(\d) sensor readings", printed.out, re.DOTALL)
    assert counts == [("a", "2"), ("b", "3"), ("d", "5"), ("e", "6")]
