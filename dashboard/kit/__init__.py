"""What pages are made of.

A card is a function from a View to a Panel, so it can be called without a browser. Its controls live in the URL,
and it is drawn again whenever one that it read changes. Bodies are htpy elements, which escape all text.
"""

from dashboard.kit.actions import Done, Fields, action, action_button, form
from dashboard.kit.cards import HIDDEN, Block, Card, Panel, block, card
from dashboard.kit.controls import (
    PERIOD,
    PERSON,
    Choice,
    Choices,
    Control,
    Day,
    Moment,
    Pager,
    Parameter,
    Slider,
    Switch,
)
from dashboard.kit.downloads import File, Table, download, download_button, view_settings
from dashboard.kit.grids import MOST_ROWS, Column, Grid
from dashboard.kit.jobs import job_status
from dashboard.kit.pages import Dialog, Page
from dashboard.kit.view import View
from dashboard.kit.widgets import (
    field,
    go_button,
    notice,
    plot,
    step_buttons,
    table,
    tile,
    words_of,
    zoom_to,
)

__all__ = [
    "HIDDEN",
    "MOST_ROWS",
    "PERIOD",
    "PERSON",
    "Block",
    "Card",
    "Choice",
    "Choices",
    "Column",
    "Control",
    "Day",
    "Dialog",
    "Done",
    "Fields",
    "File",
    "Grid",
    "Moment",
    "Page",
    "Pager",
    "Panel",
    "Parameter",
    "Slider",
    "Switch",
    "Table",
    "View",
    "action",
    "action_button",
    "block",
    "card",
    "download",
    "download_button",
    "field",
    "form",
    "go_button",
    "job_status",
    "notice",
    "plot",
    "step_buttons",
    "table",
    "tile",
    "view_settings",
    "words_of",
    "zoom_to",
]
