"""One person of the list, opened: their figures, their tags and note, and the way to the next."""

from datetime import date

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Dialog, block
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import Node, attributes, go_button, row, small_print, stack, step_buttons, zoom_to
from dashboard.pages.people import lines
from dashboard.pages.people.cohort import Everyone
from dashboard.pages.people.lines import MEMBER
from dashboard.pages.people.selection import shown_list, whole_list
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import Annotations, set_remarks, set_reviewed

_PAGES = {"/": N_("Overview"), "/report": N_("Report")}


@block("member-details")
def details(view: View) -> Node:
    everybody = whole_list(view)
    if everybody is None:
        return html.P(_(words.WAITING))
    person_id = view.workspace.entry(view[MEMBER]).id
    annotations = _annotations_of(view, person_id)
    (result,) = everybody.only({person_id}).results
    period = everybody.period
    preview = lines.preview_for(view, Everyone.of(view).by_id[person_id], result, period)
    about = [str(period), _("Target: {target}", target=_(result.target.label))]
    about += [
        _("{attribute}: {value}", attribute=name, value=value)
        for name, value in annotations.attributes.items()
        if value
    ]
    links = [
        go_button(_(name), "button", path=path, to={PERSON: person_id, **zoom_to(period)})
        for path, name in _PAGES.items()
    ]
    ids = _ids_around(view, person_id)
    places = [{MEMBER.name: each} for each in ids]
    steps = step_buttons(MEMBER.name, places, ids.index(person_id), (_("Previous person"), _("Next person")))
    return stack(
        html.Div([html.H2(result.name), small_print(" · ".join(about))]),
        lines.reason(result, preview),
        lines.in_range(result),
        html.Div([lines.typical_day(result, preview), _hours(view)]) if preview.typical_day else None,
        row(lines.figures(result), ends=True),
        _remarks_form(person_id, annotations, is_last=person_id == ids[-1]),
        row(row(links), row(steps), ends=True),
    )


DIALOG = Dialog(MEMBER, N_("One person"), [details])


@action
def save(view: View, fields: Fields) -> Done:
    person_id = view.workspace.entry(fields["person"]).id
    stored = _remarks(_annotations_of(view, person_id))
    ids = _ids_around(view, person_id)
    following = ids[ids.index(person_id) + 1 :]

    # A field that was not edited here keeps whatever another window has stored meanwhile.
    edited = {name: fields.text(name) for name in stored if fields.text(name) != fields.shown.get(name)}
    fields.require_unchanged(**{name: stored[name] for name in edited if edited[name] != stored[name]})
    remarks = stored | edited
    set_remarks(view.workspace, person_id, remarks["tags"].split(","), remarks["note"])

    if fields.get("button") == "reviewed":
        set_reviewed(view.workspace, person_id, date.today())
        return Done(go={MEMBER.name: following[0]} if following else {MEMBER.name: None, "scroll": "triage"})
    if fields.get("button") == "not-reviewed":
        set_reviewed(view.workspace, person_id, None)
    return Done(say=_("Saved."))


def _annotations_of(view: View, person_id: str) -> Annotations:
    annotations = Everyone.of(view).annotations
    if person_id not in annotations:
        raise GlucoscopeError(_("This person is not among these people."))
    return annotations[person_id]


def _remarks(annotations: Annotations) -> dict[str, str]:
    return {"tags": ", ".join(annotations.tags), "note": annotations.note}


def _ids_around(view: View, person_id: str) -> list[str]:
    """The list as it is shown, with this person in their place even if they no longer pass its filter."""
    everybody = whole_list(view)
    shown = shown_list(view)
    if everybody is None or shown is None:
        return [person_id]
    ids = {person_id, *(result.id for result in shown.results)}
    return [result.id for result in everybody.only(ids).results]


def _hours(view: View) -> html.Div:
    notation = Notation(twelve_hour=bool(view.parameters.get("hour12")))
    hours = [html.Span(notation.hour(hour)) for hour in range(0, 25, 6)]
    return html.Div(hours, className="row ends note", **attributes(aria_hidden="true"))


def _remarks_form(person_id: str, annotations: Annotations, is_last: bool) -> Node:
    form = Form(save, person=person_id)
    remarks = _remarks(annotations)
    buttons = [
        form.button(_("Save")),
        form.button(_("Reviewed") if is_last else _("Reviewed, next"), "primary", name="reviewed"),
    ]
    if annotations.reviewed_on:
        day = words.short_date(date.fromisoformat(annotations.reviewed_on))
        buttons.append(form.button(_("Undo the review of {date}", date=day), "quiet", name="not-reviewed"))
    return form(
        dmc.TextInput(label=_("Tags, apart by commas"), **form.field("tags", remarks["tags"])),
        dmc.Textarea(label=_("Note"), autosize=True, minRows=2, maxRows=8, **form.field("note", remarks["note"])),
        row(buttons),
    )
