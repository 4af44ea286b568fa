"""A card's title is the answer, and its plot is the evidence."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

import dash_mantine_components as dmc
from dash import html

from dashboard.components.controls import Choice, Control
from dashboard.components.downloads import download_button
from dashboard.components.graph import plot
from dashboard.components.grid import Grid
from dashboard.components.view import SHARED, SHARED_BUT_PERIOD, WHOLE_RECORD, View
from dashboard.components.widgets import Node, attributes, details, flat, go_button, menu, notice, tables_in, words_of
from dashboard.server.guards import message_for
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.presentation.figures.theme import Figure
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.reasons import Reason

FULL_WIDTH = 12

DRAG = Choice("drag", N_("What dragging on the plot does"), {"zoom": N_("Zoom"), "pan": N_("Move")})

_ROOM_FOR_WORDS_PX = 130
_ROOM_FOR_A_BODY_PX = 150


@dataclass(frozen=True)
class Panel:
    """What a card shows now. The parts are in the order in which they are drawn."""

    title: str
    text: Node = None
    figure: Figure | None = None
    body: Node = None
    _: KW_ONLY
    grid: Grid | None = None
    controls: Node = None  # beside the title, after the card's own
    method: Node = None  # in place of the card's
    empty: bool = False  # there is no answer, so the title is quiet and nothing is offered for download
    refused: bool = False  # and its text says why

    @property
    def words(self) -> str:
        return words_of(self.title, self.text, self.body)

    @property
    def tables(self) -> list[list[list[str]]]:
        return tables_in(self.body) + ([self.grid.cells] if self.grid else [])


HIDDEN = Panel("")


@dataclass(frozen=True)
class Card:
    """`topic` and the texts of `downloads` are constants marked with `N_`."""

    name: str
    topic: str
    make: Callable[[View], Panel]
    span: int = FULL_WIDTH
    _: KW_ONLY
    height: int = 0  # of the plot, unless the figure has its own
    controls: Sequence[Control[Any]] = ()  # beside the title, also when there is no answer
    settings: Callable[[View], Node] | None = None  # below the body, also when there is no answer
    method: Callable[[], Node] | None = None  # how it is worked out
    downloads: Mapping[str, str] = field(default_factory=dict)  # each button's text, by the name of its download
    zooms: bool = False
    selects: Control[Any] | None = None
    by_period: bool = True  # a longer period may give an answer where this one has none
    hidden: bool = False  # until it is first drawn

    def __call__(self, view: View) -> Panel:
        """A refusal becomes the card's text."""
        try:
            return self.make(view)
        except Unavailable as refusal:
            never_worn = refusal.reason is Reason.NEEDS_SENSOR and not len(view.person.original.sensor)
            widening = _unless_refused(_whole_record_button, view) if self.by_period and not never_worn else None
            return Panel(_("Nothing to show yet"), message_for(refusal), body=widening, empty=True, refused=True)
        except GlucoscopeError as refusal:
            return Panel(_("Not available"), message_for(refusal), empty=True, refused=True)
        except Exception as error:
            return Panel(_("This view failed"), message_for(error), empty=True, refused=True)

    def depends_on(self, view: View) -> Sequence[str]:
        """The parameters whose change has it drawn again, beside the controls that it reads."""
        return SHARED

    def placeholder(self) -> Node:
        if self.hidden:
            return None
        room = _ROOM_FOR_WORDS_PX + (self.height or _ROOM_FOR_A_BODY_PX)
        return self._section([html.P(_(self.topic), className="topic")], "loading", minHeight=room)

    def draw(self, view: View) -> Node:
        panel = self(view)
        if panel is HIDDEN:
            return None
        can_be_dragged = self.zooms and panel.figure is not None and not view.narrow  # a phone has fingers for that
        controls = [*self.controls, DRAG] if can_be_dragged else self.controls
        widgets = flat([_unless_refused(control.widget, view) for control in controls], panel.controls)
        heading = [
            html.P(_(self.topic), className="topic"),
            html.H2(panel.title),
            html.P(flat(panel.text), className="lead"),
        ]
        settings = flat(self.settings and _unless_refused(self.settings, view))
        # Every part keeps its place, so that a redraw finds the plot and the focus where it left them.
        parts = [
            html.Header([html.Div(heading), html.Div(widgets, className="controls") if widgets else None]),
            self._plot(panel, view[DRAG] if can_be_dragged else None),
            html.Div(flat(panel.body), className="body") if flat(panel.body) else None,
            panel.grid.component(self.name) if panel.grid else None,
            html.Div(settings, className="body") if settings else None,
            None if panel.empty else self._footer(panel),
        ]
        return self._section(parts, "empty" if panel.empty else "")

    def _section(self, parts: list[Node], state: str, **style: Any) -> html.Section:
        style = {"--span": self.span, **style}
        classes = f"card {state}".strip()
        return html.Section(parts, id=self.name, className=classes, style=style, tabIndex=-1, disable_n_clicks=True)

    def _plot(self, panel: Panel, drag_mode: str | None) -> Node:
        figure = panel.figure
        if figure is None:
            return None
        if drag_mode:
            figure = figure | {"layout": figure["layout"] | {"dragmode": drag_mode}}
        return plot(self.name, figure, panel.title, self.height, self.zooms, self.selects.name if self.selects else "")

    def _footer(self, panel: Panel) -> Node:
        method = panel.method or (self.method and self.method())
        downloads = self.downloads or ({f"card/{self.name}": N_("Table (CSV)")} if panel.tables else {})
        buttons = flat([download_button(name, _(text)) for name, text in downloads.items()])
        if panel.figure is not None:
            buttons += [_image_button("png", _("Picture (PNG)")), _image_button("svg", _("Drawing (SVG)"))]
        if not (method or buttons):
            return None
        how = details(_("How this is worked out"), method) if method else None
        return html.Footer([how, menu(_("Download"), _(self.topic), buttons) if buttons else None])


@dataclass(frozen=True)
class Block:
    """A part of a page with no frame of its own."""

    name: str
    make: Callable[[View], Node]
    same_in_any_period: bool = False

    def __call__(self, view: View) -> Node:
        try:
            return self.make(view)
        except Exception as error:
            return notice("", message_for(error), warning=True)

    def depends_on(self, view: View) -> Sequence[str]:
        return SHARED_BUT_PERIOD if self.same_in_any_period else SHARED

    def placeholder(self) -> Node:
        return None

    def draw(self, view: View) -> Node:
        content = flat(self(view))
        if not content:
            return None
        return html.Div(content, id=self.name, className="block", tabIndex=-1, disable_n_clicks=True)


@dataclass(frozen=True)
class Dialog:
    """Open while its control is in the URL. Closing it takes the control out, and neither is a step in the history."""

    control: Control[Any]
    title: str  # marked with `N_`
    parts: Sequence[Card | Block]
    wide: bool = False

    @property
    def name(self) -> str:
        return f"{self.control.name}-dialog"

    def depends_on(self, view: View) -> Sequence[str]:
        return SHARED if self.control.name in view.parameters else ()

    def placeholder(self) -> Node:
        return None

    def draw(self, view: View) -> Node:
        if not view[self.control]:
            return None
        return dmc.Modal(
            [part.draw(view) for part in self.parts],
            id={"dialog": self.control.name},
            opened=True,
            title=_(self.title),
            size=1000 if self.wide else 520,
            className="dialog",
            closeOnClickOutside=False,  # a stray click must not take a form away
            closeButtonProps=attributes(aria_label=_("Close")),
            transitionProps={"duration": 0},
            xOffset=8,
        )


Part = Card | Block | Dialog


def card(name: str, topic: str, span: int = FULL_WIDTH, **options: Any) -> Callable[[Callable[[View], Panel]], Card]:
    """The options are Card's."""
    return lambda make: Card(name, topic, make, span, **options)


def block(name: str, *, same_in_any_period: bool = False) -> Callable[[Callable[[View], Node]], Block]:
    return lambda make: Block(name, make, same_in_any_period)


def _image_button(kind: str, text: str) -> html.Button:
    return html.Button(text, type="button", className="quiet", **attributes(data_image=kind))


def _whole_record_button(view: View) -> Node:
    if view.period == view.person.original.span:
        return None
    return go_button(_("Use the whole record"), period=WHOLE_RECORD)


def _unless_refused(draw: Callable[[View], Node], view: View) -> Node:
    """The card's text already gives the reason."""
    try:
        return draw(view)
    except GlucoscopeError:
        return None
