"""The three ways to get people: from files or DataFrames, from the library, and from the demo."""

import os
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from glucoscope.api.keywords import TableOrPath
from glucoscope.api.messages import PYTHON, refuses_in_words
from glucoscope.api.opening import open_files, warn_of_omissions
from glucoscope.api.people import People
from glucoscope.core.errors import GlucoscopeError
from glucoscope.jobs.runner import Runner
from glucoscope.readers.answers import Answers
from glucoscope.readers.frames import read_frame
from glucoscope.storage.clinic.access_log import Action
from glucoscope.storage.workspace import LIBRARY, OPENED, SIMULATED, Entry, Workspace, open_in_place


@refuses_in_words
def read(
    *sources: TableOrPath | Sequence[TableOrPath],
    timezone: str = "",
    date_order: str = "",
    unit: str = "",
    columns: Mapping[str, str] | None = None,
    row_types: Mapping[str, str] | None = None,
    stream: str = "",
    ignore_exclusions: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> People:
    """Read files, zips, folders or DataFrames in place. Nothing is stored.

    Args:
        timezone: Where the person lives, for files in UTC, such as "Europe/London".
        date_order: "day-first" or "month-first", where a file does not say.
        unit: "mg/dL" or "mmol/L" ("s" or "ms" for response times), where a file does not say.
        columns: The column for each role, such as {"glucose": "bg"}.
        row_types: What each value of a type column means, such as {"BG": "meter"}.
        stream: The sensor to use where two overlap.
        ignore_exclusions: Also use the readings that were excluded on the Outliers page.
        jobs: How many processes to use. By default, all cores.
        scheduler: The address of a Dask cluster, which is then sent the readings.
    """
    given = [source for group in sources for source in (group if isinstance(group, list | tuple) else [group])]
    if not given:
        raise GlucoscopeError("Give read a path or a DataFrame. glucoscope.demo() has simulated people.")
    answers = Answers.of(
        timezone=timezone,
        date_order=date_order,
        unit=unit,
        columns=columns or {},
        row_types=row_types or {},
    )
    paths = [_path_of(source) for source in given if not isinstance(source, pd.DataFrame)]
    opening = open_files(paths, answers, Runner(jobs), PYTHON)
    if opening.failure:
        raise opening.failure
    files = list(opening.read)
    frames = [source for source in given if isinstance(source, pd.DataFrame)]
    for number, frame in enumerate(frames, start=1):
        name = "table" if len(frames) == 1 else f"table {number}"
        contents = read_frame(frame, answers, name)
        warn_of_omissions(contents, PYTHON)
        files.append((Path(name), contents))
    workspace = open_in_place(files)
    entries = entries_from(workspace, OPENED)
    return People(workspace, entries, Runner(jobs, scheduler), PYTHON, ignore_exclusions, stream)


def library(
    *names: str,
    stream: str = "",
    ignore_exclusions: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
) -> People:
    """These people of the library, or everyone in it, with their exclusions and targets. The keywords are `read`'s."""
    workspace = open_in_place()
    entries = entries_named(workspace, names) if names else library_entries(workspace)
    without_files = [] if names else patients_without_files(workspace)
    return People(workspace, entries, Runner(jobs, scheduler), PYTHON, ignore_exclusions, stream, without_files)


def demo() -> People:
    """The simulated people and the simulated response-time study."""
    workspace = open_in_place()
    return People(workspace, entries_from(workspace, SIMULATED), Runner(), PYTHON)


def entries_from(workspace: Workspace, origin: str) -> list[Entry]:
    return [entry for entry in workspace.entries() if entry.origin == origin]


def library_entries(workspace: Workspace) -> list[Entry]:
    entries = entries_from(workspace, LIBRARY)
    if not entries and not patients_without_files(workspace):
        raise GlucoscopeError("The library is empty. Add files on the Data page, or with `glucoscope import`.")
    workspace.library.access_log.add(Action.LIST)
    return entries


def patients_without_files(workspace: Workspace) -> list[Entry]:
    return [entry for entry in workspace.all_entries() if not entry.has_files and not entry.is_study]


def entries_named(workspace: Workspace, names: Sequence[str]) -> list[Entry]:
    entries = []
    for name in names:
        entry = workspace.named(name)
        if entry is None:
            raise GlucoscopeError(f"Nobody in the library is called “{name}”.")
        entries.append(entry)
    return entries


def _path_of(source: object) -> Path:
    if not isinstance(source, str | os.PathLike):
        raise GlucoscopeError(f"read takes paths and DataFrames, not {type(source).__name__}.")
    return Path(source).expanduser()
