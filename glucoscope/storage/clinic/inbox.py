"""Files that patients sent from home. They are not even read until staff look, and enter no record until accepted."""

import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.message import Message
from glucoscope.folders import private
from glucoscope.storage.clinic.access_log import AccessLog, Action, Event
from glucoscope.storage.clinic.invitations import ClosedLinkError, Invitation, Invitations
from glucoscope.storage.imports import uploads
from glucoscope.storage.imports.batches import INBOX_PREFIX, Batch, Batches, Upload
from glucoscope.storage.imports.incoming import Group, ReadFile, groups_of
from glucoscope.storage.imports.recognising import Evidence, Match, Recogniser
from glucoscope.storage.queries import clean_file_name, clean_name
from glucoscope.storage.workspace import Workspace

MOST_FILES_A_SEND = 20


class BadChoiceError(GlucoscopeError):
    def __init__(self) -> None:
        super().__init__(Message("Choose between 1 and {most} files.", most=MOST_FILES_A_SEND))


@dataclass(frozen=True)
class Fit:
    """How some files that contradict nothing compare with the record of the patient whom they are for."""

    group: Group
    is_stored: bool  # the patient has these very files
    own: Match | None
    others: list[Match]


@dataclass(frozen=True)
class Inbox:
    workspace: Workspace

    @property
    def batches(self) -> Batches:
        return Batches(self.workspace, is_inbox=True)

    @property
    def invitations(self) -> Invitations:
        return Invitations(self.workspace.folder)

    def add_patient(self, name: str) -> str:
        with self.workspace.library.changing() as change:
            if namesake := change.named(clean_name(name)):
                raise GlucoscopeError(
                    Message("{name} is a patient already. Choose them from the list.", name=namesake.name)
                )
            return change.add_person(name)

    def invite(self, person_id: str, days: int) -> tuple[Invitation, str]:
        self._require_patient(person_id)
        return self.invitations.invite(person_id, days)

    def invitation_for(self, secret: str) -> Invitation:
        invitation = self.invitations.with_secret(secret)
        if not self.workspace.library.has_person(invitation.person_id):
            raise ClosedLinkError
        return invitation

    def receive(self, secret: str, files: Sequence[tuple[str, IO[bytes]]]) -> None:
        """The streams are of files that have arrived whole, so the lock is not held for long."""
        if not 1 <= len(files) <= MOST_FILES_A_SEND:
            raise BadChoiceError
        names = [clean_file_name(name) for name, _stream in files]
        batch_id = INBOX_PREFIX + secrets.token_hex(8)
        private(self.batches.root)
        with self.batches.locked():
            # Looked up under the lock, since the patient may have been deleted or merged while the files were sent.
            invitation = self.invitation_for(secret)
            self._log.add(Action.UPLOAD, invitation.person_id, batch_id, user="")
            with self.batches.editing(batch_id, create=True) as batch:
                batch.person_id = invitation.person_id
                batch.account = ""
                batch.uploads = [Upload(number, name) for number, name in enumerate(names)]
            for name, stream in files:
                self.batches.receive(batch_id, name, stream, None)
            with self.batches.editing(batch_id) as batch:
                batch.is_complete = True

    def fits(self, batch: Batch, files: Sequence[ReadFile]) -> list[Fit]:
        recogniser = Recogniser(self.workspace.parsed)
        fits = []
        with self.batches.locked():
            for group in groups_of(self.workspace.library, files):
                found = [] if group.is_study else recogniser.matches(group)
                matches = [match for match in found if match.evidence < Evidence.DAYS]
                own = next((match for match in matches if match.owner.id == batch.person_id), None)
                others = [match for match in matches if match is not own and match.evidence < Evidence.FILE_NAME]
                fits.append(Fit(group, batch.person_id in group.stored_under, own, others))
        return fits

    def accept(self, batch_id: str, person_id: str, owners: Mapping[str, str] = {}) -> Batch:
        """`person_id` is whom the files were shown to be for. With a question still open, they go on waiting."""
        with self._as_shown(batch_id, person_id):
            self._require_patient(person_id)
            self.batches.clear_good_news()
            if owners:
                batch = uploads.choose_owners(self.workspace, batch_id, owners, is_inbox=True)
            else:
                batch = uploads.go_on(self.workspace, batch_id, is_inbox=True)
            self._log.add_all(Event(Action.ACCEPT_UPLOAD, arrival.person_id, batch_id) for arrival in batch.arrivals)
            if batch.is_over and not batch.arrivals:  # everything was left out
                self._log.add(Action.REJECT_UPLOAD, person_id, batch_id)
        return batch

    def give(self, batch_id: str, person_id: str, other_id: str) -> None:
        """The files go on waiting, now for the other patient, with whose record they are compared afresh."""
        with self._as_shown(batch_id, person_id), self.batches.editing(batch_id) as batch:
            self._require_patient(other_id)
            self._log.add_all(Event(Action.CHANGE, one, batch_id) for one in (person_id, other_id))
            batch.person_id = other_id
            batch.owners.clear()
            batch.overruled.clear()

    def discard(self, batch_id: str, person_id: str, number: int | None = None) -> None:
        """One of its files, or all."""
        with self._as_shown(batch_id, person_id):
            self._log.add(Action.REJECT_UPLOAD, person_id, batch_id)
            if number is None or uploads.leave_out(self.workspace, batch_id, number).is_over:
                self.batches.discard(batch_id)

    @property
    def _log(self) -> AccessLog:
        return AccessLog(self.workspace.folder)

    @contextmanager
    def _as_shown(self, batch_id: str, person_id: str) -> Iterator[None]:
        """Of two people who act on the same files at once, the second is refused."""
        with self.batches.locked():
            batch = self.batches.get(batch_id)
            if batch.is_over or batch.person_id != person_id:
                raise GlucoscopeError(Message("Someone else has just dealt with these files. Reload the page."))
            yield

    def _require_patient(self, person_id: str) -> None:
        if not any(person.id == person_id and not person.is_study for person in self.workspace.library.people()):
            raise GlucoscopeError(Message("Choose a patient from the list."))
