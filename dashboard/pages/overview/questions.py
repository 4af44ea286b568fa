"""The way to the three questions that patients ask most."""

from dash import html

from dashboard.components.cards import block
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, go_button
from glucoscope.presentation.messages.translation import _


@block("questions")
def questions(view: View) -> Node:
    links = [
        go_button(_("What do my meals do?"), "button", path="/meals"),
        go_button(_("What comes before my night lows?"), "button", path="/trends", scroll="nights-after"),
        go_button(_("Did the change help?"), "button", path="/trends", scroll="change"),
    ]
    return html.Nav(links, className="questions", **attributes(aria_label=_("Questions")))
