"""What is said about a person's streams."""

from glucoscope.core.limits import GAP_MIN
from glucoscope.core.stream_timeline import StreamTimeline, StreamUse
from glucoscope.presentation.messages.translation import N_, _, ngettext

REJECTED = N_(
    "A file that holds only the other sensor is taken for someone else’s, so its doses and meals do not count either. "
    "Move it to its owner, or delete it."
)


def method() -> str:
    return _(
        "A stream is the readings of one sensor by one route. Where streams overlap, every figure uses one of them: "
        "the one you choose, or else the denser and then the longer. The others only fill its gaps of over {minutes} "
        "minutes. An export still holds every stream.",
        minutes=GAP_MIN,
    )


def timeline_title(timeline: StreamTimeline) -> str:
    streams = timeline.streams
    if len(streams) == 1:
        return _("One stream of sensor readings")
    if not timeline.overlaps:
        return _("{streams} streams, one after another", streams=len(streams))
    return _("Of {streams} streams, “{name}” counts first", streams=len(streams), name=streams[0].name)


def timeline_text(timeline: StreamTimeline, is_chosen: bool) -> str:
    if not timeline.overlaps:
        return _("Nothing overlaps, so every reading counts.")
    if is_chosen:
        return _("Where streams overlap, only one counts. You chose which.")
    return _("Where streams overlap, only one counts: the denser and then the longer, unless you choose.")


def stream_text(stream: StreamUse) -> str:
    total = stream.readings
    counted = stream.counted_readings
    if counted == total:
        readings = ngettext("{n} reading, all counted", "{n} readings, all counted", total)
    elif not counted:
        readings = ngettext("{n} reading, none counted", "{n} readings, none counted", total)
    else:
        readings = _("{total:,} readings, {counted:,} of them counted", total=total, counted=counted)
    when = _("{days}, every {minutes} min", days=stream.days, minutes=stream.interval_min)
    return f"{when}: {readings}"


def origin_text(stream: StreamUse) -> str:
    first, *others = stream.files
    if others:
        return ngettext("From {file} and {n} other file", "From {file} and {n} other files", len(others), file=first)
    return _("From {file}", file=first)


def choice_text(stream: str) -> str:
    if stream:
        return _("“{stream}” now counts first.", stream=stream)
    return _("The densest stream now counts first.")
