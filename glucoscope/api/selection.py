"""Some of a workspace's people and studies, and how they are to be worked on."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self, TypeVar

from glucoscope.api.messages import Messages
from glucoscope.cohort.cohort import Cohort
from glucoscope.cohort.members import Member
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.core.trials import ResponseTrials
from glucoscope.jobs.runner import Runner
from glucoscope.presentation.messages.quality.cautions import disclosure
from glucoscope.readers.stream_question import check_stream, require_one_person
from glucoscope.storage.workspace import LIBRARY, Entry, Workspace

Answer = TypeVar("Answer")

_MOST_NAMES_SHOWN = 6


@dataclass(frozen=True, repr=False)
class Selection:
    workspace: Workspace
    entries: Sequence[Entry]
    runner: Runner
    messages: Messages
    ignore_exclusions: bool = False
    stream: str = ""
    without_files: Sequence[Entry] = ()  # of a whole library; only its triage lists them

    @property
    def names(self) -> list[str]:
        return [entry.name for entry in self.entries]

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Self]:
        return (replace(self, entries=[entry], without_files=()) for entry in self.entries)

    def __getitem__(self, which: str | int) -> Self:
        """One person, by name or by place."""
        if isinstance(which, int):
            return replace(self, entries=[self.entries[which]], without_files=())
        named = [entry for entry in self.entries if entry.name == which]
        if not named:
            raise GlucoscopeError(f"Nobody here is called “{which}”. They are: {self._some_names()}.")
        return replace(self, entries=named, without_files=())

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self._some_names()}>"

    @cached_property
    def loaded(self) -> list[Person]:
        """With every stream, whether or not they can be one person's."""
        entries = self._of_kind(is_study=False)
        people = [self.workspace.person(entry, not self.ignore_exclusions, self.stream) for entry in entries]
        if self.stream:
            check_stream(self.stream, [person.original for person in people])
        for person in people:
            if person.exclusions and (excluded := disclosure(person)):
                self.messages.warn(f"{person.name}: {excluded} {self.messages.ignore_exclusions_option} keeps them.")
        return people

    @cached_property
    def people(self) -> list[Person]:
        for person in self.loaded:
            require_one_person(person.original)
        return self.loaded

    @cached_property
    def cohort(self) -> Cohort:
        return Cohort.of(self.people, self.runner)

    @property
    def only_person(self) -> Person:
        if len(self.people) > 1:
            raise GlucoscopeError(f"This takes one person, and there are {len(self.people)}. Choose one: people[NAME].")
        return self.people[0]

    @property
    def studies(self) -> list[ResponseTrials]:
        contents = [self.workspace.data(entry) for entry in self._of_kind(is_study=True)]
        return [trials for trials in contents if isinstance(trials, ResponseTrials)]

    def answered(self, answers: Iterable[tuple[Member, Answer | GlucoscopeError]]) -> Iterator[Answer]:
        """Whoever has no answer is named, with the reason. If that is the only person, it is a refusal."""
        for member, answer in answers:
            if not isinstance(answer, GlucoscopeError):
                yield answer
            elif len(self) == 1:
                raise answer
            else:
                self.messages.warn(f"{member.name}: {self.messages.explain(answer)}")

    def _of_kind(self, is_study: bool) -> list[Entry]:
        """Those who are about to be loaded, which a clinic logs."""
        fitting = [entry for entry in self.entries if entry.is_study == is_study]
        if fitting:
            stored_ids = [entry.id for entry in fitting if entry.origin == LIBRARY]
            self.workspace.library.access_log.add_command_export(stored_ids)
            return fitting
        if not self.entries:
            raise GlucoscopeError("Nobody in the library has a file yet.")
        if is_study:
            raise GlucoscopeError("This needs response-time trials, and was given glucose data.")
        raise GlucoscopeError("This needs glucose data, and was given response-time trials.")

    def _some_names(self) -> str:
        shown = ", ".join(self.names[:_MOST_NAMES_SHOWN])
        others = len(self) - _MOST_NAMES_SHOWN
        return f"{shown} and {others:,} more" if others > 0 else shown
