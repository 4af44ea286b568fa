"""A trial's windows: whether their data suffice, and giving them from a file or from each person's start."""

from contextlib import suppress
from datetime import date
from typing import Any

import dash_mantine_components as dmc
from dash import html

from dashboard.components.cards import HIDDEN, Dialog, Panel, block, card
from dashboard.components.controls import Parameter, option_data
from dashboard.components.downloads import Table, download, in_english
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.progress import job_status
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    attributes,
    field_row,
    flat,
    go_button,
    notice,
    row,
    small_print,
    stack,
    table,
)
from dashboard.pages.people.cohort import COHORT, Everyone
from dashboard.pages.people.sheets import skipped_notice, skipped_parameter, upload_form, uploaded
from dashboard.pages.trial.plan import LEAST_DAYS, LEAST_WEAR, Enrolled, trial_of
from glucoscope.cohort.person_stats import PersonStats
from glucoscope.cohort.trial.windows import (
    ARM,
    PlannedVisit,
    Window,
    planned_windows,
    read_windows,
    start_dates,
    windows_table,
)
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import ENOUGH_DAYS
from glucoscope.presentation.messages.cohort import trial as words
from glucoscope.presentation.messages.cohort.attributes import attribute_label
from glucoscope.presentation.messages.origins import ORIGIN_LABELS
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import set_windows

# Each line of the form, by its number: a name and a first day.
_USUAL_VISITS = {1: (N_("Baseline"), 1), 2: (N_("Follow-up"), 1 + 2 * ENOUGH_DAYS), 3: ("", ""), 4: ("", "")}
_MOST_DAYS = 3650
_LONGEST_VISIT_NAME = 40
_DOWNLOADS = {"endpoints": N_("Endpoints (CSV)"), "windows": N_("Windows (CSV)")}

EDITING = Parameter("windows", cleared_by=[COHORT.name])
SKIPPED = Parameter("windows-skipped", cleared_by=[COHORT.name])


@block("trial-progress")
def progress(view: View) -> Node:
    jobs = Enrolled.of(view).measured.jobs
    return job_status(view, jobs, _("Working out the endpoints")) if jobs else None


# Translators: a window is the dates of one person's visit in a clinical trial.
@card("sufficiency", N_("Windows"), 4, downloads=_DOWNLOADS, by_period=False)
def sufficiency(view: View) -> Panel:
    enrolled = Enrolled.of(view)
    if not enrolled.windows:
        return HIDDEN
    change = row(go_button(_("Change the windows"), "button wraps", to={EDITING.name: "1"}))
    if enrolled.measured.jobs:
        return Panel(_("Not measured yet"), body=change, empty=True)
    trial = trial_of(view)
    rows = [
        (visit, arm, _("{some:,} of {total:,}", some=sufficient, total=windows))
        for visit, arm, sufficient, windows in trial.sufficiency()
    ]
    body = stack(
        skipped_notice(view[SKIPPED]),
        notice("", words.outsiders(trial), warning=True) if trial.outsiders else None,
        table((_("Visit"), _("Arm"), _("Enough data")), rows, _("Windows with enough data"), text_columns=2),
        LEAST_DAYS.labelled(view),
        LEAST_WEAR.labelled(view),
        change,
    )
    return Panel(words.windows_title(trial), words.windows_text(trial), body=body)


@block("windows-editor")
def editor(view: View) -> Node:
    return stack(
        html.H3(_("From a file")),
        small_print(_(words.FILE_HELP)),
        upload_form(use_file, _("Choose a windows file"), "button primary"),
        html.H3(_("From each person's start")),
        small_print(_(words.BUILD_HELP)),
        _builder(view),
    )


DIALOG = Dialog(EDITING, N_("Set the windows"), [editor])


@action(who="members")
def use_file(view: View, fields: Fields) -> Done:
    everyone = Everyone.of(view)
    read = read_windows(uploaded(fields), everyone.members)
    return _store(everyone, read.windows, skipped_parameter(read.skipped))


@action(who="members")
def build(view: View, fields: Fields) -> Done:
    everyone = Everyone.of(view)
    arm = fields.text("arm")
    sources = {name: name for name in fields.get("covariates") or () if name != arm}
    if arm:
        sources[ARM] = arm
    columns = {
        person_id: {name: own.get(source, "") for name, source in sources.items()}
        for person_id, own in everyone.described.items()
    }
    starts = _starts(everyone, fields.text("start"))
    return _store(everyone, planned_windows(everyone.members, starts, _planned_visits(fields), columns))


@download("endpoints", who="admins")
@in_english()
def endpoint_table(view: View) -> Table:
    trial = trial_of(view)
    return Table(trial.endpoints(), {"glucose": "mg/dL", "rule": words.rule(trial)})


@download("windows", who="admins")
@in_english()
def window_table(view: View) -> Table:
    enrolled = Enrolled.of(view)
    return Table(windows_table(enrolled.windows), {"people": ORIGIN_LABELS[enrolled.everyone.origin]})


def _store(everyone: Everyone, windows: list[Window], skipped: str | None = None) -> Done:
    set_windows(everyone.workspace, everyone.members, windows)
    return Done(go={EDITING.name: None, SKIPPED.name: skipped, "scroll": "result"})


def _starts(everyone: Everyone, attribute: str) -> dict[str, date]:
    if attribute:
        return start_dates(everyone.members, everyone.values_of(attribute))
    stats = zip(everyone.members, everyone.finished_stats(), strict=True)
    return {
        member.id: each.daily.dates[0].item()
        for member, each in stats
        if isinstance(each, PersonStats) and len(each.daily.dates)
    }


def _planned_visits(fields: Fields) -> list[PlannedVisit]:
    visits = [_planned_visit(fields, number) for number in _USUAL_VISITS if fields.text(f"visit-{number}")]
    if not visits:
        raise GlucoscopeError(_("Name at least one visit."))
    return visits


def _planned_visit(fields: Fields, number: int) -> PlannedVisit:
    name = fields.text(f"visit-{number}")
    with suppress(ValueError):
        visit = PlannedVisit(name, int(fields.text(f"first-day-{number}")), int(fields.text(f"days-{number}")))
        if abs(visit.first_day) <= _MOST_DAYS and 1 <= visit.days <= _MOST_DAYS:
            return visit
    raise GlucoscopeError(_("The visit “{visit}” needs a first day and a number of days.", visit=name))


def _builder(view: View) -> Node:
    form = Form(build, cohort=view[COHORT])
    columns = Everyone.of(view).attributes
    options = option_data({name: attribute_label(name) for name in columns})

    def column_choice(name: str, label: str, placeholder: str) -> dmc.Select:
        field = form.field(name, name if name in columns else None)
        return dmc.Select(
            label=label, placeholder=placeholder, data=options, clearable=True, className="grows", **field
        )

    headings = [
        html.Span(heading, className="note", **attributes(aria_hidden="true"))
        for heading in (_("Visit"), _("First day"), _("Number of days"))
    ]
    return form(
        html.Div(flat(headings, [_visit_inputs(form, number) for number in _USUAL_VISITS]), className="visits"),
        field_row(
            column_choice("start", _("Date of day 1"), _("Their first date with readings")),
            column_choice("arm", _("Arm"), _("No arms")),
        ),
        dmc.MultiSelect(label=_("Covariates"), data=options, **form.field("covariates", [])) if columns else None,
        row(form.button(_("Build the windows"), "primary")),
    )


def _visit_inputs(form: Form, number: int) -> list[Node]:
    def field(name: str, value: object, label: str) -> dict[str, Any]:
        return form.field(f"{name}-{number}", value) | attributes(aria_label=label)

    name, first_day = _USUAL_VISITS[number]
    visit = field("visit", _(name), _("Name of visit {number}", number=number))
    start = field("first-day", first_day, _("First day of visit {number}", number=number))
    days = field("days", ENOUGH_DAYS, _("Days of visit {number}", number=number))
    return [
        dmc.TextInput(inputProps={"maxLength": _LONGEST_VISIT_NAME}, **visit),
        dmc.NumberInput(allowDecimal=False, hideControls=True, **start),
        dmc.NumberInput(allowDecimal=False, hideControls=True, **days),
    ]
