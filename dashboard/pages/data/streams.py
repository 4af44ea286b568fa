"""A person's sensor streams on a timeline, and the choice of which one counts."""

from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.forms import Done, Fields, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, flat, notice, row, small_print
from dashboard.pages.data.chosen import chosen_entry
from glucoscope.core.period import DAY, Period
from glucoscope.core.stream_timeline import StreamTimeline, StreamUse
from glucoscope.presentation.messages import streams as words
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.readers.stream_question import check_stream, stream_question
from glucoscope.storage.contradicting import rejected_streams

_THINNEST_BAR = "2px"


@action(who="members")
def choose_stream(view: View, fields: Fields) -> Done:
    entry = view.workspace.entry(fields["entry"])
    stream = fields["stream"]
    if stream:
        check_stream(stream, [view.workspace.person(entry).original])
    view.workspace.choose_stream(entry, stream)
    return Done(say=words.choice_text(stream))


@card("streams", N_("Sensor streams"), method=words.method, by_period=False, hidden=True)
def streams_card(view: View) -> Panel:
    entry = chosen_entry(view)
    if entry.is_study or not entry.has_files:
        return HIDDEN
    record = view.workspace.person(entry).original
    if not record.streams:
        return HIDDEN
    timeline = StreamTimeline.of(record)
    question = stream_question(record)
    lanes = []
    for stream in timeline.streams:
        # While the question is open, the leader too can be the answer.
        can_be_chosen = timeline.overlaps and (question is not None or stream is not timeline.streams[0])
        # Translators: "count" means "use in the results".
        spoken = _("Count this first: {stream}", stream=words.label(stream.name))
        button = action_button(
            choose_stream, _("Count this first"), "button", spoken, entry=entry.id, stream=stream.name
        )
        lanes.append(_lane(stream, button if can_be_chosen else None))
    parts = flat(
        question and notice("", _(question.text), warning=True),
        notice("", _(words.REJECTED)) if rejected_streams(record) else None,
        html.Ul(lanes),
        _axis(timeline),
    )
    is_chosen = bool(record.preferred_stream)
    return Panel(
        words.timeline_title(timeline),
        words.timeline_text(timeline, is_chosen),
        body=html.Div(parts, className="streams"),
        controls=is_chosen and action_button(choose_stream, _("Undo my choice"), entry=entry.id, stream=""),
    )


def _lane(stream: StreamUse, button: Node) -> html.Li:
    title = html.P([html.Strong(words.label(stream.name)), " ", html.Span(words.origin_text(stream), className="note")])
    bars = [_bars(stream.worn, "worn"), _bars(stream.counted, "counted")]
    track = html.Div(bars, className="stream-track", **attributes(aria_hidden="true"))
    return html.Li([row(html.Div([title, small_print(words.stream_text(stream))]), button, ends=True), track])


def _bars(stretches: list[tuple[float, float]], look: str) -> html.I:
    """The bars are one gradient, since there may be hundreds. A stretch's ends are shares of the width."""
    stops = ["transparent 0"]
    for start, end in stretches:
        stops += [f"transparent 0 {start:.2%}", f"currentColor 0 max({end:.2%}, {start:.2%} + {_THINNEST_BAR})"]
    return html.I(className=look, style={"background": f"linear-gradient(to right, {', '.join(stops)}, transparent 0)"})


def _axis(timeline: StreamTimeline) -> html.Div:
    key = [html.I(className="counted"), _("Counted"), html.I(className="worn"), _("Not counted")]
    labels = flat(
        html.Span(str(Period.day_of(timeline.days.start))),
        html.Span(key, className="stream-key") if timeline.overlaps else None,
        html.Span(str(Period.day_of(timeline.days.end - DAY))),
    )
    return html.Div(labels, className="stream-axis note", **attributes(aria_hidden="true"))
