"""Words about a clinic's accounts."""

import math

from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.storage.clinic.account_errors import LONGEST_NAME, SHORTEST_PASSWORD, AccountError, Problem

_SENTENCES = {
    Problem.BAD_NAME: N_("A user name has up to {longest} letters or digits, and no spaces. It may also have . - _ @"),
    Problem.NAME_TAKEN: N_("There is already an account with this name."),
    Problem.NO_SUCH_ACCOUNT: N_("There is no account with this name."),
    Problem.WEAK_PASSWORD: N_(
        "Choose a password of at least {shortest} characters that is hard to guess. Four unrelated words work well."
    ),
    Problem.PASSWORDS_DIFFER: N_("The two new passwords are not the same."),
    Problem.WRONG_PASSWORD: N_("This is not your current password."),
    Problem.WRONG_CODE: N_("This code is wrong or too old. Type the one that the app shows now."),
    Problem.LAST_ADMIN: N_("This is the only administrator. Make someone else an administrator first."),
    Problem.NOT_SIGNED_IN: N_("The user name, password or code is wrong."),
}


def refusal(error: AccountError) -> str:
    if error.problem is Problem.TOO_MANY_TRIES:
        return ngettext(
            "Too many wrong tries. Wait {n} minute, then try again.",
            "Too many wrong tries. Wait {n} minutes, then try again.",
            math.ceil(error.wait_s / 60),
        )
    return _(_SENTENCES[error.problem], longest=LONGEST_NAME, shortest=SHORTEST_PASSWORD)
