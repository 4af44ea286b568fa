"""Response times and their distraction points."""

from collections.abc import Iterable, Sequence
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.core.arrays import thin
from glucoscope.presentation.figures.downsample import extremes
from glucoscope.presentation.figures.multiples import SmallPanel, small_multiples
from glucoscope.presentation.figures.theme import (
    SERIES,
    SYMBOLS,
    Colour,
    Figure,
    Trace,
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
from glucoscope.presentation.messages.response_times.sentences import SD_NAMES, facts_of_test, group_label, name_of_test
from glucoscope.presentation.messages.translation import _
from glucoscope.response_times.densities import ResponseTimes
from glucoscope.response_times.separation import Scores, ScoresAgainstPoints, Separation

_MS_A_SECOND = 1000
_MOST_TRIALS = 400
_MOST_LABELS = 6
_MOST_PEOPLE = 1500
_LONGEST_NAME = 20
_LABEL_HEADROOM = 1.18
_DASHES = ("solid", "dash", "dot")
_SLOW = Colour.CHOSEN
_FAST = Colour.BOLUS


def trial_panels(tests: Sequence[pd.DataFrame], with_names: bool, narrow: bool) -> Figure:
    """A panel for each test's trials."""
    highest_ms = max(test[["response_ms", "upper"]].max(axis=None) for test in tests)
    seconds = axis(_("Seconds"), range=[0, _LABEL_HEADROOM * highest_ms / _MS_A_SECOND])
    panels = [_test_panel(test, with_names) for test in tests]
    columns = 1 if narrow else min(3, len(panels))
    row_px = 130 if len(panels) > 1 else 240
    return small_multiples(panels, columns, row_px, seconds, meta=leads_to("participant", "tests"))


def response_histogram(times: ResponseTimes) -> Figure:
    seconds = times.middles_ms / _MS_A_SECOND
    hover = _("Trials near {seconds} s: {count}", count="%{y}", seconds="%{x:.2f}")
    traces = [
        bars(seconds, times.usual, Colour.GLUCOSE, _("Usual"), hover=hover),
        bars(seconds, times.slow, _SLOW, _("Slow"), hover=hover),
        bars(seconds, times.fast, _FAST, _("Fast"), hover=hover),
        line(times.density.at / _MS_A_SECOND, times.density.height, Colour.MUTED, _("Density")),
    ]
    return figure(
        traces,
        barmode="stack",
        bargap=0.06,
        legend={"traceorder": "normal"},
        xaxis=axis(_("Response time, seconds")),
        # Translators: a trial here is one response in a test, not a clinical trial.
        yaxis=axis(_("Trials")),
    )


def group_sizes(groups: pd.DataFrame) -> Figure:
    names = [plain(group_label(name), _LONGEST_NAME) for name in groups.group]
    colours = list(_colours(groups.group).values())
    hover = _("People in {group}: {count}", group="%{y}", count="%{x}")
    sizes = bars(groups.people, names, colours, orientation="h", text=groups.people.tolist(), hover=hover)
    return figure(
        [sizes],
        xaxis={"visible": False},
        yaxis={"type": "category", "autorange": "reversed"},
        margin={"b": 4},
        height=20 + 32 * len(names),
    )


def score_densities(scores: Scores, groups: Iterable[str]) -> Figure:
    colours = _colours(groups)
    traces = []
    for (group, curve), dash in zip(scores.densities.items(), cycle(_DASHES)):
        colour = colours[group]
        name = plain(group_label(group), _LONGEST_NAME)
        traces.append(line(curve.at, curve.height, colour, name, dash=dash, **_filled(colour, "tozeroy")))
    return figure(
        traces,
        xaxis=axis(_("Score")),
        yaxis=axis(_("Density of tests"), showticklabels=False),
        margin={"l": 24},
        showlegend=True,
    )


def score_against_distractions(result: ScoresAgainstPoints, groups: Iterable[str]) -> Figure:
    """With each group's marginal densities above and beside it."""
    traces = []
    for (group, colour), symbol in zip(_colours(groups).items(), cycle(SYMBOLS)):
        if group in result.score_densities:
            traces += _group_traces(result, group, colour, symbol)
    most_points = max(curve.at[-1] for curve in result.point_densities.values())
    return figure(
        traces,
        xaxis=axis(_("Mean score"), domain=[0, 0.86]),
        yaxis=axis(_("Distraction points per test"), domain=[0, 0.84], range=[-0.1, most_points]),
        xaxis2={"domain": [0.88, 1], "visible": False},
        yaxis2={"domain": [0.86, 1], "visible": False},
        meta=leads_to("participant", "tests"),
    )


def roc_curves(separation: Separation) -> Figure:
    chance = line([0, 100], [0, 100], Colour.MUTED, width=1, dash="dot")
    hover = _("{found}% found, {wrong}% of the others too", found="%{y:.0f}", wrong="%{x:.0f}")
    curves = [
        line(100 * curve.false_rate, 100 * curve.true_rate, colour, _(SD_NAMES[spread]), 2.5, dash, hover=hover)
        for (spread, curve), colour, dash in zip(separation.curves.items(), SERIES, _DASHES, strict=False)
    ]
    return figure(
        [chance, *curves],
        xaxis=axis(_("Others picked wrongly"), ticksuffix="%"),
        yaxis=axis(_("Group found"), ticksuffix="%"),
        showlegend=True,
    )


def _test_panel(test: pd.DataFrame, with_name: bool) -> SmallPanel:
    first = test.iloc[0]
    traces = [
        line(colour=Colour.GLUCOSE, width=1, mode="lines+markers", marker={"size": 3.5}, **_trial_points(test)),
        _distraction_marks(test[test.slow], _("Slow"), _SLOW, "triangle-up", "top center"),
        _distraction_marks(test[test.fast], _("Fast"), _FAST, "triangle-down", "middle right"),
    ]
    shapes = [level(first["median"] / _MS_A_SECOND)]
    if np.isfinite(first.upper):
        lower = first.lower / _MS_A_SECOND
        upper = first.upper / _MS_A_SECOND
        shapes.append(box(0, 1, lower, upper, faded(Colour.MUTED, 0.16), xref="x domain"))
    name = plain(name_of_test(first.test), _LONGEST_NAME)
    if with_name:
        name = f"{plain(first.participant, _LONGEST_NAME)} · {name}"
    return SmallPanel(f"<b>{name}</b><br>{facts_of_test(test)}", traces, shapes, {"showgrid": False, "nticks": 6})


def _trial_points(trials: pd.DataFrame) -> dict[str, Any]:
    shown = trials.iloc[extremes(trials.response_ms.to_numpy(), _MOST_TRIALS)]
    return {
        "x": shown.trial,
        "y": shown.response_ms / _MS_A_SECOND,
        "text": [plain(symbol, 12) for symbol in shown.symbol],
        "customdata": shown.number.tolist(),
        "hover": _("Trial {trial} {symbol}: {seconds} s", trial="%{x}", symbol="%{text}", seconds="%{y:.2f}"),
    }


def _distraction_marks(trials: pd.DataFrame, name: str, colour: str, symbol: str, label_side: str) -> Trace:
    marks = dots(colour=colour, name=name, size=10, symbol=symbol, **_trial_points(trials))
    if len(trials) > _MOST_LABELS:
        return marks
    return marks | {"mode": "markers+text", "textposition": label_side, "textfont": {"size": 10}, "cliponaxis": False}


def _group_traces(result: ScoresAgainstPoints, group: str, colour: str, symbol: str) -> list[Trace]:
    members = result.people[result.people.group == group]
    shown = members.iloc[thin(len(members), _MOST_PEOPLE)]
    people = dots(
        shown.score,
        shown.distractions,
        colour,
        plain(group_label(group), _LONGEST_NAME),
        size=9,
        symbol=symbol,
        text=[plain(participant, _LONGEST_NAME) for participant in shown.participant],
        customdata=shown.number.tolist(),
        hover=_("{who}: score {score}, {points} points per test", who="%{text}", score="%{x:.1f}", points="%{y:.2f}"),
    )
    scores = result.score_densities[group]
    points = result.point_densities[group]
    above = line(scores.at, scores.height, colour, width=1.5, yaxis="y2", **_filled(colour, "tozeroy"))
    beside = line(points.height, points.at, colour, width=1.5, xaxis="x2", **_filled(colour, "tozerox"))
    fit = result.lines.get(group)
    if fit is None:
        return [people, above, beside]
    interval = ribbon(fit.score.tolist(), fit.low, fit.high, faded(colour, 0.15))
    return [interval, line(fit.score, fit.distractions, colour), people, above, beside]


def _filled(colour: str, towards: str) -> dict[str, Any]:
    return {"fill": towards, "fillcolor": faded(colour, 0.15)}


def _colours(groups: Iterable[str]) -> dict[str, str]:
    return dict(zip(sorted(groups), cycle(SERIES)))
