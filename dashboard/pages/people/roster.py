"""The roster: people's attributes, and the list summed up by one of them."""

import htpy as h

from dashboard.kit import MOST_ROWS, Choice, Done, Fields, Panel, Parameter, View, action, card, form, go_button, table
from dashboard.pages.people.cohort import COHORT, Everyone, key_for, keyed, uploaded
from dashboard.pages.people.selection import FILTER, filters, whole_list
from dashboard.pages.people.skipped import as_parameter, skipped_notice
from glucoscope.cohort.sheets import read_roster
from glucoscope.cohort.triage import Subgroup
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.storage.annotations import set_roster

_HEADER = ("People", "With data", "Past a limit", "Median in range", "Median time low")


def _attributes(view: View) -> dict[str, str]:
    return keyed(Everyone.of(view).attributes)


GROUP_BY = Choice("group-by", "Group by", _attributes, dropdown=True, cleared_by=[COHORT.name])
SKIPPED = Parameter("roster-skipped", cleared_by=[COHORT.name])


def _upload(view: View) -> h.Node:
    chooser = h.input(type="file", name="file", accept=".csv,.tsv,.txt,.xlsx,.xls", aria_label="Roster file")
    upload = form(add_roster, h.div(".row")[chooser, h.button(".button")["Use this roster"]])
    return h.div(".stack")[upload, skipped_notice(view[SKIPPED])]


@card("roster", "Roster", controls=[GROUP_BY], settings=_upload, by_period=False)
def groups(view: View) -> Panel:
    everyone = Everyone.of(view)
    if not everyone.attributes:
        return Panel(words.NO_ROSTER, words.ROSTER_HELP, empty=True)
    listed = whole_list(view, everyone)
    if listed is None:
        return Panel(words.WAITING, empty=True)
    attribute = keyed(everyone.attributes)[view[GROUP_BY]]
    subgroups = listed.by(everyone.values_of(attribute))
    can_filter = attribute in filters(everyone)
    rows = [_row(attribute, subgroup, can_filter) for subgroup in subgroups[:MOST_ROWS]]
    body = table((attribute, *_HEADER), rows, "Groups of the roster")
    return Panel(words.roster_title(attribute, subgroups), words.ROSTER_HELP, body=body)


@action
def add_roster(view: View, fields: Fields) -> Done:
    members = Everyone.of(view).members
    roster = read_roster(uploaded(fields), members)
    set_roster(view.workspace, members, roster.attributes)
    return Done({SKIPPED.name: as_parameter(roster.skipped)}, words.roster_added(len(roster.attributes), len(members)))


def _row(attribute: str, subgroup: Subgroup, can_filter: bool) -> list[h.Node]:
    name: h.Node = subgroup.value or "Not given"
    if subgroup.value and can_filter:
        name = go_button(subgroup.value, to={FILTER.name: key_for(attribute, subgroup.value), "scroll": "triage"})
    counts = [f"{number:,}" for number in (subgroup.people, subgroup.with_data, subgroup.past_a_limit)]
    return [name, *counts, words.share(subgroup.in_range), words.share(subgroup.below_range)]
