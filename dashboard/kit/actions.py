"""Whatever changes what is stored. After an action, every card is drawn again."""

import json
from collections.abc import Callable
from dataclasses import dataclass, field

import htpy as h
from werkzeug.datastructures import MultiDict

from dashboard.kit.view import View
from dashboard.kit.widgets import Changes

Fields = MultiDict[str, str]


@dataclass(frozen=True)
class Done:
    go: Changes = field(default_factory=dict)
    say: str = ""


Action = Callable[[View, Fields], Done | None]

ACTIONS: dict[str, Action] = {}


def action(function: Action) -> Action:
    """A GlucoscopeError that it raises is shown in its form, or else as a passing message."""
    ACTIONS[_name_of(function)] = function
    return function


def action_button(
    function: Action,
    text: h.Node,
    look: str = "button",
    label: str | None = None,
    /,
    **fields: object,
) -> h.Element:
    return h.button(type="button", class_=look, aria_label=label, data_action=_call(function, fields))[text]


def form(function: Action, /, *parts: h.Node, on_change: Action | None = None, **fields: object) -> h.Element:
    """The action gets `fields`, every named input, and the name and value of the button that was pressed.

    A file input's value is the file in base64.
    `on_change` gets the same after each change to an input. What was typed survives a redraw with the same `fields`.
    """
    changing = _call(on_change, fields) if on_change else None
    problem = h.p(".problem", role="alert")
    return h.form(".stack", data_submit=_call(function, fields), data_change=changing)[parts, problem]


def _call(function: Action, fields: dict[str, object]) -> str:
    pairs = [(name, str(value)) for name, value in fields.items()]
    return json.dumps({"name": _name_of(function), "fields": pairs})


def _name_of(function: Action) -> str:
    return f"{function.__module__}.{function.__name__}"
