"""glucoscope triage, endpoints, compare and reproduce"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any

from glucoscope.api.opening import files_to_read
from glucoscope.api.people import People
from glucoscope.api.reading import entries_from
from glucoscope.api.trial import check_suffix
from glucoscope.cli.console import CsvWriter, warn, with_progress
from glucoscope.cli.sources import Source
from glucoscope.cohort.reasons import BadManifest
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.jobs.runner import Runner
from glucoscope.storage.manifest import reproduce
from glucoscope.storage.workspace import LIBRARY, open_in_place


@dataclass
class CohortSource(Source):
    whole_library: bool = False

    @cached_property
    def cohort(self) -> People:
        if not self.whole_library:
            return self.everyone
        if self.paths or self.names:
            raise GlucoscopeError("--library takes the place of any PATH or --person.")
        entries = entries_from(self.workspace, LIBRARY)
        if not entries:
            raise GlucoscopeError("The library is empty. Add files on the Data page, or with `glucoscope import`.")
        return replace(self.everyone, entries=entries)


def triage(source: CohortSource, as_of: datetime | None, days: int, roster: Path | None, reports: Path | None) -> None:
    source.refuse_to_overwrite(reports, *([roster] if roster else []))
    CsvWriter().write(source.cohort.triage(as_of, days, roster))
    if reports:
        reports.write_bytes(source.cohort.reports(as_of, days))
    source.finish()


def endpoints(source: CohortSource, windows: Path | None, least_days: int, least_wear: float) -> None:
    source.finish()  # a trial that lacks one of its files would mislead
    CsvWriter().write(source.cohort.endpoints(windows, least_days, least_wear))


def compare(
    source: CohortSource, windows: Path, plan: Mapping[str, Any], outputs: Sequence[Path], show_in: str
) -> None:
    for output in outputs:
        check_suffix(output)
        source.refuse_to_overwrite(output, windows)
    source.finish()
    compared = source.cohort.compare(windows, **plan)
    CsvWriter().write(compared.table())
    for output in outputs:
        compared.save(output, show_in)


def reproduce_comparison(manifest: Path, paths: Sequence[Path]) -> None:
    again = reproduce(manifest.read_bytes(), open_in_place(), files_to_read(paths), Runner(progress=with_progress))
    CsvWriter().write(again.table)
    if not again.is_the_same:
        raise Unavailable(BadManifest.OTHER_NUMBERS, version=again.version)
    warn("The numbers are the same as in the manifest.")
