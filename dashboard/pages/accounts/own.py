"""One's own password and one-time code."""

import textwrap

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, row, small_print, stack
from dashboard.pages.accounts.passwords import current_password_input, new_password, new_password_inputs, typed_password
from dashboard.server.signing_in import client_address, current_sessions
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.clinic.accounts import Account, Accounts
from glucoscope.storage.clinic.acting import current_actor

_KEY_GROUP_LETTERS = 4
_QR_SCALE = 4


@card("own-password", N_("Password"), 6, by_period=False)
def password_card(view: View) -> Panel:
    form = Form(change_password)
    body = form(
        current_password_input(form), new_password_inputs(form), row(form.button(_("Change the password"), "primary"))
    )
    text = _("You are signed in as {name}. After a change, you sign in again on every device.", name=_own(view).name)
    return Panel(_("Change your password"), text, body=body)


@action(who="members")
def change_password(view: View, fields: Fields) -> None:
    password = new_password(fields)
    _accounts(view).set_password(_confirmed_name(view, fields), password)


@card("own-code", N_("One-time code"), 6, by_period=False)
def code_card(view: View) -> Panel:
    account = _own(view)
    if account.has_code:
        form = Form(stop_using_code)
        text = _("To move it to a new phone, turn it off, sign in again and set it up.")
        body = form(current_password_input(form), row(form.button(_("Turn it off"))))
        return Panel(_("You sign in with a password and a code"), text, body=body)
    if account.offered_secret:
        text = _("Then type the six digits that the app shows.")
        return Panel(_("Scan this with an authenticator app"), text, body=_enrolment(account))
    text = _("With a code from an app on your phone, a stolen password is not enough to sign in.")
    button = action_button(offer_code, _("Set up a code"), "primary")
    return Panel(_("You sign in with only a password"), text, body=row(button))


def _enrolment(account: Account) -> Node:
    import segno

    picture = segno.make(account.enrolment_address).svg_data_uri(scale=_QR_SCALE, light="white")
    key = " ".join(textwrap.wrap(account.offered_secret, _KEY_GROUP_LETTERS))
    form = Form(confirm_code)
    return stack(
        row(html.Img(src=picture, alt=_("QR code"))),
        small_print(_("Or type this key into the app: {key}", key=key)),
        form(
            dmc.TextInput(label=_("Code"), autoComplete="one-time-code", **form.field("code")),
            current_password_input(form),
            row(form.button(_("Turn it on"), "primary"), action_button(withdraw_offer, _("Cancel"))),
        ),
    )


@action(who="members")
def offer_code(view: View, fields: Fields) -> None:
    _accounts(view).offer_code(_own(view).name)


@action(who="members")
def withdraw_offer(view: View, fields: Fields) -> None:
    _accounts(view).withdraw_offer(_own(view).name)


@action(who="members")
def confirm_code(view: View, fields: Fields) -> Done:
    _accounts(view).confirm_code(_confirmed_name(view, fields), fields.text("code"))
    return Done(say=_("From now on, you need a code to sign in."))


@action(who="members")
def stop_using_code(view: View, fields: Fields) -> None:
    _accounts(view).remove_code(_confirmed_name(view, fields))


def _accounts(view: View) -> Accounts:
    return Accounts(view.workspace.folder)


def _own(view: View) -> Account:
    actor = current_actor()
    return _accounts(view).named(actor.name if actor else "")


def _confirmed_name(view: View, fields: Fields) -> str:
    name = _own(view).name
    current_sessions().require_password(name, typed_password(fields, "current"), client_address())
    return name
