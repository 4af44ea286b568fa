"""Time in range against the chosen target, and the summary metrics."""

import htpy as h

from dashboard.kit import Fields, Panel, View, action, action_button, card, form, go_button, tile
from dashboard.pages.shared import amount_tiles, now_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import TARGETS
from glucoscope.presentation.messages.review import insulin as insulin_text
from glucoscope.presentation.messages.review import metrics as metrics_text
from glucoscope.presentation.messages.review import ranges as text
from glucoscope.presentation.messages.review.days import last_reading
from glucoscope.storage.settings import CUSTOM, set_target


@action
def choose_target(view: View, fields: Fields) -> None:
    name = fields["name"]
    if name != CUSTOM and name not in TARGETS:
        raise GlucoscopeError("There is no such target.")
    low = fields.get("low", 0.0, type=float)
    high = fields.get("high", 0.0, type=float)
    set_target(view.workspace.library, view.person.id, name, low, high, view.unit)


def _target_settings(view: View) -> h.Node:
    target = view.person.target

    def edge(label: str, name: str, mgdl: float) -> h.Element:
        return h.label(".field")[label, h.input(type="number", step="any", name=name, value=view.unit.number(mgdl))]

    presets = [action_button(choose_target, preset.label, name=name) for name, preset in TARGETS.items()]
    custom = h.div(".fields")[
        edge("From", "low", target.low),
        edge("To", "high", target.high),
        h.button(".button")["Use this range"],
    ]
    name = text.target_name(target, view.unit)
    return h.details(".target")[
        h.summary(id="target-name")[name],
        h.div(".stack")[h.div(".row")[presets], form(choose_target, custom, name=CUSTOM, shown=name)],
    ]


@card("ranges", "Time in range", 4, settings=_target_settings)
def in_range(view: View) -> Panel:
    answer = text.in_range(view.review, view.look.notation)
    lines = text.band_lines(view.review, view.unit)
    bar = [h.div(style=f"flex: {line.percent:.2f}; background: {_colour(line)}") for line in lines if line.percent]
    bands = h.div(".bands")[h.div(".bar")[bar], h.ul(".items")[[_band(line) for line in lines]]]
    totals = [
        tile(total.label, total.shown, f"{total.time_a_day} a day" if total.time_a_day else "")
        for total in text.totals(view.review, view.unit)
    ]
    return Panel(answer.title, answer.text, body=h.div(".stack")[bands, h.div(".totals")[totals], _age(view)])


def _age(view: View) -> h.Node:
    last = view.review.last_reading
    if last is None:
        return None
    return h.p(".note", id="age")[last_reading(last, now_for(view), view.look.notation)]


def _colour(line: text.BandLine) -> str:
    return f"var(--band-{line.band.value})"


def _band(line: text.BandLine) -> h.Element:
    parts = [h.span[line.name, h.span(".note")[f" {line.limits}"]], h.strong[line.shown]]
    if line.time_a_day:
        parts += [_goal(line), h.span(".note")[f"{line.time_a_day} a day"]]
    return h.li(style=f"border-color: {_colour(line)}")[parts]


def _goal(line: text.BandLine) -> h.Element:
    if line.met is None:
        return h.span
    return h.span(".note.good")[f"✓ Goal {line.goal}"] if line.met else h.span(".note.bad")[f"✗ Goal {line.goal}"]


@card("metrics", "Metrics")
def metrics(view: View) -> Panel:
    review = view.review
    answer = metrics_text.average(review, view.look.notation)
    amounts = insulin_text.amounts(review.insulin.daily)
    body = [_tiles(metrics_text.headlines(review, metrics_text.main_keys(review), view.unit))]
    if amounts:
        body += [amount_tiles(amounts), h.p[go_button("More on insulin", path="/insulin")]]
    else:
        body.append(h.p(".note")[insulin_text.no_amounts(review)])
    if review.has_sensor:
        expert = metrics_text.headlines(review, metrics_text.EXPERT_KEYS, view.unit)
        body.append(h.details[h.summary["More metrics"], _tiles(expert)])
    words = [f"{answer.text} ", h.strong[metrics_text.shortfall(review)]]
    return Panel(answer.title, words, body=h.div(".stack")[body])


def _tiles(headlines: list[metrics_text.Headline]) -> h.Element:
    tiles = [tile(line.label, line.value, line.unit, line.change_note, line.meaning) for line in headlines]
    return h.div(".tiles")[tiles]
