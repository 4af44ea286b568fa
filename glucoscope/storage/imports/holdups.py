"""What keeps a person's newest data from arriving, from their site or their watched folder."""

from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum, auto

from filelock import Timeout

from glucoscope.storage.imports.batches import Batch, Batches, State
from glucoscope.storage.imports.watching import watched_folders
from glucoscope.storage.sites.connection import Progress, connection_of
from glucoscope.storage.workspace import Workspace

_LONGEST_WAIT_S = 0.2


class SiteHoldup(StrEnum):
    REFUSED = auto()
    PAUSED = auto()
    FAILING = auto()


@dataclass(frozen=True)
class Holdups:
    site: SiteHoldup | None = None
    refreshed_at: float = field(default=0, repr=False)
    waiting_files: tuple[str, ...] = ()
    refused_files: tuple[str, ...] = ()  # from the watched folder, until that news is dismissed
    is_folder_missing: bool = False


def holdups_of(workspace: Workspace, person_id: str) -> Holdups:
    connection = connection_of(workspace.library, person_id)
    progress = connection.progress if connection else Progress()
    folders = [folder.path for folder in watched_folders(workspace.library) if folder.person_id == person_id]
    batches = _batches_for(workspace, person_id)
    return Holdups(
        site=_site_holdup(progress),
        refreshed_at=progress.succeeded_at,
        waiting_files=_names(batches, State.WAITING),
        refused_files=_names([batch for batch in batches if batch.is_watched], State.REFUSED),
        is_folder_missing=not all(folder.is_dir() for folder in folders),
    )


def _site_holdup(progress: Progress) -> SiteHoldup | None:
    if progress.is_refused:
        return SiteHoldup.REFUSED
    if progress.is_paused:
        return SiteHoldup.PAUSED
    return SiteHoldup.FAILING if progress.problem else None


def _batches_for(workspace: Workspace, person_id: str) -> list[Batch]:
    """Empty while files are being added, for which a page should not have to wait."""
    batches = Batches(workspace)
    with suppress(Timeout), batches.locked(_LONGEST_WAIT_S):
        return [batch for batch in batches.own() if batch.person_id == person_id and batch.is_complete]
    return []


def _names(batches: list[Batch], state: State) -> tuple[str, ...]:
    return tuple(upload.name for batch in batches for upload in batch.in_state(state))
