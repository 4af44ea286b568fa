"""A person's sensor streams on a timeline, and the choice of which one counts."""

import htpy as h

from dashboard.kit import HIDDEN, Done, Fields, Panel, View, action, action_button, card, notice
from dashboard.pages.data.chosen import chosen_entry
from glucoscope.core.period import DAY, Period
from glucoscope.core.person import Person
from glucoscope.core.stream_timeline import StreamTimeline, StreamUse
from glucoscope.presentation.messages.streams import (
    METHOD,
    REJECTED,
    choice_text,
    origin_text,
    stream_text,
    timeline_text,
    timeline_title,
)
from glucoscope.readers.stream_question import check_stream, stream_question
from glucoscope.storage.contradicting import rejected_streams


@action
def choose_stream(view: View, fields: Fields) -> Done:
    entry = view.workspace.entry(fields["entry"])
    stream = fields["stream"]
    if stream:
        check_stream(stream, [view.workspace.person(entry).original])
    view.workspace.choose_stream(entry, stream)
    return Done(say=choice_text(stream))


@card("streams", "Sensor streams", method=METHOD, by_period=False, hidden=True)
def streams_card(view: View) -> Panel:
    entry = chosen_entry(view)
    if entry.is_study or not entry.has_files:
        return HIDDEN
    person = view.workspace.person(entry)
    record = person.original
    if not record.streams:
        return HIDDEN
    timeline = StreamTimeline.of(record)
    question = stream_question(record)
    lanes = []
    for stream in timeline.streams:
        # While the question is open, the leader too can be the answer.
        can_be_chosen = timeline.overlaps and (question is not None or stream is not timeline.streams[0])
        button = _button(person, "Count this first", stream.name) if can_be_chosen else None
        lanes.append(_lane(stream, button))
    asking = notice("", question.text, tone="warning") if question else None
    rejected = notice("", REJECTED) if rejected_streams(record) else None
    body = h.div(".streams")[asking, rejected, h.ul[lanes], _axis(timeline)]
    is_chosen = bool(record.preferred_stream)
    undo = _button(person, "Undo my choice", "") if is_chosen else None
    return Panel(timeline_title(timeline), timeline_text(timeline, is_chosen), body=body, controls=undo)


def _button(person: Person, text: str, stream: str) -> h.Element:
    label = f"{text}: {stream}" if stream else None
    return action_button(choose_stream, text, "button", label, entry=person.id, stream=stream)


def _lane(stream: StreamUse, button: h.Node) -> h.Element:
    title = h.p[h.strong[stream.name], " ", h.span(".note")[origin_text(stream)]]
    return h.li[
        h.div(".row.ends")[h.div[title, h.p(".note")[stream_text(stream)]], button],
        h.div(".stream-track", aria_hidden="true")[_bars(stream.worn, "worn"), _bars(stream.counted, "counted")],
    ]


def _bars(stretches: list[tuple[float, float]], look: str) -> list[h.Element]:
    return [h.i(class_=look, style=f"left: {start:.2%}; width: {end - start:.2%}") for start, end in stretches]


def _axis(timeline: StreamTimeline) -> h.Element:
    key = h.span(".stream-key")[h.i(".counted"), "Counted", h.i(".worn"), "Set aside"]
    return h.div(".stream-axis.note", aria_hidden="true")[
        h.span[str(Period.day_of(timeline.days.start))],
        key if timeline.overlaps else None,
        h.span[str(Period.day_of(timeline.days.end - DAY))],
    ]
