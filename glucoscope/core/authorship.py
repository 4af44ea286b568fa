"""Who stored something, and when."""

from typing import NamedTuple


class Authorship(NamedTuple):
    """Outside a clinic there is no author. What an earlier release stored has no time, or only its day."""

    author: str = ""  # an account's name
    written_at: str = ""  # ISO 8601, in UTC


UNKNOWN_AUTHORSHIP = Authorship()
