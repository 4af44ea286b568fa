"""The inputs for passwords, and reading them."""

import dash_mantine_components as dmc

from dashboard.components.forms import Fields, Form
from dashboard.components.widgets import Node
from glucoscope.presentation.messages.translation import _
from glucoscope.storage.clinic.account_errors import SHORTEST_PASSWORD, AccountError, Problem


def current_password_input(form: Form) -> Node:
    return dmc.PasswordInput(label=_("Current password"), autoComplete="current-password", **form.field("current"))


def new_password_inputs(form: Form) -> list[Node]:
    hint = _("At least {shortest} characters", shortest=SHORTEST_PASSWORD)
    return [
        dmc.PasswordInput(label=_("New password"), placeholder=hint, autoComplete="new-password", **form.field("new")),
        dmc.PasswordInput(label=_("New password again"), autoComplete="new-password", **form.field("again")),
    ]


def typed_password(fields: Fields, name: str) -> str:
    """Unlike other text, it keeps its spaces."""
    return str(fields.get(name) or "")


def new_password(fields: Fields) -> str:
    if typed_password(fields, "new") != typed_password(fields, "again"):
        raise AccountError(Problem.PASSWORDS_DIFFER)
    return typed_password(fields, "new")
