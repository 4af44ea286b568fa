"""The switch to the Overview's expert cards, which stay away until they are asked for."""

from dashboard.components.cards import block
from dashboard.components.controls import Parameter, Switch
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button
from glucoscope.presentation.messages.translation import _

DETAILS = Switch("details")
# An address that sets a control of one of those cards shows them too.
_THEIR_CONTROLS = [Parameter(name) for name in ("episode-side", "rate-of", "rate-prior", "rate-curves")]


def is_shown(view: View) -> bool:
    return view[DETAILS] or any(view[control] for control in _THEIR_CONTROLS)


@block("details")
def toggle(view: View) -> Node:
    if is_shown(view):
        cleared = dict.fromkeys([DETAILS.name, *(control.name for control in _THEIR_CONTROLS)])
        return go_button(_("Hide the details"), "button", to=cleared)
    label = _("Details: every low and high, and what to expect") if view.review.has_sensor else _("Details: every low")
    return go_button(label, "button wraps", to={DETAILS.name: 1}, scroll="episodes")
