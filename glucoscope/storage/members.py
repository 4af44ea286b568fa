"""A workspace's people as members of a cohort. An answer about one is found again without loading them."""

import hashlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.jobs.caching import ResultCache, key_of
from glucoscope.jobs.disk import Disk
from glucoscope.jobs.job import Job
from glucoscope.storage.clinic.reading import collecting_reads, note_listed
from glucoscope.storage.workspace import LIBRARY, OPENED, Entry, Workspace

Answer = TypeVar("Answer")

# Settings that are about a person but change no figure of theirs.
ANNOTATION = "people:"


@dataclass(frozen=True)
class CohortAnswers(Generic[Answer]):
    """Everyone's answers, in the members' order, once no job is waiting."""

    jobs: list[Job[Answer | GlucoscopeError]]  # all that the bundle had no answer to
    answers: list[Answer | GlucoscopeError] | None


def members_of(workspace: Workspace, origin: str) -> list[Member]:
    """Everyone who came the same way: opened together, in the library, or simulated."""
    if origin != LIBRARY:
        return [Member.of(workspace.person(entry)) for entry in _with_data(workspace, origin)]
    members = workspace.remember("members", partial(_stored_members, workspace))
    note_listed(member.id for member in members)
    return members


def _with_data(workspace: Workspace, origin: str) -> list[Entry]:
    return [entry for entry in workspace.entries() if entry.origin == origin and not entry.is_study]


def _stored_members(workspace: Workspace) -> list[Member]:
    entries = _with_data(workspace, LIBRARY)
    states = workspace.library.states_by_person(ignored_prefix=ANNOTATION)
    file_ids = workspace.library.file_ids_by_person()
    return [
        Member(
            id=entry.id,
            name=entry.name,
            digest=hashlib.sha256(ascii((entry.name, states[entry.id])).encode()).hexdigest(),
            cache=workspace.library_cache(entry.id, file_ids[entry.id]),
            load=partial(_load_listed, workspace, entry),
        )
        for entry in entries
    ]


def listed_members(workspace: Workspace, origin: str) -> list[Member]:
    """With those who have no files."""
    empty = [entry for entry in workspace.all_entries() if entry.origin == origin and not entry.has_files]
    without_files = [Member.without_files(entry.id, entry.name) for entry in empty if not entry.is_study]
    return [*members_of(workspace, origin), *without_files]


def gather(
    workspace: Workspace,
    members: Sequence[Member],
    function: Callable[..., Answer],
    arguments: Sequence[tuple[Any, ...]] | None = None,
) -> CohortAnswers[Answer]:
    """For `function(person, *arguments)`, with one tuple of arguments a member.

    The answers about a library's people are also kept in one bundle, since opening thousands of caches is slow.
    """
    calls = list(zip(members, arguments or [()] * len(members), strict=True))
    keys = [(member.digest, member_arguments) for member, member_arguments in calls]
    bundles = cohort_cache(workspace, LIBRARY, members)
    bundle_key = key_of(gather, str(workspace.folder), (), function)
    is_bundled = bool(members) and workspace.library.has_person(members[0].id)
    known = dict(bundles.recall(bundle_key) or {}) if is_bundled else {}

    jobs = {
        key: member.job(function, *member_arguments)
        for key, (member, member_arguments) in zip(keys, calls, strict=True)
        if key not in known
    }
    for key, job in reversed(jobs.items()):  # they are run in order, so the last is the likeliest to be missing
        answer = job.finished()
        if answer is None:
            return CohortAnswers(list(jobs.values()), None)
        # A damaged file can be mended without any change to the index, so a refusal is never taken as final.
        known[key] = job.function(*job.arguments) if isinstance(answer, GlucoscopeError) else answer

    if is_bundled and any(not isinstance(known[key], GlucoscopeError) for key in jobs):
        bundles.keep_all({bundle_key: {key: known[key] for key in keys if not isinstance(known[key], GlucoscopeError)}})
    return CohortAnswers([], [known[key] for key in keys])


def _load_listed(workspace: Workspace, entry: Entry) -> Person:
    """To work out a line of a list is not to open a record."""
    with collecting_reads():
        return workspace.person(entry)


def cohort_cache(workspace: Workspace, origin: str, members: Sequence[Member]) -> ResultCache:
    """For answers that rest on several people. It goes with any of them, or with the program if they were opened."""
    if origin == OPENED:
        return workspace.cache(members[0].id)
    is_wanted = partial(_are_unchanged, workspace, members if origin == LIBRARY else ())
    return ResultCache.on(Disk(workspace.shared_cache, is_wanted, workspace.space.has_room))


def _are_unchanged(workspace: Workspace, members: Sequence[Member]) -> bool:
    """A bundle must not be written after someone in it has been deleted."""
    digests = {member.digest for member in members_of(workspace, LIBRARY)}
    return all(member.digest in digests for member in members)
