"""What a study's cards say."""

import pandas as pd

from glucoscope.presentation.messages.words import count
from glucoscope.response_times.densities import ResponseTimes
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.results import Counts, Direction, Scores, ScoresAgainstPoints, Selection, Separation

SPREADS = {Spread.GROUP: "Own group", Spread.EVERYONE: "Everyone", Spread.TEST: "Own test"}
CURVE_NAMES = {Spread.GROUP: "SD of own group", Spread.EVERYONE: "SD of everyone", Spread.TEST: "SD of own test"}
PANELS_TEXT = (
    "Each panel is one test, trial by trial. The dotted line is its median, and the grey band is what counts as usual."
)
RATE_METHOD = (
    "The rate is the share of a person's trials that are distraction points, with its 95% credible interval from a "
    "flat prior."
)
LINE_METHOD = "Each point is the mean of one person's tests. The line's 95% interval resamples people."
AUC_METHOD = (
    "AUC is the chance that someone from the group has more distraction points a test than someone outside it: 0.5 is "
    "a coin toss. Its 95% interval resamples people."
)
LABEL_WARNING_TITLE = "“Own group” uses the label."
LABEL_WARNING = (
    "The rule must be told each person's group, so its AUC is no fair test. The answer above does not rest on it."
)

_WHOSE = {Spread.GROUP: "own group", Spread.EVERYONE: "everyone", Spread.TEST: "own test"}
_TRENDS = {
    Direction.LOWER: "People with more distraction points score lower",
    Direction.HIGHER: "People with more distraction points score higher",
    Direction.UNCLEAR: "Score and distraction points show no common trend",
}
_SEPARATIONS = {
    Direction.HIGHER: "Yes: by the SD of {whose}, there are more distraction points in {group}",
    Direction.LOWER: "Yes: by the SD of {whose}, there are fewer distraction points in {group}",
    Direction.UNCLEAR: "Not clearly: the difference may be chance",
}


def rule_in_words(rule: DistractionRule) -> str:
    if rule.robust:
        return f"median ± {rule.k:g} × the robust SD of log times of {_WHOSE[rule.spread]}"
    return f"median ± {rule.k:g} × the SD of {_WHOSE[rule.spread]}"


def counts_title(counts: Counts) -> str:
    points = count(counts.points, "distraction point")
    return f"{points} in {count(counts.trials, 'trial')}: {counts.slow:,} slow and {counts.fast:,} fast"


def counts_text(name: str, counts: Counts, rule: DistractionRule) -> str:
    return (
        f"{name}: {count(counts.tests, 'test')} by {count(counts.participants, 'participant')}. "
        f"A trial is a distraction point when its time lies outside its test's {rule_in_words(rule)}."
    )


def panels_title(selection: Selection) -> str:
    points = count(selection.points, "distraction point")
    return f"{_who(selection)}: {points} in {count(len(selection.tests), 'test')}"


def name_of_test(test: str) -> str:
    """A test is named by when it was taken, or by a label of its own."""
    is_a_time = test[4:5] == "-"
    return test[: len("2024-01-01 12:00")] if is_a_time else f"Test {test}"


def facts_of_test(trials: pd.DataFrame) -> str:
    first = trials.iloc[0]
    points = count(int(trials.distraction.sum()), "point")
    seconds = first["median"] / 1000
    if pd.isna(first.score):
        return f"{points} · median {seconds:.2f} s"
    return f"score {first.score:g} · {points} · median {seconds:.2f} s"


def times_title(times: ResponseTimes) -> str:
    return f"The median response takes {times.median_ms / 1000:.2f} s"


def times_text(selection: Selection, times: ResponseTimes) -> str:
    return f"{_who(selection)}, over {count(times.trials, 'trial')}."


def rates_title(counts: Counts) -> str:
    return f"Rates run from {counts.lowest_rate:.1f}% to {counts.highest_rate:.1f}% of trials"


def rates_text(counts: Counts, listed: int) -> str:
    if listed < counts.participants:
        return "Choose a row to see that participant's tests. The CSV has everyone."
    return "Choose a row to see that participant's tests."


def groups_title(counts: Counts) -> str:
    return f"{count(counts.participants, 'person', 'people')} in {count(counts.groups, 'group')}"


def groups_text(rule: DistractionRule) -> str:
    return (
        "Means by person and then by group, so that everyone counts once. "
        f"Points are by the SD of {_WHOSE[rule.spread]}."
    )


def scores_title(scores: Scores) -> str:
    if len(scores.densities) == 1:
        return f"The mean score is {scores.best_mean:.1f}"
    return f"The mean score is highest in {scores.best_group}, at {scores.best_mean:.1f}"


def scores_text(scores: Scores) -> str:
    return f"How the scores of {count(scores.tests, 'test')} are spread."


def trend_title(result: ScoresAgainstPoints) -> str:
    return _TRENDS[result.direction]


def trend_text(result: ScoresAgainstPoints) -> str:
    sentences = [f"r = {_with_true_minus(line.r)} in {group}." for group, line in result.lines.items()]
    return " ".join([*sentences, "Click a point to open its participant."])


def separation_title(separation: Separation) -> str:
    return _SEPARATIONS[separation.direction].format(whose=_WHOSE[separation.fair_spread], group=separation.group)


def separation_text(separation: Separation) -> str:
    sentences = [f"Finding {separation.group}."]
    for spread, curve in separation.curves.items():
        low, high = curve.interval
        sentences.append(f"With the SD of {_WHOSE[spread]}, the AUC is {curve.auc:.2f} ({low:.2f} to {high:.2f}).")
    return " ".join(sentences)


def _who(selection: Selection) -> str:
    if selection.participant is None:
        return "Everyone"
    return f"Participant {selection.participant} ({selection.group})"


def _with_true_minus(number: float) -> str:
    return f"{number:.2f}".replace("-", "−")
