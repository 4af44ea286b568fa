"""Adding files: where they are dropped, and what came of each."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.shell import pick_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, field_row, flat, notice, row, small_print, stack
from dashboard.pages.data.chosen import ENTRY, library_names, open_button, show_person
from dashboard.pages.data.waiting import waiting
from dashboard.server.permissions import is_clinic, may
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import library as words
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.readers.limits import MB
from glucoscope.storage.editing.joining import name_person
from glucoscope.storage.imports.batches import Arrival, Batch, Batches, State
from glucoscope.storage.imports.importing import Outcome
from glucoscope.storage.queries import clean_name
from glucoscope.storage.space import NoSpace, VisitorSpace
from glucoscope.storage.workspace import Entry

_MOST_PEOPLE_NAMED = 5


@card("adding", N_("Add data"), by_period=False)
def adding(view: View) -> Panel:
    batches = [
        batch_box(view, batch, None if batch.is_over else waiting(view, batch))
        for batch in Batches(view.workspace).own()
    ]
    body = stack(
        _drop_zone(view),
        html.Div(_("Sending and reading…"), className="job reading", role="status"),
        html.Div(batches, id="outcome", className="stack", **attributes(aria_live="polite")),
    )
    formats = _("Add the file just as you downloaded it: CSV, Excel, JSON, XML or zip.")
    return Panel(_("Drop your device's export here"), f"{formats} {_where_kept(view)}", body=body)


def _where_kept(view: View) -> str:
    space = view.workspace.space
    if isinstance(space, NoSpace):
        return _("This browser sent no cookie, so it can see the demo but cannot keep files here.")
    if isinstance(space, VisitorSpace):
        return _(
            "Files are sent to this server and kept for this browser alone, up to {megabytes} MB. "
            "They are erased after 24 hours without a visit.",
            megabytes=space.allowance.visitor_bytes // MB,
        )
    if is_clinic():
        return _("Files go into the clinic’s library, where your colleagues see them.")
    return _("Files are copied into your library on this computer, and go nowhere else.")


def _awaiting_files(view: View) -> str:
    """The patient with no files from whom a link led here."""
    people = view.workspace.library.people()
    return next((person.label for person in people if person.id == view[ENTRY] and not person.has_files), "")


def _drop_zone(view: View) -> html.Div:
    owner = dmc.Autocomplete(
        id="add-to",  # upload.js reads it
        # Translators: "them" is the files, and the field takes a person's name.
        label=_("Add them to"),
        placeholder=_("A name, if you like"),
        data=library_names(view),
        persistence=True,
        persistence_type="session",
        w=230,
    )
    if name := _awaiting_files(view):  # an empty value would replace what was typed
        owner.value = name
    hint = small_print(
        _("With no name, a new person is made, unless the files seem to belong to someone in your library.")
    )
    return html.Div([field_row(owner, pick_button(_("Choose files"))), hint], className="drop")


def batch_box(view: View, batch: Batch, next_step: Node = None) -> html.Div:
    """It takes the focus after a drop and after each answer: see `address_after`."""
    refusals = [
        notice(_("{file}: not added.", file=upload.name), translated(upload.refusal), warning=True)
        for upload in batch.in_state(State.REFUSED)
    ]
    if batch.is_over:
        closing = action_button(dismiss, "✕", "quiet", _("Dismiss"), batch=batch.id)
        parts = [stack(refusals, _arrivals(view, batch)), closing]
    else:
        parts = [stack(refusals, next_step)]
    return html.Div(parts, id=f"batch-{batch.id}", className="batch", tabIndex=-1)


@action(who="members")
def dismiss(view: View, fields: Fields) -> Done:
    batches = Batches.holding(view.workspace, fields["batch"])
    if any(batch.id == fields["batch"] and batch.is_over for batch in batches.all()):
        batches.discard(fields["batch"])
    return Done(go={"scroll": "from-home" if batches.is_inbox else "adding"})


def _arrivals(view: View, batch: Batch) -> Node:
    entries = {entry.id: entry for entry in view.workspace.all_entries()}
    arrivals = [arrival for arrival in batch.arrivals if arrival.person_id in entries]
    if len(arrivals) <= _MOST_PEOPLE_NAMED:
        return [_arrival(view, batch, arrival, entries[arrival.person_id]) for arrival in arrivals]
    added = sum(arrival.outcome == Outcome.ADDED for arrival in arrivals)
    title = _("Added to {added:,} of the {people:,} people in these files.", added=added, people=len(arrivals))
    return notice(title, _("Choose a person below to see what was read."))


def _arrival(view: View, batch: Batch, arrival: Arrival, entry: Entry) -> html.Div:
    said = html.P([html.Strong(words.headline(arrival, entry.name)), " ", " ".join(words.news(arrival))])
    is_unnamed = entry.name == arrival.first_name and not (batch.new_name or batch.person_id or entry.is_study)
    parts = flat(row(said, open_button(entry, "button primary"), ends=True), is_unnamed and _name_form(view, entry))
    return html.Div(parts, className="notice arrival stack")


def _name_form(view: View, entry: Entry) -> Node:
    form = Form(give_name, which=entry.id, unnamed=entry.name)
    name = dmc.Autocomplete(
        label=_("Whose data are these?"),
        placeholder=_("A name or initials"),
        data=[name for name in library_names(view) if name != entry.label],
        **form.field("name"),
    )
    return form(
        field_row(name, form.button(_("Save the name"))),
        may("admins") and small_print(_("If that name is in your library already, the data are added to that person.")),
    )


@action(who="members")
def give_name(view: View, fields: Fields) -> Done:
    entry = view.workspace.entry(fields["which"])
    fields.require_unchanged(name="" if entry.name == fields["unnamed"] else entry.name)
    namesake = view.workspace.library.named(clean_name(fields.text("name")))
    if namesake and namesake.id != entry.id and not may("admins"):
        raise GlucoscopeError(
            _("{name} is in the library already. An administrator can merge the two.", name=namesake.name)
        )
    person_id = name_person(view.workspace, entry.id, fields.text("name"))
    if person_id == entry.id:
        return Done()
    return Done(go=show_person(person_id), say=_("Added to {name}.", name=view.workspace.entry(person_id).name))
