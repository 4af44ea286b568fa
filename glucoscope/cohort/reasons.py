"""Why a roster, a trial's windows or a comparison is refused. The comments name each one's facts."""

from enum import Enum, StrEnum, auto


class SkipReason(StrEnum):
    """Why a row is not used. Where none is left, it is the refusal, with the facts row and person."""

    TITLE = "title"
    TOO_MANY_CELLS = "cells"
    NO_PERSON = "nobody"
    UNKNOWN_PERSON = "unknown"
    AMBIGUOUS_PERSON = "ambiguous"
    NO_RECORD_NUMBER = "unnumbered"
    REPEAT = "repeat"
    NO_VISIT = "unnamed"
    NO_DATES = "missed"
    NOT_A_DATE = "date"
    REVERSED = "reversed"


class BadSheet(Enum):
    MISSING_COLUMN = auto()  # column, needed
    REPEATED_COLUMN = auto()  # row, column
    STRAY_QUOTE = auto()  # row
    NO_ROWS = auto()
    TOO_MANY_ROWS = auto()  # most
    REPEATED_PERSON = auto()  # row, other_row, person
    OPEN_DATE_ORDER = auto()  # text
    REPEATED_VISIT = auto()  # row, other_row, person, visit
    OVERLAP = auto()  # row, other_row, person
    TWO_ARMS = auto()  # row, other_row, person
    NO_START = auto()  # person, text
    NOT_A_ROSTER = auto()
    OPEN_BIRTH_DATE = auto()  # row, text
    SHORT_BIRTH_YEAR = auto()  # row, text
    NOT_A_BIRTH_DATE = auto()  # row, text
    LONG_DETAIL = auto()  # row, most
    TWO_PATIENTS = auto()  # row, person, other


class NoData(Enum):
    NO_FILES = auto()


class BadDetails(Enum):
    NO_NAME = auto()
    TOO_LONG = auto()  # most
    NOT_A_BIRTH_DATE = auto()
    NUMBER_TAKEN = auto()  # number, person
    CONTRADICTION = auto()  # first, second
    DELETED = auto()
    STALE_PLAN = auto()
    ROSTER_GONE = auto()


class NoComparison(Enum):
    UNKNOWN_VISIT = auto()  # visit, visits
    SAME_VISIT = auto()
    NO_ARM = auto()  # row, person
    ONE_ARM = auto()  # row, last_row, arm
    UNKNOWN_ARM = auto()  # arm, arms
    SMALL_ARM = auto()  # row, arm, needed
    UNKNOWN_COVARIATE = auto()  # covariate
    NO_COVARIATE = auto()  # row, person, covariate
    MIXED_COVARIATE = auto()  # row, covariate, text
    FEW_LEFT = auto()  # arm, people, needed
    NOT_ESTIMABLE = auto()


class BadManifest(Enum):
    NOT_A_MANIFEST = auto()
    MISSING_FILE = auto()  # file, person
    NO_FILE = auto()  # person
    OTHER_NUMBERS = auto()  # version
