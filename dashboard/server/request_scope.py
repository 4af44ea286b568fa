"""Contexts that last as long as one request: its locale, who is acting, and whom it has read."""

from contextlib import AbstractContextManager, ExitStack
from typing import TypeVar

import flask

Value = TypeVar("Value")


def enter_for_request(context: AbstractContextManager[Value]) -> Value:
    """It is left however the request ends, since its thread goes on to answer someone else."""
    return flask.g.setdefault("contexts", ExitStack()).enter_context(context)


@flask.request_tearing_down.connect
def _leave_all(_server: flask.Flask, **_facts: object) -> None:
    flask.g.pop("contexts", ExitStack()).close()
