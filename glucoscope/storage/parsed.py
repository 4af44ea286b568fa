"""What stored files hold. Each new version reads the originals again, so nothing depends on how an old one did."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from glucoscope.core.errors import UnreadableError
from glucoscope.core.language.message import Message
from glucoscope.core.rows import join_rows
from glucoscope.jobs.caching import ResultCache
from glucoscope.jobs.disk import Disk
from glucoscope.readers.answers import Answers
from glucoscope.readers.contents import FileContents, Subject
from glucoscope.readers.files import read_stored, stored_subject
from glucoscope.readers.left_out import LeftOut
from glucoscope.storage.library import Library
from glucoscope.storage.queries import StoredFile, given

Part = tuple[FileContents, Subject]  # a file, and one person in it

_SITE_FORMAT = "Nightscout"


class DamagedOriginalError(UnreadableError):
    """The stored copy is not the file that was added."""


@dataclass(frozen=True)
class ParsedFiles:
    """Cached by original and not by person, so that a file of many people is parsed once."""

    library: Library

    @property
    def caches(self) -> Path:
        return self.library.folder.parent / "cache"

    def read(self, file: StoredFile) -> Part:
        contents, subject = self._cache(file.original).recall_all([_key(file), _key(file, file.subject)])
        if contents is None or subject is None:
            contents = self.parse(file)
            subject = stored_subject(contents, file.subject)
            self.keep(file, replace(contents, subjects=[*contents.subjects, subject]))
        return replace(contents, subjects=[subject]), subject

    def read_source(self, source: Sequence[StoredFile]) -> Part:
        """A site's parts become one source, or two like doses on either side of a part's edge would count once."""
        if not source[0].site:
            return self.read(source[0])
        left_out = LeftOut()
        subjects = []
        for contents, subject in map(self.read, source):
            left_out.absorb(contents.left_out)
            subjects.append(subject)
        name = source[0].source_name
        joined = Subject("", name, join_rows(subject.rows for subject in subjects), route=_SITE_FORMAT)
        contents = FileContents(name, [_SITE_FORMAT], [joined], left_out, source[0].answers, frozenset({"timezone"}))
        return contents, joined

    def parse(self, file: StoredFile, read: Callable[[Path, Answers, str], FileContents] = read_stored) -> FileContents:
        self.check(file)
        path = self.library.originals.path(file.original)
        return _parse_site_part(path, file) if file.site else read(path, file.answers, file.name)

    def check(self, file: StoredFile) -> None:
        if not self.library.originals.is_whole(file.original):
            raise DamagedOriginalError(_damage_to(file))

    def keep(self, file: StoredFile, contents: FileContents) -> None:
        subjects = {_key(file, subject.key): subject for subject in contents.subjects}
        self._cache(file.original).keep_all({**subjects, _key(file): replace(contents, subjects=[])})

    def folder(self, digest: str) -> Path:
        return self.caches / f"f{digest[:24]}"

    def _cache(self, digest: str) -> ResultCache:
        is_wanted = partial(self.library.has_original, digest)
        return ResultCache.on(Disk(self.folder(digest), is_wanted, self.library.space.has_room))


def sources_of(files: Sequence[StoredFile]) -> list[list[StoredFile]]:
    """Each file on its own, and all the parts of a site together."""
    sources: dict[str, list[StoredFile]] = {}
    for file in files:
        sources.setdefault(file.site or file.id, []).append(file)
    return list(sources.values())


def _damage_to(file: StoredFile) -> Message:
    if file.site:
        return Message(
            "The stored copy of {file} is damaged or missing. Connect the site again to repair it.",
            file=file.source_name,
        )
    return Message("The stored copy of {file} is damaged or missing. Add the file again to repair it.", file=file.name)


def _parse_site_part(path: Path, file: StoredFile) -> FileContents:
    """A stretch in which a site has nothing that we use must not keep the others from being read."""
    try:
        contents = read_stored(path, file.answers, file.name)
    except UnreadableError as error:
        contents = FileContents(file.name)
        collection = file.site_part.split(":")[1]
        contents.left_out.remark(
            Message(
                "Some of the site's “{collection}” records were not read. {cause}",
                collection=collection,
                cause=error.message,
            )
        )
    rows = join_rows(subject.rows for subject in contents.subjects)
    return replace(contents, subjects=[Subject(file.subject, file.name, rows)])


def _key(file: StoredFile, subject: str | None = None) -> str:
    return ascii((file.name, given(file.answers), subject))
