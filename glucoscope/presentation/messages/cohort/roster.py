"""What a roster will do, and what it did."""

from glucoscope.cohort.roster_plan import KnownPatient, PlannedRow, RosterPlan
from glucoscope.presentation.messages import patient as patient_words
from glucoscope.presentation.messages.review.notation import NOTHING
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated

HELP = N_(
    "A roster is a table of patients. With the columns “record number” and “name”, it adds new patients and updates "
    "the others. It can also have “birth date”, “diabetes type” and “clinician”. A column “person” names people who "
    "are already here. You can filter and group by any other column."
)


def summary(plan: RosterPlan) -> str:
    created, changed = len(plan.created), len(plan.changed)
    return _(
        "New patients: {created:,}. Changed: {changed:,}. Unchanged: {same:,}.",
        created=created,
        changed=changed,
        same=len(plan.rows) - created - changed,
    )


def namesakes(plan: RosterPlan) -> str:
    return ngettext(
        "{n} new patient has the name of someone here who has no record number. They will be two people.",
        "{n} new patients have the name of someone here who has no record number. Each pair will be two people.",
        plan.namesakes,
    )


def who(row: PlannedRow) -> str:
    return translated((row.before or row.after).patient.name)


def what(row: PlannedRow) -> str:
    after = _values(row.after)
    if row.before is None:
        return _("New. {details}", details=" · ".join(patient_words.details(row.after.patient)))
    before = _values(row.before)
    changes = [
        _change(key[1], before.get(key, ""), after.get(key, ""))
        for key in after | before
        if before.get(key, "") != after.get(key, "")
    ]
    return " · ".join(changes)


def _change(label: str, old: str, new: str) -> str:
    if not old:
        return _("{attribute}: {value}", attribute=label, value=new)
    return _("{attribute}: {old} → {new}", attribute=label, old=old, new=new or NOTHING)


def _values(known: KnownPatient) -> dict[tuple[bool, str], str]:
    """By whether it is a detail, and its label. An attribute may be named like a detail."""
    details = {(True, label): value for label, value in patient_words.labelled(known.patient).items()}
    return details | {(False, name): value for name, value in known.attributes.items()}
