import io

import pandas as pd
import pytest

from glucoscope.cohort.trial.windows import read_windows
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.period import Period
from glucoscope.readers.export import to_csv, to_workbook
from glucoscope.storage.annotations import annotations_of, set_attributes, set_tags, set_windows
from glucoscope.storage.case_notes import add_case_note
from glucoscope.storage.editing.joining import merge_people
from glucoscope.storage.exporting import export_table
from glucoscope.storage.members import members_of
from glucoscope.storage.workspace import LIBRARY
from tests.making import at
from tests.storage.shelving import varied


def set_remarks(workspace, person_id, tags, note):
    with workspace.library.changing() as change:
        set_tags(change, person_id, tags)
        add_case_note(change, person_id, note)


def kept_about(workspace):
    (kept,) = annotations_of(workspace, members_of(workspace, LIBRARY)).values()
    return kept


def test_a_merge_keeps_what_people_holds_about_both_and_so_does_the_next_save(shelf, workspace):
    shelf.add(varied(0, 50), "old.csv")
    shelf.add(varied(90_000, 90_050), "new.csv")
    old, new = shelf.id_of("old"), shelf.id_of("new")
    members = members_of(workspace, LIBRARY)
    set_remarks(workspace, old, ["pump", *"abcdefgh"], "o" * 400)
    set_remarks(workspace, new, ["pump", *"stuvwxyz"], "n" * 400)
    with workspace.library.changing() as change:
        set_attributes(change, old, {"age": "30", "site": "A"})
        set_attributes(change, new, {"age": "31", "site": ""})
    windows = "person,visit,start,end\nold,one,2024-01-01,2024-01-14\nnew,two,2024-02-01,2024-02-14\n"
    set_windows(workspace, members, read_windows(windows.encode(), members).windows)

    merge_people(workspace, old, new)
    kept = kept_about(workspace)
    assert (kept.tags, kept.note.split()) == (["pump", *"stuvwxyzabcdefgh"], ["o" * 400, "n" * 400])
    assert kept.attributes == {"age": "31", "site": "A"}
    assert {window["visit"] for window in kept.windows} == {"one", "two"}
    set_remarks(workspace, new, kept.tags, "")
    with pytest.raises(GlucoscopeError, match="up to 500"):
        set_remarks(workspace, new, [], "x" * 501)
    assert kept_about(workspace) == kept


@pytest.mark.parametrize(("write", "name"), [(to_csv, "out.csv"), (to_workbook, "out.xlsx")])
def test_an_export_holds_the_persons_own_notes_and_tags_and_reads_back(shelf, workspace, read, write, name):
    shelf.add(varied(0, 50))
    person_id = shelf.id_of("first")
    with workspace.library.changing() as change:
        change.add_note(person_id, Period(at(60), at(180)), "ill", "=Fever")
    set_remarks(workspace, person_id, ["pump", "teen"], "Ring her\nfather")

    content = write(export_table(workspace, shelf.person("first")))
    table = (
        pd.read_csv(io.StringIO(content)) if write is to_csv else pd.read_excel(io.BytesIO(content), engine="calamine")
    )
    notes = table[table.kind == "note"][["duration_min", "detail", "note"]].astype(object).fillna("")
    written_at = kept_about(workspace).last_note.authorship.written_at
    assert notes.values.tolist() == [
        [120, "ill", "'=Fever"],
        ["", "pump", ""],
        ["", "teen", ""],
        ["", written_at, "Ring her\nfather"],
    ]
    rows = read(content, name).subjects[0].rows
    assert (rows.kind == "sensor").sum() == 50
    assert {"ill", "pump", "teen"} <= set(rows.detail)
