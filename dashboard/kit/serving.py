"""The callback that draws a page's parts and carries out its actions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dash
from dash import ClientsideFunction, Input, Output, dcc
from werkzeug.datastructures import MultiDict

from dashboard.kit.actions import ACTIONS, Done
from dashboard.kit.cards import Block
from dashboard.kit.controls import CLEARED_BY
from dashboard.kit.pages import Page, Part
from dashboard.kit.view import View
from dashboard.web.guards import message_for
from dashboard.web.site import current_workspace

Message = dict[str, Any]

# Dash runs one call of a callback at a time. With several, a slow card holds up neither a new view nor an action.
_CHANNELS = range(4)


@dataclass(frozen=True)
class Contents:
    """Everything that can be drawn."""

    pages: Sequence[Page]
    not_found: Page
    notices: Block
    toolbar: Callable[[View], Message]

    def answer(self, view: View, request: Mapping[str, Any]) -> Message:
        if "action" in request:
            return _act(view, request["action"])
        page = next((page for page in self.pages if page.path == request["path"]), self.not_found)
        wanted = [part for part in (self.notices, *page.parts) if part.name in request["parts"]]
        answer: Message = {"parts": {part.name: _drawn(part, view) for part in wanted}}
        if self.notices in wanted:
            answer["toolbar"] = self.toolbar(view)
        return answer

    def stores(self) -> list[dcc.Store]:
        outline = {
            "pages": {page.path: page.outline() for page in self.pages},
            "notFound": self.not_found.outline(),
            "clearedBy": {name: sorted(causes) for name, causes in CLEARED_BY.items()},
            "channels": list(_CHANNELS),
        }
        requests = [dcc.Store(id=f"request-{channel}") for channel in _CHANNELS]
        answers = [dcc.Store(id=f"answer-{channel}") for channel in _CHANNELS]
        return [dcc.Store(id="outline", data=outline), *requests, *answers]

    def register(self, app: dash.Dash) -> None:
        in_browser(app, "start", Input("outline", "data"), at_start=True)
        for channel in _CHANNELS:
            request = Input(f"request-{channel}", "data")
            app.callback(Output(f"answer-{channel}", "data"), request, prevent_initial_call=True)(self._serve)
            in_browser(app, "receive", Input(f"answer-{channel}", "data"))

    def _serve(self, request: Message) -> Message:
        try:
            answer = self.answer(View(current_workspace(), request["parameters"]), request)
        except Exception as error:
            answer = {"error": message_for(error)}
        return answer | {"id": request["id"]}


def in_browser(app: dash.Dash, function: str, *dependencies: Any, at_start: bool = False) -> None:
    """Run a function from assets/, with no trip to the server."""
    app.clientside_callback(
        ClientsideFunction("glucoscope", function),
        *dependencies,
        prevent_initial_call=not at_start,
    )


def _drawn(part: Part, view: View) -> Message:
    view.controls_read.clear()
    markup = str(part.draw(view))
    return {"markup": markup, "controls": sorted(view.controls_read)}


def _act(view: View, call: Mapping[str, Any]) -> Message:
    fields = MultiDict([(str(name), str(value)) for name, value in call["fields"]])
    done = ACTIONS[call["name"]](view, fields) or Done()
    return {"go": done.go, "say": done.say}
