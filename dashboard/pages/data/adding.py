"""Adding files: where they are dropped, and what came of each."""

import htpy as h

from dashboard.kit import PERSON, Done, Fields, Panel, View, action, action_button, card, form, notice
from dashboard.pages.data.chosen import ENTRY, open_button
from dashboard.pages.data.waiting import discard, waiting
from glucoscope.presentation.messages import library as words
from glucoscope.presentation.messages.words import count
from glucoscope.readers.limits import MB
from glucoscope.storage.batches import Batch, Batches, State
from glucoscope.storage.importing import Outcome
from glucoscope.storage.naming import name_person
from glucoscope.storage.space import NoSpace, VisitorSpace
from glucoscope.storage.workspace import LIBRARY, Entry

_MOST_PEOPLE_NAMED = 5


@card("adding", "Add data", by_period=False)
def adding(view: View) -> Panel:
    batches = [_batch(view, batch) for batch in Batches(view.workspace).all()]
    body = h.div(".stack")[
        _drop_zone(view),
        h.div(".notice.reading", role="status")["Sending and reading…"],
        h.div(".stack", id="outcome", aria_live="polite")[batches],
    ]
    formats = "As the vendor wrote it: CSV, Excel, JSON, XML or zip."
    return Panel("Drop your device's export here", f"{formats} {_where_kept(view)}", body=body)


def _where_kept(view: View) -> str:
    space = view.workspace.space
    if isinstance(space, NoSpace):
        return "This browser sent no cookie, so it can see the demo but cannot keep files here."
    if isinstance(space, VisitorSpace):
        megabytes = space.allowance.visitor_bytes // MB
        return (
            f"Files are sent to this server and kept for this browser alone, up to {megabytes} MB. "
            "They are erased after 24 idle hours."
        )
    return "Files are copied into your library on this computer, and go nowhere else."


def _drop_zone(view: View) -> h.Element:
    people = [entry for entry in view.workspace.all_entries() if entry.origin == LIBRARY and not entry.is_study]
    owner = h.input(id="add-to", list="people-known", placeholder="A name, if you like", autocomplete="off")
    return h.div(".drop")[
        h.div(".fields")[
            h.label(".field")["Add them to", owner],
            h.datalist(id="people-known")[[h.option(value=entry.name) for entry in people]],
            h.button(".button.primary", type="button", data_pick=True)["Choose files"],
        ],
        h.p(".note")["With no name, they make a new person, unless they look like someone in your library."],
    ]


def _batch(view: View, batch: Batch) -> h.Element:
    refusals = [
        notice(f"{upload.name}: not added.", upload.refusal, tone="warning") for upload in batch.in_state(State.REFUSED)
    ]
    if not batch.is_over:
        return h.div(".stack", id=f"batch-{batch.id}")[refusals, waiting(view, batch)]
    dismiss = action_button(discard, "✕", "quiet", "Dismiss", batch=batch.id)
    return h.div(".told", id=f"batch-{batch.id}")[h.div(".stack")[refusals, _arrivals(view, batch)], dismiss]


def _arrivals(view: View, batch: Batch) -> h.Node:
    entries = {entry.id: entry for entry in view.workspace.all_entries()}
    arrivals = [arrival for arrival in batch.arrivals if arrival.person_id in entries]
    if len(arrivals) > _MOST_PEOPLE_NAMED:
        added = sum(arrival.outcome == Outcome.ADDED for arrival in arrivals)
        title = f"Added to {added:,} of the {count(len(arrivals), 'person', 'people')} in these files."
        return notice(title, "The receipts are below, person by person.")
    notices = []
    for arrival in arrivals:
        entry = entries[arrival.person_id]
        said = h.p[h.strong[words.headline(arrival, entry.name)], " ", " ".join(words.news(arrival))]
        is_unnamed = entry.name == arrival.first_name and not (batch.new_name or batch.person_id or entry.is_study)
        parts = [h.div(".row.ends")[said, open_button(entry, "button primary")], is_unnamed and _naming(entry)]
        notices.append(h.div(".notice.stack")[parts])
    return notices


def _naming(entry: Entry) -> h.Element:
    name = h.input(
        name="name", required=True, list="people-known", placeholder="A name or initials", autocomplete="off"
    )
    return form(
        give_name,
        h.div(".fields")[h.label(".field")["Whose data are these?", name], h.button(".button")["Save the name"]],
        h.p(".note")["If that name is in your library already, they are added to that person."],
        which=entry.id,
    )


@action
def give_name(view: View, fields: Fields) -> Done:
    person_id = name_person(view.workspace, fields["which"], fields["name"])
    if person_id == fields["which"]:
        return Done()
    return Done(go={ENTRY.name: None, PERSON: person_id}, say=f"Added to {view.workspace.entry(person_id).name}.")
