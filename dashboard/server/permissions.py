"""Who may use what in a clinic. Whatever does not say is closed to all. An owner or a visitor may use everything."""

from collections.abc import Callable
from typing import Any, Literal, TypeVar

import flask

from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.clinic.acting import current_actor

Who = Literal["strangers", "members", "admins"]  # each takes in those that follow it
Function = TypeVar("Function", bound=Callable[..., Any])


class NotAllowedError(GlucoscopeError):
    def __init__(self) -> None:
        super().__init__(_("Only an administrator can do this."))


def is_clinic() -> bool:
    return current_actor() is not None or (flask.has_request_context() and "in_clinic" in flask.g)


def may(who: Who | None) -> bool:
    """Whether whoever is being answered is one of them."""
    if who == "strangers" or not is_clinic():
        return True
    actor = current_actor()
    return actor is not None and (who == "members" or (who == "admins" and actor.is_admin))


def require(who: Who | None) -> None:
    if not may(who):
        raise NotAllowedError


def open_to(who: Who | None) -> Callable[[Function], Function]:
    """For a Flask route or a Dash callback, below the decorator that registers it."""

    def mark(function: Function) -> Function:
        vars(function)["who"] = who
        return function

    return mark


def who_may_call(function: Callable[..., Any] | None) -> Who | None:
    return getattr(function, "who", None)
