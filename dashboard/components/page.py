"""A page is a list of cards, blocks and dialogs, each in a slot that callbacks fill.

The layout comes with the first parts filled. The others follow once those are painted. A part is drawn again when a
parameter that it read changes, or anything that is stored.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any
from urllib.parse import urlencode

import dash
import flask
from dash import ALL, MATCH, ClientsideFunction, Input, Output, Patch, State, ctx, dcc, html, no_update, set_props
from dash.exceptions import PreventUpdate

from dashboard.components.cards import Card, Dialog, Part
from dashboard.components.downloads import WHO_MAY_DOWNLOAD, cells_as_file, in_english
from dashboard.components.person_header import PERSON_HEADER
from dashboard.components.progress import AWAITED
from dashboard.components.view import PERSON, SHARED, View
from dashboard.components.watching import revision_for
from dashboard.components.widgets import Node
from dashboard.server.permissions import Who, is_clinic, may, open_to, require
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import _

# By the part's name: the parameters that it read, with their values then, and the refresh that it has seen.
Drawn = dict[str, dict[str, Any]]

_POLL_MS = 400
_AWAITED_POLL_MS = 200
_LEAST_BETWEEN_REFRESHES_S = 1.5
_REFRESH = "refresh"


@dataclass(frozen=True)
class Page:
    path: str
    name: str  # marked with `N_`
    contents: Sequence[Part]
    about_one_person: bool = True  # it stands under their header
    on_first_screen: int = 1  # how many of its contents
    above_header: Sequence[Part] = ()
    who: Who = "members"  # in a clinic
    clinic_only: bool = False

    @property
    def is_offered(self) -> bool:
        return may(self.who) and (is_clinic() or not self.clinic_only)

    @property
    def parts(self) -> list[Part]:
        return [*self.above_header, *(PERSON_HEADER if self.about_one_person else ()), *self.contents]

    @property
    def in_view(self) -> int:
        return len(self.parts) - len(self.contents) + self.on_first_screen

    @property
    def dialogs(self) -> list[Dialog]:
        return [part for part in self.parts if isinstance(part, Dialog)]

    @property
    def cards(self) -> list[Card]:
        in_dialogs = [part for dialog in self.dialogs for part in dialog.parts]
        return [part for part in (*self.contents, *in_dialogs) if isinstance(part, Card)]

    def title(self) -> str:
        return f"{_(self.name)} · Glucoscope"

    def layout(self, **query: Any) -> list[Node]:
        """Every id holds the person, so that an answer which comes late has no place under another's name."""
        view = View.of_request(urlencode(query, doseq=True))
        person = _person_of(view) if self.about_one_person else ""
        revision = revision_for(view.workspace, person)
        key = {"page": self.path, "person": person}
        drawn: Drawn = {}
        slots = []
        for index, part in enumerate(self.parts):
            content = _draw(part, view, key, drawn, None) if index < self.in_view else part.placeholder()
            slots.append(html.Div(content, id=key | {"slot": part.name}, className="slot", disable_n_clicks=True))
        return [
            None if self.about_one_person else html.H1(_(self.name), className="page-title"),
            html.Div(slots, className="cards"),
            dcc.Store(id=_REFRESH),
            dcc.Store(id="shown-person", data=person),
            dcc.Store(id="last-seen", data={"library": revision}),
            dcc.Store(id=key | {"store": "drawn"}, data=drawn),
            dcc.Store(id=key | {"store": "first-done"}, data=time.time()),
            dcc.Store(id=key | {"store": "painted"}),
        ]


def register(app: dash.Dash, pages: Sequence[Page], not_found: Page) -> None:
    for page in pages:
        layout = partial(_layout_if_offered, page, not_found)
        dash.register_page(page.path, path=page.path, name=page.name, title=page.title, layout=layout)
        # The tables of a page about many people are an export of everyone.
        who = page.who if page.about_one_person else "admins"
        WHO_MAY_DOWNLOAD.update({f"card/{part.name}": who for part in page.cards})
    dash.register_page("not_found_404", path=not_found.path, title=not_found.title, layout=not_found.layout)
    by_path = {page.path: page for page in pages}
    _register_drawing(app, by_path)
    _register_polling(app, by_path)
    cards = {part.name: part for page in pages for part in page.cards}

    @app.server.get("/download/card/<name>")
    @open_to("members")
    @in_english()
    def send_tables(name: str) -> flask.Response:
        """For a card with no download of its own: its tables as they stand on the English page."""
        if name not in cards:
            flask.abort(404)
        require(WHO_MAY_DOWNLOAD[f"card/{name}"])
        panel = cards[name](View.of_request(flask.request.query_string.decode()))
        return cells_as_file(panel.tables).sent_as(name)


def _layout_if_offered(page: Page, not_found: Page, /, **query: Any) -> list[Node]:
    return (page if page.is_offered else not_found).layout(**query)


def _register_drawing(app: dash.Dash, by_path: dict[str, Page]) -> None:
    key = {"page": MATCH, "person": MATCH}
    slots = key | {"slot": ALL}
    drawn = key | {"store": "drawn"}
    first_done = key | {"store": "first-done"}
    painted = key | {"store": "painted"}

    @app.callback(
        Output(slots, "children"),
        Output(drawn, "data"),
        Output(first_done, "data"),
        Input("url", "search"),
        Input(_REFRESH, "data"),
        State("url", "pathname"),
        State(drawn, "data"),
        prevent_initial_call=True,
    )
    @open_to("members")
    def draw_first(search: str, refresh: Any, path: str, before: Drawn) -> Any:
        """What is on the first screen, and whatever a control of its own has changed."""
        if _has_other_first_person(View.of_request(search)):
            return no_update
        page, view = _requested(by_path, path, search)
        if _REFRESH in ctx.triggered_prop_ids.values():  # or another window could undo this change unnoticed
            set_props("last-seen", {"data": {"library": revision_for(view.workspace, _requested_key()["person"])}})

        def is_urgent(index: int, part: Part, changed: set[str]) -> bool:
            is_own_control = part.name in before and bool(changed - {*SHARED, _REFRESH})
            return index < page.in_view or is_own_control or isinstance(part, Dialog)

        return *_redraw(page, view, refresh, before, is_urgent), time.time()

    app.clientside_callback(
        ClientsideFunction("page", "whenPainted"), Output(painted, "data"), Input(first_done, "data")
    )

    @app.callback(
        Output(slots, "children", allow_duplicate=True),
        Output(drawn, "data", allow_duplicate=True),
        Input(painted, "data"),
        State("url", "search"),
        State(_REFRESH, "data"),
        State("url", "pathname"),
        State(drawn, "data"),
        prevent_initial_call=True,
    )
    @open_to("members")
    def draw_the_rest(_painted: Any, search: str, refresh: Any, path: str, before: Drawn) -> tuple[Any, ...]:
        page, view = _requested(by_path, path, search)
        return _redraw(page, view, refresh, before, lambda *_part: True)


def _register_polling(app: dash.Dash, by_path: dict[str, Page]) -> None:
    key = {"page": MATCH, "person": MATCH}
    poll = key | {"slot": MATCH, "poll": "timer"}

    @app.callback(
        Output(key | {"slot": MATCH}, "children", allow_duplicate=True),
        Input(poll, "n_intervals"),
        State(poll | {"poll": "told"}, "data"),
        State("url", "search"),
        State("url", "pathname"),
        prevent_initial_call=True,
    )
    @open_to("members")
    def follow_progress(ticks: int, told: dict[str, Any], search: str, path: str) -> Node:
        if not ticks:
            raise PreventUpdate
        page, view = _requested(by_path, path, search)
        part = next(part for part in page.parts if part.name == ctx.triggered_id["slot"])
        content = part.draw(view)
        is_due = time.time() - told["at"] > _LEAST_BETWEEN_REFRESHES_S
        has_come = AWAITED in told["progress"] and AWAITED not in view.progress
        if not view.progress or has_come or (is_due and view.progress != told["progress"]):
            set_props(_REFRESH, {"data": time.time()})
            told = {"progress": view.progress, "at": time.time()}
        return [content, *_polling(part, _requested_key(), told)] if view.progress else [content]


def _requested_key() -> dict[str, str]:
    outputs = ctx.outputs_list
    output = outputs if isinstance(outputs, dict) else outputs[-1]
    return {name: output["id"][name] for name in ("page", "person")}


def _requested(pages: dict[str, Page], path: str, search: str) -> tuple[Page, View]:
    """Nothing is drawn for a page or a person that the URL has left, since the router is replacing the layout."""
    key = _requested_key()
    page = pages.get(key["page"])
    if page is None or path != page.path or not page.is_offered:
        raise PreventUpdate
    view = View.of_request(search)
    if page.about_one_person and _person_of(view) != key["person"]:
        raise PreventUpdate
    return page, view


def _has_other_first_person(view: View) -> bool:
    """A URL that names nobody means whoever comes first. After a deletion or an import, it is sent on to them."""
    shown = _requested_key()["person"]
    has_changed = bool(shown) and PERSON not in view.parameters and _person_of(view) != shown
    if has_changed:
        set_props("go", {"data": {PERSON: _person_of(view)}})
    return has_changed


def _redraw(
    page: Page, view: View, refresh: Any, before: Drawn, is_wanted: Callable[[int, Part, set[str]], bool]
) -> tuple[list[Any], Patch]:
    now = {**view.parameters, _REFRESH: refresh}
    drawn = Patch()
    contents = []
    for index, part in enumerate(page.parts):
        read = before.get(part.name)
        changed = {_REFRESH} if read is None else {name for name, value in read.items() if now.get(name) != value}
        is_redrawn = changed and is_wanted(index, part, changed)
        contents.append(_draw(part, view, _requested_key(), drawn, refresh) if is_redrawn else no_update)
    return contents, drawn


def _draw(part: Part, view: View, key: dict[str, str], drawn: Drawn | Patch, refresh: Any) -> list[Node]:
    view.controls_read.clear()
    view.progress.clear()
    lacks_data = isinstance(part, Card) and key["person"] and view.has_no_files  # which the header says, once
    content = None if lacks_data else part.draw(view)
    read = (*part.depends_on(view), *view.controls_read)
    drawn[part.name] = {name: view.parameters.get(name) for name in read} | {_REFRESH: refresh}
    if not view.progress:
        return [content]
    return [content, *_polling(part, key, {"progress": list(view.progress), "at": time.time()})]


def _polling(part: Part, key: dict[str, str], told: dict[str, Any]) -> list[Node]:
    """The timer ticks once, and comes anew with each answer, so that a slow answer is never overtaken."""
    poll = key | {"slot": part.name}
    wait_ms = _AWAITED_POLL_MS if AWAITED in told["progress"] else _POLL_MS
    timer = dcc.Interval(id=poll | {"poll": "timer"}, interval=wait_ms, n_intervals=0, max_intervals=1)
    return [dash.remount(timer), dcc.Store(id=poll | {"poll": "told"}, data=told)]


def _person_of(view: View) -> str:
    """Someone who is not here keeps their id, and the page says that they are gone."""
    with suppress(GlucoscopeError):
        return view.workspace.entry(view.parameters.get(PERSON)).id
    return view.parameters.get(PERSON, "")
