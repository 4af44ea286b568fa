"""What is asked about whose a file is."""

from glucoscope.storage.ownership import Doubt, OwnerQuestion
from glucoscope.storage.recognising import Evidence, Match, Owner

_EVIDENCE = {
    Evidence.READINGS: "{shared:,} of its {total:,} readings are the same as {name}’s, in time and value ({period}).",
    Evidence.ENTRIES: (
        "{shared:,} of its {total:,} doses and meals are the same as {name}’s, in time and amount ({period})."
    ),
    Evidence.SERIAL: "It has the same device serial number as a file of {name}’s.",
    Evidence.NAME: "The name inside it is {name}’s, or the same as in a file of theirs.",
    Evidence.NAME_IN_FILE_NAME: "The file’s name contains {name}’s.",
    Evidence.FILE_NAME: "It is named like a file of {name}’s.",
    Evidence.EXPORT: "It looks like another part of {name}’s export of the same days.",
    Evidence.DAYS: "It covers the same days as {name}’s files. Nothing else links them.",
}
_DOUBTS = {
    Doubt.MAY_BE_KNOWN: "It may be someone’s next export.",
    Doubt.FOOD_ALONE: "It holds food and no glucose, so it can only be added to someone who is in the library.",
    Doubt.CONTRADICTS: (
        "Its readings contradict {name}’s of the same hours. It is someone else’s, or one has the wrong time zone."
    ),
    Doubt.BESIDE_A_CONTRADICTION: "It came with a file whose readings contradict {name}’s.",
    Doubt.MATCHES_ANOTHER: "It was meant for {name}, but looks like someone else’s.",
    Doubt.NAMES_ANOTHER: "The name inside it is not the one in {name}’s earlier files.",
}

NOBODY_YET = "Nobody is in your library yet. Add their glucose export first; this file waits for a day."


def title(questions: list[OwnerQuestion]) -> str:
    first = questions[0]
    if len(questions) > 1:
        return "Whose are these files?"
    if first.doubt is Doubt.MAY_BE_KNOWN and first.suggestion:
        owner = first.matches[0].owner
        return f"Is this {owner.name}?" if owner.is_stored else "Are these files one person’s?"
    return "Whose food diary is this?" if first.doubt is Doubt.FOOD_ALONE else "Whose file is this?"


def subject_of(question: OwnerQuestion) -> str:
    files = ", ".join(question.group.file_names)
    return f"{question.group.name} in {files}" if question.group.is_one_of_many else files


def doubt(question: OwnerQuestion) -> str:
    return _DOUBTS[question.doubt].format(name=question.intended.name if question.intended else "")


def evidence(match: Match) -> str:
    facts = {"name": match.owner.name, "shared": match.shared, "total": match.total, "period": match.period}
    return _EVIDENCE[match.evidence].format(**facts)


def add_to(owner: Owner) -> str:
    return f"Add to {owner.name}" if owner.is_stored else f"The same person as {owner.name}"


def add_to_intended(question: OwnerQuestion, name: str) -> str:
    return f"Add to {name}" if question.doubt is Doubt.FOOD_ALONE else f"Add to {name} all the same"
