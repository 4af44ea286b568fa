"""What the files of a library need when its index goes from version 1 or 2 to 3. It runs once, inside that change."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import numpy as np
import pandas as pd

from glucoscope.core.arrays import as_timedelta
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import DOSE_KINDS
from glucoscope.core.offsets import OWN_OFFSET, WALL_CLOCK, offsets_at
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of, without_extra
from glucoscope.readers.contents import Subject
from glucoscope.readers.files import read_stored, stored_subject
from glucoscope.readers.formats import GENERAL_TABLE
from glucoscope.readers.paths import assemble
from glucoscope.readers.zones import check_zone
from glucoscope.storage.editing.corrections import move_exclusions
from glucoscope.storage.editing.shared_files import keep_only_stored_people
from glucoscope.storage.library import Library
from glucoscope.storage.migrations.version_1 import Version1Original
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.queries import Change, StoredFile


def upgrade_files(library: Library, change: Change, version_1_ids: Collection[str]) -> None:
    """A file that cannot be read is left as it is, and its receipt says what is wrong with it."""
    open_version_1 = lru_cache(maxsize=1)(Version1Original)  # the people of one file follow each other
    read = lru_cache(maxsize=1)(read_stored)
    to_cut = defaultdict(list)
    for person in change.people():
        has_exclusions = bool(change.exclusions(person.id))
        subjects = []
        for file in change.files(person.id):
            path = change.originals.path(file.original)
            with suppress(GlucoscopeError):
                if file.id in version_1_ids and change.originals.is_whole(file.original):
                    original = open_version_1(path, file.name, file.answers)
                    keys = _stored_keys(change, file)
                    key = original.key_today(file.subject, taken=keys)
                    change.save_file(replace(file, answers=original.answers, subject=key))
                    to_cut[file.original].append(key == file.subject and original.holds_someone_deleted(keys))
                    if has_exclusions:
                        subject = _on_old_clock(stored_subject(original.contents, key), file.answers.timezone or "UTC")
                        subjects.append(original.on_written_clock(subject))
                elif has_exclusions:
                    subject = stored_subject(read(path, file.answers, file.name), file.subject)
                    subjects.append(_on_old_clock(subject, file.answers.timezone or _zone_of_profile(subject)))
        _keep_exclusions_on_their_rows(change, person.id, subjects)

    # Version 1 left a deleted person inside a file that also held others.
    for digest, verdicts in to_cut.items():
        if all(verdicts):
            with suppress(GlucoscopeError):
                keep_only_stored_people(ParsedFiles(library), change, digest)


def _stored_keys(change: Change, file: StoredFile) -> set[str]:
    return {part.subject for part in change.files_of_original(file.original)}


def _zone_of_profile(subject: Subject) -> str:
    """Where no zone was answered, the newest that the export names held for all of it."""
    named = subject.rows[~is_one_of(subject.rows.zone, WALL_CLOCK, OWN_OFFSET)]
    return str(named.sort_values("time").zone.iloc[-1]) if len(named) else ""


def _on_old_clock(subject: Subject, zone: str) -> Subject:
    """Adds `old_time`. A server's time was shown in the zone that was answered, whatever offset its record stated."""
    rows = subject.rows
    old_time = rows.time.to_numpy(copy=True)
    is_instant = ~is_one_of(rows.zone, WALL_CLOCK)
    if subject.route == GENERAL_TABLE.name and not is_instant.any():  # a column in UTC was read, and not its local twin
        is_instant = rows.offset_min.notna().to_numpy()
    if zone and is_instant.any():
        utc = old_time[is_instant] - as_timedelta(rows.offset_min.to_numpy(float)[is_instant])
        old_time[is_instant] = utc + as_timedelta(offsets_at(utc, check_zone(zone)))
    return replace(subject, rows=rows.assign(old_time=old_time))


def _keep_exclusions_on_their_rows(change: Change, person_id: str, subjects: Sequence[Subject]) -> None:
    if not any(len(subject.rows) for subject in subjects):
        return
    # Merging may move rows too, and keeps no column of ours. So for now `line` numbers all the person's rows.
    old_times = np.concatenate([subject.rows.old_time for subject in subjects])
    numbers = np.split(np.arange(len(old_times)), np.cumsum([len(subject.rows) for subject in subjects])[:-1])
    numbered = [
        replace(subject, rows=without_extra(subject.rows).assign(line=own))
        for subject, own in zip(subjects, numbers, strict=True)
    ]
    rows = assemble("", numbered).rows
    old_time = pd.Series(old_times[rows.line], rows.index).fillna(rows.time)
    old_fold = np.where(old_time == rows.time, rows.fold, 0)
    as_they_were = rows.assign(new_time=rows.time, new_fold=rows.fold, time=old_time, fold=old_fold)
    _follow_retyped_doses(change, person_id, Record.of("", as_they_were))
    move_exclusions(change, person_id, [as_they_were])


def _follow_retyped_doses(change: Change, person_id: str, record: Record) -> None:
    """What was excluded as a bolus, or as insulin of no known kind, may now be known to be long-acting."""
    for exclusion in change.exclusions(person_id):
        lost = [one for one in exclusion.stretches if one.kind in DOSE_KINDS and not record.covered_by([one]).any()]
        retyped = [replace(stretch, kind=kind.value) for stretch in lost for kind in DOSE_KINDS]
        if found := [stretch for stretch in retyped if record.covered_by([stretch]).any()]:
            change.move_exclusion(exclusion.id, [*exclusion.stretches, *found])
