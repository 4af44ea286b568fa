"""Whatever changes what is stored. After an action, every card is drawn again."""

import json
import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, overload

import dash
import dash_mantine_components as dmc
from dash import ALL, MATCH, Input, Output, State, ctx, dcc, html, set_props
from dash.exceptions import PreventUpdate

from dashboard.components.view import View
from dashboard.components.widgets import Changes, Node, attributes, flat, row
from dashboard.server.guards import message_for
from dashboard.server.permissions import Who, may, open_to, require
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.language.numbers import typed_number
from glucoscope.presentation.messages.translation import _

_VARIANTS = {
    "button": {"variant": "default"},
    "primary": {"variant": "filled"},
    "danger": {"variant": "filled", "color": "red.9"},
    "quiet": {"variant": "subtle", "color": "gray", "size": "compact-xs"},
}
_PASSING_MS = 6000
_UNDO_WITHIN_MS = 20_000


@dataclass(frozen=True)
class Done:
    go: Changes = field(default_factory=dict)  # `scroll` among them also moves the focus
    say: str = ""
    undo: Node = None  # an action's button, shown with what is said


class ChangedElsewhereError(GlucoscopeError):
    """What a form would overwrite is not what it showed."""

    def __init__(self, stored: Mapping[str, Any]) -> None:
        shown = "; ".join(", ".join(value) if isinstance(value, list) else str(value) for value in stored.values())
        message = _(
            "This was changed in another window, and now says “{stored}”. Save again to replace that.", stored=shown
        )
        super().__init__(message)
        self.stored = stored


class Fields(dict[str, Any]):
    """A form's fixed values, each input's value by its name, and the name of the `button` that was pressed."""

    shown: Mapping[str, Any] = {}  # what the inputs held when they were drawn

    def text(self, name: str) -> str:
        value = self.get(name)
        return "" if value is None else str(value).strip()

    def number(self, name: str) -> float:
        """NaN for what is no number, which no range accepts."""
        value = self.get(name)
        return float(value) if isinstance(value, int | float) else typed_number(self.text(name))

    def require_unchanged(self, **stored: Any) -> None:
        """Given what is stored now for some inputs, refuses to overwrite a change that this form never showed."""
        newer = {name: value for name, value in stored.items() if self.shown.get(name, value) != value}
        if newer:
            raise ChangedElsewhereError(newer)


Handler = Callable[[View, Fields], Done | None]


@dataclass
class Action:
    """A GlucoscopeError that it raises is shown in its form, or else as a notification."""

    run: Handler
    who: Who | None = None
    after_change: Handler | None = None

    @property
    def name(self) -> str:
        # Dash takes no dots in an id.
        return f"{self.run.__module__.removeprefix('dashboard.')}-{self.run.__name__}".replace(".", "-")

    def __call__(self, view: View, fields: Fields) -> Done | None:
        require(self.who)
        return self.run(view, fields)

    def on_change(self, handler: Handler) -> Handler:
        """Decorates a function that gets the form's fields whenever one of them changes."""
        self.after_change = handler
        return handler


ACTIONS: list[Action] = []


@overload
def action(handler: Handler, /) -> Action: ...
@overload
def action(*, who: Who) -> Callable[[Handler], Action]: ...
def action(handler: Handler | None = None, /, *, who: Who | None = None) -> Action | Callable[[Handler], Action]:
    """In a clinic, only `who` may do it and sees its form. Until it says who, nobody may."""

    def add(handler: Handler) -> Action:
        ACTIONS.append(Action(handler, who))
        return ACTIONS[-1]

    return add(handler) if handler else add


class Form:
    """Gives inputs their ids, and then wraps them: `form(dmc.TextInput(**form.field("note")), form.button("Save"))`.

    `fixed` goes to the action as it is, and says what the form is about. What is typed is kept, through any redraw and
    on coming back, for as long as the form is about the same thing.
    """

    def __init__(self, action: Action, /, **fixed: Any) -> None:
        self._id = {"action": action.name, "form": json.dumps(fixed, default=str)}
        self._shown: dict[str, Any] = {}
        self._is_offered = may(action.who)

    def field(self, name: str, value: Any = "") -> dict[str, Any]:
        """The props of any input that has a `value`."""
        self._shown[name] = value
        return {"id": self._id | {"field": name}, "value": value, "persistence": True, "persistence_type": "memory"}

    def tick(self, name: str, checked: bool = False) -> dict[str, Any]:
        """The props of a checkbox or a switch."""
        self._shown[name] = checked
        return {"id": self._id | {"tick": name}, "checked": checked, "persistence": True, "persistence_type": "memory"}

    def upload(self, name: str) -> dict[str, Any]:
        """The props of a `dcc.Upload`, for a small file. Choosing it submits the form, with its name and data URL."""
        return {"id": self._id | {"upload": name}}

    def button(self, text: Node, look: str = "button", name: str = "", label: str | None = None) -> Node:
        """Enter in a field presses the form's first button. `look` is button, primary, danger or quiet."""
        if not self._is_offered:
            return None
        props = {"size": "xs", **_VARIANTS[look], **attributes(aria_label=label, data_acts=True)}
        return dmc.Button(text, id=self._id | {"button": name}, disabled=False, buttonProps={"type": "submit"}, **props)

    def __call__(self, *nodes: Node) -> Node:
        if not self._is_offered:
            return None
        problem = html.P(None, id=self._id | {"part": "problem"}, className="problem", role="alert")
        shown = dcc.Store(id=self._id | {"store": "shown"}, data=self._shown)
        # Outside a <dialog>, this method makes the browser send nothing itself.
        return html.Form([*flat(nodes), problem, shown], method="dialog", className="stack", noValidate=True)


def action_button(action: Action, text: Node, look: str = "button", label: str | None = None, /, **fixed: Any) -> Node:
    """For an action with nothing to fill in."""
    return Form(action, **fixed).button(text, look, label=label)


def notify(message: str, is_problem: bool = False) -> None:
    """From any callback. A problem stays until it is dismissed."""
    notification = {"id": secrets.token_hex(4), "action": "show", "message": message, "withBorder": True}
    notification |= {"color": "red", "autoClose": False} if is_problem else {"autoClose": _PASSING_MS}
    notification["closeButtonProps"] = attributes(aria_label=_("Dismiss"))
    set_props("notifications", {"sendNotifications": [notification]})


def register(app: dash.Dash) -> None:
    """The actions share their callbacks, since each further callback slows every page's load."""
    form = {"action": MATCH, "form": MATCH}
    button = form | {"button": MATCH}
    upload = form | {"upload": MATCH}

    @app.callback(
        Input(button, "n_clicks"),
        *_states(form),
        running=[(Output(button, "loading"), True, False)],
        prevent_initial_call=True,
    )
    @open_to("members")
    def press(clicks: int | None, *_values: Any) -> None:
        if clicks and _carry_out(_triggered(), {"button": ctx.triggered_id["button"]}):
            set_props(ctx.triggered_id, {"disabled": True})  # until the redraw, so that nothing is done twice

    @app.callback(Input(upload, "contents"), *_states(form), State(upload, "filename"), prevent_initial_call=True)
    @open_to("members")
    def send_file(contents: str | None, *values: Any) -> None:
        if contents:
            _carry_out(_triggered(), {ctx.triggered_id["upload"]: (values[-1], contents)})
            set_props(ctx.triggered_id, {"contents": None})

    for each in ACTIONS:
        if each.after_change:
            _follow_changes(app, form | {"action": each.name}, each.after_change, each.who)


def _follow_changes(app: dash.Dash, form: dict[str, Any], handler: Handler, who: Who | None) -> None:
    for part, prop in (("field", "value"), ("tick", "checked")):

        @app.callback(Input(form | {part: MATCH}, prop), *_states(form), prevent_initial_call=True)
        @open_to(who)
        def change(*_values: Any) -> None:
            _carry_out(handler, {}, is_finished=False)


def _states(form: dict[str, Any]) -> list[State]:
    return [
        State("url", "search"),
        State("shown-person", "data"),
        State(form | {"store": ALL}, "data"),
        State(form | {"field": ALL}, "value"),
        State(form | {"tick": ALL}, "checked"),
    ]


def _triggered() -> Action:
    for each in ACTIONS:
        if ctx.triggered_id and each.name == ctx.triggered_id["action"]:
            return each
    raise PreventUpdate


def _carry_out(handler: Handler, more: dict[str, Any], is_finished: bool = True) -> bool:
    """Gives whether it worked."""
    if not ctx.triggered_id:
        raise PreventUpdate
    form = {key: ctx.triggered_id[key] for key in ("action", "form")}
    search, person, stores, inputs, ticks = ctx.states_list[:5]
    fields = Fields({given["id"]["field"]: given.get("value") for given in inputs})
    fields |= {given["id"]["tick"]: bool(given.get("value")) for given in ticks}
    fields |= json.loads(form["form"]) | more
    fields.shown = stores[0]["value"] if stores else {}
    try:
        done = handler(View.of_request(search.get("value"), person.get("value")), fields) or Done()
    except Exception as error:
        if isinstance(error, ChangedElsewhereError):
            set_props(form | {"store": "shown"}, {"data": {**fields.shown, **error.stored}})
        if stores:
            set_props(form | {"part": "problem"}, {"children": message_for(error)})
        else:
            notify(message_for(error), is_problem=True)
        return False
    if is_finished:
        # Or Dash would put back what was typed, over what the redraw brings.
        for given in (*inputs, *ticks):
            name = given["id"].get("field") or given["id"]["tick"]
            set_props(given["id"], {given["property"]: fields.shown.get(name)})
    # A notification is outside the layout, where no button can have a callback.
    set_props("undo", {"children": done.undo and _undo_offer(done)})
    if done.say and not done.undo:
        notify(done.say)
    set_props("go", {"data": {**done.go, "refresh": secrets.token_hex(4)}})
    return True


def _undo_offer(done: Done) -> dmc.Alert:
    words = row(html.Span(done.say), done.undo, ends=True)
    closing = {"withCloseButton": True, "closeButtonLabel": _("Dismiss"), "duration": _UNDO_WITHIN_MS}
    return dmc.Alert(words, id=f"undo-{secrets.token_hex(4)}", variant="default", p="xs", **closing)
