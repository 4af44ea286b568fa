"""Why a roster, a trial's windows or a comparison is refused. The comments name each one's facts."""

from enum import Enum, auto


class BadSheet(Enum):
    NOT_A_TABLE = auto()
    MISSING_COLUMN = auto()  # column, needed
    REPEATED_COLUMN = auto()  # column
    NO_ROWS = auto()
    TOO_MANY_CELLS = auto()  # row
    EMPTY_CELL = auto()  # row, column
    UNKNOWN_PERSON = auto()  # row, person
    AMBIGUOUS_PERSON = auto()  # row, person
    REPEATED_PERSON = auto()  # row, other_row, person
    NOT_A_DATE = auto()  # row, column, text
    REVERSED = auto()  # row
    REPEATED_VISIT = auto()  # row, other_row, person, visit
    OVERLAP = auto()  # row, other_row, person
    TWO_ARMS = auto()  # row, other_row, person
    NO_START = auto()  # person, text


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
