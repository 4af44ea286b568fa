"""From a command's PATHs, names and options to people and studies."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from glucoscope.api.messages import Messages
from glucoscope.api.opening import Opening, files_to_read, open_files
from glucoscope.api.people import People
from glucoscope.api.reading import entries_from, entries_named
from glucoscope.cli.console import warn, with_progress
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.jobs.runner import Runner
from glucoscope.presentation.messages.refusals import explain
from glucoscope.readers.answers import Answers
from glucoscope.readers.files import FileContents
from glucoscope.storage.workspace import OPENED, SIMULATED, Workspace, open_in_place

COMMAND_LINE = Messages(warn, explain, "--ignore-exclusions")

# An earlier output may lie in the folder that is read, and may be replaced.
_OUTPUT_SUFFIXES = (".html", ".npz")
_PREDICTIONS_HEADER = b"person,model,origin,"


@dataclass
class Source:
    paths: Sequence[Path]
    date_order: str | None = None
    timezone: str | None = None
    unit: str | None = None
    columns: Sequence[str] = ()
    row_types: Sequence[str] = ()
    names: Sequence[str] = ()
    stream: str = ""
    ignore_exclusions: bool = False
    jobs: int | None = None
    scheduler: str | None = None

    @cached_property
    def answers(self) -> Answers:
        return Answers.of(
            timezone=self.timezone or "",
            date_order=self.date_order or "",
            unit=self.unit or "",
            columns=_pairs(self.columns, "--column takes ROLE=NAME."),
            row_types=dict(_pairs(self.row_types, "--row-type takes VALUE=MEANING.")),
        )

    def read_files(self) -> list[tuple[Path, FileContents]]:
        return self._opening.read

    @property
    def postponed(self) -> GlucoscopeError | None:
        """A fault that did not stop the other files, but decides the exit status."""
        return self._opening.failure

    def finish(self) -> None:
        if self.postponed:
            raise self.postponed

    @cached_property
    def workspace(self) -> Workspace:
        return open_in_place(self.read_files())

    @cached_property
    def everyone(self) -> People:
        if self.paths or self.names:
            entries = entries_from(self.workspace, OPENED) + entries_named(self.workspace, self.names)
        else:
            entries = entries_from(self.workspace, SIMULATED)
        runner = Runner(self.jobs, self.scheduler, progress=with_progress)
        return People(self.workspace, entries, runner, COMMAND_LINE, self.ignore_exclusions, self.stream)

    @cached_property
    def one(self) -> People:
        """For a command that describes one person. Of the demo, that is the first."""
        entries = [entry for entry in self.everyone.entries if not entry.is_study]
        if len(entries) > 1 and (self.paths or self.names):
            raise GlucoscopeError(
                f"This command takes one person, and was given {len(entries)}. Import them, and use --person."
            )
        return replace(self.everyone, entries=entries[:1])

    def people(self) -> list[Person]:
        return self.everyone.people

    def refuse_to_overwrite(self, output: Path | None, *other_inputs: Path) -> None:
        if output is None or not output.exists():
            return
        named = [*self.paths, *other_inputs]
        protected = named if _is_an_earlier_output(output) else files_to_read(named)
        if any(path.exists() and output.samefile(path) for path in protected):
            raise GlucoscopeError(f"{output} is one of the files to read. Choose another name for the output.")

    @cached_property
    def _opening(self) -> Opening:
        return open_files(self.paths, self.answers, Runner(self.jobs, progress=with_progress), COMMAND_LINE)


def _pairs(options: Sequence[str], usage: str) -> list[tuple[str, str]]:
    pairs = []
    for option in options:
        left, _, right = option.partition("=")
        if not (left and right):
            raise GlucoscopeError(usage)
        pairs.append((left, right))
    return pairs


def _is_an_earlier_output(output: Path) -> bool:
    if output.suffix.lower() in _OUTPUT_SUFFIXES or not output.is_file():
        return True
    with output.open("rb") as file:
        return file.read(len(_PREDICTIONS_HEADER)) == _PREDICTIONS_HEADER
