import io
import os
import time
from dataclasses import replace

import pytest

from dashboard.web.site import IDLE_S, Site
from glucoscope.model.errors import GlucoscopeError
from glucoscope.store import staging
from glucoscope.store.uploads import EVERY_FILE, LEAVE_OUT, settle
from glucoscope.store.workspace import Workspace, owners_workspace
from tests.making import table_text
from tests.readers.exports import NIGHTSCOUT

BATCH = "0123abcd"


def upload(workspace, **files):
    for name, text in files.items():
        staging.stage(workspace, BATCH, name, io.BytesIO(text.encode()), len(text.encode()))


def test_nothing_is_added_until_the_question_is_answered_and_the_answer_moves_no_other_clock(own_home):
    workspace = owners_workspace(own_home)
    upload(workspace, local="time,glucose\n2024-03-18T08:00:00+01:00,100\n", utc=NIGHTSCOUT, bad="")
    assert (settle(workspace, BATCH, [], "").name, workspace.library.people()) == ("utc", [])
    outcome = settle(workspace, BATCH, [{"file": EVERY_FILE, "topic": "timezone", "value": "Asia/Tokyo"}], "")
    hours = [workspace.data(workspace.named(name)).rows.time[0].hour for name in ("local", "utc")]
    assert (hours, outcome.refused) == ([8, 21], [("bad", "The file is empty.")])
    assert staging.staged(workspace, BATCH) == []


def test_a_file_can_be_left_out(own_home):
    upload(workspace := owners_workspace(own_home), utc=NIGHTSCOUT)
    assert settle(workspace, BATCH, [{"file": 0, "topic": "timezone", "value": LEAVE_OUT}], "").added == []


def test_the_quota_counts_what_is_waiting_too(own_home):
    workspace = replace(owners_workspace(own_home), quota_bytes=1_500)
    upload(workspace, first="x" * 1_000)
    with pytest.raises(GlucoscopeError, match="space here"):
        upload(workspace, second="x" * 1_000)


def test_a_visitor_is_erased_after_24_idle_hours_and_no_sooner(own_home):
    site = Site(own_home, hosted=True)
    for name, idle_s in {"idle": IDLE_S + 60, "recent": IDLE_S - 60}.items():
        workspace = Workspace(site.folder / "visitors" / name, site.folder / "cache")
        upload(workspace, data=table_text([100, 110]))
        settle(workspace, BATCH, [], "")
        os.utime(workspace.folder, (time.time() - idle_s,) * 2)
    site.tidy()
    assert [folder.name for folder in (site.folder / "visitors").iterdir()] == ["recent"]
