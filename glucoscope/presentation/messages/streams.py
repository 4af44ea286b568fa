"""What is said about a person's streams."""

from glucoscope.core.limits import GAP_MIN
from glucoscope.core.stream_timeline import StreamTimeline, StreamUse
from glucoscope.presentation.messages.words import count

METHOD = (
    "A stream is the readings of one sensor by one route. Where streams overlap, every figure uses one of them: the "
    f"one you choose, or else the denser and then the longer. The others only fill its gaps of over {GAP_MIN} minutes. "
    "An export still holds every stream."
)
REJECTED = (
    "A file that holds only the other sensor is taken for someone else’s, so its doses and meals do not count either. "
    "Move it to its owner, or delete it."
)


def timeline_title(timeline: StreamTimeline) -> str:
    if len(timeline.streams) == 1:
        return "One stream of sensor readings"
    if not timeline.overlaps:
        return f"{len(timeline.streams)} streams, one after another"
    return f"Of {len(timeline.streams)} streams, “{timeline.streams[0].name}” counts first"


def timeline_text(timeline: StreamTimeline, is_chosen: bool) -> str:
    if not timeline.overlaps:
        return "Nothing overlaps, so every reading counts."
    if is_chosen:
        return "Where streams overlap, only one counts. You chose which."
    return "Where streams overlap, only one counts: the denser and then the longer, unless you choose."


def stream_text(stream: StreamUse) -> str:
    readings = count(stream.readings, "reading")
    if stream.counted_readings == stream.readings:
        return f"{stream.days}, every {stream.interval_min} min: {readings}, all counted"
    if not stream.counted_readings:
        return f"{stream.days}, every {stream.interval_min} min: {readings}, none counted"
    return f"{stream.days}, every {stream.interval_min} min: {readings}, {stream.counted_readings:,} of them counted"


def origin_text(stream: StreamUse) -> str:
    first, *others = stream.files
    if others:
        return f"From {first} and {count(len(others), 'other file')}"
    return f"From {first}"


def choice_text(stream: str) -> str:
    if stream:
        return f"“{stream}” now counts first."
    return "The densest stream now counts first."
