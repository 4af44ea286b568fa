"""The roster: people's attributes, and the list summed up by one of them."""

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice
from dashboard.components.grid import MOST_ROWS
from dashboard.components.view import View
from dashboard.components.widgets import Node, go_button, table
from dashboard.pages.people.cohort import COHORT, Everyone, attribute_options, key_for, keyed, waiting_panel
from dashboard.pages.people.roster_preview import choose_roster
from dashboard.pages.people.selection import CLINICIAN, FILTER, filters, whole_list
from dashboard.pages.people.sheets import upload_form
from glucoscope.cohort.triage import Subgroup
from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.presentation.messages.cohort.attributes import attribute_label, value_label
from glucoscope.presentation.messages.cohort.roster import HELP
from glucoscope.presentation.messages.translation import N_, _


def _attributes(view: View) -> dict[str, str]:
    return attribute_options(Everyone.of(view).attributes)


GROUP_BY = Choice("group-by", N_("Group by"), _attributes, dropdown=True, cleared_by=[COHORT.name])


def _upload(view: View) -> Node:
    return upload_form(choose_roster, _("Choose a roster file"))


# Translators: a table of patients and their details, which a clinic imports.
@card("roster", N_("Roster"), controls=[GROUP_BY], settings=_upload, by_period=False)
def groups(view: View) -> Panel:
    everyone = Everyone.of(view)
    if not everyone.attributes:
        return Panel(_("Add patients from a roster"), _(HELP), empty=True)
    listed = whole_list(view)
    if listed is None:
        return waiting_panel(view, everyone.stats.jobs, _(words.WAITING))
    attribute = keyed(everyone.attributes)[view[GROUP_BY]]
    subgroups = listed.only(everyone.by_id.keys() - everyone.archived).by(everyone.values_of(attribute))
    header = (
        attribute_label(attribute),
        _("People"),
        _("With data"),
        _("Past a limit"),
        _("Median time in range"),
        _("Median time low"),
    )
    rows = [_row(view, attribute, subgroup) for subgroup in subgroups[:MOST_ROWS]]
    body = table(header, rows, _("Groups of the roster"))
    return Panel(words.roster_title(attribute_label(attribute), subgroups), _(HELP), body=body)


def _row(view: View, attribute: str, subgroup: Subgroup) -> list[Node]:
    name: Node = value_label(attribute, subgroup.value) or _("Not given")
    key = key_for(attribute, subgroup.value)
    if key in filters(view):
        control = CLINICIAN if filters(view)[key].is_clinician else FILTER
        name = go_button(name, to={control.name: key}, scroll="triage")
    counts = [format_number(number, ",") for number in (subgroup.people, subgroup.with_data, subgroup.past_a_limit)]
    return [name, *counts, words.share(subgroup.in_range), words.share(subgroup.below_range)]
