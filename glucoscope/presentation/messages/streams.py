"""What is said about a person's streams."""

from glucoscope.core.limits import GAP_MIN
from glucoscope.core.stream_timeline import StreamTimeline, StreamUse
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.readers.source_labels import source_label

REJECTED = N_(
    "If a file has only the other sensor, it is treated as another person’s. So its doses and meals do not count "
    "either. Move the file to its owner, or delete it."
)


def method() -> str:
    return _(
        "When two streams cover the same time, "
        "all results use only one: the one you choose. If you do not choose, it is the one with the most frequent "
        "readings, and after that the one with more readings. The others only fill its gaps of over {minutes} minutes. "
        "An export still holds every stream.",
        minutes=GAP_MIN,
    )


def label(stream: str) -> str:
    return translated(source_label(stream))


def timeline_title(timeline: StreamTimeline) -> str:
    streams = timeline.streams
    if len(streams) == 1:
        return _("One stream of sensor readings")
    if not timeline.overlaps:
        return ngettext("{n} stream, one after another", "{n} streams, one after another", len(streams))
    return ngettext(
        "Of {n} stream, “{name}” counts first",
        "Of {n} streams, “{name}” counts first",
        len(streams),
        name=label(streams[0].name),
    )


def timeline_text(timeline: StreamTimeline, is_chosen: bool) -> str:
    meaning = _("A stream is the readings of one sensor, from one app or kind of file.")
    if not timeline.overlaps:
        rule = _("Every reading counts, because no time is covered twice.")
    elif is_chosen:
        rule = _("When two cover the same time, only one counts. You chose which.")
    else:
        rule = _("When two cover the same time, only one counts. You can choose which.")
    return f"{meaning} {rule}"


def stream_text(stream: StreamUse) -> str:
    total = stream.readings
    counted = stream.counted_readings
    if counted == total:
        readings = ngettext("{n} reading, all counted", "{n} readings, all counted", total)
    elif not counted:
        readings = ngettext("{n} reading, none counted", "{n} readings, none counted", total)
    else:
        readings = ngettext(
            "{n} reading, {counted:,} of them counted",
            "{n} readings, {counted:,} of them counted",
            total,
            counted=counted,
        )
    return _(
        "{days}, every {minutes} min: {readings}", days=stream.days, minutes=stream.interval_min, readings=readings
    )


def origin_text(stream: StreamUse) -> str:
    first, *others = stream.files
    if others:
        return ngettext("From {file} and {n} other file", "From {file} and {n} other files", len(others), file=first)
    return _("From {file}", file=first)


def choice_text(stream: str) -> str:
    if stream:
        return _("“{stream}” now counts first.", stream=label(stream))
    return _("The stream with the most frequent readings now counts first.")
