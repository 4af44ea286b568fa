"""What is said about files on their way into the library, and about the answers that they were read with."""

from glucoscope.core.record import Record
from glucoscope.presentation.messages.quality.cautions import Caution, receipt_cautions
from glucoscope.presentation.messages.words import count
from glucoscope.readers.answers import LAYOUTS
from glucoscope.readers.files import FileContents, Subject
from glucoscope.readers.paths import assemble
from glucoscope.storage.batches import Arrival
from glucoscope.storage.importing import Outcome
from glucoscope.storage.queries import answered

_HEADLINES = {
    Outcome.ADDED: "Added to {name}.",
    Outcome.READ_AGAIN: "Already in the library, under {name}. It is now read with the new answer.",
    Outcome.MENDED: "Already in the library, under {name}. Its damaged copy is mended.",
    Outcome.ALREADY_THERE: "Already in the library, under {name}. Nothing changed.",
}
_FILE_LINES = {
    Outcome.ADDED: "{file}: added to {name}",
    Outcome.READ_AGAIN: "{file}: read again with the new answer, under {name}",
    Outcome.MENDED: "{file}: its damaged copy is mended, under {name}",
    Outcome.ALREADY_THERE: "{file}: already in the library, under {name}",
}
_TOPICS = {
    "date_order": "Date order",
    "timezone": "Time zone",
    "unit": "Glucose unit",
    "response_unit": "Response unit",
    LAYOUTS: "Columns",
}


def headline(arrival: Arrival, name: str) -> str:
    return _HEADLINES[Outcome(arrival.outcome)].format(name=name)


def file_line(outcome: Outcome, file: str, name: str) -> str:
    return _FILE_LINES[outcome].format(file=file, name=name)


def news(arrival: Arrival) -> list[str]:
    sentences = []
    readings = count(arrival.readings, "reading")
    if arrival.readings and not arrival.new_readings:
        sentences.append(f"Of {readings}, none is new.")
    elif arrival.readings == arrival.new_readings != 0:
        sentences.append(f"This brings {count(arrival.readings, 'new reading')}.")
    elif arrival.readings:
        verb = "is" if arrival.new_readings == 1 else "are"
        sentences.append(f"Of {readings}, {arrival.new_readings:,} {verb} new. The others count once.")
    if arrival.rezoned:
        sentences.append(rezoned(arrival.rezoned))
    return sentences


def rezoned(files: list[str]) -> str:
    names = ", ".join(dict.fromkeys(files))
    return f"The same time zone now holds for the earlier files of those days, so that nothing counts twice: {names}."


def cautions_about(subject: Subject) -> list[Caution]:
    """About one person's part of one file."""
    data = assemble(subject.name, [subject])
    return receipt_cautions(data) if isinstance(data, Record) else []


def answers_shown(contents: FileContents) -> dict[str, tuple[str, str]]:
    """For each answer that decided something about the file, by topic: its name and the answer."""
    shown = {}
    for topic, answer in answered(contents.answers).items():
        if topic in contents.used:
            label = _TOPICS.get(topic) or topic.replace("_", " ").capitalize()
            shown[topic] = (label, "as you chose" if topic == LAYOUTS else answer)
    return shown
