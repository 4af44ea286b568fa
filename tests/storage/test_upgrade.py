"""Libraries of index versions 1 and 2. The keys, answers and old times here are those that 0.1.0 gave."""

import hashlib
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from glucoscope.core.errors import GlucoscopeError
from glucoscope.readers.answers import Answers
from glucoscope.storage.editing.corrections import question_behind
from glucoscope.storage.index import Image
from glucoscope.storage.manifest import _Finder
from glucoscope.storage.migrations import files as upgrade
from glucoscope.storage.sites.connection import Progress, connection_of
from tests.making import zipped
from tests.readers.looking import timed, workbook_of
from tests.storage.shelving import everything_in, several_people, utc_entries

TABLE = timed("glucose", 110, 120)
OHIO = '<patient id="9"><glucose_level><event ts="02-01-2022 08:01:00" value="103"/></glucose_level></patient>'
UOM = "bg_ts,value\n13/01/2024 00:02,5\n13/01/2024 00:07,10\n"
POLISH = timed("name,glucose", *["Łucja,110", "Paweł,200"] * 2).encode("cp1250")
TWO_DOWNLOADS = zipped({"entries.json": utc_entries(0), "entries (1).json": utc_entries(600, 605)})

# The file, and the values of each person in it by their key. A name and stored answers follow, where they matter.
OPENS_WHOLE = {
    "a vague column": (timed("value", 110, 120), {"": [110, 120]}),
    "no header": ("2024-03-18 07:00,110\n", {"": [110]}),
    "sugar": (timed("sugar,mood", "110,3", "120,4"), {"": [110, 120]}),
    "a table about money": (timed("value,balance", "110,3", "120,4"), {"": [110, 120]}),
    "unknown row types": (timed("glucose,type", "110,cgm", "120,XQ"), {"": [110, 120]}),
    "insulin beside a bolus": (timed("glucose,bolus,insulin", "110,4,9", "120,2,7"), {"": [2, 4, 110, 120]}),
    "doses of 1": (timed("glucose,bolus", "110,1", "120,"), {"": [1, 110, 120]}),
    "two columns of carbs": (timed("glucose,carbs,carbs left", "110,40,5"), {"": [40, 110]}),
    "people by an unknown title": (timed("subj,glucose", "A,110", "B,120"), {"": [110, 120]}),
    "a name on one row": (timed("name,glucose", "A,110"), {"A": [110]}),
    "names in another alphabet": (POLISH, {"£ucja": [110, 110], "Pawe³": [200, 200]}),
    "a study that names its person": (UOM, {"": [90, 180]}, "UoMGlucose2301.csv"),
    "that study in a zip": (
        zipped({"UoMGlucose2301.csv": UOM, "b.csv": TABLE}),
        {"UoMGlucose2301.csv": [90, 180], "b.csv": [110, 120]},
    ),
    "a vague table beside a clear one": (
        zipped({"a.csv": TABLE, "b.csv": "when,result\n2024-03-18 07:00,95\n"}),
        {"a.csv": [110, 120], "b.csv": [95]},
    ),
    "vague sheets": (
        workbook_of(A=[["time", "value"], ["2024-03-18 07:00", 95]], B=[["time", "value"], ["2024-03-18 07:00", 99]]),
        {" › A": [95], " › B": [99]},
    ),
    "beside a format that was unknown": (zipped({"a.xml": OHIO, "b.csv": TABLE}), {"": [110, 120]}),
    "two downloads": (TWO_DOWNLOADS, {"": [100], "(1)": [100, 110]}, "all.zip", {"timezone": "UTC"}),
    "named columns": (
        "id,a,b,left,right\nP,2024-03-18 07:00,2024-03-18 09:00,100,140\n",
        {"P": [140]},
        "log.csv",
        {"time_column": "b", "glucose_column": "right"},
    ),
    "a named column in a zip": (
        zipped({"a.csv": timed("bolus,x", "4,7000", "2,95", "3,7000"), "b.csv": timed("bolus,y", "4,100")}),
        {"": [2, 3, 4, 95]},
        "all.zip",
        {"glucose_column": "x", "unit": "mg/dL"},
    ),
}


def health(metadata=""):
    records = [
        f'<Record type="HKQuantityTypeIdentifierBloodGlucose" sourceName="A" unit="mg/dL" '
        f'startDate="2024-01-15 {hour}:00:00 -0400" value="{value}">{metadata}</Record>\n'
        for hour, value in (("08", 100), ("09", 300))
    ]
    return f'<HealthData>\n<ExportDate value="2024-07-20 10:00:00 -0400"/>\n{"".join(records)}</HealthData>'


def two_readings(title, first, second):
    return f"{title},glucose\n{first},100\n{second},300\n"


EIGHT_UTC_MS = 1_710_748_800_000
AWAY = [
    {"type": "sgv", "date": EIGHT_UTC_MS + hours * 3_600_000, "sgv": sgv, "utcOffset": 120}
    for hours, sgv in enumerate((100, 300))
]
ENTRIES = json.dumps(AWAY)
TWIN_TIMES = two_readings(
    "time,local", "2024-03-18T08:00Z,2024-03-18T10:00:00+02:00", "2024-03-18T09:00Z,2024-03-18T11:00:00+02:00"
)
TOKYO = {"timezone": "Asia/Tokyo"}
# A reading of 100 and one of 300: the stored answers, when 0.1.0 showed the 300, and when it is shown today.
CLOCKS = {
    "UTC in a heading": (
        two_readings("time UTC", "2024-03-18 08:00", "2024-03-18 09:00"),
        {},
        "03-18 09:00",
        "03-18 09:00",
    ),
    "UTC beside offsets": (
        two_readings("time", "2024-03-10T08:00+02:00", "2024-03-18T09:00Z"),
        {},
        "03-18 09:00",
        "03-18 09:00",
    ),
    "UTC near offsets": (
        two_readings("time", "2024-03-18T08:00+02:00", "2024-03-18T09:00Z"),
        {},
        "03-18 09:00",
        "03-18 11:00",
    ),
    "a zone over offsets": (
        two_readings("time", "2024-03-18T08:00+02:00", "2024-03-18T09:00+02:00"),
        TOKYO,
        "03-18 16:00",
        "03-18 09:00",
    ),
    "a zone that was not used": (
        two_readings("time UTC", "2024-03-18 08:00", "2024-03-18 09:00"),
        TOKYO,
        "03-18 09:00",
        "03-18 18:00",
    ),
    "a count beside a date of a newer spelling": (
        two_readings("epoch,local", "1710748800,2024-03-18-10:00:00", "1710752400,2024-03-18-11:00:00"),
        TOKYO,
        "03-18 18:00",
        "03-18 11:00",
    ),
    "afternoon in a column": (
        two_readings("date,time,half", "03/04/2024,08:00,AM", "03/04/2024,09:00,PM"),
        {"date_order": "month-first"},
        "03-04 09:00",
        "03-04 21:00",
    ),
    "Apple Health": (health(), {}, "01-15 09:00", "01-15 09:00"),
    "Apple Health with zones": (
        health('<MetadataEntry key="HKTimeZone" value="America/New_York"/>'),
        {},
        "01-15 09:00",
        "01-15 08:00",
    ),
    "Nightscout's own offsets": (ENTRIES, TOKYO, "03-18 18:00", "03-18 11:00"),
}


def old_library(library, version, content, keys=("",), name="all.zip", answers={}, excluded=None):  # noqa: B006
    """As 0.1.0 stored the file. Version 2 is that library after the release has opened it."""
    content = content.encode() if isinstance(content, str) else content
    digest = hashlib.sha256(content).hexdigest()
    library.originals.folder.mkdir(parents=True)
    library.originals.path(digest).write_bytes(content)
    stored = json.dumps({"settled": True} | answers if version == 2 else answers)
    with closing(sqlite3.connect(library.index_path)) as index, index:
        index.executescript(Path(__file__).with_name(f"library_v{version}.sql").read_text())
        index.executescript("DELETE FROM files; DELETE FROM people; DELETE FROM exclusions")
        for number, key in enumerate(keys):
            index.execute("INSERT INTO people VALUES (?, ?, 0)", (f"q{number}", f"Person {number}"))
            index.execute(
                "INSERT INTO files (id, person_id, name, original, subject, answers) VALUES (?, ?, ?, ?, ?, ?)",
                (f"f{number}", f"q{number}", name, digest, key, stored),
            )
        if excluded:
            time, kind = excluded
            stretches = json.dumps([[f"2024-{time}:00", f"2024-{time}:01", kind]])
            columns = "id, person_id, label, note, stretches"
            index.execute(f"INSERT INTO exclusions ({columns}) VALUES ('e', 'q0', 'Odd', 'Wet', ?)", [stretches])


def values_of(shelf, number=0):
    return sorted(shelf.person(f"Person {number}").record.rows.query("kind != 'clock_change'").value.dropna().round())


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("case", OPENS_WHOLE)
def test_everyone_opens_with_their_own_rows_and_is_asked_nothing(shelf, workspace, case, version):
    content, people, *rest = OPENS_WHOLE[case]
    old_library(workspace.library, version, content, people, *rest)
    assert [values_of(shelf, number) for number in range(len(people))] == list(people.values())
    assert [path.read_bytes() for path in workspace.library.originals.folder.iterdir()] == [
        content.encode() if isinstance(content, str) else content
    ]


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("case", CLOCKS)
def test_an_exclusion_stays_on_its_reading(shelf, workspace, case, version):
    content, answers, then, today = CLOCKS[case]
    old_library(workspace.library, version, content, answers=answers, excluded=(then, ""))
    person = shelf.person("Person 0")
    assert (values_of(shelf), person.exclusions[0].note) == ([100], "Wet")
    assert person.original.rows.query("value == 300").time.tolist() == [pd.Timestamp(f"2024-{today}")]


@pytest.mark.parametrize("content", [ENTRIES, TWIN_TIMES], ids=["Nightscout", "a table"])
def test_so_does_one_on_what_the_release_stored(shelf, workspace, content):
    old_library(workspace.library, 2, content, answers=TOKYO | {"settled": False}, excluded=("03-18 18:00", ""))
    assert values_of(shelf) == [100]


def test_and_where_the_release_took_the_zone_from_a_profile(shelf, workspace):
    at_home = {"type": "sgv", "date": EIGHT_UTC_MS - 10 * 86_400_000, "sgv": 90, "utcOffset": 540}
    store = {"Usual": {"timezone": "Asia/Tokyo", "basal": [{"time": "00:00", "value": 1}]}}
    profile = {"defaultProfile": "Usual", "startDate": "2024-03-01T00:00:00Z", "store": store}
    content = zipped({"entries.json": json.dumps([at_home, *AWAY]), "profile.json": json.dumps([profile])})
    old_library(workspace.library, 2, content, answers={"settled": False}, excluded=("03-18 18:00", ""))
    assert shelf.values("Person 0") == [90, 100]


def test_a_dose_stays_excluded_though_its_kind_is_now_known(shelf, workspace):
    content = timed("glucose,insulin,insulin type", "110,20,Lantus", "120,3,Humalog")
    old_library(workspace.library, 1, content, excluded=("03-18 07:00", "insulin"))
    assert values_of(shelf) == [3, 110, 120]


def test_a_guess_is_an_ordinary_answer_that_can_be_changed(workspace):
    old_library(workspace.library, 1, "time UTC,value\n2024-03-18 08:00,100\n")
    (file,) = workspace.library.files("q0")
    assert file.answers == Answers(timezone="UTC", layouts=file.answers.layouts)
    assert "Which column holds the glucose" in question_behind(workspace, file, "layouts").text
    assert b"settled" not in workspace.library.index_path.read_bytes()


def test_a_table_that_asks_nothing_gets_no_answer(workspace):
    old_library(workspace.library, 1, TABLE)
    assert workspace.library.files("q0")[0].answers == Answers()


def test_response_times_that_were_taken_for_seconds_stay_so(workspace):
    old_library(workspace.library, 1, "subject,group,RTs\n1,A,30\n2,A,45\n")
    assert workspace.parsed.read(workspace.library.files("q0")[0])[1].rows.response_ms.tolist() == [30_000, 45_000]


@pytest.mark.parametrize("unread", [OHIO, "time,glucose\n18MAR24:07:00,95\n", "время,глюкоза\n2024-03-18 07:00,95\n"])
def test_what_was_never_read_is_not_taken_for_someone_deleted(shelf, workspace, unread):
    content = zipped({"a.csv": TABLE, "b.csv": TABLE, "c": unread})
    old_library(workspace.library, 1, content, ["a.csv", "b.csv"])
    assert values_of(shelf) == [110, 120]
    assert [path.read_bytes() for path in workspace.library.originals.folder.iterdir()] == [content]


def test_a_damaged_original_does_not_keep_the_library_shut(shelf, workspace):
    old_library(workspace.library, 1, TABLE, excluded=("03-18 07:00", ""))
    next(workspace.library.originals.folder.iterdir()).write_text("rubbish")
    assert shelf.names() == ["Person 0"]
    with pytest.raises(GlucoscopeError, match="damaged or missing"):
        values_of(shelf)


def test_an_interrupted_upgrade_changes_nothing_and_is_done_next_time(shelf, workspace, own_home, monkeypatch):
    content = several_people(Kept=[100, 101], Secretname=[333, 333]).replace("glucose (mg/dL)", "value")
    old_library(workspace.library, 1, content, ["Kept"])
    cut = upgrade.keep_only_stored_people

    def cut_and_stop(*arguments):
        cut(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(upgrade, "keep_only_stored_people", cut_and_stop)
        shelf.names()
    assert Image.at(workspace.library.index_path).version == 1
    assert values_of(shelf) == [100, 101]
    assert b"Secret" not in everything_in(own_home)


def test_a_manifest_of_the_release_finds_a_file_of_version_1(workspace, tmp_path):
    path = tmp_path / "log.csv"
    path.write_text(timed("value", 110, 120))
    described = {"name": "log.csv", "sha256": "digest", "subject": "", "answers": {"settled": True}}
    assert _Finder(workspace, {"digest": path}, {}).subject(described, "P").rows.value.tolist() == [110, 120]


def test_a_site_that_the_release_connected_is_fetched_whole_once_more(workspace):
    old_library(workspace.library, 2, TABLE)
    kept = {"tried_at": 20.5, "succeeded_at": 10.5, "problem": "Away", "is_paused": True}
    with closing(sqlite3.connect(workspace.library.index_path)) as index, index:
        progress = json.dumps(kept | {"is_refused": True, "newest_s": {"entries": 5}})
        index.execute("INSERT INTO sites VALUES ('q0', 'https://kim.example', 'UTC', ?)", [progress])
    assert connection_of(workspace.library, "q0").progress == Progress(**kept, is_whole_fetch_due=True)
