"""What a template is given for one part of the report."""

from collections.abc import Callable
from typing import Any

from glucoscope.core.errors import Unavailable
from glucoscope.presentation.messages.refusals import explain

Content = dict[str, Any]


def or_its_reason(make: Callable[[], Content]) -> Content:
    try:
        return make() | {"reason": ""}
    except Unavailable as refusal:
        return {"reason": explain(refusal)}
