"""Whatever changes a view: declared once, kept in the URL, and read as `view[CONTROL]`.

A widget is drawn with its card, from the value that the card read, so the two cannot disagree. Labels, and options
that are not a function of the View, are constants marked with `N_`.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, TypeVar

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.dates import date_input
from dashboard.components.view import PERIOD, PERSON, View, parse_time
from dashboard.components.widgets import Node, attributes, step_buttons
from glucoscope.core.language.numbers import format_number, symbols
from glucoscope.presentation.messages.translation import _

Value = TypeVar("Value")
Items = TypeVar("Items", bound=Any)

# Labels by value. A mapping in place of a label is a named group of options.
Options = Mapping[str, Any]

CONTROLS: list["Control[Any]"] = []

_ON = "1"
_OFF = "0"
_MOST_OPTIONS_LISTED = 300  # typing finds the others
_FEWEST_OPTIONS_SEARCHED = 12


@dataclass(frozen=True)
class Control(Generic[Value]):
    """`name` is the URL's parameter. It is dropped from the URL when anything in `cleared_by` changes."""

    name: str
    label: str = ""
    cleared_by: Sequence[str] = field(default=(), kw_only=True)
    is_history_step: ClassVar[bool] = True

    def __post_init__(self) -> None:
        CONTROLS.append(self)

    @property
    def id(self) -> dict[str, str]:
        """Any component with this id and a `value` sets the parameter."""
        return {"control": self.name}

    def parse(self, text: str, view: View) -> Value:
        """Text that is missing, or that makes no sense here, gives the default."""
        raise NotImplementedError

    def widget(self, view: View) -> Node:
        return None

    def labelled(self, view: View) -> Node:
        """The widget under its visible label. The widget names itself to a screen reader."""
        widget = self.widget(view)
        if widget is None:
            return None
        return html.Div([html.Span(_(self.label), **attributes(aria_hidden="true")), widget], className="field")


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
    """The same, with a date to pick or type."""

    def widget(self, view: View) -> Node:
        return date_input(view[self], id=self.id, **attributes(aria_label=_(self.label)))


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

    def widget(self, view: View) -> Node:
        options = _shown(view, self.options)
        if not options:
            return None
        props = {"id": self.id, "value": view[self], **attributes(aria_label=_(self.label))}
        if self.dropdown:
            return select(options, **props)
        return dmc.SegmentedControl(data=option_data(options), size="xs", transitionDuration=0, **props)


@dataclass(frozen=True)
class Choices(Control[tuple[str, ...]]):
    """Any number of several, as chips."""

    options: Options | Callable[[View], Options] = field(default_factory=dict, compare=False)
    default: Sequence[str] = ()

    def parse(self, text: str, view: View) -> tuple[str, ...]:
        asked = text.split(",") if text else self.default
        return tuple(value for value in _for(view, self.options) if value in asked)

    def widget(self, view: View) -> Node:
        options = _shown(view, self.options)
        chips = [dmc.Chip(label, value=value, size="xs", variant="outline") for value, label in options.items()]
        group = dmc.ChipGroup(chips, id=self.id, value=list(view[self]), multiple=True)
        return html.Div(group, className="chips", role="group", **attributes(aria_label=_(self.label)))


@dataclass(frozen=True)
class Switch(Control[bool]):
    default: bool = False

    def parse(self, text: str, view: View) -> bool:
        return {_ON: True, _OFF: False}.get(text, self.default)

    def widget(self, view: View) -> Node:
        return dmc.Switch(id={"switch": self.name}, checked=view[self], label=_(self.label), size="sm")

    def labelled(self, view: View) -> Node:
        return self.widget(view)


@dataclass(frozen=True)
class Slider(Control[float]):
    """The value is the nearest step within the ends. `highest` may be a function of the View."""

    lowest: float = 0
    highest: float | Callable[[View], float] = 1
    step: float = 1
    default: float = 0
    shows_value: bool = True
    is_history_step: ClassVar[bool] = False

    def parse(self, text: str, view: View) -> float:
        asked = _number_in(text, self.default)
        within = max(self.lowest, min(asked, _for(view, self.highest)))
        steps = round((within - self.lowest) / self.step)
        return round(self.lowest + steps * self.step, 9)

    def widget(self, view: View) -> Node:
        slider = dmc.Slider(
            id=self.id,
            min=self.lowest,
            max=_for(view, self.highest),
            step=self.step,
            value=view[self],
            updatemode="drag",
            label=None,
            thumbLabel=_(self.label),
            size="sm",
        )
        value = html.Span(format_number(view[self]) if self.shows_value else None, **attributes(aria_hidden="true"))
        return html.Div([slider, value], className="slider")


@dataclass(frozen=True)
class Pager(Control[int]):
    """Pages count from 1."""

    cleared_by: Sequence[str] = field(default=(PERSON, PERIOD), kw_only=True)

    def parse(self, text: str, view: View) -> int:
        return max(1, int(_number_in(text, 1)))

    def turn(self, view: View, items: Items, page_size: int) -> tuple[Items, Node]:
        """The items of the chosen page, and the buttons that lead to the others."""
        last_page = max(1, math.ceil(len(items) / page_size))
        page = min(view[self], last_page)
        start = (page - 1) * page_size
        shown = items[start : start + page_size]
        if last_page == 1:
            return shown, None
        pages = [{self.name: number} for number in range(1, last_page + 1)]
        before, after = step_buttons(self.name, pages, page - 1, (_("Previous page"), _("Next page")), with_words=False)
        place = html.Span(_("Page {page:,} of {last:,}", page=page, last=last_page), className="note")
        label = attributes(aria_label=_(self.label) or _("Pages"))
        return shown, html.Div([before, place, after], className="pager", role="group", **label)


def select(options: Options, **props: Any) -> dmc.Select:
    """A long list can be searched."""
    defaults = {
        "size": "xs",
        "allowDeselect": False,
        "searchable": len(_values_of(options)) >= _FEWEST_OPTIONS_SEARCHED,
        "comboboxProps": {"keepMounted": False},  # or the closed list is drawn too
        "limit": _MOST_OPTIONS_LISTED,
        "nothingFoundMessage": _("Nothing by that name"),
    }
    return dmc.Select(data=option_data(options), **defaults | props)


def number_input(**props: Any) -> dmc.NumberInput:
    """It takes a decimal point or comma, and shows the reader's."""
    return dmc.NumberInput(hideControls=True, decimalSeparator=symbols().decimal, **props)


def option_data(options: Options) -> list[dict[str, Any]]:
    """As Mantine takes them."""
    return [
        {"group": value, "items": option_data(label)}
        if isinstance(label, Mapping)
        else {"value": value, "label": label}
        for value, label in options.items()
    ]


def _shown(view: View, options: Options | Callable[[View], Options]) -> Options:
    """A function's labels may be users' own words, and are left as they are."""
    if callable(options):
        return options(view)
    return {value: _(label) for value, label in options.items()}


def _values_of(options: Options) -> list[str]:
    values: list[str] = []
    for value, label in options.items():
        values += _values_of(label) if isinstance(label, Mapping) else [value]
    return values


def _for(view: View, setting: Any) -> Any:
    return setting(view) if callable(setting) else setting


def _number_in(text: str, default: float) -> float:
    try:
        number = float(text)
    except ValueError:
        return default
    return number if math.isfinite(number) else default
