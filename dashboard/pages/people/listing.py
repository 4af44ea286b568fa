"""The list of people, the most urgent first."""

import htpy as h

from dashboard.kit import (
    Done,
    Fields,
    File,
    Pager,
    Panel,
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
)
from dashboard.pages.people.cohort import COHORT, Everyone
from dashboard.pages.people.lines import HEADER, line
from dashboard.pages.people.selection import (
    AS_OF,
    DAYS,
    FILTER,
    FOUND,
    GROUP,
    filtered,
    in_group,
    shown_list,
    whole_list,
)
from glucoscope.cohort.triage import Triage
from glucoscope.core.errors import GlucoscopeError
from glucoscope.jobs.runner import Runner
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.reports.many import zipped_reports

_PEOPLE_A_PAGE = 20
_MOST_FOUND = 100
_MOST_REPORTS = 100
_LIST_SETTINGS = [COHORT.name, AS_OF.name, DAYS.name, FILTER.name, FOUND.name, GROUP.name]
_DOWNLOADS = [download_button("people"), download_button("reports", "Reports (zip)")]

LIST_PAGE = Pager("people-page", "Pages of people", cleared_by=_LIST_SETTINGS)


@block("people-progress")
def progress(view: View) -> h.Node:
    jobs = Everyone.of(view).outlines.jobs
    return job_status(view, jobs, words.DOING) if jobs else None


@card(
    "triage", "Whom to call first", controls=[COHORT, DAYS], method=words.METHOD, downloads=_DOWNLOADS, by_period=False
)
def people(view: View) -> Panel:
    everyone = Everyone.of(view)
    everybody = whole_list(view, everyone)
    if everybody is None:
        return Panel(words.WAITING, empty=True)
    chosen = filtered(view, everyone, everybody)
    tools = _tools(view, everybody)
    if not chosen.standings:
        return Panel(words.NOBODY_FITS, body=tools, empty=True)
    standings, pager = LIST_PAGE.turn(view, in_group(view, chosen).standings, _PEOPLE_A_PAGE)
    lines = [line(view, everyone, standing, chosen.period) for standing in standings]
    body = h.div(".stack")[tools, _groups(view, chosen), h.div[HEADER, h.ol(".people")[lines]], pager]
    return Panel(words.title(chosen), words.text(chosen), body=body)


@action
def search(view: View, fields: Fields) -> Done:
    """The words may be a name, so only the ids of those who fit go into the address."""
    sought = fields.get("words", "").casefold().split()
    if not sought:
        return Done(go={FOUND.name: None})
    everyone = Everyone.of(view)
    ids = []
    for member in everyone.members:
        kept = everyone.annotations[member.id]
        about = " ".join([member.name, kept.note, *kept.tags, *kept.attributes.values()]).casefold()
        if all(word in about for word in sought):
            ids.append(member.id)
    if not ids:
        raise GlucoscopeError(words.NOBODY_FOUND)
    if len(ids) > _MOST_FOUND:
        raise GlucoscopeError(words.too_many_found(len(ids)))
    return Done(go={FOUND.name: ",".join(ids), GROUP.name: None, FILTER.name: None})


@download("people")
def people_table(view: View) -> Table:
    everyone = Everyone.of(view)
    listed = _ready(shown_list(view, everyone))
    columns = {person_id: kept.columns() for person_id, kept in everyone.annotations.items()}
    return Table(words.explained_table(listed, columns).round(3), {"people": everyone.origin, "period": listed.period})


@download("reports")
def reports(view: View) -> File:
    everyone = Everyone.of(view)
    listed = _ready(shown_list(view, everyone))
    if len(listed.standings) > _MOST_REPORTS:
        raise GlucoscopeError(words.too_many_reports(_MOST_REPORTS))
    members = [everyone.by_id[standing.id] for standing in listed.standings]
    return File("zip", zipped_reports(members, listed.period, Runner(cores=1)))


def _ready(listed: Triage | None) -> Triage:
    if listed is None:
        raise GlucoscopeError(words.WAITING)
    return listed


def _tools(view: View, listed: Triage) -> h.Node:
    # Until a date is picked, the picker shows the one that the list is as of.
    date = h.input(
        id=AS_OF.name, type="date", value=f"{listed.as_of:%Y-%m-%d}", aria_label=AS_OF.label, data_control=AS_OF.name
    )
    box = h.input(type="search", name="words", aria_label="Search", placeholder="Name, tag or note")
    clear = go_button("Show everyone", to={FOUND.name: None}) if view[FOUND] else None
    searching = form(search, h.div(".row")[box, h.button(".button")["Search"], clear], found=view[FOUND])
    return h.div(".fields.people-tools")[field(AS_OF.label, date), field(FILTER.label, FILTER.widget(view)), searching]


def _groups(view: View, listed: Triage) -> h.Node:
    buttons = []
    for group, people_in_it in listed.counts.items():
        is_chosen = view[GROUP] == group
        button = go_button(
            [h.i(class_=["swatch", group.value]), f"{words.GROUPS[group]} {people_in_it:,}"],
            "button",
            to={GROUP.name: None if is_chosen else group.value},
        )
        buttons.append(h.span(class_={"pressed": is_chosen}, aria_current=is_chosen and "true")[button])
    return h.div(".row.urgencies", role="group", aria_label="Show one group")[buttons]
