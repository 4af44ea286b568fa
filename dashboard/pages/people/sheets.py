"""Uploading a roster or a windows file. The address holds the skipped rows' numbers and reasons, and no names."""

import base64
import re
from collections.abc import Sequence

from dash import dcc, html

from dashboard.components.forms import Action, Fields, Form
from dashboard.components.widgets import Node, notice
from glucoscope.cohort.reasons import SkipReason
from glucoscope.cohort.sheets import SkippedRow
from glucoscope.presentation.messages.cohort import sheets as words

_MOST_NUMBERS = 30  # for each reason
_GROUP = re.compile(rf"\b({'|'.join(SkipReason)})-([0-9]{{1,6}})((?:-[0-9]{{1,7}})+)")


def upload_form(action: Action, text: str, look: str = "button") -> Node:
    form = Form(action)
    button = html.Button(text, type="button", className=look)
    return form(dcc.Upload(button, className="sheet-upload", **form.upload("file")))


def uploaded(fields: Fields) -> bytes:
    _name, data_url = fields["file"]
    return base64.b64decode(data_url.partition(",")[2])


def skipped_parameter(skipped: Sequence[SkippedRow]) -> str | None:
    """For each reason: its code, how many rows, and the first ones' numbers, as in "missed-2-7-9"."""
    groups = []
    for reason in SkipReason:
        if numbers := [row.number for row in skipped if row.reason is reason]:
            groups.append("-".join(map(str, [reason, len(numbers), *numbers[:_MOST_NUMBERS]])))
    return ".".join(groups) or None


def skipped_notice(parameter: str) -> Node:
    groups = _GROUP.findall(parameter)
    if not groups:
        return None
    sentences = [
        words.skipped_for(SkipReason(reason), numbers.split("-")[1:], int(total)) for reason, total, numbers in groups
    ]
    title = words.skipped_title(sum(int(total) for _reason, total, _numbers in groups))
    return notice(title, " ".join(sentences), warning=True)
