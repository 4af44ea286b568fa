"""Time in range against the chosen target, and the summary metrics."""

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.cards import Panel, card
from dashboard.components.forms import Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import (
    Node,
    details,
    field_row,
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
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.metrics import Listing
from glucoscope.storage.settings import CUSTOM, set_target


@action
def choose_target(view: View, fields: Fields) -> None:
    name = fields["name"]
    if name != CUSTOM and name not in TARGETS:
        raise GlucoscopeError(_("There is no such target."))
    set_target(view.workspace.library, view.person.id, name, _number(fields, "low"), _number(fields, "high"), view.unit)


def _number(fields: Fields, name: str) -> float:
    """NaN for anything else, which no range accepts."""
    return float(pd.to_numeric(fields.text(name), errors="coerce"))


def _target_settings(view: View) -> Node:
    target = view.person.target
    name = text.target_name(target, view.unit)
    # A number that was typed for one person or in one unit must not stay for another.
    form = Form(choose_target, name=CUSTOM, person=view.person.id, unit=view.unit)

    def edge(label: str, field: str, mgdl: float) -> dmc.NumberInput:
        value = float(view.unit.number(mgdl))
        return dmc.NumberInput(label=label, w=78, hideControls=True, **form.field(field, value))

    presets = [action_button(choose_target, _(preset.label), name=key) for key, preset in TARGETS.items()]
    edges = [edge(_("From"), "low", target.low), edge(_("To"), "high", target.high)]
    return details(name, stack(row(presets), form(field_row(edges, form.button(_("Use this range"))))))


@card("ranges", N_("Time in range"), 4, settings=_target_settings)
def in_range(view: View) -> Panel:
    answer = text.in_range(view.review, view.look.notation)
    lines = text.band_lines(view.review, view.unit)
    bar = [
        html.Div(style={"flex": round(line.percent, 2), "background": _colour(line)}) for line in lines if line.percent
    ]
    key = html.Ul([_band(line) for line in lines], className="items")
    bands = html.Div([html.Div(bar, className="bar"), key], className="bands")
    totals = [tile(total.label, total.shown, _a_day(total.time_a_day)) for total in text.totals(view.review, view.unit)]
    return Panel(answer.title, answer.text, body=stack(bands, html.Div(totals, className="totals"), _age(view)))


def _a_day(time: str) -> str:
    return _("{time} a day", time=time) if time else ""


def _age(view: View) -> Node:
    last = view.review.last_reading
    if last is None:
        return None
    return html.P(last_reading(last, now_for(view), view.look.notation), id="age", className="note")


def _colour(line: text.BandLine) -> str:
    return f"var(--band-{line.band.value})"


def _band(line: text.BandLine) -> html.Li:
    parts = [html.Span([line.name, html.Span(f" {line.limits}", className="note")]), html.Strong(line.shown)]
    if line.time_a_day:
        parts += [_goal(line), html.Span(_a_day(line.time_a_day), className="note")]
    return html.Li(parts, style={"borderColor": _colour(line)})


def _goal(line: text.BandLine) -> html.Span:
    if line.met is None:
        return html.Span()
    if line.met:
        return html.Span(_("✓ Goal {goal}", goal=line.goal), className="note good")
    return html.Span(_("✗ Goal {goal}", goal=line.goal), className="note bad")


@card("metrics", N_("Metrics"))
def metrics(view: View) -> Panel:
    review = view.review
    answer = metrics_text.average(review, view.look.notation)
    amounts = insulin_text.amounts(review.insulin.daily)
    body = [_tiles(metrics_text.headlines(review, metrics_text.main_keys(review), view.unit))]
    if amounts:
        body += [amount_tiles(amounts), html.P(go_button(_("More on insulin"), path="/insulin"))]
    else:
        body.append(small_print(insulin_text.no_amounts(review)))
    if review.has_sensor:
        expert = metrics_text.headlines(review, metrics_text.keys_in(Listing.EXPERT_TILES), view.unit)
        body.append(details(_("More metrics"), _tiles(expert)))
    words = [f"{answer.text} ", html.Strong(metrics_text.shortfall(review))]
    return Panel(answer.title, words, body=stack(body))


def _tiles(headlines: list[metrics_text.Headline]) -> html.Div:
    tiles = [tile(line.label, line.value, line.unit, line.change_note, line.meaning) for line in headlines]
    return html.Div(tiles, className="tiles")
