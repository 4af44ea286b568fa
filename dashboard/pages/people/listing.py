"""The list of people, the most urgent first."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import Panel, block, card
from dashboard.components.controls import Choice, Options, Pager, date_input, select
from dashboard.components.downloads import File, Table, download, in_english
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.progress import job_status
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, flat, row, stack
from dashboard.pages.paper import PAPER
from dashboard.pages.people.cohort import COHORT, Everyone, waiting_panel
from dashboard.pages.people.lines import header, lines_of
from dashboard.pages.people.selection import (
    AS_OF,
    CLINICIAN,
    DATE_OPTIONS,
    DATES,
    DAYS,
    FILTER,
    FOUND,
    GROUP,
    REVERSED,
    SORT,
    clinician_options,
    filter_options,
    filtered,
    found_ids,
    in_group,
    shown_list,
    whole_list,
)
from glucoscope.cohort.triage import Group, Triage
from glucoscope.core.errors import GlucoscopeError
from glucoscope.jobs.runner import Runner
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.reports.many import Listed, reports_as_pdf, zipped_reports
from glucoscope.presentation.reports.options import Paper
from glucoscope.storage.clinic.reading import note_chosen

_PEOPLE_A_PAGE = 20
_MOST_FOUND = 100
_MOST_REPORTS = 100
_LIST_SETTINGS = [each.name for each in (COHORT, AS_OF, DAYS, DATES, FILTER, CLINICIAN, FOUND, GROUP, SORT, REVERSED)]
_DOWNLOADS = {"people": N_("Table (CSV)"), "visit-reports": N_("Reports (one PDF)"), "reports": N_("Reports (zip)")}

LIST_PAGE = Pager("people-page", N_("Pages of people"), cleared_by=_LIST_SETTINGS)


@block("people-progress")
def progress(view: View) -> Node:
    jobs = Everyone.of(view).stats.jobs
    return job_status(view, jobs, _("Reading everyone's data")) if jobs else None


@card(
    "triage",
    N_("Whom to call first"),
    controls=[COHORT, DAYS],
    method=words.method,
    downloads=_DOWNLOADS,
    by_period=False,
)
def people(view: View) -> Panel:
    everybody = whole_list(view)
    if everybody is None:
        return waiting_panel(view, Everyone.of(view).stats.jobs, _(words.WAITING))
    chosen = filtered(view, everybody)
    tools = _tools(view, everybody)
    if not chosen.results:
        return Panel(_("Nobody fits this search or filter"), body=stack(tools), empty=True)
    results, pager = LIST_PAGE.turn(view, in_group(view, chosen).results, _PEOPLE_A_PAGE)
    lines = lines_of(view, results)
    body = stack(tools, _group_chips(view, chosen), html.Div([header(view), lines]), pager)
    is_by_urgency = view[SORT] == "urgency" and not view[REVERSED]
    return Panel(words.title(chosen), words.text(chosen, is_by_urgency), body=body)


@action(who="members")
def search(view: View, fields: Fields) -> Done:
    """The words may be a name, so only the ids of those who fit go into the address."""
    sought = fields.text("words").casefold().split()
    if not sought or fields.get("button") == "clear":
        return Done(go={FOUND.name: None})
    ids = _fitting(Everyone.of(view), sought)
    if not ids:
        raise GlucoscopeError(_("Nobody's name, record number, tags, note or attributes have those words."))
    if len(ids) > _MOST_FOUND:
        raise GlucoscopeError(words.too_many_found(len(ids)))
    fields.shown = {"words": fields["words"]}  # a form returns to what it showed, and these are to stay in the box
    return Done(go={FOUND.name: ",".join(ids)})


@download("people", who="admins")
@in_english()
def people_table(view: View) -> Table:
    everyone = Everyone.of(view)
    listed = _finished_list(view)
    columns = {person_id: annotations.columns() for person_id, annotations in everyone.annotations.items()}
    period = f"each person's latest {listed.days} days" if listed.is_latest else listed.period
    return Table(
        words.explained_table(listed, columns).round(3), {"people": ORIGIN_LABELS[everyone.origin], "period": period}
    )


@download("reports", who="admins")
def reports(view: View) -> File:
    return File("zip", zipped_reports(_for_reports(view), Runner(cores=1)))


@download("visit-reports", who="admins")
def reports_pdf(view: View) -> File:
    return File("pdf", reports_as_pdf(_for_reports(view), Runner(cores=1), Paper(view[PAPER])))


def _for_reports(view: View) -> Listed:
    listed = _finished_list(view)
    if len(listed.results) > _MOST_REPORTS:
        raise GlucoscopeError(words.too_many_reports(_MOST_REPORTS))
    return [(Everyone.of(view).by_id[result.id], result.period, result.patient) for result in listed.results]


def _fitting(everyone: Everyone, sought: list[str]) -> list[str]:
    """A whole record number finds its patient alone, though it may be a part of many others."""
    ids = []
    for person_id, patient in everyone.patients.items():
        if patient.record_number.casefold().split() == sought:
            return [person_id]
        kept = everyone.annotations[person_id]
        names = (everyone.by_id[person_id].name, patient.name, patient.record_number, patient.clinician)
        about = " ".join([*names, kept.note, *kept.tags, *kept.attributes.values()]).casefold()
        if all(word in about for word in sought):
            ids.append(person_id)
    return ids


def _finished_list(view: View) -> Triage:
    listed = shown_list(view)
    if listed is None:
        raise GlucoscopeError(words.WAITING)
    note_chosen(result.id for result in listed.results)
    return listed


def _tools(view: View, listed: Triage) -> html.Div:
    # Until a date is picked, the picker shows the one that the list is as of.
    as_of = date_input(listed.as_of, id=AS_OF.id, label=_(AS_OF.label))
    only = _labelled_select(view, FILTER, filter_options(view), "filter")
    dates = _labelled_select(view, DATES, {key: _(text) for key, text in DATE_OPTIONS.items()}, "dates-of")
    clinicians = clinician_options(view)
    whose = _labelled_select(view, CLINICIAN, clinicians, "clinician") if len(clinicians) > 1 else None
    # Where the list is too narrow for headings.
    order = _labelled_select(view, SORT, {key: _(text) for key, text in words.SORT_KEYS.items()}, "order")
    form = Form(search, cohort=view[COHORT])
    # Without `debounce`, Enter on a busy machine can overtake the last letters.
    box = dmc.TextInput(
        placeholder=_("Name, number or tag"), **form.field("words"), **attributes(aria_label=_("Search"))
    )
    clear = form.button(_("Clear the search"), name="clear") if found_ids(view) else None
    searching = form(row(box, form.button(_("Search")), clear))
    return html.Div(flat(dates, as_of, only, whose, order, searching), className="fields people-tools")


def _labelled_select(view: View, choice: Choice, options: Options, look: str) -> dmc.Select:
    return select(options, id=choice.id, value=view[choice], label=_(choice.label), className=look)


def _group_chips(view: View, listed: Triage) -> html.Div:
    counts = listed.counts
    chips = [
        dmc.Chip(
            _("{group} {people:,}", group=_(words.GROUPS[group]), people=counts[group]),
            value=group.value,
            variant="each",
            radius="md",
            classNames={"label": f"urgency {group}"},
        )
        for group in Group
        if group in counts
    ]
    chosen = view[GROUP] if view[GROUP] in counts else None
    choice = dmc.ChipGroup(chips, id=GROUP.id, value=chosen, deselectable=True)
    return html.Div(choice, className="row urgencies", role="group", **attributes(aria_label=_("Show one group")))
