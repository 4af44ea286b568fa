"""A sentence that is made before its reader is known: in a cache, a worker process or a stored receipt."""

from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime
from functools import partial
from numbers import Real
from string import Formatter
from typing import Any

from glucoscope.core.language.dates import DateStyle, format_date, moment_label
from glucoscope.core.language.locales import DEFAULT_LOCALE, locale_name
from glucoscope.core.language.numbers import format_number

MOMENT = "moment"  # the format of a day with its time


class Message(str):
    """It reads as English, and `_` translates it where it is shown. Joining it to other text loses that.

    A value is text, a number, a date or another Message. A list of them is joined with "and" for `{names:and}`, with
    "or" for `{names:or}`, as sentences for `{reasons:sentences}` and otherwise with commas.
    """

    template: str
    plural: str
    values: Mapping[str, Any]

    def __new__(cls, template: str, plural: str = "", /, **values: Any) -> "Message":
        chosen = plural if plural and values["n"] != 1 else template
        token = locale_name.set(DEFAULT_LOCALE)
        try:
            message = super().__new__(cls, fill(chosen, values, str))
        finally:
            locale_name.reset(token)
        message.template = template
        message.plural = plural
        message.values = values
        return message

    def __reduce__(self) -> tuple[Any, ...]:
        return partial(Message, self.template, self.plural, **self.values), ()


def counted(singular: str, plural: str, count: int, /, **values: Any) -> Message:
    """`{n}` in either form is the count."""
    return Message(singular, plural, n=count, **values)


def fill(template: str, values: Mapping[str, Any], translate: Callable[[Message], str]) -> str:
    parts = []
    for text, name, spec, _conversion in Formatter().parse(template):
        parts.append(text)
        if name is not None:
            parts.append(_shown(values[name], spec or ("," if name == "n" else ""), translate))
    return "".join(parts)


def join(items: Sequence[str], style: str = "") -> str:
    """With "and", "or", spaces for "sentences", or else commas."""
    from babel.lists import format_list

    if style in ("and", "or"):
        return format_list(items, "standard" if style == "and" else "or", locale_name.get())
    return (" " if style == "sentences" else ", ").join(filter(None, items))


def _shown(value: Any, spec: str, translate: Callable[[Message], str]) -> str:
    if isinstance(value, Message):
        return translate(value)
    if isinstance(value, list | tuple):
        return join([_shown(item, "", translate) for item in value], spec)
    if isinstance(value, Real):
        return format_number(value, spec)  # type: ignore[arg-type]
    if isinstance(value, datetime) and spec == MOMENT:
        return moment_label(value)
    if isinstance(value, date) and spec:
        return format_date(value, DateStyle[spec.upper()])
    return str(value)
