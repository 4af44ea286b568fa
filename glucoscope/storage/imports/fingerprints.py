"""What the index keeps of each file, so that a new one is compared with everyone without opening them."""

import hmac
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum, auto
from typing import NamedTuple

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import DOSE_KINDS, GLUCOSE_KINDS, Kind
from glucoscope.core.record import happenings
from glucoscope.core.rows import is_one_of
from glucoscope.readers.contents import Subject
from glucoscope.readers.identity import Identity, file_name_key, identities_in
from glucoscope.storage.parsed import ParsedFiles
from glucoscope.storage.queries import StoredFile

LEVELS = 4096  # a reading, a dose or a meal is one number: its minute times this, plus its level

_SAME_WITHIN = 1  # level: the same reading exported in the other unit, or the same dose rounded
_LEVELS_A_UNIT = 20
_FIRST_CARB_LEVEL = LEVELS // 2
# Two stretches that overlap in part always share an end of each, so both ends are kept whole.
_SAMPLED_AT_EACH_END = 10
_SAMPLED_BETWEEN = 60
_STORED_TYPE = "<i8"
_HASH_CHARACTERS = 16


class Label(StrEnum):
    SERIAL = auto()
    NAME = auto()
    FILE_NAME = auto()
    EXPORT = auto()  # shared by the parts of one export
    NAMED_FORMAT = auto()  # the format of a file that names its person


@dataclass(frozen=True)
class Fingerprint:
    first_minute: int = 0
    last_minute: int = -1
    readings: bytes = b""
    entries: bytes = b""
    labels: str = ""

    @classmethod
    def of(cls, subjects: Sequence[Subject], hashes: Iterable[str]) -> "Fingerprint":
        return cls.of_numbers(subjects, readings_in(subjects), entries_in(subjects), hashes)

    @classmethod
    def of_numbers(
        cls, subjects: Sequence[Subject], readings: Array, entries: Array, hashes: Iterable[str]
    ) -> "Fingerprint":
        times = [happenings(subject.rows) for subject in subjects if not subject.is_study and len(subject.rows)]
        if not times:
            return cls()
        minutes = _minutes(np.concatenate(times))
        samples = (_sample(readings), _sample(entries))
        return cls(int(minutes.min()), int(minutes.max()), *samples, " ".join(sorted(hashes)))


def readings_in(subjects: Iterable[Subject]) -> Array:
    """Each distinct reading as one number, in order of time."""
    return _numbers(subjects, GLUCOSE_KINDS, 1, range(LEVELS))


def entries_in(subjects: Sequence[Subject]) -> Array:
    """The same for doses and carbs."""
    doses = _numbers(subjects, DOSE_KINDS, _LEVELS_A_UNIT, range(_FIRST_CARB_LEVEL))
    return np.union1d(doses, _numbers(subjects, [Kind.CARBS], 1, range(_FIRST_CARB_LEVEL, LEVELS)))


class Ranges(NamedTuple):
    """Both ends count."""

    lowest: Array
    highest: Array


def same_as(numbers: Array) -> Ranges:
    return Ranges(numbers - _SAME_WITHIN, numbers + _SAME_WITHIN)


def same_minute_as(numbers: Array) -> Ranges:
    start = numbers // LEVELS * LEVELS
    return Ranges(start, start + LEVELS - 1)


def are_among(numbers: Array, known: Array) -> Array:
    """`known` is in order."""
    return _any_between(known, *same_as(numbers))


def share_a_minute(numbers: Array, known: Array) -> Array:
    return _any_between(known, *same_minute_as(numbers))


def numbers_in(sample: bytes) -> Array:
    return np.frombuffer(sample, _STORED_TYPE)


def hashes_of(salt: bytes, file_name: str, subject: Subject, identity: Identity) -> dict[str, Label]:
    """Salted, so that the index holds no name or serial of a file, and two libraries cannot be compared."""
    is_named_by_the_file = not subject.key
    texts = {
        Label.SERIAL: identity.serials,
        Label.NAME: identity.names,
        Label.FILE_NAME: [file_name_key(file_name if is_named_by_the_file else subject.name)],
        Label.EXPORT: [subject.belongs_to if is_named_by_the_file else ""],
        Label.NAMED_FORMAT: [subject.route if identity.names else ""],
    }
    return {
        hmac.new(salt, ascii((label.value, text)).encode(), "sha256").hexdigest()[:_HASH_CHARACTERS]: label
        for label, own_texts in texts.items()
        for text in own_texts
        if text
    }


def stored_fingerprints(parsed: ParsedFiles) -> list[tuple[str, Fingerprint]]:
    """With the id of each one's person. Files from an earlier release, and those that changed, get theirs now."""
    _add_missing(parsed)
    return [(person_id, Fingerprint(*columns)) for person_id, *columns in parsed.library.fingerprints()]


def _add_missing(parsed: ParsedFiles) -> None:
    salt = parsed.library.salt()
    made = {file: _fingerprint_of(parsed, file, salt) for file in parsed.library.files_without_fingerprint()}
    if not made:
        return
    with parsed.library.changing() as change:
        for file, fingerprint in made.items():
            if change.file(file.id) == file:
                change.save_fingerprint(file.id, asdict(fingerprint))


def _fingerprint_of(parsed: ParsedFiles, file: StoredFile, salt: bytes) -> Fingerprint:
    try:
        contents, subject = parsed.read(file)
    except GlucoscopeError:  # its receipt says what is wrong with it
        return Fingerprint()
    identity = identities_in(parsed.library.originals.path(file.original), contents)[subject.key]
    return Fingerprint.of([subject], hashes_of(salt, file.name, subject, identity))


def _numbers(subjects: Iterable[Subject], kinds: Sequence[str], scale: int, levels: range) -> Array:
    numbers = [np.empty(0, np.int64)]
    for subject in subjects:
        if not subject.is_study and (wanted := is_one_of(subject.rows.kind, *kinds)).any():
            values = subject.rows.value.to_numpy()
            wanted &= ~np.isnan(values)
            level = np.clip(levels.start + np.round(scale * values[wanted]), levels.start, levels[-1])
            numbers.append(_minutes(subject.rows.time.to_numpy()[wanted]) * LEVELS + level.astype(np.int64))
    return _distinct(np.concatenate(numbers))


def _distinct(numbers: Array) -> Array:
    """In order. `np.unique` hashes, which is twenty times slower on numbers that are in order already."""
    ordered = np.sort(numbers, kind="stable")
    return np.concatenate([ordered[:1], ordered[1:][np.diff(ordered) > 0]])


def _minutes(times: Array) -> Array:
    return times.astype("datetime64[m]").astype(np.int64)


def _sample(numbers: Array) -> bytes:
    step = len(numbers) // _SAMPLED_BETWEEN + 1
    parts = (numbers[:_SAMPLED_AT_EACH_END], numbers[::step], numbers[-_SAMPLED_AT_EACH_END:])
    return _distinct(np.concatenate(parts)).astype(_STORED_TYPE).tobytes()


def _any_between(known: Array, lowest: Array, highest: Array) -> Array:
    return np.searchsorted(known, lowest) < np.searchsorted(known, highest, "right")
