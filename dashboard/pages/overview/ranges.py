"""Time in range against the chosen target, and the summary metrics."""

from typing import Any

import dash_mantine_components as dmc
from dash import Input, State, callback, dcc, html

from dashboard.pages.panels import Panel, Props, card, panel
from dashboard.pages.view import VIEW, VIEW_STATE, View
from dashboard.pages.widgets import action_button, go, tile
from glucoscope.analysis.findings import CHANCE, change_in_range
from glucoscope.analysis.headline import MAIN, MAIN_FOR_LOGS, MORE, Headline, headlines, metrics_before, shortfall
from glucoscope.analysis.metrics import Metrics
from glucoscope.analysis.ranges import Band, describe_bands, whole_percents
from glucoscope.analysis.treatment import daily_amounts
from glucoscope.model.limits import ENOUGH_WEAR, TARGETS
from glucoscope.store.settings import CUSTOM, set_target
from glucoscope.text.words import count, duration

_EDGES = {"target-low": "From", "target-high": "To"}


def ranges_card() -> html.Section:
    presets = [action_button(target.label, "target-choice", name=name) for name, target in TARGETS.items()]
    edges = [
        dmc.NumberInput(id=name, label=label, size="xs", w=78, hideControls=True) for name, label in _EDGES.items()
    ]
    custom = html.Div([*edges, action_button("Use this range", "target-choice", name=CUSTOM)], className="fields")
    choices = html.Div([html.Div(presets, className="row"), custom, dcc.Store(id="target-choice")], className="stack")
    return card("ranges", "Time in range", 4, below=html.Details([html.Summary(id="target-name"), choices]))


def metrics_card() -> html.Section:
    return card("metrics", "Metrics")


def _before(view: View) -> Metrics | None:
    return view.remember("metrics before", lambda: metrics_before(view.record, view.metrics))


@panel("ranges", graph=False, view=VIEW)
def ranges(view: View) -> Panel:
    target, unit, is_log = view.target, view.unit, view.record.is_log
    bands = describe_bands(view.metrics.shares(target), target, unit)
    colours = [f"var(--band-{index})" for index in range(len(bands))]
    pairs = list(zip(bands, colours, strict=True))[::-1]
    bar = [html.Div(style={"flex": band.percent, "background": colour}) for band, colour in pairs if band.percent]
    rows = html.Ul([_band(band, colour, is_log) for band, colour in pairs], className="items")
    others: Props = {
        name: {"value": float(unit.number(edge))} for name, edge in zip(_EDGES, (target.low, target.high), strict=True)
    }
    others["target-name"] = {"children": f"Target: {target.label}, {bands[2].limits} {unit}"}
    title = f"{bands[2].shown} of {'readings' if is_log else 'the time'} in range"
    body = html.Div([html.Div(bar, className="bar"), rows], className="bands")
    return Panel(title, _against_before(view, bands[2].whole_percent), body=body, others=others)


def _band(band: Band, colour: str, is_log: bool) -> html.Li:
    parts = [html.Span([band.name, html.Span(f" {band.limits}", className="note")]), html.Strong(band.shown)]
    if not is_log:  # the goals are for time, which fingersticks cannot measure
        goal = f"{'✓' if band.met else '✗'} Goal {band.goal}" if band.goal else ""
        parts += [
            html.Span(goal, className="note good" if band.met else "note bad"),
            html.Span(f"{duration(band.minutes_a_day)} a day", className="note"),
        ]
    return html.Li(parts, style={"borderColor": colour})


def _against_before(view: View, now: int) -> list[Any]:
    if not (before := _before(view)):
        return ["There is too little data before this period to compare it with."]
    earlier = int(whole_percents(before.shares(view.target))[2])
    if earlier == now:
        return [html.Strong("The same"), f" as in {before.period}."]
    text = [html.Strong(f"{'Up' if now > earlier else 'Down'} from {earlier}%"), f" in {before.period}"]
    if before.wear is not None and before.wear < ENOUGH_WEAR:
        text.append(f" (only {before.wear:.0f}% worn)")
    if difference := change_in_range(view.record, view.period, view.target):
        text.append(", more than days usually differ" if difference.p_value <= CHANCE else ", which may be chance")
    else:
        text.append(", over too few days to tell from chance")
    return [*text, "."]


@panel("metrics", graph=False, view=VIEW)
def metrics(view: View) -> Panel:
    now, before, is_log = view.metrics, _before(view), view.record.is_log
    main = headlines(MAIN_FOR_LOGS if is_log else MAIN, now, before, view.unit)
    amounts = [
        tile(each.label, each.shown, f"{each.unit} a day", f"On the {count(each.days, 'day')} with entries.")
        for each in daily_amounts(view.record, view.period)
    ]
    body = [
        _tiles(main),
        html.Div(amounts or html.P("No insulin or carbs are recorded.", className="note"), className="tiles few"),
    ]
    if not is_log:
        body.append(html.Details([html.Summary("More"), _tiles(headlines(MORE, now, before, view.unit))]))
    text = f"From {count(now.count, 'reading')}. " + (f"Changes are from {before.period}. " if before else "")
    title = f"Glucose averaged {view.unit.format(now.mean)}"
    return Panel(title, [text, html.Strong(shortfall(now))], body=html.Div(body, className="stack"))


def _tiles(shown: list[Headline]) -> html.Div:
    tiles = [
        tile(each.label, each.value, each.unit, each.change and f"{each.change} from before", each.meaning)
        for each in shown
    ]
    return html.Div(tiles, className="tiles")


@callback(
    Input("target-choice", "data"), VIEW_STATE, *(State(name, "value") for name in _EDGES), prevent_initial_call=True
)
def choose_target(choice: dict[str, str], parameters: dict[str, Any], low: float | str, high: float | str) -> None:
    view = View(parameters)
    set_target(view.workspace.library, view.person.id, choice["name"], float(low or 0), float(high or 0), view.unit)
    go()
