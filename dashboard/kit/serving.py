"""The callback that draws a page's parts and carries out its actions."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import dash
from dash import Input
from werkzeug.datastructures import MultiDict

from dashboard.kit.actions import ACTIONS, Done
from dashboard.kit.cards import Block
from dashboard.kit.controls import CLEARED_BY
from dashboard.kit.pages import Page, Part
from dashboard.kit.view import View
from dashboard.web.site import current_workspace

Message = dict[str, Any]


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

    def outline(self) -> Message:
        """What the browser knows without asking."""
        return {
            "pages": {page.path: page.outline() for page in self.pages},
            "notFound": self.not_found.outline(),
            "clearedBy": {name: sorted(causes) for name, causes in CLEARED_BY.items()},
        }

    def register(self, app: dash.Dash) -> None:
        """The browser calls it at its own address, and not through Dash's renderer.

        Cards then need not wait for React to start, a slow one holds up no other, and a failed call is noticed.
        """
        app.callback(Input("request", "data"), api_endpoint="/draw")(self._serve)
        app.setup_apis()

    def _serve(self, parameters: dict[str, str], **request: Any) -> Message:
        return self.answer(View(current_workspace(), parameters), request)


def _drawn(part: Part, view: View) -> Message:
    view.controls_read.clear()
    markup = str(part.draw(view))
    return {"markup": markup, "controls": sorted(view.controls_read)}


def _act(view: View, call: Mapping[str, Any]) -> Message:
    fields = MultiDict([(str(name), str(value)) for name, value in call["fields"]])
    done = ACTIONS[call["name"]](view, fields) or Done()
    changes = {name: None if value is None else str(value) for name, value in done.go.items()}
    return {"go": changes, "say": done.say}
