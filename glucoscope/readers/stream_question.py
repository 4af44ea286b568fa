"""Two streams that cannot be one person's are a question."""

from glucoscope.core.errors import Choice, GlucoscopeError, OpenQuestionError, Question
from glucoscope.core.language.message import Message, counted
from glucoscope.core.record import Record
from glucoscope.readers.source_labels import source_label


def stream_question(record: Record) -> Question | None:
    """Open until a stream is chosen. Meanwhile the one that leads is counted, and the other fills no gap."""
    if record.preferred_stream or not record.clashes:
        return None
    clash = record.clashes[0]
    unit = record.source_unit
    text = Message(
        "Which sensor belongs to {person}? “{first}” and “{second}” both have readings for the same "
        "{hours:,.0f} hours. They are {difference} {unit} apart on average, and do not rise and fall "
        "together. Either they come from two people, or one has the wrong time zone.",
        person=record.name,
        first=source_label(clash.first),
        second=source_label(clash.second),
        hours=clash.shared_hours,
        difference=round(unit.convert(clash.mean_difference_mgdl), unit.decimals or None),
        unit=unit,
    )
    choices = tuple(
        Choice(
            stream.name,
            counted(
                "{source}: {n} reading",
                "{source}: {n} readings",
                len(stream.readings),
                source=source_label(stream.name),
            ),
        )
        for stream in record.streams
    )
    option = f'--stream "{clash.first}" or --stream "{clash.second}"'
    return Question("stream", text, option, choices, keyword=f'stream="{clash.first}"')


def require_one_person(record: Record) -> None:
    if question := stream_question(record):
        raise OpenQuestionError(question)


def check_stream(name: str, records: list[Record]) -> None:
    """Refuse a name that none of these people's streams has."""
    names = sorted({stream.name for record in records for stream in record.streams})
    if name not in names:
        raise GlucoscopeError(
            Message("No stream is called “{name}”. The streams are: {names}.", name=name, names=names or "–")
        )
