"""The people who came the same way as one person: opened together, in the library, or in the demo."""

from contextlib import suppress
from functools import partial

import pandas as pd

from glucoscope.model.errors import GlucoscopeError
from glucoscope.quality.cohort import cohort_table, person_row
from glucoscope.store.workspace import Entry, Workspace


def cohort_of(workspace: Workspace, member: Entry) -> pd.DataFrame:
    """Rows are kept under the ids of files and exclusions, so that a known person need not be loaded again."""
    rows = []
    for entry in workspace.entries():
        if entry.origin == member.origin and not entry.is_study:
            with suppress(GlucoscopeError):  # the Data page says what is wrong with their file
                row = workspace.cache(entry.id).keep(
                    f"cohort:{workspace.state(entry)}", partial(_row, workspace, entry)
                )
                rows.append({"id": entry.id, "person": entry.name} | row)
    return cohort_table(rows)


def _row(workspace: Workspace, entry: Entry) -> dict[str, object]:
    person = workspace.person(entry)
    return person_row(person.original, person.record)
