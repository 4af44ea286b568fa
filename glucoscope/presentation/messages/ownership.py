"""What is asked about whose a file is."""

from glucoscope.presentation.messages.translation import N_, _
from glucoscope.storage.imports.ownership import Doubt, OwnerQuestion
from glucoscope.storage.imports.recognising import Evidence, Match, Owner

_EVIDENCE = {
    Evidence.READINGS: N_(
        "{shared:,} of its {total:,} readings are the same as {name}’s, in time and value ({period})."
    ),
    Evidence.ENTRIES: N_(
        "{shared:,} of its {total:,} doses and meals are the same as {name}’s, in time and amount ({period})."
    ),
    Evidence.SERIAL: N_("It has the same device serial number as one of {name}’s files."),
    Evidence.NAME: N_("The name inside it is {name}, or the same as in one of their files."),
    Evidence.NAME_IN_FILE_NAME: N_("The file’s name contains the name of {name}."),
    Evidence.FILE_NAME: N_("Its name is like the name of one of {name}’s files."),
    Evidence.EXPORT: N_("It looks like another part of {name}’s export of the same days."),
    Evidence.DAYS: N_("It covers the same days as {name}’s files. Nothing else links them."),
}
_DOUBTS = {
    Doubt.MAY_BE_KNOWN: N_("It may belong to someone who is already here."),
    Doubt.FOOD_ALONE: N_("It holds food and no glucose, so it can only be added to someone who is in the library."),
    Doubt.CONTRADICTS: N_(
        "Its readings contradict the ones that {name} has for the same hours. It is someone else’s, "
        "or one file has the wrong time zone."
    ),
    Doubt.BESIDE_A_CONTRADICTION: N_("It came with a file whose readings contradict the ones that {name} has."),
    Doubt.MATCHES_ANOTHER: N_("It was meant for {name}, but looks like someone else’s."),
    Doubt.NAMES_ANOTHER: N_("The name inside it is not the one in {name}’s earlier files."),
}

NOBODY_YET = N_("Nobody is in your library yet. Add their glucose export first. This file waits for a day.")


def title(questions: list[OwnerQuestion]) -> str:
    first = questions[0]
    if len(questions) > 1:
        return _("Whose are these files?")
    if first.doubt is Doubt.MAY_BE_KNOWN and first.suggestion:
        owner = first.matches[0].owner
        return _("Is this {name}?", name=owner.name) if owner.is_stored else _("Do these files belong to one person?")
    return _("Whose food diary is this?") if first.doubt is Doubt.FOOD_ALONE else _("Whose file is this?")


def subject_of(question: OwnerQuestion) -> str:
    files = ", ".join(question.group.file_names)
    return _("{name} in {files}", name=question.group.name, files=files) if question.group.is_one_of_many else files


def doubt(question: OwnerQuestion) -> str:
    return _(_DOUBTS[question.doubt], name=question.intended.name if question.intended else "")


def evidence(match: Match) -> str:
    message = _EVIDENCE[match.evidence]
    return _(message, name=match.owner.name, shared=match.shared, total=match.total, period=match.period)


def add_to(owner: Owner) -> str:
    return _("Add to {name}", name=owner.name) if owner.is_stored else _("The same person as {name}", name=owner.name)


def add_to_intended(question: OwnerQuestion, name: str) -> str:
    if question.doubt is Doubt.FOOD_ALONE:
        return _("Add to {name}", name=name)
    return _("Add to {name} anyway", name=name)
