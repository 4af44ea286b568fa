"""Sentences as JSON, so that one which waits on disk comes out in the language of whoever reads it later."""

from datetime import date, datetime
from numbers import Integral, Real
from typing import Any

from glucoscope.core.language.message import Message


def to_json(value: Any) -> Any:
    """Of a Message, plain text or a list of them. Plain text stays as it is."""
    if isinstance(value, Message):
        values = {name: to_json(one) for name, one in value.values.items()}
        return {"template": value.template, "plural": value.plural, "values": values}
    if isinstance(value, list | tuple):
        return [to_json(item) for item in value]
    if isinstance(value, datetime):
        return {"datetime": value.isoformat()}
    if isinstance(value, date):
        return {"date": value.isoformat()}
    if isinstance(value, Real):
        return int(value) if isinstance(value, Integral) else float(value)
    return str(value)


def from_json(stored: Any) -> Any:
    match stored:
        case {"template": template, "plural": plural, "values": values}:
            return Message(template, plural, **{name: from_json(one) for name, one in values.items()})
        case {"datetime": text}:
            return datetime.fromisoformat(text)
        case {"date": text}:
            return date.fromisoformat(text)
        case list():
            return [from_json(item) for item in stored]
    return stored
