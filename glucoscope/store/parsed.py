"""What stored files hold. Each new version reads the originals again, so nothing depends on how an old one did."""

from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from glucoscope.model.errors import UnreadableError
from glucoscope.readers.files import FileContents, Subject, read_file
from glucoscope.store.cache import Disk, ResultCache
from glucoscope.store.library import Library
from glucoscope.store.queries import StoredFile, given

Part = tuple[FileContents, Subject]  # a file, and one person in it


class DamagedOriginalError(UnreadableError):
    """The stored copy is not the file that was added."""


@dataclass(frozen=True)
class ParsedFiles:
    """Cached by original and not by person, so that a file of many people is parsed once."""

    library: Library
    caches: Path

    def read(self, file: StoredFile) -> Part:
        cache = self._cache(file.original)
        contents = cache.recall(_key(file))
        subject = cache.recall(_key(file, file.subject))
        if contents is None or subject is None:
            contents = self.parse(file)
            self.keep(file, contents)
            subject = subject_in(contents, file)
        return replace(contents, subjects=[subject]), subject

    def parse(self, file: StoredFile) -> FileContents:
        self.check(file)
        return read_file(self.library.originals.path(file.original), file.answers, file.name)

    def check(self, file: StoredFile) -> None:
        if not self.library.originals.is_whole(file.original):
            raise DamagedOriginalError(
                f"The stored copy of {file.name} is damaged or missing. Add the file again to mend it."
            )

    def keep(self, file: StoredFile, contents: FileContents) -> None:
        subjects = {_key(file, subject.key): subject for subject in contents.subjects}
        self._cache(file.original).keep_all({**subjects, _key(file): replace(contents, subjects=[])})

    def folder(self, digest: str) -> Path:
        return self.caches / f"f{digest[:24]}"

    def _cache(self, digest: str) -> ResultCache:
        return ResultCache.on(Disk(self.folder(digest), partial(self.library.has_original, digest), self.library.space))


def subject_in(contents: FileContents, file: StoredFile) -> Subject:
    for subject in contents.subjects:
        if subject.key == file.subject:
            return subject
    raise UnreadableError(f"{file.name} no longer holds this person. Add the file again.")


def _key(file: StoredFile, subject: str | None = None) -> str:
    return ascii((file.name, given(file.answers), subject))
