"""What stands above the demo until there is someone real to show."""

from dash import html

from dashboard.components.cards import block
from dashboard.components.controls import Parameter, select
from dashboard.components.shell import pick_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, flat, go_button, small_print
from dashboard.pages.export_help import DEVICES, NIGHTSCOUT, device_name, export_steps
from dashboard.server.permissions import is_clinic, may
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.workspace import CLINIC, SIMULATED

DEVICE = Parameter("export-from")


@block("welcome")
def welcome(view: View) -> Node:
    if any(entry.origin not in (SIMULATED, CLINIC) for entry in view.workspace.offered()):
        return None
    greeting = [
        html.H2(_("Welcome to Glucoscope")),
        html.P(
            _("The data below are simulated. To see your own, add the file that your device's app or website exports."),
            className="lead",
        ),
        *_export_help(view),
    ]
    if view.workspace.is_hosted:
        privacy = _("Files are sent to this server, and only this browser can open them.")
    elif is_clinic():
        privacy = _("Files go into the clinic’s library, where your colleagues see them.")
    else:
        privacy = _("Your files stay on this computer.")
    drop_zone = [html.Strong(_("Drop your file here")), pick_button(_("Choose files")), small_print(privacy)]
    return html.Section([html.Div(greeting), html.Div(drop_zone, className="drop")], className="card welcome")


def _export_help(view: View) -> list[Node]:
    device = view[DEVICE] if view[DEVICE] in DEVICES else None
    devices = select(
        {key: device_name(key) for key in DEVICES},
        id=DEVICE.id,
        value=device,
        label=_("Which device do you use?"),
        placeholder=_("Choose one to see the steps"),
        searchable=False,
    )
    can_connect = device == NIGHTSCOUT and not view.workspace.is_hosted and may("admins")
    connect = can_connect and go_button(
        _("Or connect your Nightscout site, to get new data automatically"), path="/data", scroll=NIGHTSCOUT
    )
    return [devices, html.Div(flat(device and export_steps(device), connect), className="steps", role="status")]
