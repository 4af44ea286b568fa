"""All that a trial's numbers rest on, written so that one command can give them again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.cohort.members import Member
from glucoscope.cohort.reasons import BadManifest
from glucoscope.cohort.trial.comparison import Analysis, Comparison
from glucoscope.cohort.trial.endpoints import Sufficiency
from glucoscope.cohort.trial.plan import Plan
from glucoscope.cohort.trial.trial import run_trial
from glucoscope.cohort.trial.windows import by_person, windows_in_table, windows_table
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Exclusion, Person
from glucoscope.core.record import Record
from glucoscope.jobs.job import RunsJobs
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.files import read_stored, stored_subject
from glucoscope.readers.paths import assemble
from glucoscope.storage.migrations.version_1 import Version1Original
from glucoscope.storage.originals import digest_of
from glucoscope.storage.queries import given, stretches_from, stretches_to_text
from glucoscope.storage.workspace import LIBRARY, OPENED, Entry, Workspace

_LABELS = ["endpoint", "part", "arm"]
_RESULTS = [*_LABELS, "difference", "low95", "high95", "p"]
_TOLERANCE = 1e-6


def manifest_of(workspace: Workspace, members: Sequence[Member], comparison: Comparison) -> dict[str, Any]:
    trial = comparison.trial
    in_trial = by_person(trial.windows)
    return {
        "glucoscope_version": version("glucoscope"),
        "plan": asdict(comparison.plan),
        "analysis": comparison.analysis.value,
        "sufficiency": asdict(trial.rule),
        "people": described_people(workspace, [member for member in members if member.id in in_trial]),
        "windows": windows_table(trial.windows).astype(str).to_dict("records"),
        "results": json.loads(comparison.table()[_RESULTS].to_json(orient="records", double_precision=12)),
    }


def described_people(workspace: Workspace, members: Sequence[Member]) -> list[dict[str, Any]]:
    entries = {entry.id: entry for entry in workspace.entries()}
    digests: dict[Path, str] = {}
    return [_about(member.load()) | _origin(workspace, entries[member.id], digests) for member in members]


def people_again(described: Sequence[Mapping[str, Any]], workspace: Workspace, files: Sequence[Path]) -> list[Person]:
    """Each file is found by its hash, among these or in the library. Today's exclusions and settings play no part."""
    finder = _Finder(workspace, {digest_of(file): file for file in files}, {})
    return [_person(each, finder) for each in described]


def as_json(manifest: Mapping[str, Any]) -> str:
    return json.dumps(manifest, indent=1, ensure_ascii=False)


@dataclass(frozen=True)
class Reproduction:
    table: pd.DataFrame
    is_the_same: bool
    version: str  # that wrote the manifest


def reproduce(content: bytes, workspace: Workspace, files: Sequence[Path], runner: RunsJobs) -> Reproduction:
    try:
        manifest = json.loads(content)
        members = [Member.of(person) for person in people_again(manifest["people"], workspace, files)]
        windows = windows_in_table(manifest["windows"])
        if set(by_person(windows)) != {member.id for member in members}:
            raise Unavailable(BadManifest.NOT_A_MANIFEST)
        plan = Plan(**manifest["plan"])
        rule = Sufficiency(**manifest["sufficiency"])
        analysis = Analysis(manifest["analysis"])
        expected = pd.DataFrame(manifest["results"])[_RESULTS]
        written_by = manifest["glucoscope_version"]
    except (ValueError, KeyError, TypeError):
        raise Unavailable(BadManifest.NOT_A_MANIFEST) from None
    table = Comparison(run_trial(members, windows, rule, runner), plan, analysis).table()
    return Reproduction(table, are_the_same(table[_RESULTS], expected, _LABELS), written_by)


@dataclass(frozen=True)
class _Finder:
    workspace: Workspace
    paths: dict[str, Path]  # by hash
    read: dict[tuple[Path, Answers], FileContents]

    def subject(self, file: Mapping[str, Any], person: str) -> Subject:
        path = self._path(file, person)
        stored_answers = dict(file["answers"])
        is_of_version_1 = stored_answers.pop("settled", False)
        answers = Answers(**stored_answers)
        key = file["subject"]
        if is_of_version_1:
            original = Version1Original(path, file["name"], answers)
            answers, key = original.answers, original.key_today(key)
        if (path, answers) not in self.read:
            self.read[path, answers] = read_stored(path, answers, file["name"])
        return stored_subject(self.read[path, answers], key)

    def _path(self, file: Mapping[str, Any], person: str) -> Path:
        digest = file["sha256"]
        library = self.workspace.library
        if digest in self.paths:
            return self.paths[digest]
        if library.has_original(digest) and library.originals.is_whole(digest):
            stored = library.files_of_subject(digest, file["subject"]) or library.files_of_original(digest)
            library.access_log.add_command_export(one.person_id for one in stored)
            return library.originals.path(digest)
        raise Unavailable(BadManifest.MISSING_FILE, file=file["name"], person=person)


def _about(person: Person) -> dict[str, Any]:
    exclusions = [
        {
            "label": exclusion.label,
            "note": exclusion.note,
            "stretches": json.loads(stretches_to_text(exclusion.stretches)),
        }
        for exclusion in person.exclusions
    ]
    return {"person": person.name, "stream": person.stream, "exclusions": exclusions}


def _origin(workspace: Workspace, entry: Entry, digests: dict[Path, str]) -> dict[str, Any]:
    if entry.origin == LIBRARY:
        stored = workspace.library.files(entry.id)
        return {"files": [_file(file.name, file.original, file.subject, file.answers) for file in stored]}
    if entry.origin != OPENED:
        return {"simulated": entry.id}
    opened = next(opened for opened in workspace.opened if opened.id == entry.id)
    files = []
    for path, (contents, subject) in zip(opened.paths, opened.files, strict=True):
        if not path.is_file():
            raise Unavailable(BadManifest.NO_FILE, person=entry.name)
        if path not in digests:
            digests[path] = digest_of(path)
        files.append(_file(contents.name, digests[path], subject.key, contents.answers))
    return {"files": files}


def _file(name: str, digest: str, subject: str, answers: Answers) -> dict[str, Any]:
    return {"name": name, "sha256": digest, "subject": subject, "answers": given(answers)}


def _person(described: Mapping[str, Any], finder: _Finder) -> Person:
    name = described["person"]
    if "simulated" in described:
        record = finder.workspace.data(finder.workspace.entry(described["simulated"]))
    else:
        record = assemble(name, [finder.subject(file, name) for file in described["files"]])
    if not isinstance(record, Record):
        raise Unavailable(BadManifest.NOT_A_MANIFEST)
    exclusions = tuple(
        Exclusion(
            str(number), exclusion["label"], exclusion["note"], stretches_from(json.dumps(exclusion["stretches"]))
        )
        for number, exclusion in enumerate(described["exclusions"])
    )
    return Person(name, name, record, exclusions, stream=described["stream"])


def are_the_same(results: pd.DataFrame, expected: pd.DataFrame, labels: list[str]) -> bool:
    if results[labels].to_numpy().tolist() != expected[labels].to_numpy().tolist():
        return False
    numbers = results.drop(columns=labels).to_numpy(float)
    expected_numbers = expected.drop(columns=labels).to_numpy(float)
    return np.allclose(numbers, expected_numbers, rtol=_TOLERANCE, atol=_TOLERANCE, equal_nan=True)
