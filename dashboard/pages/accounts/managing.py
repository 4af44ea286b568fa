"""Everyone's accounts, for an administrator."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Parameter, select
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, details, go_button, row, stack
from dashboard.pages.accounts.passwords import new_password, new_password_inputs
from dashboard.server.permissions import NotAllowedError, is_clinic
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.storage.clinic.account_errors import AccountError, Problem
from glucoscope.storage.clinic.accounts import Account, Accounts

ACCOUNT = Parameter("account")  # an id

_MEMBER = "member"
_ADMIN = "admin"
_ROLES = {_MEMBER: N_("Member"), _ADMIN: N_("Administrator")}


@card("accounts", N_("Accounts"), 7, by_period=False)
def listing(view: View) -> Panel:
    accounts = sorted(_accounts(view).all(), key=lambda account: not account.is_enabled)
    enabled = sum(account.is_enabled for account in accounts)
    title = ngettext("{n} person can sign in", "{n} people can sign in", enabled)
    text = _(
        "Members see every patient, and add files and notes. "
        "Only administrators manage accounts and sites, read the log, and delete, merge or export everyone."
    )
    return Panel(title, text, body=html.Ul([_line(account) for account in accounts], className="accounts"))


def _line(account: Account) -> html.Li:
    label = _("Edit the account {name}", name=account.name)
    about = html.Div([html.Strong(account.name), html.P(_facts(account), className="note")])
    return html.Li([about, go_button(_("Edit"), "button", label, to={ACCOUNT.name: account.id})])


def _facts(account: Account) -> str:
    sign_in = _("Password and code") if account.has_code else _("Password only")
    return " · ".join(
        [_(_ROLES[_ADMIN if account.is_admin else _MEMBER]), sign_in if account.is_enabled else _("Disabled")]
    )


@card("new-account", N_("New account"), 5, by_period=False)
def adding(view: View) -> Panel:
    form = Form(add_account)
    roles = {role: _(label) for role, label in _ROLES.items()}
    body = form(
        dmc.TextInput(label=_("User name"), autoComplete="off", **form.field("name")),
        select(roles, label=_("Role"), **form.field("role", _MEMBER)),
        new_password_inputs(form),
        row(form.button(_("Add the account"), "primary")),
    )
    return Panel(_("Add a colleague"), _("Tell them the password in person, and ask them to change it."), body=body)


@action(who="admins")
def add_account(view: View, fields: Fields) -> Done:
    account = _accounts(view).add(fields.text("name"), new_password(fields), fields.text("role") == _ADMIN)
    return Done(say=_("{name} can now sign in.", name=account.name))


@card("one-account", N_("Account"), by_period=False)
def changing(view: View) -> Panel:
    account = _account(view, view[ACCOUNT])
    form = Form(reset_password, account=account.id)
    password = form(new_password_inputs(form), row(form.button(_("Save the password"), "primary")))
    return Panel(
        account.name, _facts(account), body=stack(_buttons(account), details(_("Set a new password"), password))
    )


def _buttons(account: Account) -> Node:
    if not account.is_enabled:
        return row(action_button(enable, _("Enable"), "primary", account=account.id))
    other_role = _("Make a member") if account.is_admin else _("Make an administrator")
    return row(
        action_button(set_role, other_role, account=account.id, role=_MEMBER if account.is_admin else _ADMIN),
        action_button(remove_code, _("Remove the one-time code"), account=account.id) if account.has_code else None,
        action_button(disable, _("Disable"), "danger", account=account.id),
    )


@action(who="admins")
def set_role(view: View, fields: Fields) -> None:
    _accounts(view).set_role(_name(view, fields), fields.text("role") == _ADMIN)


@action(who="admins")
def disable(view: View, fields: Fields) -> Done:
    name = _name(view, fields)
    _accounts(view).disable(name)
    undo = action_button(enable, _("Undo"), account=fields["account"])
    return Done(go={ACCOUNT.name: None}, say=_("{name} can no longer sign in.", name=name), undo=undo)


@action(who="admins")
def enable(view: View, fields: Fields) -> Done:
    name = _name(view, fields)
    _accounts(view).enable(name)
    return Done(go={ACCOUNT.name: None}, say=_("{name} can now sign in.", name=name))


@action(who="admins")
def reset_password(view: View, fields: Fields) -> Done:
    name = _name(view, fields)
    _accounts(view).set_password(name, new_password(fields))
    return Done(go={ACCOUNT.name: None}, say=_("{name} has a new password, and is signed out.", name=name))


@action(who="admins")
def remove_code(view: View, fields: Fields) -> Done:
    name = _name(view, fields)
    _accounts(view).remove_code(name)
    return Done(go={ACCOUNT.name: None}, say=_("{name} now signs in with only a password.", name=name))


def _accounts(view: View) -> Accounts:
    if not is_clinic():  # an account would turn an owner's or a visitor's folder into a clinic's
        raise NotAllowedError
    return Accounts(view.workspace.folder)


def _account(view: View, account_id: str) -> Account:
    for account in _accounts(view).all():
        if str(account.id) == account_id:
            return account
    raise AccountError(Problem.NO_SUCH_ACCOUNT)


def _name(view: View, fields: Fields) -> str:
    return _account(view, fields.text("account")).name


DIALOG = Dialog(ACCOUNT, N_("Change an account"), [changing])
