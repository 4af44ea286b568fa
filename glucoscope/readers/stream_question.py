"""Two streams that cannot be one person's are a question."""

from glucoscope.core.errors import Choice, GlucoscopeError, OpenQuestionError, Question
from glucoscope.core.record import Record


def stream_question(record: Record) -> Question | None:
    """Open until a stream is chosen. Meanwhile the one that leads is counted, and the other fills no gap."""
    if record.preferred_stream or not record.clashes:
        return None
    clash = record.clashes[0]
    unit = record.source_unit
    text = (
        f"Which sensor belongs to {record.name}? “{clash.first}” and “{clash.second}” share "
        f"{clash.shared_hours:,.0f} hours, in which they are {unit.format(clash.mean_difference_mgdl)} apart on "
        "average and do not rise and fall together. They are two people's, or one has the wrong time zone."
    )
    choices = tuple(
        Choice(stream.name, f"{stream.name}: {len(stream.readings):,} readings") for stream in record.streams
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
        raise GlucoscopeError(f"No stream is called “{name}”. The streams are: {', '.join(names) or 'none'}.")
