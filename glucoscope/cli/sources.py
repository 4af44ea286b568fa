"""From a command's PATHs, names and options to people and studies."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from glucoscope.cli.console import warn, with_progress
from glucoscope.core.errors import GlucoscopeError

if TYPE_CHECKING:
    from glucoscope.api.messages import Messages
    from glucoscope.api.opening import Opening
    from glucoscope.api.people import People
    from glucoscope.core.person import Person
    from glucoscope.readers.answers import Answers
    from glucoscope.storage.workspace import Workspace

# An earlier output may lie in the folder that is read, and may be replaced.
_OUTPUT_SUFFIXES = (".html", ".npz", ".pdf")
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
    whole_library: bool = False
    stream: str = ""
    ignore_exclusions: bool = False
    jobs: int | None = None
    scheduler: str | None = None

    @cached_property
    def answers(self) -> Answers:
        from glucoscope.readers.answers import Answers

        return Answers.of(
            timezone=self.timezone or "",
            date_order=self.date_order or "",
            unit=self.unit or "",
            columns=_pairs(self.columns, "--column takes ROLE=NAME."),
            row_types=dict(_pairs(self.row_types, "--row-type takes VALUE=MEANING.")),
        )

    @cached_property
    def opening(self) -> Opening:
        from glucoscope.api.opening import open_files
        from glucoscope.jobs.runner import Runner

        return open_files(self.paths, self.answers, Runner(self.jobs, progress=with_progress), _messages())

    def require_every_file(self) -> None:
        """A file that could not be read does not stop the others, but decides the exit status."""
        if self.opening.failure:
            raise self.opening.failure

    @cached_property
    def workspace(self) -> Workspace:
        from glucoscope.storage.workspace import open_in_place

        return open_in_place(self.opening.read)

    @cached_property
    def everyone(self) -> People:
        from glucoscope.api.people import People
        from glucoscope.api.reading import entries_from, entries_named, library_entries, patients_without_files
        from glucoscope.jobs.runner import Runner
        from glucoscope.storage.workspace import OPENED, SIMULATED

        if self.whole_library and (self.paths or self.names):
            raise GlucoscopeError("--library takes the place of any PATH or --person.")
        if self.whole_library:
            entries = library_entries(self.workspace)
        elif self.paths or self.names:
            entries = entries_from(self.workspace, OPENED) + entries_named(self.workspace, self.names)
        else:
            entries = entries_from(self.workspace, SIMULATED)
        runner = Runner(self.jobs, self.scheduler, progress=with_progress)
        without_files = patients_without_files(self.workspace) if self.whole_library else []
        return People(self.workspace, entries, runner, _messages(), self.ignore_exclusions, self.stream, without_files)

    @cached_property
    def one(self) -> People:
        """For a command that describes one person. Of the demo, that is the first."""
        entries = [entry for entry in self.everyone.entries if not entry.is_study]
        if len(entries) > 1 and (self.paths or self.names):
            raise GlucoscopeError(
                f"This command takes one person, and was given {len(entries)}. Import them, and use --person."
            )
        return replace(self.everyone, entries=entries[:1])

    @property
    def named_people(self) -> list[Person]:
        """Nobody, and not the demo, where no one is named."""
        return self.everyone.people if self.paths or self.names else []

    def refuse_to_overwrite(self, output: Path | None, *other_inputs: Path | None) -> None:
        from glucoscope.api.opening import files_to_read

        if output is None or not output.exists():
            return
        named = [*self.paths, *filter(None, other_inputs)]
        protected = named if _is_an_earlier_output(output) else files_to_read(named)
        if any(path.exists() and output.samefile(path) for path in protected):
            raise GlucoscopeError(f"{output} is one of the files to read. Choose another name for the output.")


def _messages() -> Messages:
    from glucoscope.api.messages import Messages
    from glucoscope.presentation.messages.refusals import explain

    return Messages(warn, explain, "--ignore-exclusions")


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
