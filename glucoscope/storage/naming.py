"""Saying whose a new person's files are."""

from glucoscope.core.errors import GlucoscopeError
from glucoscope.storage.batches import Batches
from glucoscope.storage.contradicting import clash_with
from glucoscope.storage.joining import merge_people
from glucoscope.storage.queries import clean_name
from glucoscope.storage.recognising import stored_subjects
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
            f"These readings contradict {namesake.name}’s of the same hours, so they were not added to them. "
            "Give another name, or check the time zone on the receipt."
        )
    merge_into(workspace, person_id, namesake.id)
    return namesake.id


def merge_into(workspace: Workspace, source_id: str, target_id: str) -> None:
    """With any files that wait for the source."""
    merge_people(workspace, source_id, target_id)
    Batches(workspace).hand_over(source_id, target_id)
