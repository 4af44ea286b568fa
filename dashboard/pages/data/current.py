"""Staying current: a connected Nightscout site, and a watched folder."""

import htpy as h

from dashboard.kit import HIDDEN, PERSON, Done, Fields, Panel, View, action, action_button, card, form, notice
from dashboard.pages.data.chosen import ENTRY, chosen_entry
from dashboard.server import refreshing
from glucoscope.core.errors import GlucoscopeError, OpenQuestionError
from glucoscope.presentation.messages import sites as words
from glucoscope.readers.zones import zone_options
from glucoscope.storage import watching
from glucoscope.storage.sites import connecting
from glucoscope.storage.sites.address import TOKEN_STEPS, Address
from glucoscope.storage.sites.connection import Connection, connection_of
from glucoscope.storage.sites.fetching import ask_for_whole_fetch
from glucoscope.storage.workspace import LIBRARY, Entry

_NOT_CONNECTED = (
    "Its whole history is copied into your library, and kept current while a page of that person is open. "
    "Glucoscope only reads from the site, and contacts nothing until you connect."
)
_TOKEN_HINT = f"{TOKEN_STEPS} Never give the API secret."


@card("nightscout", "Nightscout", 7, by_period=False)
def nightscout(view: View) -> Panel:
    if view.workspace.is_hosted:
        return Panel("No site can be connected here", connecting.HOSTED_CONNECTS_TO_NOTHING)
    entry = chosen_entry(view)
    connection = connection_of(view.workspace.library, entry.id)
    if connection is None:
        return Panel("Connect a Nightscout site", _NOT_CONNECTED, body=_connect_form())
    address = Address(connection.url)
    if connection.progress.is_refused:
        again = _connect_form(connection.url, entry.name, hint="")  # the refusal gives the steps
    else:
        again = h.details[h.summary["Connect another site, or give a new token"], _connect_form()]
    body = h.div(".stack")[
        not address.is_encrypted and notice("", words.NOT_ENCRYPTED, tone="warning"),
        _state(connection),
        again,
    ]
    refreshed = words.last_refreshed(connection.progress.succeeded_at)
    return Panel(f"{entry.name} is connected to {address.host}", refreshed, body=body)


def _state(connection: Connection) -> h.Node:
    person_id = connection.person_id
    if fetching := refreshing.under_way(person_id):
        stop = action_button(cancel, "Cancel", person=person_id)
        said = "Stopping…" if fetching.is_cancelled else words.how_far(fetching)
        return h.div(".notice.job", role="status")[h.progress(aria_label="Fetching"), h.span[said], stop]
    progress = connection.progress
    kept = words.history_kept(progress)
    return [
        bool(progress.problem) and notice("", progress.problem, " Nothing stored was lost.", tone="warning"),
        bool(kept) and notice("", kept),
        h.div(".row")[
            not progress.is_refused and action_button(refresh, "Refresh now", "button primary", person=person_id),
            not progress.is_refused and action_button(recheck_all, "Recheck all history", person=person_id),
            action_button(disconnect, "Disconnect", person=person_id),
        ],
    ]


def _connect_form(url: str = "", name: str = "", hint: str = _TOKEN_HINT) -> h.Element:
    inputs = {
        "Address": h.input(name="url", value=url, required=True, placeholder="https://", inputmode="url"),
        "Token, if the site is closed": h.input(name="token", type="password", autocomplete="new-password"),
        "Person, new or in the library": h.input(name="name", value=name, required=True, list="people-known"),
        "Time zone": h.input(name="timezone", placeholder="As in the site's profile", list="site-zones"),
    }
    return form(
        connect,
        h.div(".pairs")[[h.label(".field")[label, field] for label, field in inputs.items()]],
        h.datalist(id="site-zones")[[h.option(value=zone.name.replace("_", " ")) for zone in zone_options()]],
        bool(hint) and h.p(".note")[hint],
        h.div(".row")[h.button(".button.primary")["Connect"]],
    )


@action
def connect(view: View, fields: Fields) -> Done:
    workspace = view.workspace
    try:
        connection = connecting.connect(workspace, fields["url"], fields["token"], fields["name"], fields["timezone"])
    except OpenQuestionError as error:
        raise GlucoscopeError(f"{error.question.text} Fill in the time zone.") from None
    refreshing.start(workspace, connection.person_id)
    return Done(go={ENTRY.name: connection.person_id, PERSON: connection.person_id})


@action
def refresh(view: View, fields: Fields) -> None:
    if connection_of(view.workspace.library, fields["person"]):
        refreshing.start(view.workspace, fields["person"])


@action
def recheck_all(view: View, fields: Fields) -> None:
    ask_for_whole_fetch(view.workspace.library, fields["person"])
    refreshing.start(view.workspace, fields["person"])


@action
def cancel(view: View, fields: Fields) -> None:
    if fetching := refreshing.under_way(fields["person"]):
        fetching.is_cancelled = True


@action
def disconnect(view: View, fields: Fields) -> Done:
    connecting.disconnect(view.workspace, fields["person"])
    return Done(say=words.DISCONNECTED.format(name=view.workspace.entry(fields["person"]).name))


@card("watched-folder", "Watched folder", 5, by_period=False, hidden=True)
def watched_folder(view: View) -> Panel:
    entry = chosen_entry(view)
    if view.workspace.is_hosted or entry.origin != LIBRARY or entry.is_study:
        return HIDDEN
    for folder in watching.watched_folders(view.workspace.library):
        if folder.person_id == entry.id:
            return _watching(entry, folder)
    field = h.label(".field")["Folder", h.input(name="folder", required=True, placeholder="~/Documents/Exports")]
    text = "Exports that are saved there from now on are added while Glucoscope runs. Use a folder for theirs alone."
    body = form(watch, field, h.div(".row")[h.button(".button")["Watch it"]], person=entry.id)
    return Panel(f"Watch a folder for {entry.name}", text, body=body)


def _watching(entry: Entry, folder: watching.WatchedFolder) -> Panel:
    body = h.div(".stack")[
        not folder.path.is_dir() and notice("", "This folder cannot be found at present.", tone="warning"),
        h.div(".row")[action_button(stop_watching, "Stop watching", person=entry.id)],
    ]
    return Panel(f"New exports are added to {entry.name}", f"From {folder.path}, while Glucoscope runs.", body=body)


@action
def watch(view: View, fields: Fields) -> None:
    watching.watch(view.workspace, fields["person"], fields["folder"])


@action
def stop_watching(view: View, fields: Fields) -> None:
    watching.stop_watching(view.workspace, fields["person"])
