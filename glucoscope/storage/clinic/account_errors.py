"""Why a sign-in, or a change to an account, is refused."""

from enum import Enum, auto

from glucoscope.core.errors import GlucoscopeError

SHORTEST_PASSWORD = 12
LONGEST_NAME = 40


class Problem(Enum):
    BAD_NAME = auto()
    NAME_TAKEN = auto()
    NO_SUCH_ACCOUNT = auto()
    WEAK_PASSWORD = auto()
    PASSWORDS_DIFFER = auto()
    WRONG_PASSWORD = auto()
    WRONG_CODE = auto()
    LAST_ADMIN = auto()
    NOT_SIGNED_IN = auto()
    TOO_MANY_TRIES = auto()


class AccountError(GlucoscopeError):
    def __init__(self, problem: Problem, wait_s: float = 0) -> None:
        super().__init__(problem.name)
        self.problem = problem
        self.wait_s = wait_s
