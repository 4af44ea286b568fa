"""A roster that was chosen: what it will create and change, before it does."""

from dashboard.components.cards import Dialog, block
from dashboard.components.controls import Choice, Pager, Parameter, Switch
from dashboard.components.forms import Done, Fields, Form, action
from dashboard.components.view import View
from dashboard.components.widgets import Node, notice, row, stack, table
from dashboard.pages.people.cohort import COHORT, Everyone
from dashboard.pages.people.sheets import skipped_notice, skipped_parameter, uploaded
from glucoscope.cohort.patient_columns import DateOrder
from glucoscope.cohort.reasons import BadDetails, BadSheet
from glucoscope.cohort.roster_rows import RECORD_NUMBER, roster_header
from glucoscope.core.errors import Unavailable
from glucoscope.presentation.messages.cohort import roster as words
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.patients.roster import PendingRoster
from glucoscope.storage.workspace import CLINIC, LIBRARY, SIMULATED

_ROWS_A_PAGE = 50
_FROM_THE_FILE = "file"
_ORDERS = {
    _FROM_THE_FILE: N_("As the file shows"),
    DateOrder.DAY_FIRST.value: N_("Day first"),
    DateOrder.MONTH_FIRST.value: N_("Month first"),
}

WAITING = Parameter("new-roster")  # the key of its file
ORDER = Choice("birth-dates", N_("Birth dates"), _ORDERS, dropdown=True, cleared_by=[WAITING.name])
MATCH_NAMES = Switch("match-names", N_("They are the same people: match them by name"), cleared_by=[WAITING.name])
PLAN_PAGE = Pager("roster-page", N_("Pages of changes"), cleared_by=[WAITING.name, MATCH_NAMES.name])


@action(who="members")
def choose_roster(view: View, fields: Fields) -> Done:
    content = uploaded(fields)
    roster_header(content)  # what is no roster at all is refused here, and not kept
    return Done(go={WAITING.name: view.workspace.waiting_rosters.hold(content)})


@block("roster-plan")
def preview(view: View) -> Node:
    order = ORDER.labelled(view) if view[ORDER] != _FROM_THE_FILE else None
    try:
        pending = _pending(view)
    except Unavailable as refusal:
        question = ORDER.labelled(view) if refusal.reason is BadSheet.OPEN_BIRTH_DATE else order
        return stack(notice("", explain(refusal), warning=True), row(question), _buttons(None))
    plan = pending.plan
    rows, pager = PLAN_PAGE.turn(view, [*plan.changed, *plan.created], _ROWS_A_PAGE)
    cells = [(words.who(each), words.what(each)) for each in rows]
    return stack(
        notice(words.summary(plan), _("Nothing is saved yet.")),
        notice("", words.namesakes(plan), warning=True) if plan.namesakes else None,
        MATCH_NAMES.widget(view) if view[MATCH_NAMES] or plan.namesakes else None,
        order and row(order),
        skipped_notice(skipped_parameter(plan.skipped) or ""),
        table((_("Patient"), _("What changes")), cells, _("Changes"), text_columns=2) if cells else None,
        pager,
        _buttons(pending),
    )


DIALOG = Dialog(WAITING, N_("What this roster will do"), [preview], wide=True)


@action(who="members")
def save_roster(view: View, fields: Fields) -> Done:
    done = Done(go={WAITING.name: None})
    if fields["button"] == "save":
        pending = _pending(view)
        if pending.digest != fields["plan"]:
            raise Unavailable(BadDetails.STALE_PLAN)
        pending.store()
        cohort = {COHORT.name: "library"} if pending.origin == LIBRARY else {}
        done = Done(go={WAITING.name: None, **cohort}, say=words.summary(pending.plan))
    view.workspace.waiting_rosters.drop(view[WAITING])
    return done


def _pending(view: View) -> PendingRoster:
    """An empty library is not on offer, so real patients may be brought while simulated ones are shown."""
    content = view.workspace.waiting_rosters.read(view[WAITING])
    origin = Everyone.of(view).origin
    if origin in (SIMULATED, CLINIC) and RECORD_NUMBER in roster_header(content).columns:
        origin = LIBRARY
    order = None if view[ORDER] == _FROM_THE_FILE else DateOrder(view[ORDER])
    return PendingRoster.of(view.workspace, origin, content, order, view[MATCH_NAMES])


def _buttons(pending: PendingRoster | None) -> Node:
    form = Form(save_roster, plan=pending.digest if pending else "")
    has_changes = pending is not None and bool(pending.plan.created or pending.plan.changed)
    save = form.button(_("Save these changes"), "primary", name="save") if has_changes else None
    return form(row(save, form.button(_("Cancel"), name="cancel")))
