"""Time in range against the chosen target, and the summary metrics."""

import dash_mantine_components as dmc
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.cards import Panel, card
from dashboard.components.controls import number_input
from dashboard.components.forms import Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    details,
    field_row,
    flat,
    go_button,
    row,
    small_print,
    stack,
    tile,
)
from dashboard.pages.shared import amount_tiles, now_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import TARGETS
from glucoscope.presentation.messages.review import insulin as insulin_text
from glucoscope.presentation.messages.review import metrics as metrics_text
from glucoscope.presentation.messages.review import ranges as text
from glucoscope.presentation.messages.review.days import last_reading
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.ranges import Band
from glucoscope.storage.settings import CUSTOM, TARGET, set_target

_NEED_NO_EXPLAINING = ("mean", "wear")


@action(who="members")
def choose_target(view: View, fields: Fields) -> None:
    name = fields["name"]
    if name != CUSTOM and name not in TARGETS:
        raise GlucoscopeError(_("There is no such target."))
    set_target(view.workspace.library, view.person.id, name, fields.number("low"), fields.number("high"), view.unit)


def _target_settings(view: View) -> Node:
    target = view.person.target
    name = text.target_name(target, view.unit)
    # A number that was typed for one person or in one unit must not stay for another.
    form = Form(choose_target, name=CUSTOM, person=view.person.id, unit=view.unit)

    def edge(label: str, field: str, mgdl: float) -> dmc.NumberInput:
        value = view.unit.rounded(mgdl)
        return number_input(label=label, w=78, **form.field(field, value))

    presets = [action_button(choose_target, _(preset.label), name=key) for key, preset in TARGETS.items()]
    edges = [edge(_("From"), "low", target.low), edge(_("To"), "high", target.high)]
    choices = details(name, stack(row(presets), form(field_row(edges, form.button(_("Use this range"))))))
    return html.Div([choices, signature(view, view.workspace.library.setting_authorship(view.person.id, TARGET))])


@card("ranges", N_("Time in range"), 5, settings=_target_settings)
def in_range(view: View) -> Panel:
    answer = text.in_range(view.review, view.look.notation)
    lines = text.band_lines(view.review, view.unit)
    bar = [
        html.Div(style={"flex": round(line.percent, 2), "background": _colour(line)}) for line in lines if line.percent
    ]
    very_high, high, within, low, very_low = map(_band, lines)
    below, above = text.totals(view.review, view.unit)
    key = html.Div([_together([very_high, high], above), within, _together([low, very_low], below)], className="key")
    bands = html.Div([html.Div(bar, className="bar"), key], className="bands")
    remark = text.in_place_of_goals(view.review)
    return Panel(
        answer.title,
        answer.text,
        body=stack(bands, remark and small_print(remark), _age(view)),
        method=text.reference_sources(view.review, view.unit),
    )


def _a_day(time: str) -> str:
    return _("{time} a day", time=time) if time else ""


def _age(view: View) -> Node:
    last = view.review.last_reading
    if last is None:
        return None
    return html.P(last_reading(last, now_for(view), view.look.notation), id="age", className="note")


def _colour(line: text.BandLine) -> str:
    return f"var(--band-{line.band.value})"


def _band(line: text.BandLine) -> html.Div:
    """Only the time in range is spelt out a day; the other bands' is in their totals, and their tooltips."""
    name = html.Span([f"{line.name} ", html.Span(line.limits, className="note")])
    a_day = _a_day(line.time_a_day)
    parts = flat(name, html.Strong(line.shown), _goal(line))
    if line.band is Band.IN_RANGE and a_day:
        parts.append(html.Span(a_day, className="note a-day"))
    return html.Div(parts, className="band", style={"borderColor": _colour(line)}, title=a_day)


def _together(bands: list[html.Div], total: text.Total) -> html.Div:
    """A bracket over two bands, whose goal is for both."""
    a_day = _a_day(total.time_a_day)
    parts = flat(total.plain_label, html.Strong(total.shown), a_day and html.Span(a_day), _goal(total))
    return html.Div([*bands, html.Div(parts, className="total")], className="together")


def _goal(line: text.BandLine | text.Total) -> Node:
    if line.met is None:
        return line.reference and html.Span(line.reference, className="note goal")
    if line.met:
        # Translators: {goal} is such as "over 70%".
        return html.Span(_("✓ Goal {goal}", goal=line.goal), className="note goal good")
    return html.Span(_("✗ Goal {goal}", goal=line.goal), className="note goal bad")


@card("metrics", N_("Main figures"))
def metrics(view: View) -> Panel:
    review = view.review
    answer = metrics_text.average(review, view.look.notation)
    keys = metrics_text.glance_keys(review)
    lines = zip(keys, metrics_text.headlines(review, keys, view.unit), strict=True)
    tiles = [_tile(line, with_meaning=key not in _NEED_NO_EXPLAINING) for key, line in lines]
    amounts = insulin_text.amounts(review.insulin.daily)
    if review.insulin.daily.total is not None:
        total, *amounts = amounts
        tiles.append(tile(total.label, total.value, total.unit, total.basis))
    words = [f"{answer.text} ", html.Strong(metrics_text.shortfall(review))]
    return Panel(answer.title, words, body=stack(html.Div(tiles, className="tiles"), _more_figures(view, amounts)))


def _more_figures(view: View, amounts: list[insulin_text.Amount]) -> Node:
    review = view.review
    further = metrics_text.headlines(review, metrics_text.further_keys(review), view.unit)
    parts: list[Node] = [html.Div([_tile(line) for line in further], className="tiles")]
    if amounts:
        parts.append(amount_tiles(amounts))
    if review.insulin.is_recorded:
        why_none = "" if amounts else insulin_text.no_amounts(review)
        parts.append(small_print(why_none and f"{why_none} ", go_button(_("More on insulin"), path="/insulin")))
    return details(_("More figures"), stack(parts))


def _tile(line: metrics_text.Headline, with_meaning: bool = True) -> Node:
    meaning = paragraph(line.meaning, line.in_other_unit and _("Equal to {value}.", value=line.in_other_unit))
    return tile(line.label, line.value, line.unit, line.change_note, meaning if with_meaning else "")
