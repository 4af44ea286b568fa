"""The roster: people's attributes, and the list summed up by one of them."""

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice, Parameter
from dashboard.components.forms import Done, Fields, action
from dashboard.components.grid import MOST_ROWS
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, stack, table
from dashboard.pages.people.cohort import COHORT, Everyone, key_for, keyed, waiting_panel
from dashboard.pages.people.selection import FILTER, filters, whole_list
from dashboard.pages.people.sheets import skipped_notice, skipped_parameter, upload_form, uploaded
from glucoscope.cohort.sheets import read_roster
from glucoscope.cohort.triage import Subgroup
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.annotations import set_roster


def _attributes(view: View) -> dict[str, str]:
    return keyed(Everyone.of(view).attributes)


GROUP_BY = Choice("group-by", N_("Group by"), _attributes, dropdown=True, cleared_by=[COHORT.name])
SKIPPED = Parameter("roster-skipped", cleared_by=[COHORT.name])


def _upload(view: View) -> Node:
    return stack(upload_form(add_roster, _("Choose a roster file")), skipped_notice(view[SKIPPED]))


@card("roster", N_("Roster"), controls=[GROUP_BY], settings=_upload, by_period=False)
def groups(view: View) -> Panel:
    everyone = Everyone.of(view)
    if not everyone.attributes:
        return Panel(_("No roster yet"), _(words.ROSTER_HELP), empty=True)
    listed = whole_list(view)
    if listed is None:
        return waiting_panel(view, everyone.stats.jobs, _(words.WAITING))
    attribute = _attributes(view)[view[GROUP_BY]]
    subgroups = listed.by(everyone.values_of(attribute))
    header = (attribute, _("People"), _("With data"), _("Past a limit"), _("Median in range"), _("Median time low"))
    rows = [_row(view, attribute, subgroup) for subgroup in subgroups[:MOST_ROWS]]
    body = table(header, rows, _("Groups of the roster"))
    return Panel(words.roster_title(attribute, subgroups), _(words.ROSTER_HELP), body=body)


@action(who="members")
def add_roster(view: View, fields: Fields) -> Done:
    members = Everyone.of(view).members
    roster = read_roster(uploaded(fields), members)
    set_roster(view.workspace, members, roster.attributes)
    said = words.roster_added(len(roster.attributes), len(members))
    return Done({SKIPPED.name: skipped_parameter(roster.skipped)}, said)


def _row(view: View, attribute: str, subgroup: Subgroup) -> list[Node]:
    name: Node = subgroup.value or _("Not given")
    key = key_for(attribute, subgroup.value)
    if key in filters(view):
        name = go_button(name, to={FILTER.name: key}, scroll="triage")
    counts = [f"{number:,}" for number in (subgroup.people, subgroup.with_data, subgroup.past_a_limit)]
    return [name, *counts, words.share(subgroup.in_range), words.share(subgroup.below_range)]
