"""Why a question about a study has no answer."""

from enum import Enum, auto


class NoStudyAnswer(Enum):
    NO_SUCH_PARTICIPANT = auto()
    NO_SCORES = auto()
    FEW_PEOPLE = auto()  # needed
