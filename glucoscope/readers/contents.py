"""What reading a file gives."""

import re
from dataclasses import dataclass, field
from pathlib import PurePosixPath

import pandas as pd

from glucoscope.readers.answers import Answers
from glucoscope.readers.left_out import LeftOut

_ENDINGS = re.compile(r"(\.(csv|tsv|txt|dat|json|xml|xlsx?|zip|gz))+$", re.IGNORECASE)


@dataclass(frozen=True)
class Subject:
    """One person's rows, or one study's trials, in one file."""

    key: str  # tells it from the others in the file; empty where the file is about one unnamed person
    name: str
    rows: pd.DataFrame
    is_study: bool = False
    # Files with the same non-empty value are about one person: they name them, or are parts of one export.
    belongs_to: str = ""
    route: str = ""  # the format's name


@dataclass
class FileContents:
    name: str
    formats: list[str] = field(default_factory=list)
    subjects: list[Subject] = field(default_factory=list)
    left_out: LeftOut = field(default_factory=LeftOut)
    answers: Answers = field(default_factory=Answers)  # that it was read with
    used: frozenset[str] = frozenset()  # the fields of Answers that decided something


def without_endings(path: str) -> str:
    return _ENDINGS.sub("", path)


def stem(path: str) -> str:
    return without_endings(PurePosixPath(path).name) or "Unnamed"
