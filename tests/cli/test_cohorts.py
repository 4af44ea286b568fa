import io
import json
import zipfile

import openpyxl
import pandas as pd
import pytest

import glucoscope
from glucoscope.core.period import Stretch
from glucoscope.storage.workspace import open_in_place
from tests.cohort.people import windows_of
from tests.making import at, table_text, wander

PLAN = ["--baseline", "before", "--follow-up", "after", "--reference", "A", "--least-days", "2"]


@pytest.fixture
def exports(tmp_path):
    folder = tmp_path / "exports"
    folder.mkdir()
    for number in range(5):
        (folder / f"P{number}.csv").write_text(table_text(wander(4, number, level=110 + 20 * number)[::3], step=15))
    windows_of(["A", "A", "A", "=B<i>", "=B<i>"]).to_csv(tmp_path / "windows.csv", index=False)
    return folder


def table(printed):
    return pd.read_csv(io.StringIO(printed.out))


def test_triage_takes_a_roster_and_writes_everyones_report(run, exports, tmp_path):
    (exports / "P5.csv").write_text(table_text([120] * 9, start=-20_000))
    (tmp_path / "roster.csv").write_text("person,age\nP4,61\n")
    listed = table(run("triage", exports, "--days", 4, "--roster", "roster.csv", "--reports", "reports.zip"))
    assert listed.set_index("person").loc["P4", ["group", "age"]].tolist() == ["very_high", 61]
    names = zipfile.ZipFile(tmp_path / "reports.zip").namelist()
    suffixes = ["txt" if group == "no_data" else "html" for group in listed.group]
    assert names == [
        f"{at} {name}.{end}" for at, (name, end) in enumerate(zip(listed.person, suffixes, strict=True), 1)
    ]
    assert "one of the files to read" in run("triage", exports, "--reports", exports / "P0.csv", status=1).err


def test_endpoints_are_the_summarys_and_the_same_from_python(run, exports):
    printed = table(run("endpoints", exports / "P0.csv")).set_index("part")
    (night,) = json.loads(run("summary", exports / "P0.csv", "--part", "night", "--json").out)
    keys = ["mean", "in_70_180", "wear", "low_episodes"]
    assert printed.loc["night", keys].tolist() == pytest.approx([night[key] for key in keys], abs=0.01)
    assert glucoscope.read(exports / "P0.csv").endpoints().adrr.tolist() == pytest.approx(printed.adrr.tolist())


def test_refusals_name_the_row_and_nobody_drops_out_in_silence(run, exports):
    assert "Skipped: Row 4 names “P1”" in run("endpoints", exports / "P0.csv", "--windows", "windows.csv").err
    (exports / "P5.csv").write_text(table_text([120] * 9))
    said = run("compare", exports, "--windows", "windows.csv", *PLAN[:-2], status=1).err
    assert "No window is given for P5." in said
    assert "P0 is left out. At before: the window is too short." in said
    assert "needs at least 2 people with enough data" in said
    assert ".xlsx" in run("compare", exports, "--windows", "windows.csv", *PLAN, "-o", "a.pdf", status=1).err


def test_the_page_for_a_paper_counts_who_was_left_out_and_names_nobody(run, exports, tmp_path):
    (exports / "P0.csv").write_text(table_text([120] * 9))
    run("compare", exports, "--windows", "windows.csv", *PLAN, "-o", "paper.html")
    paper = (tmp_path / "paper.html").read_text(encoding="utf-8")
    assert "Left out of the comparison: 1 person" in paper
    assert not any(f"P{number}" in paper for number in range(5))


def test_a_manifest_gives_the_same_numbers_from_moved_files_and_notices_changes(run, exports, tmp_path):
    outputs = ["-o", "manifest.json", "-o", "paper.html", "-o", "tables.xlsx"]
    printed = run("compare", exports, "--windows", "windows.csv", *PLAN, *outputs)
    paper = (tmp_path / "paper.html").read_text(encoding="utf-8")
    assert ("=B&lt;i&gt;" in paper, "<i>" in paper) == (True, False)
    sheet = openpyxl.load_workbook(tmp_path / "tables.xlsx")["Comparison"]
    assert (sheet["C2"].data_type, sheet["D2"].value) == ("s", pytest.approx(table(printed).difference[0]))

    moved = exports.rename(tmp_path / "moved")
    (moved / "P0.csv").rename(moved / "renamed.csv")
    assert run("reproduce", "manifest.json", moved).out == printed.out

    manifest = json.loads((tmp_path / "manifest.json").read_text())
    manifest["results"][0]["difference"] += 0.1
    (tmp_path / "manifest.json").write_text(json.dumps(manifest))
    assert "numbers differ" in run("reproduce", "manifest.json", moved, status=1).err
    (moved / "P1.csv").write_text(table_text([120] * 9))
    assert "P1's “P1.csv”" in run("reproduce", "manifest.json", moved, status=1).err
    assert "not a manifest" in run("reproduce", "windows.csv", status=1).err


def test_a_manifest_keeps_the_exclusions_of_its_day(run, exports):
    run("import", exports)
    workspace = open_in_place()
    with workspace.library.changing() as change:
        change.exclude(workspace.named("P3").id, "Label", "", [Stretch(at(2880), at(3300))])
    command = ["compare", "--library", "--windows", "windows.csv", *PLAN]
    printed = run(*command, "-o", "manifest.json").out
    with workspace.library.changing() as change:
        change.undo_exclusion(workspace.named("P3").id, workspace.library.exclusions(workspace.named("P3").id)[0].id)
    assert run("reproduce", "manifest.json").out == printed != run(*command).out


def test_a_summary_of_nights_says_so(run, exports):
    assert "Night, 00:00 to 06:00." in run("summary", exports / "P0.csv", "--part", "night").out


def test_a_plan_may_spell_visits_and_arms_in_any_case(run, exports):
    shouted = [word if word.startswith("-") else word.swapcase() for word in PLAN]
    arguments = ("compare", exports, "--windows", "windows.csv")
    assert run(*arguments, *shouted).out == run(*arguments, *PLAN).out
