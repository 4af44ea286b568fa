"""Response times and their distraction points."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.figures.downsample import extremes
from glucoscope.figures.multiples import SmallPanel, small_multiples
from glucoscope.figures.theme import (
    BOLUS,
    GLUCOSE,
    MUTED,
    SERIES,
    SYMBOLS,
    VERY_HIGH,
    Figure,
    axis,
    bars,
    box,
    dots,
    faded,
    figure,
    leads_to,
    level,
    line,
    plain,
    ribbon,
)
from glucoscope.model.arrays import thin
from glucoscope.quality.old.separation import Line, Roc, density
from glucoscope.text.words import count

_MOST_TRIALS, _MOST_LABELS, _MOST_PEOPLE = 400, 6, 1500


def test_panels(tests: Sequence[pd.DataFrame], with_names: bool, narrow: bool) -> Figure:
    highest = max(max(test.response_ms.max(), np.nan_to_num(test.upper.iloc[0])) for test in tests) / 1000
    panels = [_test_panel(test.sort_values("trial"), with_names) for test in tests]
    columns = 1 if narrow else min(3, len(panels))
    return small_multiples(
        panels,
        columns,
        130 if len(panels) > 1 else 240,
        axis("Seconds", range=[0, highest * 1.18]),
        meta=leads_to("participant", "tests"),
    )


def _test_panel(test: pd.DataFrame, with_name: bool) -> SmallPanel:
    first = test.iloc[0]

    def marks(trials: pd.DataFrame) -> tuple[pd.Series, pd.Series, dict[str, Any]]:
        trials = trials.iloc[extremes(trials.response_ms.to_numpy(), _MOST_TRIALS)]
        symbols = [plain(symbol, 12) for symbol in trials.symbol]
        more = {
            "text": symbols,
            "customdata": [int(first.number)] * len(trials),
            "hover": "Trial %{x} %{text}<br>%{y:.2f} s",
        }
        return trials.trial, trials.response_ms / 1000, more

    x, y, more = marks(test)
    traces = [line(x, y, GLUCOSE, width=1, mode="lines+markers", marker={"size": 3.5}, **more)]
    for name, colour, symbol, side in (
        ("Slow", VERY_HIGH, "triangle-up", "top center"),
        ("Fast", BOLUS, "triangle-down", "middle right"),
    ):
        x, y, more = marks(test[test[name.lower()]])
        labelled = (
            {"mode": "markers+text", "textposition": side, "textfont": {"size": 10}, "cliponaxis": False}
            if len(x) <= _MOST_LABELS
            else {}
        )
        traces.append(dots(x, y, colour, name, 10, symbol, **more, **labelled))
    shapes = [level(first["median"] / 1000)]
    if np.isfinite(first.upper):
        shapes.append(box(0, 1, first.lower / 1000, first.upper / 1000, faded(MUTED, 0.16), xref="x domain"))
    name = f"{plain(first.participant, 18)} · " * with_name + plain(
        first.test[:16] if first.test[4:5] == "-" else f"Test {first.test}", 22
    )
    facts = [f"score {first.score:g}"] * bool(np.isfinite(first.score)) + [
        count(int(test.distraction.sum()), "point"),
        f"median {first['median'] / 1000:.2f} s",
    ]
    return SmallPanel(f"<b>{name}</b><br>{' · '.join(facts)}", traces, shapes, {"showgrid": False, "nticks": 6})


def response_histogram(points: pd.DataFrame) -> Figure:
    seconds = points.response_ms.to_numpy() / 1000
    edges = np.histogram_bin_edges(seconds, min(40, 8 + len(seconds) // 8))
    middles, grid = (edges[:-1] + edges[1:]) / 2, np.linspace(edges[0], edges[-1], 120)
    kinds = (
        ("Usual", points.distraction == 0, GLUCOSE),
        ("Slow", points.slow, VERY_HIGH),
        ("Fast", points.fast, BOLUS),
    )
    traces = [
        bars(middles, np.histogram(seconds[own], edges)[0], colour, name, hover="%{y} trials near %{x:.2f} s")
        for name, own, colour in kinds
    ]
    traces.append(
        line(
            grid,
            density(seconds[thin(len(seconds), 5000)], grid) * len(seconds) * (edges[1] - edges[0]),
            MUTED,
            "Density",
        )
    )
    return figure(
        traces,
        barmode="stack",
        bargap=0.06,
        legend={"traceorder": "normal"},
        xaxis=axis("Response time, seconds"),
        yaxis=axis("Trials"),
        height=300,
    )


def group_sizes(groups: pd.DataFrame) -> Figure:
    names, colours = [plain(name, 20) for name in groups.group], list(_colours(groups.group).values())
    trace = bars(groups.people, names, colours, orientation="h", text=groups.people.tolist(), hover="%{y}: %{x} people")
    return figure(
        [trace],
        xaxis={"visible": False},
        yaxis={"type": "category", "autorange": "reversed"},
        margin={"b": 4},
        height=20 + 32 * len(names),
    )


def score_densities(tests: pd.DataFrame) -> Figure:
    scored, traces = tests.dropna(subset="score"), []
    reach = 0.15 * np.ptp(scored.score) + 1
    grid = np.linspace(scored.score.min() - reach, scored.score.max() + reach, 100)
    for (name, colour), dash in zip(_colours(tests.group).items(), cycle(("solid", "dash", "dot"))):
        if len(scores := scored.score[scored.group == name].to_numpy()):
            traces.append(
                line(
                    grid,
                    density(scores, grid),
                    colour,
                    plain(name, 20),
                    dash=dash,
                    fill="tozeroy",
                    fillcolor=faded(colour, 0.15),
                )
            )
    return figure(
        traces,
        xaxis=axis("Score"),
        yaxis=axis("Density of tests", showticklabels=False),
        margin={"l": 24},
        showlegend=True,
        height=260,
    )


def score_against_distractions(people: pd.DataFrame, lines: Mapping[str, Line | None]) -> Figure:
    """With each group's marginal densities above and beside it."""
    scored, traces = people.dropna(subset="score"), []
    xs = np.linspace(scored.score.min() - 2, scored.score.max() + 2, 60)
    ys = np.linspace(0, 1.1 * scored.distractions.max() + 0.1, 60)
    for (name, colour), symbol in zip(_colours(people.group).items(), cycle(SYMBOLS)):
        own = scored[scored.group == name]
        if own.empty:
            continue
        if fit := lines[name]:
            traces += [ribbon(fit.x.tolist(), fit.low, fit.high, faded(colour, 0.15)), line(fit.x, fit.y, colour)]
        shown, filled = own.iloc[thin(len(own), _MOST_PEOPLE)], {"fillcolor": faded(colour, 0.15)}
        who = {"text": [plain(each, 20) for each in shown.participant], "customdata": shown.number.tolist()}
        hover = "%{text}: score %{x:.1f}, %{y:.2f} points a test"
        traces += [
            dots(shown.score, shown.distractions, colour, plain(name, 20), 9, symbol, hover=hover) | who,
            line(xs, density(own.score.to_numpy(), xs), colour, width=1.5, yaxis="y2", fill="tozeroy") | filled,
            line(density(own.distractions.to_numpy(), ys), ys, colour, width=1.5, xaxis="x2", fill="tozerox") | filled,
        ]
    axes = {
        "xaxis": axis("Mean score", domain=[0, 0.86]),
        "yaxis": axis("Distraction points a test", domain=[0, 0.84], range=[-0.1, ys[-1]]),
        "xaxis2": {"domain": [0.88, 1], "visible": False},
        "yaxis2": {"domain": [0.86, 1], "visible": False},
    }
    return figure(traces, meta=leads_to("participant", "tests"), height=390, **axes)


def roc_curves(curves: Mapping[str, Roc]) -> Figure:
    traces = [line([0, 100], [0, 100], MUTED, width=1, dash="dot")]
    for (name, found), colour, dash in zip(curves.items(), SERIES, ("solid", "dash", "dashdot"), strict=False):
        traces.append(
            line(
                100 * found.false_rate,
                100 * found.true_rate,
                colour,
                name,
                2.5,
                dash,
                hover="%{y:.0f}% found, %{x:.0f}% of the others too",
            )
        )
    return figure(
        traces,
        xaxis=axis("Others picked wrongly", ticksuffix="%"),
        yaxis=axis("Group found", ticksuffix="%"),
        showlegend=True,
        height=290,
    )


def _colours(groups: pd.Series) -> dict[str, str]:
    return dict(zip(sorted(set(groups)), cycle(SERIES)))
