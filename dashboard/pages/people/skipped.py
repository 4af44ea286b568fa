"""The rows that an uploaded table lost. The address holds their numbers and reasons, and no names."""

import re
from collections.abc import Sequence

import htpy as h

from dashboard.kit import notice
from glucoscope.cohort.reasons import SkipReason
from glucoscope.cohort.sheets import SkippedRow
from glucoscope.presentation.messages.cohort import sheets as words

_MOST_NUMBERS = 30  # for each reason
_GROUP = re.compile(rf"\b({'|'.join(SkipReason)})-([0-9]{{1,6}})((?:-[0-9]{{1,7}})+)")


def as_parameter(skipped: Sequence[SkippedRow]) -> str | None:
    """For each reason: its code, how many rows, and the first ones' numbers, as in "missed-2-7-9"."""
    groups = []
    for reason in SkipReason:
        if numbers := [row.number for row in skipped if row.reason is reason]:
            groups.append("-".join(map(str, [reason, len(numbers), *numbers[:_MOST_NUMBERS]])))
    return ".".join(groups) or None


def skipped_notice(parameter: str | None) -> h.Node:
    groups = [
        (SkipReason(reason), list(map(int, numbers.split("-")[1:])), int(total))
        for reason, total, numbers in _GROUP.findall(parameter or "")
    ]
    if not groups:
        return None
    title = words.skipped_title(sum(total for *_, total in groups))
    return notice(title, " ".join(words.skipped_for(*group) for group in groups), tone="warning")
