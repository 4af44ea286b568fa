"""Data: add files, see what was read from them, and manage the library."""

from dash import html

from dashboard.pages.data import adding, export_help, library
from dashboard.pages.widgets import page


def layout(**_: str) -> html.Div:
    return page("Data", *adding.cards(), *library.parts(), export_help.help_card())
