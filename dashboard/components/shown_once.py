"""A dialog for a secret that is not stored. It stands outside the page, so that no redraw takes it away."""

import secrets

import dash_mantine_components as dmc
from dash import html, set_props

from dashboard.components.widgets import Node, attributes
from glucoscope.presentation.messages.translation import _

_ID = "shown-once"


def holder() -> html.Div:
    return html.Div(id=_ID)


def show_once(title: str, content: Node) -> None:
    """From any callback."""
    dialog = dmc.Modal(
        content,
        id=f"{_ID}-{secrets.token_hex(4)}",
        opened=True,
        title=title,
        className="dialog",
        closeOnClickOutside=False,
        closeButtonProps=attributes(aria_label=_("Close")),
        transitionProps={"duration": 0},
        xOffset=8,
    )
    set_props(_ID, {"children": dialog})
