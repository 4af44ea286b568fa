"""One person of the list, opened: their figures, their tags and note, and the way to the next."""

from datetime import date

import htpy as h

from dashboard.kit import Dialog, Done, Fields, View, action, block, form, go_button, step_buttons, zoom_to
from dashboard.pages.people import lines
from dashboard.pages.people.cohort import Everyone
from dashboard.pages.people.lines import MEMBER
from dashboard.pages.people.selection import shown_list, whole_list
from glucoscope.cohort.triage import Triage
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.storage.annotations import Annotations, longest_note, set_remarks, set_reviewed

_PAGES = {"Overview": "/", "Report": "/report"}


@block("member-details")
def details(view: View) -> h.Node:
    if not view[MEMBER]:
        return None
    everyone = Everyone.of(view)
    everybody = whole_list(view, everyone)
    if everybody is None:
        return h.p[words.WAITING]
    person_id = view.workspace.entry(view[MEMBER]).id
    if person_id not in everyone.by_id:
        return h.p[words.NOT_IN_THE_LIST]
    (standing,) = everybody.only({person_id}).standings
    period = everybody.period
    glance = lines.glance_of(view, everyone.by_id[person_id], standing, period)
    kept = everyone.annotations[person_id]
    before, after = _neighbours(shown_list(view, everyone) or everybody, person_id)
    about = [str(period), f"Target: {standing.target.label}"]
    about += [f"{name}: {value}" for name, value in kept.attributes.items() if value]
    links = [
        go_button(name, "button", to={"path": path, "person": person_id, MEMBER.name: None, **zoom_to(period)})
        for name, path in _PAGES.items()
    ]
    return h.div(".stack.member")[
        h.div[h.h2[standing.name], h.p(".note")[" · ".join(about)]],
        h.div[lines.reason(standing), glance.finding and h.p(".note")[glance.finding]],
        lines.in_range(standing),
        h.div[lines.typical_day(glance, standing), _hours(view)] if glance.typical_day else None,
        lines.figures(standing),
        _remarks_form(person_id, kept, after),
        h.div(".row.ends")[
            h.div(".row")[links],
            h.div(".row")[step_buttons("person", _opening(before), _opening(after))],
        ],
    ]


DIALOG = Dialog(MEMBER, "One person", [details])


@action
def save(view: View, fields: Fields) -> Done:
    person_id = view.workspace.entry(fields["id"]).id
    set_remarks(view.workspace, person_id, fields.get("tags", "").split(","), fields.get("note", ""))
    if fields.get("review") == "done":
        set_reviewed(view.workspace, person_id, date.today())
        return Done(go={MEMBER.name: fields.get("next") or None})
    if fields.get("review") == "undo":
        set_reviewed(view.workspace, person_id, None)
    return Done(say="Saved.")


def _hours(view: View) -> h.Node:
    notation = Notation(twelve_hour=bool(view.parameters.get("hour12")))
    return h.div(".row.ends.note", aria_hidden="true")[[h.span[notation.hour(hour)] for hour in range(0, 25, 6)]]


def _opening(person_id: str | None) -> dict[str, str] | None:
    return {MEMBER.name: person_id} if person_id else None


def _neighbours(listed: Triage, person_id: str) -> tuple[str | None, str | None]:
    ids = [standing.id for standing in listed.standings]
    if person_id not in ids:
        return None, None
    place = ids.index(person_id)
    padded = [None, *ids, None]
    return padded[place], padded[place + 2]


def _remarks_form(person_id: str, kept: Annotations, next_id: str | None) -> h.Node:
    tags = h.input(type="text", name="tags", value=", ".join(kept.tags))
    note = h.textarea(name="note", rows=2, maxlength=longest_note(kept))[kept.note]
    buttons = [
        h.button(".button")["Save"],
        h.button(".button.primary", name="review", value="done")["Reviewed, next" if next_id else "Reviewed"],
    ]
    if kept.reviewed_on:
        buttons.append(h.button(".link", name="review", value="undo")[f"Undo the review of {kept.reviewed_on}"])
    return form(
        save,
        h.label(".field")[h.span["Tags, apart by commas"], tags],
        h.label(".field")[h.span["Note"], note],
        h.div(".row")[buttons],
        id=person_id,
        next=next_id or "",
    )
