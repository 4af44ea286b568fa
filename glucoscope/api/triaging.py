"""The list of people, as `triage` and `reports` give it."""

from dataclasses import replace

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.cohort import Cohort
from glucoscope.cohort.members import Member
from glucoscope.cohort.triage import Triage
from glucoscope.presentation.messages.cohort.triage import left_in_archive
from glucoscope.storage.patients.editing import archived_among, patients_of


def triage_of(
    selection: Selection, as_of: pd.Timestamp | None, days: int, latest: bool, archived: bool
) -> tuple[Triage, dict[str, Member]]:
    """With its members by id. It holds those who are in the archive, or else those who are not."""
    everyone = [*selection.entries, *selection.without_files]
    in_archive = archived_among(selection.workspace, everyone)
    if in_archive and not archived:
        selection.messages.warn(left_in_archive(len(in_archive)))
    listed = [entry for entry in everyone if (entry.id in in_archive) == archived]
    with_files = [entry for entry in listed if entry.has_files]
    members = [Member.without_files(entry.id, entry.name) for entry in listed if not entry.has_files]
    if with_files and with_files == list(selection.entries):
        members = [*selection.cohort.members, *members]
    elif any(not entry.is_study for entry in with_files):
        members = [*replace(selection, entries=with_files).cohort.members, *members]
    triage = Cohort(members, selection.runner).triage(as_of, days, latest, patients_of(selection.workspace, listed))
    return triage, {member.id: member for member in members}
