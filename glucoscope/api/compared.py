"""A trial's arms against each other, and the files that record it."""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from glucoscope.api.keywords import PARTS, member_of
from glucoscope.api.messages import refuses_in_words
from glucoscope.api.selection import Selection
from glucoscope.cohort.trial.comparison import Comparison
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.reports.trial import paper, workbook
from glucoscope.storage.manifest import as_json, manifest_of

SAVED_AS = (".xlsx", ".html", ".json")


@dataclass(frozen=True, repr=False)
class Compared:
    """What `People.compare` gives. Glucose is in mg/dL."""

    people: Selection
    comparison: Comparison

    def __repr__(self) -> str:
        return f"<Compared: {words.compared(self.comparison)}>"

    def table(self) -> pd.DataFrame:
        """Each endpoint's adjusted difference from the reference arm, with each arm's figures."""
        return self.comparison.table()

    def sensitivity(self) -> pd.DataFrame:
        """The table three times: as planned, without the exclusions, and without the wear rule."""
        return self.comparison.sensitivity()

    def goals(self) -> pd.DataFrame:
        """How many people in each arm met each goal."""
        return pd.concat([self.comparison.goals(part) for part in PARTS], ignore_index=True)

    def left_out(self) -> pd.DataFrame:
        """Who was not compared, and why."""
        return self.comparison.left_out.reset_index(drop=True)

    @refuses_in_words
    def save(self, path: str | os.PathLike[str], show_in: str = Unit.MGDL.value) -> None:
        """A workbook (.xlsx), a page for a paper (.html, in the unit `show_in`) or the manifest (.json)."""
        file = Path(path)
        check_suffix(file)
        suffix = file.suffix.lower()
        if suffix == ".xlsx":
            content = workbook(self.comparison, self._manifest)
        elif suffix == ".html":
            unit = member_of(Unit, show_in, "show_in")
            content = paper(self.comparison, self._manifest, unit).encode()
        else:
            content = as_json(self._manifest).encode()
        file.write_bytes(content)

    @cached_property
    def _manifest(self) -> dict[str, Any]:
        return manifest_of(self.people.workspace, self.people.cohort.members, self.comparison)


def check_suffix(file: Path) -> None:
    if file.suffix.lower() not in SAVED_AS:
        raise GlucoscopeError(f"{file.name}: a comparison is saved as one of: {', '.join(SAVED_AS)}.")
