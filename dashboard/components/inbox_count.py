"""The number of uploads that wait in a clinic's inbox, beside its link in the menu."""

import dash_mantine_components as dmc
from dash import set_props

from dashboard.components.widgets import Node
from dashboard.server.site import current_workspace
from glucoscope.storage.imports.batches import Batches

PATH = "/inbox"


def count() -> int:
    return Batches(current_workspace(), is_inbox=True).count_waiting()


def badge(waiting: int) -> Node:
    return dmc.Badge(str(waiting), size="sm") if waiting else None


def show(waiting: int) -> None:
    """From any callback."""
    set_props({"menu": PATH}, {"rightSection": badge(waiting)})
