"""Inviting a patient to send files, and the links that are open."""

import dash_mantine_components as dmc
import flask
from dash import html

from dashboard.components.cards import Dialog, Panel, card
from dashboard.components.controls import Pager, Parameter, select
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.shown_once import show_once
from dashboard.components.view import View
from dashboard.components.widgets import Node, field_row, go_button, row, small_print, stack, table
from dashboard.pages.data.chosen import INVITE
from dashboard.pages.inbox.patients import patient_names, when
from dashboard.pages.inbox.sending import link_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.storage.clinic.inbox import Inbox
from glucoscope.storage.clinic.invitations import LONGEST_DAYS, Invitation

REVOKE = Parameter("revoke")  # an invitation's id
LINKS_PAGE = Pager("links-page", N_("Pages of links"))

_USUAL_DAYS = 30
_OFFERED_DAYS = (7, _USUAL_DAYS, LONGEST_DAYS)
_LINKS_A_PAGE = 8
_QR_SCALE = 6


@card("inviting", N_("Invite"), span=6, by_period=False)
def invite_card(view: View) -> Panel:
    names = patient_names(view)
    chosen = view[INVITE] if view[INVITE] in names else None
    form = Form(invite, first_offered=chosen)
    lengths = {str(days): ngettext("{n} day", "{n} days", days) for days in _OFFERED_DAYS}
    fields = field_row(
        select(names, label=_("Patient"), placeholder=_("Choose…"), clearable=True, **form.field("patient", chosen)),
        dmc.TextInput(label=_("Or a new patient’s name"), **form.field("new_name")),
        # Translators: how long the link works, such as "7 days".
        select(lengths, label=_("Works for"), w=110, **form.field("days", str(_USUAL_DAYS))),
        form.button(_("Invite"), "primary"),
    )
    text = _("They get a link and a QR code that can only send files. A new link ends their old one.")
    return Panel(_("Ask a patient for their files"), text, body=form(fields))


@action(who="members")
def invite(view: View, fields: Fields) -> Done:
    if bool(fields.text("patient")) == bool(fields.text("new_name")):
        raise GlucoscopeError(_("Either choose a patient, or type a new patient’s name."))
    inbox = Inbox(view.workspace)
    person_id = fields.text("patient") or inbox.add_patient(fields.text("new_name"))
    invitation, secret = inbox.invite(person_id, int(fields["days"]))
    title = _("The link for {name}", name=view.workspace.entry(person_id).name)
    show_once(title, _handout(view, invitation, flask.request.host_url.rstrip("/") + link_for(secret)))
    return Done(go={INVITE.name: None})


def _handout(view: View, invitation: Invitation, link: str) -> Node:
    import segno

    picture = segno.make_qr(link, error="m").png_data_uri(scale=_QR_SCALE)
    copy = dmc.CopyButton(_("Copy the link"), value=link, copiedChildren=_("Copied"), size="xs")
    return stack(
        html.Img(src=picture, alt=_("The link as a QR code"), className="qr-code"),
        html.Code(link, id="invitation-link", className="note address"),
        row(copy, html.A(_("Save the QR code"), href=picture, download="glucoscope-link.png", className="button")),
        small_print(
            _(
                "It works until {when}, and cannot be shown again. Give it to this patient only.",
                when=when(view, invitation.expires_at),
            )
        ),
    )


@card("open-links", N_("Links"), span=6, by_period=False)
def open_links(view: View) -> Panel:
    names = patient_names(view)
    links = [link for link in Inbox(view.workspace).invitations.open_links() if link.person_id in names]
    if not links:
        return Panel(_("No link is open"), _("A link that has ended is not listed."), empty=True)
    links.sort(key=lambda link: names[link.person_id].casefold())
    shown, pager = LINKS_PAGE.turn(view, links, _LINKS_A_PAGE)
    rows = []
    for link in shown:
        name = names[link.person_id]
        ending = go_button(_("End it"), "link", _("End it: the link for {name}", name=name), to={REVOKE.name: link.id})
        rows.append([name, when(view, link.expires_at), ending])
    listed = table([_("Patient"), _("Works until"), _("Link")], rows, _("Open links"), text_columns=2)
    return Panel(ngettext("{n} link is open", "{n} links are open", len(links)), body=[listed, pager])


@card("revoking", N_("End a link"), by_period=False)
def revoking(view: View) -> Panel:
    links = {link.id: link for link in Inbox(view.workspace).invitations.open_links()}
    if view[REVOKE] not in links:
        raise GlucoscopeError(_("This link has ended."))
    form = Form(revoke, invitation=view[REVOKE])
    buttons = row(form.button(_("End it"), "danger"), go_button(_("Cancel"), "button", to={REVOKE.name: None}))
    title = _("End the link for {name}?", name=patient_names(view).get(links[view[REVOKE]].person_id, ""))
    return Panel(title, _("It stops working at once. Files that were sent by it stay."), body=form(buttons))


@action(who="members")
def revoke(view: View, fields: Fields) -> Done:
    Inbox(view.workspace).invitations.revoke(fields["invitation"])
    return Done(go={REVOKE.name: None}, say=_("This link has ended."))


DIALOG = Dialog(REVOKE, N_("End a link"), [revoking])
