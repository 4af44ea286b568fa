"""What is said about a person's streams."""

from glucoscope.model.stream_timeline import StreamTimeline, StreamUse
from glucoscope.text.words import count


def timeline_text(timeline: StreamTimeline, is_chosen: bool) -> str:
    leader = timeline.streams[0].name
    if len(timeline.streams) == 1:
        return "All the sensor readings are one stream."
    if not timeline.overlaps:
        return "These streams do not overlap, so every reading counts."
    if is_chosen:
        return f"Where streams overlap, only one counts. You chose “{leader}” to count first."
    return f"Where streams overlap, only one counts. “{leader}” counts first, as the densest and then the longest."


def stream_text(stream: StreamUse) -> str:
    readings = count(stream.readings, "reading")
    if stream.counted_readings == stream.readings:
        return f"{stream.days}, every {stream.interval_min} min: {readings}, all counted"
    if not stream.counted_readings:
        return f"{stream.days}, every {stream.interval_min} min: {readings}, none counted"
    return f"{stream.days}, every {stream.interval_min} min: {readings}, {stream.counted_readings:,} of them counted"


def choice_text(stream: str) -> str:
    if stream:
        return f"“{stream}” now counts first."
    return "The densest stream now counts first."
