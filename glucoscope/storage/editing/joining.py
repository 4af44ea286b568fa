"""Naming and merging people, and moving a file between them. Exclusions and notes go with the readings."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.core.period import Period, Stretch
from glucoscope.core.record import Record
from glucoscope.storage.annotations import merge_annotations
from glucoscope.storage.clinic.invitations import Invitations
from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.editing.corrections import share_zone
from glucoscope.storage.editing.erasing import forget
from glucoscope.storage.imports.batches import Batches
from glucoscope.storage.imports.recognising import stored_subjects
from glucoscope.storage.patients.editing import merge_patients
from glucoscope.storage.queries import Change, StoredFile, clean_name
from glucoscope.storage.sites.connection import Progress, connections, store_token, token_of
from glucoscope.storage.workspace import Workspace


def name_person(workspace: Workspace, person_id: str, name: str) -> str:
    """A name that exists means "add to them". Gives the id of the person who then has the files."""
    library = workspace.library
    namesake = library.named(clean_name(name))
    if namesake is None or namesake.id == person_id:
        with library.changing() as change:
            change.rename_person(person_id, name)
        return person_id
    known, arriving = (stored_subjects(workspace.parsed, library.files(one)) for one in (namesake.id, person_id))
    if clash_with(known, arriving):
        raise GlucoscopeError(
            Message(
                "These readings contradict the ones that {name} has for the same hours, so they were not "
                "added. Give another name, or check the time zone of the file.",
                name=namesake.name,
            )
        )
    merge_into(workspace, person_id, namesake.id)
    return namesake.id


def merge_into(workspace: Workspace, source_id: str, target_id: str) -> None:
    """With any files that wait for the source, and their link for sending more."""
    merge_people(workspace, source_id, target_id)
    Invitations(workspace.folder).hand_over(source_id, target_id)
    for batches in Batches.both(workspace):
        batches.hand_over(source_id, target_id)


def merge_people(workspace: Workspace, source_id: str, target_id: str) -> None:
    """The source's files and decisions become the target's, whose name and settings stand."""
    with workspace.library.changing() as change:
        _check_pair(change, source_id, target_id)
        merge_patients(change, source_id, target_id)
        merge_annotations(change, source_id, target_id)
        change.hand_over_decisions(source_id, target_id)
        _drop_doubled_sites(workspace, change, source_id, target_id)
        if token := token_of(workspace.library, source_id):
            store_token(workspace.library, target_id, token)
        _hand_over(workspace, change, change.files(source_id), target_id)
        change.delete_person(source_id)
        forget(workspace, [source_id], [])
    store_token(workspace.library, source_id, "")
    forget(workspace, [source_id], [])


def move_file(workspace: Workspace, file_id: str, target_id: str) -> None:
    with workspace.library.changing() as change:
        file = change.file(file_id)
        if file is None or file.site:
            raise GlucoscopeError(Message("This file cannot be moved. It may have been deleted."))
        _check_pair(change, file.person_id, target_id)
        going = _records(workspace, [file])
        staying = _records(workspace, [other for other in change.files(file.person_id) if other != file])
        _share_exclusions(change, file.person_id, target_id, going, staying)
        _share_notes(change, file.person_id, target_id, going, staying)
        _hand_over(workspace, change, [file], target_id)
    forget(workspace, [file.person_id], [])


def _check_pair(change: Change, source_id: str, target_id: str) -> None:
    people = {person.id for person in change.people() if not person.is_study}
    if source_id == target_id or not {source_id, target_id} <= people:
        raise GlucoscopeError(Message("Choose another person in the library."))


def _drop_doubled_sites(workspace: Workspace, change: Change, source_id: str, target_id: str) -> None:
    """Where both have the same stretch of one site, the fuller copy stays. A connected site is then fetched anew."""
    own_parts = {file.site_part: file for file in change.files(target_id) if file.site}
    pairs = [(file, own_parts[file.site_part]) for file in change.files(source_id) if file.site_part in own_parts]
    for pair in pairs:
        smaller = min(pair, key=lambda file: len(workspace.parsed.read(file)[1].rows))
        change.delete_file(smaller)
        forget(workspace, [], [smaller])
    for connection in connections(change):
        if pairs and connection.person_id in (source_id, target_id):
            replace(connection, progress=Progress()).save(change)


def _hand_over(workspace: Workspace, change: Change, files: Sequence[StoredFile], target_id: str) -> None:
    own_files = change.files(target_id)
    known = {(file.original, file.subject) for file in own_files}
    for file in files:
        if (file.original, file.subject) in known:
            change.delete_file(file)
        else:
            change.save_file(replace(file, person_id=target_id))
    for file in own_files:
        if change.file(file.id) == file:  # it has not just taken another's zone
            share_zone(workspace.parsed, change, file)


def _records(workspace: Workspace, files: Sequence[StoredFile]) -> list[Record]:
    records = []
    for file in files:
        with suppress(GlucoscopeError):  # with no readings to follow, decisions stay where they are
            records.append(Record.of("", workspace.parsed.read(file)[1].rows))
    return records


def _share_exclusions(
    change: Change,
    source_id: str,
    target_id: str,
    going: Sequence[Record],
    staying: Sequence[Record],
) -> None:
    for exclusion in change.exclusions(source_id):
        taken = [stretch for stretch in exclusion.stretches if _covers(stretch, going)]
        if not taken:
            continue
        change.exclude(target_id, exclusion.label, exclusion.note, taken, exclusion.authorship)
        left = [stretch for stretch in exclusion.stretches if stretch not in taken or _covers(stretch, staying)]
        if left:
            change.move_exclusion(exclusion.id, left)
        else:
            change.undo_exclusion(source_id, exclusion.id)


def _share_notes(
    change: Change,
    source_id: str,
    target_id: str,
    going: Sequence[Record],
    staying: Sequence[Record],
) -> None:
    for note in change.notes(source_id):
        if _touches(note.period, going):
            change.add_note(
                target_id, note.period, note.tag, note.text, note.kind, note.value, note.hours, note.authorship
            )
            if not _touches(note.period, staying):
                change.remove_note(source_id, note.id)


def _covers(stretch: Stretch, records: Sequence[Record]) -> bool:
    return any(record.covered_by([stretch]).any() for record in records)


def _touches(period: Period, records: Sequence[Record]) -> bool:
    return any(period.start < record.span.end and record.span.start < period.end for record in records)
