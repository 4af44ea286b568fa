"""Reading many files in place, where one bad file does not stop the others."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path

from glucoscope.api.messages import Messages
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError, UnreadableError
from glucoscope.jobs.caching import NoCache
from glucoscope.jobs.job import Job, RunsJobs
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents
from glucoscope.readers.files import read_file
from glucoscope.readers.formats import predictions
from glucoscope.readers.paths import files_in
from glucoscope.readers.refusals import EmptyExportError

_BYTES_A_SECOND = 30_000_000
_SECONDS_A_FILE = 0.002  # more than it takes to fetch its rows from another process
_SECONDS_A_BATCH = 0.05  # a job for each small file would cost half as much again as reading it


@dataclass(frozen=True)
class Opening:
    read: list[tuple[Path, FileContents]]
    # An open question, or the fault of a file that was named itself. A bad file that only lay in a folder is neither.
    failure: GlucoscopeError | None = None


def files_to_read(paths: Sequence[Path]) -> list[Path]:
    return list(dict.fromkeys(file for path in paths for file in files_in(path)))


def open_files(paths: Sequence[Path], answers: Answers, runner: RunsJobs, messages: Messages) -> Opening:
    files = files_to_read(paths)
    if len(files) > 1:  # an answer about one file's columns or unit must not change how the others are read
        answers = replace(answers, only_if_asked=True)
    jobs = [Job("", NoCache(), _try_reading_all, (batch, answers), seconds) for batch, seconds in _batches(files)]
    read = []
    failures = []
    for file, outcome in zip(files, chain.from_iterable(runner.run(jobs, "Reading")), strict=True):
        if isinstance(outcome, FileContents) and predictions.FORMAT.name in outcome.formats and file not in paths:
            messages.warn(f"Skipped {file.name}: to score a table of predictions, name it with --outside or outside=.")
            continue
        if isinstance(outcome, FileContents):
            read.append((file, outcome))
            warn_of_omissions(outcome, messages)
            continue
        refusal = _naming(file, outcome)
        if len(files) > 1:
            messages.warn(f"Skipped {messages.explain(refusal)}")
        was_needed = file in paths and not isinstance(outcome, EmptyExportError)
        if isinstance(refusal, OpenQuestionError) or was_needed or len(files) == 1:
            failures.append(refusal)
    questions = [failure for failure in failures if isinstance(failure, OpenQuestionError)]
    failure = next(iter([*questions, *failures]), None)
    if files and not read:
        raise failure or UnreadableError("None of the files could be read.")
    return Opening(read, failure)


def warn_of_omissions(contents: FileContents, messages: Messages) -> None:
    for fault in contents.left_out.faults:
        messages.warn(f"{fault.source}: skipped {fault.where()}: {fault.reason}")
    for line in contents.left_out.unread_lines():
        messages.warn(f"{contents.name}: {line}")


def _batches(files: Sequence[Path]) -> Iterator[tuple[list[Path], float]]:
    """In order, each with roughly how long it takes. A large file is alone."""
    batch: list[Path] = []
    batch_s = 0.0
    for file in files:
        seconds = _seconds_for(file)
        if batch and batch_s + seconds > _SECONDS_A_BATCH:
            yield batch, batch_s
            batch, batch_s = [], 0.0
        batch.append(file)
        batch_s += seconds
    if batch:
        yield batch, batch_s


def _try_reading_all(files: Sequence[Path], answers: Answers) -> list[FileContents | GlucoscopeError]:
    return [_try_reading(file, answers) for file in files]


def _try_reading(file: Path, answers: Answers) -> FileContents | GlucoscopeError:
    try:
        return read_file(file, answers)
    except GlucoscopeError as refusal:
        return refusal


def _seconds_for(file: Path) -> float:
    size = file.stat().st_size if file.exists() else 0
    return _SECONDS_A_FILE + size / _BYTES_A_SECOND


def _naming(file: Path, refusal: GlucoscopeError) -> GlucoscopeError:
    if isinstance(refusal, OpenQuestionError):
        return OpenQuestionError(replace(refusal.question, text=f"{file.name}: {refusal.question.text}"))
    return UnreadableError(f"{file.name}: {refusal}")
