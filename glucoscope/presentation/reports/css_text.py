"""Text for the `content` of a printed sheet's margin, which only CSS can fill."""

import re
from string import Formatter

from markupsafe import Markup

_NEEDS_ESCAPING = re.compile(r"[^\w ]")


def css_string(text: str) -> Markup:
    """Nothing in it can end the string or the style element."""
    escaped = _NEEDS_ESCAPING.sub(lambda sign: f"\\{ord(sign[0]):x} ", text)
    return Markup(f'"{escaped}"')


def css_counters(message: str) -> Markup:
    """Each `{name}` in the message becomes the CSS counter of that name."""
    pieces = []
    for text, counter, _format, _conversion in Formatter().parse(message):
        pieces.append(css_string(text))
        if counter:
            pieces.append(Markup("counter({})").format(counter))
    return Markup(" ").join(pieces)
