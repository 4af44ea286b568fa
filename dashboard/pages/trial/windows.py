"""A trial's windows: whether their data suffice, and giving them from a file or from each person's start."""

from datetime import date

import htpy as h

from dashboard.kit import (
    HIDDEN,
    Dialog,
    Done,
    Fields,
    Panel,
    Parameter,
    Table,
    View,
    action,
    block,
    card,
    download,
    download_button,
    field,
    form,
    go_button,
    job_status,
    notice,
    table,
)
from dashboard.kit.controls import option_list
from dashboard.pages.people.cohort import COHORT, Everyone, uploaded
from dashboard.pages.people.skipped import as_parameter, skipped_notice
from dashboard.pages.trial.plan import LEAST_DAYS, LEAST_WEAR, Enrolled, trial_of
from glucoscope.cohort.outlines import Outline
from glucoscope.cohort.windows import (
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
from glucoscope.storage.annotations import set_windows

_USUAL_VISITS = [("Baseline", 1), ("Follow-up", 1 + 2 * ENOUGH_DAYS), ("", None), ("", None)]
_MOST_DAYS = 3650
_DOWNLOADS = [download_button("endpoints", "Endpoints CSV"), download_button("windows", "Windows CSV")]

EDITING = Parameter("windows", cleared_by=[COHORT.name])
SKIPPED = Parameter("windows-skipped", cleared_by=[COHORT.name])


@block("trial-progress")
def progress(view: View) -> h.Node:
    jobs = Enrolled.of(view).measured.jobs
    return job_status(view, jobs, words.DOING) if jobs else None


@card("sufficiency", "Windows", 4, downloads=_DOWNLOADS, by_period=False)
def sufficiency(view: View) -> Panel:
    if not Enrolled.of(view).windows:
        return HIDDEN
    change = h.div[go_button("Change the windows", "button", to={EDITING.name: "1"})]
    trial = trial_of(view)
    if trial is None:
        return Panel(words.WAITING, body=change, empty=True)
    sliders = [field(control.label, control.widget(view)) for control in (LEAST_DAYS, LEAST_WEAR)]
    rows = [(visit, arm, f"{sufficient:,} of {windows:,}") for visit, arm, sufficient, windows in trial.sufficiency()]
    counts = table(("Visit", "Arm", "Suffice"), rows, "Windows whose data suffice", text_columns=2)
    outsiders = notice("", words.outsiders(trial), tone="warning") if trial.outsiders else None
    body = h.div(".stack")[skipped_notice(view[SKIPPED]), outsiders, counts, sliders, change]
    return Panel(words.windows_title(trial), words.windows_text(trial), body=body)


@block("windows-editor")
def editor(view: View) -> h.Node:
    if not view[EDITING]:
        return None
    chooser = h.input(type="file", name="file", accept=".csv,.tsv,.txt,.xlsx,.xls", aria_label="Windows file")
    return h.div(".stack")[
        h.h2["Give the windows"],
        h.h3["From a file"],
        h.p(".note")[words.FILE_HELP],
        form(use_file, h.div(".row")[chooser, h.button(".button.primary")["Use this file"]]),
        h.h3["From each person's start"],
        h.p(".note")[words.BUILD_HELP],
        _builder(Everyone.of(view).attributes),
    ]


DIALOG = Dialog(EDITING, "Windows", [editor])


@action
def use_file(view: View, fields: Fields) -> Done:
    everyone = Everyone.of(view)
    read = read_windows(uploaded(fields), everyone.members)
    return _store(everyone, read.windows, as_parameter(read.skipped))


@action
def build(view: View, fields: Fields) -> Done:
    everyone = Everyone.of(view)
    sources = {name: name for name in fields.getlist("covariate")}
    if fields.get("arm"):
        sources = {name: source for name, source in sources.items() if source != fields["arm"]} | {ARM: fields["arm"]}
    columns = {
        person_id: {name: kept.attributes.get(source, "") for name, source in sources.items()}
        for person_id, kept in everyone.annotations.items()
    }
    starts = _starts(everyone, fields.get("start", ""))
    return _store(everyone, planned_windows(everyone.members, starts, _planned_visits(fields), columns))


@download("endpoints")
def endpoint_table(view: View) -> Table:
    trial = trial_of(view)
    if trial is None:
        raise GlucoscopeError(words.WAITING)
    return Table(trial.endpoints(), {"glucose": "mg/dL", "rule": words.rule(trial)})


@download("windows")
def window_table(view: View) -> Table:
    enrolled = Enrolled.of(view)
    return Table(windows_table(enrolled.windows), {"people": enrolled.everyone.origin})


def _store(everyone: Everyone, windows: list[Window], skipped: str | None = None) -> Done:
    set_windows(everyone.workspace, everyone.members, windows)
    return Done(go={EDITING.name: None, SKIPPED.name: skipped})


def _starts(everyone: Everyone, attribute: str) -> dict[str, date]:
    if attribute:
        return start_dates(everyone.members, everyone.values_of(attribute))
    outlines = zip(everyone.members, everyone.finished_outlines(), strict=True)
    return {
        member.id: outline.ledger.dates[0].item()
        for member, outline in outlines
        if isinstance(outline, Outline) and len(outline.ledger.dates)
    }


def _planned_visits(fields: Fields) -> list[PlannedVisit]:
    visits = []
    for name, first_day, days in zip(*map(fields.getlist, ("visit", "first-day", "days")), strict=False):
        if not name.strip():
            continue
        try:
            visit = PlannedVisit(name.strip(), int(first_day), int(days))
        except ValueError:
            raise GlucoscopeError(words.needs_days(name)) from None
        if not (abs(visit.first_day) <= _MOST_DAYS and 1 <= visit.days <= _MOST_DAYS):
            raise GlucoscopeError(words.needs_days(name))
        visits.append(visit)
    if not visits:
        raise GlucoscopeError(words.NO_VISITS)
    return visits


def _builder(attributes: list[str]) -> h.Node:
    named = {attribute: attribute for attribute in attributes}
    start = h.select(name="start")[option_list({"": "Their first date with readings"} | named, "start")]
    arm = h.select(name="arm")[option_list({"": "None"} | named, ARM)]
    ticks = [h.label(".tick")[h.input(type="checkbox", name="covariate", value=name), name] for name in attributes]
    return form(
        build,
        h.div(".visits")[
            [h.span(".note", aria_hidden="true")[title] for title in ("Visit", "From day", "For days")],
            [_visit_inputs(number, *usual) for number, usual in enumerate(_USUAL_VISITS, start=1)],
        ],
        h.div(".fields")[h.label(".field")[h.span["Day 1 is"], start], h.label(".field")[h.span["Arm"], arm]],
        h.div(".row", role="group", aria_label="Covariates")[h.span(".note")["Covariates"], ticks] if ticks else None,
        h.div(".row")[h.button(".button.primary")["Build the windows"]],
    )


def _visit_inputs(number: int, name: str, first_day: int | None) -> h.Node:
    return [
        h.input(type="text", name="visit", value=name, maxlength=40, aria_label=f"Name of visit {number}"),
        h.input(type="number", name="first-day", value=first_day, aria_label=f"First day of visit {number}"),
        h.input(type="number", name="days", value=ENOUGH_DAYS, min=1, aria_label=f"Days of visit {number}"),
    ]
