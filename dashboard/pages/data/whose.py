"""The fields that ask whose some files are, and the answers that they give."""

from collections.abc import Mapping

import htpy as h

from dashboard.kit.controls import option_list
from glucoscope.core.errors import GlucoscopeError
from glucoscope.presentation.messages import ownership as words
from glucoscope.storage.ownership import NEW_PERSON, NOBODY, Doubt, OwnerQuestion

_OWNER_FIELD = "owner-"
_OTHER_FIELD = "other-"
_SOMEONE_ELSE = "else"


def owner_fields(question: OwnerQuestion, can_leave_out: bool) -> h.Element:
    def choice(value: str, text: str, note: str = "") -> h.Node:
        is_checked = value == question.suggestion
        radio = h.input(type="radio", name=_OWNER_FIELD + question.key, value=value, checked=is_checked, required=True)
        return [h.label(".tick")[radio, text], bool(note) and h.p(".note.evidence")[note]]

    choices = {
        match.owner.id: choice(match.owner.id, words.add_to(match.owner), words.evidence(match))
        for match in question.matches
    }
    if not question.group.is_food_alone:
        choices[NEW_PERSON] = choice(NEW_PERSON, "Make a new person")
    if intended := question.intended:
        choices.setdefault(intended.id, choice(intended.id, words.add_to_intended(question, intended.name)))
    others = {owner.id: owner.name for owner in question.others if owner.id not in choices}
    # A list of everyone for each person of a large study would be too much for a page.
    if others and not (question.group.is_one_of_many and question.doubt is Doubt.MAY_BE_KNOWN):
        select = h.select(name=_OTHER_FIELD + question.key, aria_label=f"Whose {words.subject_of(question)} is")
        label = "Add to someone else" if choices else "Add to"
        options = option_list({"": "Choose…"} | others)
        choices[_SOMEONE_ELSE] = h.div(".row")[choice(_SOMEONE_ELSE, label), select[options]]
    return h.fieldset[
        h.legend[h.strong[words.subject_of(question)], f": {words.doubt(question)}"],
        list(choices.values()) or h.p(".note")[words.NOBODY_YET],
        can_leave_out and choice(NOBODY, "Leave it out"),
    ]


def owners_from(fields: Mapping[str, str]) -> dict[str, str]:
    """By the key of each question."""
    owners = {name.removeprefix(_OWNER_FIELD): value for name, value in fields.items() if name.startswith(_OWNER_FIELD)}
    for key, value in owners.items():
        other = fields.get(_OTHER_FIELD + key, "")
        if (value == _SOMEONE_ELSE) != bool(other):
            raise GlucoscopeError("To add it to someone from the list, both tick that answer and choose the person.")
        owners[key] = other or value
    return owners
