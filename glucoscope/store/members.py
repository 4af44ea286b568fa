"""The people of a workspace as members of a cohort: an answer about one is found again without loading them."""

from dataclasses import dataclass, field, replace

from glucoscope.cohort.outliers import OutlierRow, outlier_row
from glucoscope.model.jobs import Job
from glucoscope.model.person import Person
from glucoscope.store.workspace import OPENED, Entry, Workspace


@dataclass(frozen=True)
class Member:
    entry: Entry
    state: str  # stands for their data and decisions in a job's key
    source: Workspace | Person = field(compare=False)

    def person(self) -> Person:
        if isinstance(self.source, Person):
            return self.source
        return self.source.person(self.entry)


def members_of(workspace: Workspace, origin: str) -> list[Member]:
    """Everyone who came the same way: opened together, in the library, or in the demo."""
    members = []
    for entry in workspace.entries():
        if entry.origin == origin and not entry.is_study:
            # A job carries its arguments to another process, which must not get every opened file each time.
            source = workspace.person(entry) if origin == OPENED else replace(workspace, opened=())
            members.append(Member(entry, workspace.state(entry), source))
    return members


def outlier_job(workspace: Workspace, member: Member) -> Job[OutlierRow]:
    return Job(member.entry.name, workspace.cache(member.entry.id), _outlier_row, (member,))


def _outlier_row(member: Member) -> OutlierRow:
    return outlier_row(member.person())
