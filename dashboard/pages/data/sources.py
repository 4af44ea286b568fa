"""Sources of new data: a connected Nightscout site, and a watched folder."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.progress import progress
from dashboard.components.view import View
from dashboard.components.widgets import Node, details, notice, row, small_print, stack
from dashboard.pages.data.chosen import chosen_entry, library_names, show_person
from dashboard.pages.data.question import zone_input
from dashboard.server import refreshing
from dashboard.server.permissions import may
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.presentation.messages import sites as words
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.readers.zones import zone_options
from glucoscope.storage.imports import watching
from glucoscope.storage.sites import connecting
from glucoscope.storage.sites.address import TOKEN_STEPS, Address
from glucoscope.storage.sites.connection import Connection, connection_of
from glucoscope.storage.sites.fetching import ask_for_whole_fetch
from glucoscope.storage.workspace import LIBRARY, Entry


@card("nightscout", "Nightscout", 7, by_period=False)
def nightscout(view: View) -> Panel:
    if view.workspace.is_hosted:
        return Panel(_("No site can be connected here"), _(connecting.HOSTED_CONNECTS_TO_NOTHING))
    entry = chosen_entry(view)
    connection = connection_of(view.workspace.library, entry.id)
    if connection is None and not may("admins"):
        return Panel(_("No site is connected"), _("An administrator can connect one."))
    if connection is None:
        text = _(
            "Its whole history is copied into your library, and kept up to date while that person’s pages are open. "
            "Glucoscope only reads from the site, and contacts nothing until you connect."
        )
        return Panel(_("Connect a Nightscout site"), text, body=_connect_form(view))
    address = Address(connection.url)
    if not may("admins"):
        again = None
    elif connection.progress.is_refused:
        again = _connect_form(view, connection.url, entry.name)
    else:
        again = details(_("Connect another site, or give a new token"), _connect_form(view))
    unencrypted = not address.is_encrypted and notice("", _(words.NOT_ENCRYPTED), warning=True)
    return Panel(
        _("{name} is connected to {host}", name=entry.name, host=address.host),
        words.last_refreshed(connection.progress.succeeded_at),
        body=stack(unencrypted, stack(_connection_state(view, connection)), again),
    )


def _connection_state(view: View, connection: Connection) -> Node:
    person = connection.person_id
    if fetching := refreshing.under_way(person):
        said = _("Stopping…") if fetching.is_cancelled else words.how_far(fetching)
        # A site does not say how much it holds, so the bar is full and only shows movement.
        return progress(view, 1, 1, said, action_button(cancel, _("Cancel"), person=person))
    problem = connection.progress.problem
    kept = words.history_kept(connection.progress)
    refresh_buttons = [
        action_button(refresh, _("Refresh now"), "primary", person=person),
        action_button(recheck_all, _("Recheck all history"), person=person),
    ]
    return [
        problem and notice("", translated(problem), " ", _("Nothing stored was lost."), warning=True),
        kept and notice("", kept),
        row(
            not connection.progress.is_refused and refresh_buttons,
            action_button(disconnect, _("Disconnect"), person=person),
        ),
    ]


def _connect_form(view: View, refused_url: str = "", name: str = "") -> Node:
    form = Form(connect)
    zones = [zone.label for zone in zone_options()]
    inputs = [
        dmc.TextInput(label=_("Address"), placeholder="https://", **form.field("url", refused_url)),
        dmc.PasswordInput(label=_("Token, if the site is closed"), autoComplete="new-password", **form.field("token")),
        dmc.Autocomplete(
            label=_("Person, new or in the library"), data=library_names(view), **form.field("name", name)
        ),
        zone_input(zones, label=_("Time zone"), placeholder=_("As in the site's profile"), **form.field("timezone")),
    ]
    return form(
        html.Div(inputs, className="pairs"),
        not refused_url
        and small_print(_(TOKEN_STEPS), " ", _("Never give the API secret.")),  # a refusal has the steps
        row(form.button(_("Connect"), "primary")),
    )


@action(who="admins")
def connect(view: View, fields: Fields) -> Done:
    url, token, name, zone = (fields.text(field) for field in ("url", "token", "name", "timezone"))
    try:
        connection = connecting.connect(view.workspace, url, token, name, zone)
    except OpenQuestionError as error:
        raise GlucoscopeError(_("{question} Fill in the time zone.", question=error.question.text)) from None
    refreshing.start(view.workspace, connection.person_id)
    return Done(go=show_person(connection.person_id))


@action(who="members")
def refresh(view: View, fields: Fields) -> None:
    if connection_of(view.workspace.library, fields["person"]):
        refreshing.start(view.workspace, fields["person"])


@action(who="admins")
def recheck_all(view: View, fields: Fields) -> None:
    ask_for_whole_fetch(view.workspace.library, fields["person"])
    refreshing.start(view.workspace, fields["person"])


@action(who="members")
def cancel(view: View, fields: Fields) -> None:
    refreshing.cancel(fields["person"])


@action(who="admins")
def disconnect(view: View, fields: Fields) -> Done:
    connecting.disconnect(view.workspace, fields["person"])
    return Done(say=_(words.DISCONNECTED, name=view.workspace.entry(fields["person"]).name))


@card("watched-folder", N_("Watched folder"), 5, by_period=False, hidden=True)
def watched_folder(view: View) -> Panel:
    entry = chosen_entry(view)
    if view.workspace.is_hosted or not may("admins") or entry.origin != LIBRARY or entry.is_study:
        return HIDDEN
    for folder in watching.watched_folders(view.workspace.library):
        if folder.person_id == entry.id:
            return _watching(entry, folder)
    form = Form(watch, person=entry.id)
    field = dmc.TextInput(label=_("Folder"), placeholder="~/Documents/Exports", **form.field("folder"))
    return Panel(
        _("Watch a folder for {name}", name=entry.name),
        _(
            "Exports that are saved there from now on are added while Glucoscope runs. "
            "Use a folder that holds only this person’s files."
        ),
        body=form(field, row(form.button(_("Watch this folder")))),
    )


def _watching(entry: Entry, folder: watching.WatchedFolder) -> Panel:
    missing = not folder.path.is_dir() and notice("", _("This folder cannot be found right now."), warning=True)
    return Panel(
        _("New exports are added to {name}", name=entry.name),
        _("From {folder}, while Glucoscope runs.", folder=folder.path),
        body=stack(missing, row(action_button(stop_watching, _("Stop watching"), person=entry.id))),
    )


@action(who="admins")
def watch(view: View, fields: Fields) -> None:
    if not fields.text("folder"):
        raise GlucoscopeError(_("Type the folder's path first."))
    watching.watch(view.workspace, fields["person"], fields.text("folder"))


@action(who="admins")
def stop_watching(view: View, fields: Fields) -> None:
    watching.stop_watching(view.workspace, fields["person"])
