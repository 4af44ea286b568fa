"""Writing a pseudonymised cohort into one folder, and its key somewhere else."""

import secrets
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from glucoscope.api.selection import Selection
from glucoscope.cohort.pseudonymising import Removed, new_ids, pseudonymised
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.person import Person
from glucoscope.folders import erase, replacing
from glucoscope.presentation.reports.shared_set import dictionary, removals
from glucoscope.readers.export import to_csv
from glucoscope.readers.tables.archives import DICTIONARY_NAME, REMOVED_NAME

_KEY_COLUMNS = ["person", "id", "shift_days"]


def share(people: Selection, folder: Path, key_path: Path) -> pd.DataFrame:
    """Gives the key. If anything fails, nothing is left behind."""
    check_places(folder, key_path)
    everyone = people.people
    is_new = not folder.exists()
    folder.mkdir(parents=True, exist_ok=True)
    try:
        key = _write_tables(everyone, folder)
        with replacing(key_path) as file:
            file.write(to_csv(key).encode())
    except BaseException:
        for written in [folder] if is_new else list(folder.iterdir()):
            erase(written)
        raise
    return key


def check_places(folder: Path, key_path: Path) -> None:
    if key_path.resolve().is_relative_to(folder.resolve()):
        raise GlucoscopeError("The key names everyone, so it cannot be inside the folder that you share.")
    if key_path.exists():
        raise GlucoscopeError(f"{key_path} exists, and may be the only key to an earlier set. Choose another name.")
    if not key_path.parent.is_dir():
        raise GlucoscopeError(f"There is no folder {key_path.parent} for the key.")
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise GlucoscopeError(f"{folder} is not an empty folder. Choose a new one, so that nothing else is shared.")


def _write_tables(people: Sequence[Person], folder: Path) -> pd.DataFrame:
    """In a random order, since even the files' times would tell who came first."""
    shuffled = secrets.SystemRandom().sample(people, len(people))
    removed: Counter[Removed] = Counter()
    kinds: set[str] = set()
    key = []
    for person, new_id in zip(shuffled, new_ids(len(people)), strict=True):
        shared = pseudonymised(person, new_id)
        (folder / f"{new_id}.csv").write_bytes(to_csv(shared.table).encode())
        removed += shared.removed
        kinds.update(shared.table.kind.unique())
        key.append((person.name, new_id, shared.shift_days))
    (folder / DICTIONARY_NAME).write_bytes(dictionary(kinds).encode())
    (folder / REMOVED_NAME).write_bytes(removals(removed).encode())
    return pd.DataFrame(sorted(key), columns=_KEY_COLUMNS)
