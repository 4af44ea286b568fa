"""Where the errors lie: by slice, on the clinical grids, at their worst, and as a distribution."""

import numpy as np
from dash import Input, html

from dashboard.pages.forecast.choices import Backtests, forecast_panel
from dashboard.pages.panels import Panel, Props, card
from dashboard.pages.widgets import choices, go_button, segmented, select, table
from glucoscope.figures.scores import error_grid, error_lines, paired_histograms
from glucoscope.forecast import scores
from glucoscope.forecast.grids import GRIDS, ZONES
from glucoscope.forecast.ladder import LADDER
from glucoscope.forecast.models import window_trees
from glucoscope.model.period import moment_label
from glucoscope.text.words import count

_SLICES = {"horizon": "Horizon", "hour": "Time of day", "meal": "After meals", "range": "Range"}
# How each is cut, its axis, and how its worst slice is said.
_CUTS = {
    "hour": (scores.by_time_of_day, "Hour of the forecast", "from {} h"),
    "meal": (scores.after_meals, "Time since a meal", "{} after a meal"),
    "range": (scores.by_range, "Where glucose really went", "when glucose goes {}"),
}


def cards() -> list[html.Section]:
    grids = {key: grid.name for key, grid in GRIDS.items()}
    zones = (
        "The zones grade what acting on a wrong value would do: A and B are harmless, and C, D and E ever less so. "
        "Parkes is the type 1 grid."
    )
    models = select("spread-of", "Model", {model.name: model.label for model in LADDER}, window_trees.MODEL.name)
    return [
        card("slices", "Error by", 6, height=330, controls=segmented("slice", "Error by", _SLICES), hidden=True),
        card(
            "grid",
            "Error grid",
            6,
            height=380,
            controls=segmented("grid-kind", "Grid", grids),
            method=zones,
            hidden=True,
        ),
        card("misses", "Worst misses", 6, hidden=True),
        card("spread", "Forecast against real values", 6, height=280, controls=models, hidden=True),
    ]


@forecast_panel("slices", Input("slice", "value"))
def slices(tests: Backtests, by: str) -> Panel:
    main, unit = tests.focus, tests.view.unit
    results = tests.drawn
    offered = {key: label for key, label in _SLICES.items() if key != "horizon" or not tests.task.is_log}
    others: Props = {"slice": {"data": choices(offered)}}
    if by not in offered:
        others["slice"]["value"] = by = "hour"
    if by == "horizon":
        found, axis = scores.by_horizon(tests.task, results, tests.view.period), "How far ahead"
        own = found[main.name]
        title = (
            f"Error grows from {unit.number(own.iloc[0])} at {own.index[0]} to {unit.format(own.iloc[-1])} at "
            f"{own.index[-1]}"
        )
        return Panel(
            title, f"The RMSE of {main.label}.", error_lines(found, results, axis, tests.view.look), others=others
        )
    cut, axis, said = _CUTS[by]
    found = cut(tests.moments, results)
    worst = found[main.name].idxmax().lower()
    title = f"Error is largest {'long after meals' if worst == 'later' else said.format(worst)}"
    text = (
        f"There the RMSE of {main.label} is {unit.format(found[main.name].max())}, {tests.ahead}. "
        "Slices with under 10 moments are left out."
    )
    return Panel(title, text, error_lines(found, results, axis, tests.view.look), others=others)


@forecast_panel("grid", Input("grid-kind", "value"), clicks=True)
def zones(tests: Backtests, kind: str) -> Panel:
    grid, result, moments = GRIDS[kind], tests.focus, tests.moments
    forecast = moments.forecast(result)
    found = grid.zones(moments.actual, forecast)
    shares = np.bincount(found, minlength=len(ZONES)) / len(found)
    listed = ", ".join(f"{zone} {share:.1%}" for zone, share in zip(ZONES, shares, strict=True))
    text = f"{result.label}, {tests.ahead}: {listed}. Click a point to replay it."
    return Panel(
        f"{shares[:2].sum():.1%} fall in zones A and B",
        text,
        error_grid(grid, moments, forecast, found, tests.view.look),
    )


@forecast_panel("misses", graph=False)
def misses(tests: Backtests) -> Panel:
    result, unit = tests.focus, tests.view.unit
    found = scores.worst_misses(tests.moments, result)
    rows = [
        (
            go_button(moment_label(miss.time), at=miss.time.isoformat(), scroll="replay"),
            *map(unit.number, (miss.now, miss.forecast, miss.actual)),
            unit.number(miss.forecast - miss.actual, signed=True),
        )
        for miss in found.itertuples()
    ]
    title = f"The worst miss was {unit.format(abs(found.forecast[0] - found.actual[0]))}"
    body = table(("Forecast made", "Then", "Said", "Real", "Miss"), rows, "Worst misses")
    return Panel(title, f"{result.label}, {tests.ahead}. Choose a moment to replay it.", body=body)


@forecast_panel("spread", Input("spread-of", "value"))
def spread(tests: Backtests, name: str) -> Panel:
    result, moments = tests.named(name), tests.moments
    p_value = scores.same_distribution_p(moments, result)
    title = (
        f"{result.label}: values {'sit higher or lower than' if p_value < 0.05 else 'are centred like'} the real ones"
    )
    text = (
        f"Mann-Whitney p {'< 0.001' if p_value < 0.001 else f'= {p_value:.3f}'}, over "
        f"{count(len(moments.places), 'moment')}. "
        "This is no evidence of accuracy: the real values in a shuffled order would match perfectly."
    )
    return Panel(title, text, paired_histograms(moments, result, tests.view.look))
