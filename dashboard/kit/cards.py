"""A card's title is the answer, and its plot is the evidence."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import htpy as h
from markupsafe import Markup

from dashboard.kit.controls import Choice, Control
from dashboard.kit.downloads import shown_table_button
from dashboard.kit.grids import Grid
from dashboard.kit.view import WHOLE_RECORD, View
from dashboard.kit.widgets import go_button, notice, plot, words_of
from dashboard.web.guards import message_for
from glucoscope.figures.theme import Figure
from glucoscope.model.errors import GlucoscopeError, Unavailable

FULL_WIDTH = 12

DRAG = Choice("drag", "What dragging on the plot does", {"zoom": "Zoom", "pan": "Move"})

_ROOM_FOR_WORDS_PX = 130
_ROOM_FOR_A_BODY_PX = 150


@dataclass(frozen=True)
class Panel:
    """What a card shows now. The parts are in the order in which they are drawn."""

    title: str
    text: h.Node = None
    figure: Figure | None = None
    body: h.Node = None
    _: KW_ONLY
    grid: Grid | None = None
    controls: h.Node = None  # beside the title, after the card's own
    method: h.Node = None  # in place of the card's
    empty: bool = False  # there is no answer, so the title is quiet and nothing is offered for download

    @property
    def words(self) -> str:
        return words_of([h.p[self.title], h.p[self.text], h.div[self.body]])


HIDDEN = Panel("")


@dataclass(frozen=True)
class Card:
    name: str
    topic: str
    make: Callable[[View], Panel]
    span: int = FULL_WIDTH
    _: KW_ONLY
    height: int = 0  # of the plot, unless the figure has its own
    controls: Sequence[Control[Any]] = ()  # beside the title, also when there is no answer
    settings: Callable[[View], h.Node] | None = None  # below the body, also when there is no answer
    method: h.Node = None
    downloads: Sequence[h.Node] = ()
    zooms: bool = False
    selects: Control[Any] | None = None
    by_period: bool = True  # a longer period may give an answer where this one has none
    hidden: bool = False  # until it is first drawn

    def __call__(self, view: View) -> Panel:
        """A refusal becomes the card's text."""
        try:
            return self.make(view)
        except Unavailable as refusal:
            return Panel("Nothing to show yet", message_for(refusal), body=self._widening(view), empty=True)
        except GlucoscopeError as refusal:
            return Panel("Not available", message_for(refusal), empty=True)
        except Exception as error:
            return Panel("This view failed", message_for(error), empty=True)

    def placeholder(self) -> h.Element:
        room = _ROOM_FOR_WORDS_PX + (self.height or _ROOM_FOR_A_BODY_PX)
        state = "hidden" if self.hidden else "loading"
        return self._section(state, f"min-height: {room}px")[h.header[self._heading("", None)]]

    def draw(self, view: View) -> h.Element:
        panel = self(view)
        if panel is HIDDEN:
            return self._section("hidden")
        widgets = [_unless_refused(control.widget, view) for control in self.controls]
        widgets.append(panel.controls)
        if self._can_be_dragged(panel, view):
            widgets.append(DRAG.widget(view))
        body = Markup(h.div(".body", id=f"{self.name}-body")[panel.body])
        settings = self.settings and _unless_refused(self.settings, view)
        # Every part keeps its place, so that a redraw finds the plot and the focus where it left them.
        return self._section("empty" if panel.empty else "")[
            h.header[self._heading(panel.title, panel.text), h.div(".controls")[widgets]],
            h.div(".figure")[self._plot(panel, view)],
            body,
            h.div(".body")[panel.grid.element() if panel.grid else None],
            h.div(".body")[settings],
            self._footer(panel, has_table=panel.grid is not None or "<table" in body),
        ]

    def _section(self, state: str, style: str = "") -> h.Element:
        return h.section(id=self.name, class_=["card", state], style=f"--span: {self.span}; {style}", data_part=True)

    def _heading(self, title: str, text: h.Node) -> h.Element:
        return h.div[
            h.p(".topic")[self.topic],
            h.h2(id=f"{self.name}-title")[title],
            h.p(".lead", id=f"{self.name}-text")[text],
        ]

    def _can_be_dragged(self, panel: Panel, view: View) -> bool:
        """On a phone, one finger moves the plot and two zoom it."""
        return self.zooms and panel.figure is not None and not view.narrow

    def _plot(self, panel: Panel, view: View) -> h.Node:
        figure = panel.figure
        if figure is None:
            return None
        if self._can_be_dragged(panel, view):
            figure = figure | {"layout": figure["layout"] | {"dragmode": view[DRAG]}}
        selects = self.selects.name if self.selects else None
        return plot(figure, panel.title, self.height, self.zooms, selects)

    def _footer(self, panel: Panel, has_table: bool) -> h.Node:
        method = panel.method or self.method
        downloads = list(self.downloads)
        if has_table and not downloads:
            downloads.append(shown_table_button(self.topic))
        if panel.figure is not None:
            downloads += [self._save_button("png"), self._save_button("svg")]
        if panel.empty or not (method or downloads):
            return None
        how = h.details[h.summary["How this is worked out"], h.p[method]] if method else h.span
        return h.footer[how, h.div(".saving")[downloads]]

    def _save_button(self, kind: str) -> h.Element:
        label = f"Download “{self.topic}” as {kind.upper()}"
        return h.button(".quiet", type="button", data_save=kind, aria_label=label)[kind.upper()]

    def _widening(self, view: View) -> h.Node:
        if not self.by_period:
            return None
        return _unless_refused(_whole_record_button, view)


@dataclass(frozen=True)
class Block:
    """A part of a page with no frame of its own. While it holds a `progress` element, it is drawn again and again."""

    name: str
    make: Callable[[View], h.Node]

    def __call__(self, view: View) -> h.Node:
        try:
            return self.make(view)
        except Exception as error:
            return notice("", message_for(error), tone="warning")

    def placeholder(self) -> h.Element:
        return h.div(".block", id=self.name, data_part=True)

    def draw(self, view: View) -> h.Element:
        return self.placeholder()[self(view)]


def card(name: str, topic: str, span: int = FULL_WIDTH, **options: Any) -> Callable[[Callable[[View], Panel]], Card]:
    """The options are Card's."""
    return lambda make: Card(name, topic, make, span, **options)


def block(name: str) -> Callable[[Callable[[View], h.Node]], Block]:
    return lambda make: Block(name, make)


def _whole_record_button(view: View) -> h.Node:
    if view.period == view.person.original.span:
        return None
    return go_button("Use the whole record", period=WHOLE_RECORD)


def _unless_refused(draw: Callable[[View], h.Node], view: View) -> h.Node:
    """The card's text already gives the reason."""
    try:
        return draw(view)
    except GlucoscopeError:
        return None
