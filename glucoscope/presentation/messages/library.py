"""What is said about files on their way into the library, and about the answers that they were read with."""

from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.readers.answers import DAY_FIRST, LAYOUTS, MONTH_FIRST, NO_COLUMN
from glucoscope.readers.contents import FileContents
from glucoscope.storage.imports.batches import Arrival
from glucoscope.storage.imports.importing import Outcome
from glucoscope.storage.queries import answered

_HEADLINES = {
    Outcome.ADDED: N_("Added to {name}."),
    Outcome.READ_AGAIN: N_("Already in the library, under {name}. It is now read with the new answer."),
    Outcome.MENDED: N_("Already in the library, under {name}. Its damaged copy is repaired."),
    Outcome.ALREADY_THERE: N_("Already in the library, under {name}. Nothing changed."),
}
_FILE_LINES = {
    Outcome.ADDED: "{file}: added to {name}",
    Outcome.READ_AGAIN: "{file}: read again with the new answer, under {name}",
    Outcome.MENDED: "{file}: its damaged copy is mended, under {name}",
    Outcome.ALREADY_THERE: "{file}: already in the library, under {name}",
}
_TOPICS = {
    "date_order": N_("Date order"),
    "timezone": N_("Time zone"),
    "unit": N_("Glucose unit"),
    "response_unit": N_("Response unit"),
    "time_column": N_("Time column"),
    "glucose_column": N_("Glucose column"),
    "response_column": N_("Response column"),
    "participant_column": N_("Participant column"),
    "group_column": N_("Group column"),
    "test_column": N_("Test column"),
    "score_column": N_("Score column"),
    LAYOUTS: N_("Columns"),
}
# Translators: the order of day and month in a file's dates.
_DATE_ORDERS = {DAY_FIRST: N_("day first"), MONTH_FIRST: N_("month first")}


def headline(arrival: Arrival, name: str) -> str:
    return _(_HEADLINES[Outcome(arrival.outcome)], name=name)


def file_line(outcome: Outcome, file: str, name: str) -> str:
    return _FILE_LINES[outcome].format(file=file, name=name)


def news(arrival: Arrival) -> list[str]:
    sentences = [_new_readings(arrival.new_readings, arrival.readings)] if arrival.readings else []
    if arrival.rezoned:
        sentences.append(rezoned(arrival.rezoned))
    return sentences


def _new_readings(new: int, total: int) -> str:
    if not new:
        return ngettext("Of {n} reading, none is new.", "Of {n} readings, none is new.", total)
    if new == total:
        return ngettext("This brings {n} new reading.", "This brings {n} new readings.", total)
    return ngettext(
        "Of {total:,} readings, {n} is new. The others were there already, and are not counted twice.",
        "Of {total:,} readings, {n} are new. The others were there already, and are not counted twice.",
        new,
        total=total,
    )


def rezoned(files: list[str]) -> str:
    return _(
        "The same time zone is now used for the earlier files of those days, so that nothing counts twice: {files}.",
        files=list(dict.fromkeys(files)),
    )


def answers_shown(contents: FileContents) -> dict[str, tuple[str, str]]:
    """For each answer that decided something about the file, by topic: its name and the answer."""
    shown = {}
    for topic, answer in answered(contents.answers).items():
        if topic in contents.used:
            shown[topic] = (_(_TOPICS[topic]), _answer_in_words(topic, answer))
    return shown


def _answer_in_words(topic: str, answer: str) -> str:
    if topic == LAYOUTS:
        return _("as you chose")
    if topic.endswith("_column") and answer == NO_COLUMN:
        return _("no column")
    return _(_DATE_ORDERS[answer]) if topic == "date_order" and answer in _DATE_ORDERS else answer
