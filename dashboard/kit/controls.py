"""Whatever changes a view: declared once, kept in the URL, and read as `view[CONTROL]`.

A widget is drawn with its card, from the value that the card read, so the two cannot disagree.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import htpy as h
import pandas as pd

from dashboard.kit.view import View, parse_time
from dashboard.kit.widgets import go_button

Value = TypeVar("Value")
Items = TypeVar("Items", bound=Any)

# Labels by value. A mapping in place of a label is a named group of options.
Options = Mapping[str, Any]

# For `cleared_by`, beside the names of other controls.
PERSON = "person"
PERIOD = "period"

CLEARED_BY: dict[str, set[str]] = {}

_NONE_CHOSEN = "none"  # an empty parameter would mean the default
_ON = "1"
_OFF = "0"


@dataclass(frozen=True)
class Control(Generic[Value]):
    """`name` is the URL's parameter. It is dropped from the URL when anything in `cleared_by` changes."""

    name: str
    label: str = ""
    cleared_by: Sequence[str] = field(default=(), kw_only=True)

    def __post_init__(self) -> None:
        CLEARED_BY.setdefault(self.name, set()).update(self.cleared_by)

    def parse(self, text: str, view: View) -> Value:
        """Text that is missing, or that makes no sense here, gives the default."""
        raise NotImplementedError

    def widget(self, view: View) -> h.Node:
        return None


@dataclass(frozen=True)
class Parameter(Control[str]):
    """Set by links and clicks, with no widget. It holds ids and numbers, never a name: addresses get logged."""

    def parse(self, text: str, view: View) -> str:
        return text


@dataclass(frozen=True)
class Moment(Control[pd.Timestamp | None]):
    """A time on the person's clock, set by links and clicks."""

    def parse(self, text: str, view: View) -> pd.Timestamp | None:
        return parse_time(text)


@dataclass(frozen=True)
class Day(Moment):
    """The same, with a date picker."""

    def widget(self, view: View) -> h.Node:
        day = view[self]
        value = "" if day is None else f"{day:%Y-%m-%d}"
        return h.input(id=self.name, type="date", value=value, aria_label=self.label, data_control=self.name)


@dataclass(frozen=True)
class Choice(Control[str]):
    """One of several, by default the first. Options and default may be functions of the View."""

    options: Options | Callable[[View], Options] = field(default_factory=dict, compare=False)
    default: str | Callable[[View], str] = ""
    dropdown: bool = False

    def parse(self, text: str, view: View) -> str:
        offered = _values_of(_for(view, self.options))
        if text in offered:
            return text
        default = _for(view, self.default)
        if default in offered:
            return default
        return next(iter(offered), "")

    def widget(self, view: View) -> h.Node:
        options = _for(view, self.options)
        if not options:
            return None
        chosen = view[self]
        if self.dropdown:
            return h.select(id=self.name, aria_label=self.label, data_control=self.name)[option_list(options, chosen)]
        radios = [_tick("radio", self.name, value, label, value == chosen) for value, label in options.items()]
        return h.div(".segmented", id=self.name, role="radiogroup", aria_label=self.label)[radios]


@dataclass(frozen=True)
class Choices(Control[tuple[str, ...]]):
    """Any number of several, as chips."""

    options: Options | Callable[[View], Options] = field(default_factory=dict, compare=False)
    default: Sequence[str] = ()

    def parse(self, text: str, view: View) -> tuple[str, ...]:
        asked = text.split(",") if text else self.default
        return tuple(value for value in _for(view, self.options) if value in asked)

    def widget(self, view: View) -> h.Node:
        chosen = view[self]
        options = _for(view, self.options)
        chips = [_tick("checkbox", self.name, value, label, value in chosen) for value, label in options.items()]
        return h.div(".chips", id=self.name, role="group", aria_label=self.label, data_none=_NONE_CHOSEN)[chips]


@dataclass(frozen=True)
class Switch(Control[bool]):
    default: bool = False

    def parse(self, text: str, view: View) -> bool:
        return {_ON: True, _OFF: False}.get(text, self.default)

    def widget(self, view: View) -> h.Node:
        box = h.input(id=self.name, type="checkbox", role="switch", checked=view[self], data_control=self.name)
        return h.label(".switch")[box, self.label]


@dataclass(frozen=True)
class Slider(Control[float]):
    """The value is the nearest step within the ends. `highest` may be a function of the View."""

    lowest: float = 0
    highest: float | Callable[[View], float] = 1
    step: float = 1
    default: float = 0
    shows_value: bool = True

    def parse(self, text: str, view: View) -> float:
        asked = _number_in(text, self.default)
        within = max(self.lowest, min(asked, _for(view, self.highest)))
        steps = round((within - self.lowest) / self.step)
        return round(self.lowest + steps * self.step, 9)

    def widget(self, view: View) -> h.Node:
        value = f"{view[self]:g}"
        slider = h.input(
            id=self.name,
            type="range",
            min=f"{self.lowest:g}",
            max=f"{_for(view, self.highest):g}",
            step=f"{self.step:g}",
            value=value,
            aria_label=self.label,
            data_control=self.name,
        )
        return h.div(".slider")[slider, self.shows_value and h.span(aria_hidden="true")[value]]


@dataclass(frozen=True)
class Pager(Control[int]):
    """Pages count from 1."""

    cleared_by: Sequence[str] = field(default=(PERSON, PERIOD), kw_only=True)

    def parse(self, text: str, view: View) -> int:
        return max(1, int(_number_in(text, 1)))

    def turn(self, view: View, items: Items, page_size: int) -> tuple[Items, h.Node]:
        """The items of the chosen page, and the buttons that lead to the others."""
        last_page = max(1, math.ceil(len(items) / page_size))
        page = min(view[self], last_page)
        start = (page - 1) * page_size
        shown = items[start : start + page_size]
        if last_page == 1:
            return shown, None
        buttons = h.div(".pager", id=self.name, role="group", aria_label=self.label or "Pages")[
            go_button("‹", "button", "Previous page", disabled=page == 1, to={self.name: page - 1}),
            h.span(".note")[f"Page {page:,} of {last_page:,}"],
            go_button("›", "button", "Next page", disabled=page == last_page, to={self.name: page + 1}),
        ]
        return shown, buttons


def option_list(options: Options, chosen: str = "") -> list[h.Node]:
    """The inside of a `select`."""
    elements: list[h.Node] = []
    for value, label in options.items():
        if isinstance(label, Mapping):
            elements.append(h.optgroup(label=value)[option_list(label, chosen)])
        else:
            elements.append(h.option(value=value, selected=value == chosen)[label])
    return elements


def _values_of(options: Options) -> list[str]:
    values: list[str] = []
    for value, label in options.items():
        values += _values_of(label) if isinstance(label, Mapping) else [value]
    return values


def _tick(kind: str, name: str, value: str, label: str, checked: bool) -> h.Node:
    return h.label[h.input(type=kind, name=name, value=value, checked=checked, data_control=name), h.span[label]]


def _for(view: View, setting: Any) -> Any:
    return setting(view) if callable(setting) else setting


def _number_in(text: str, default: float) -> float:
    try:
        number = float(text)
    except ValueError:
        return default
    return number if math.isfinite(number) else default
