"""From a command's PATHs, names and options to people and studies."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from glucoscope.cli.console import warn, with_progress
from glucoscope.cli.parallel import done, workers
from glucoscope.model.errors import GlucoscopeError, OpenQuestionError, UnreadableError
from glucoscope.model.person import Person
from glucoscope.model.record import Record
from glucoscope.model.trials import Trials
from glucoscope.model.units import Unit
from glucoscope.readers.answers import COLUMN_ROLES, Answers
from glucoscope.readers.files import FileContents, read_file
from glucoscope.readers.local_time import check_zone
from glucoscope.readers.paths import files_in
from glucoscope.store.folders import home
from glucoscope.store.opened import open_people
from glucoscope.store.workspace import OPENED, SIMULATED, Entry, Workspace, owners_workspace
from glucoscope.text.quality.cautions import disclosure
from glucoscope.text.words import count

T = TypeVar("T")

_FILES_WORTH_A_WORKER = 20  # starting one takes about as long as reading this many
_ROWS_WORTH_A_WORKER = 500_000
_LINES_SHOWN = 8


@dataclass
class Source:
    paths: Sequence[Path]
    date_order: str | None = None
    timezone: str | None = None
    unit: str | None = None
    columns: Sequence[str] = ()
    names: Sequence[str] = ()
    ignore_exclusions: bool = False
    jobs: int | None = None
    scheduler: str | None = None
    # A fault that did not stop the other files, but decides the exit status.
    postponed: GlucoscopeError | None = None

    @cached_property
    def answers(self) -> Answers:
        answers = Answers(self.date_order or "", check_zone(self.timezone).key if self.timezone else "")
        if self.unit in ("s", "ms"):
            answers = replace(answers, response_unit=self.unit)
        elif self.unit:
            if not (unit := Unit.named_in(self.unit)):
                raise GlucoscopeError("--unit must be mg/dL or mmol/L, or s or ms for response times.")
            answers = replace(answers, unit=unit.value)
        for role, _, name in (column.partition("=") for column in self.columns):
            if role not in COLUMN_ROLES or not name:
                raise GlucoscopeError(f"--column takes ROLE=NAME, where ROLE is one of: {', '.join(COLUMN_ROLES)}.")
            answers = replace(answers, **{f"{role}_column": name})
        return answers

    def read_files(self) -> list[tuple[Path, FileContents]]:
        """A bad file is reported and passed over. It fails the command in the end, unless it only lay in a folder."""
        paths = list(dict.fromkeys(file for path in self.paths for file in files_in(path)))
        read = []
        with workers(len(paths) // _FILES_WORTH_A_WORKER, self.jobs) as pool:
            outcomes = pool.in_order(pool.submit(_try_reading, path, self.answers) for path in paths)
            for path, outcome in with_progress(zip(paths, outcomes, strict=True), len(paths), "Reading"):
                if isinstance(outcome, FileContents):
                    read.append((path, outcome))
                    _warn_of_faults(outcome)
                else:
                    self._note_failure(path, outcome, alone=len(paths) == 1)
        if paths and not read:
            raise self.postponed or UnreadableError("None of the files could be read.")
        return read

    @cached_property
    def workspace(self) -> Workspace:
        return owners_workspace(home(), open_people(self.read_files()))

    def entries(self, is_study: bool = False) -> list[Entry]:
        origin = OPENED if self.paths else None if self.names else SIMULATED
        chosen = [entry for entry in self.workspace.entries() if entry.origin == origin]
        for name in self.names:
            if not (entry := self.workspace.named(name)):
                raise GlucoscopeError(f"Nobody in the library is called “{name}”.")
            chosen.append(entry)
        if not (fitting := [entry for entry in chosen if entry.is_study == is_study]):
            kinds = ("glucose data", "response-time trials")
            raise GlucoscopeError(f"This command needs {kinds[is_study]}, and was given {kinds[not is_study]}.")
        return fitting

    def people(self) -> list[Person]:
        people = [self.workspace.person(entry, not self.ignore_exclusions) for entry in self.entries()]
        for person in people:
            if excluded := disclosure(person, person.original.span):
                warn(f"{person.name}: {excluded} --ignore-exclusions keeps them.")
        return people

    def one_person(self) -> Person:
        people = self.people()
        if len(people) > 1 and (self.paths or self.names):
            raise GlucoscopeError(
                f"This command takes one person, and was given {len(people)}. Import them, and use --person."
            )
        return people[0]

    def studies(self) -> list[Trials]:
        return [data for entry in self.entries(is_study=True) if isinstance(data := self.workspace.data(entry), Trials)]

    def for_each_person(
        self, label: str, compute: Callable[[Record], T], original: bool = False
    ) -> Iterator[tuple[Person, T]]:
        """In order. Each result is cached as it arrives, so that an interrupted run goes on where it stopped."""
        people = self.people()
        records = [person.original if original else person.record for person in people]
        keys = [f"{label}:{record.digest}:{record.name}" for record in records]
        kept = [person.cache.get(key) for person, key in zip(people, keys, strict=True)]
        work = sum(len(record.rows) for record, value in zip(records, kept, strict=True) if value is None)
        with workers(work // _ROWS_WORTH_A_WORKER, self.jobs, self.scheduler) as pool:
            futures = (
                pool.submit(compute, record) if value is None else done(value)
                for record, value in zip(records, kept, strict=True)
            )
            for person, key, before, value in with_progress(
                zip(people, keys, kept, pool.in_order(futures), strict=True), len(people), label
            ):
                if before is None:
                    person.cache.put(key, value)
                yield person, value

    def refuse_to_overwrite(self, output: Path | None) -> None:
        if output and output.exists() and any(output.samefile(path) for path in self.paths if path.exists()):
            raise GlucoscopeError(f"{output} is one of the files to read. Choose another name for the output.")

    def finish(self) -> None:
        if self.postponed:
            raise self.postponed

    def _note_failure(self, path: Path, error: GlucoscopeError, alone: bool) -> None:
        if isinstance(error, OpenQuestionError):
            error = self.postponed = OpenQuestionError(
                replace(error.question, text=f"{path.name}: {error.question.text}")
            )
        else:
            error = UnreadableError(f"{path.name}: {error}")
            self.postponed = self.postponed or (error if path in self.paths else None)
        if not alone:
            warn(f"Skipped {error}")
        elif not self.postponed:
            raise error


def _try_reading(path: Path, answers: Answers) -> FileContents | GlucoscopeError:
    try:
        return read_file(path, answers)
    except GlucoscopeError as error:
        return error


def _warn_of_faults(contents: FileContents) -> None:
    for fault in contents.left_out.faults:
        lines = ", ".join(map(str, fault.lines[:_LINES_SHOWN])) + (", …" if len(fault.lines) > _LINES_SHOWN else "")
        where = f"skipped {count(len(fault.lines), 'row')} (line {lines})" if fault.lines[0] else "skipped"
        warn(f"{fault.source}: {where}: {fault.reason}")
