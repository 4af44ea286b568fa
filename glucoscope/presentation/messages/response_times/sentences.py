"""What a study's cards say."""

import pandas as pd

from glucoscope.core.language.numbers import format_number
from glucoscope.presentation.messages.backtest.phrases import Finding, true_minus
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.readers.formats.trial_table import ONE_GROUP
from glucoscope.response_times.densities import ResponseTimes
from glucoscope.response_times.distraction import DistractionRule, Spread
from glucoscope.response_times.separation import Direction, Scores, ScoresAgainstPoints, Separation
from glucoscope.response_times.study import Counts, Selection

SD_NAMES = {
    Spread.GROUP: N_("SD of own group"),
    Spread.EVERYONE: N_("SD of everyone"),
    Spread.TEST: N_("SD of own test"),
}

_ROBUST_SD_NAMES = {
    Spread.GROUP: N_("robust SD of log times of own group"),
    Spread.EVERYONE: N_("robust SD of log times of everyone"),
    Spread.TEST: N_("robust SD of log times of own test"),
}
_TRENDS = {
    Direction.LOWER: N_("People with more distraction points score lower"),
    Direction.HIGHER: N_("People with more distraction points score higher"),
    Direction.UNCLEAR: N_("Score and distraction points show no common trend"),
}
_SEPARATIONS = {
    Direction.HIGHER: N_("Yes: there are more distraction points in {group} ({sd})"),
    Direction.LOWER: N_("Yes: there are fewer distraction points in {group} ({sd})"),
    Direction.UNCLEAR: N_("Not clearly: the difference may be chance"),
}


def rate_method() -> str:
    return _(
        "The rate is the share of a person's trials that are distraction points, with its 95% credible interval from a "
        "flat prior."
    )


def line_method() -> str:
    return _("Each point is the mean of one person's tests. The line's 95% interval resamples people.")


def auc_method() -> str:
    return _(
        "AUC is the chance that someone from the group has more distraction points per test than someone outside it: "
        "0.5 is guessing. Its 95% interval resamples people."
    )


def rule_formula(rule: DistractionRule) -> str:
    names = _ROBUST_SD_NAMES if rule.robust else SD_NAMES
    return _("median ± {k:g} × {sd}", k=rule.k, sd=_(names[rule.spread]))


def counts_finding(name: str, counts: Counts, rule: DistractionRule) -> Finding:
    # Translators: a trial here is one response in a test, not a clinical trial.
    title = ngettext(
        "{n} distraction point in {trials:,} trials: {slow:,} slow and {fast:,} fast",
        "{n} distraction points in {trials:,} trials: {slow:,} slow and {fast:,} fast",
        counts.points,
        trials=counts.trials,
        slow=counts.slow,
        fast=counts.fast,
    )
    people = ngettext("{n} participant", "{n} participants", counts.participants)
    size = f"{translated(name)}: {_tests(counts.tests)}, {people}."
    formula = rule_formula(rule)
    meaning = _(
        "A trial is a distraction point when its time is outside this range of its test: {formula}.", formula=formula
    )
    return Finding(title, paragraph(size, meaning))


def panels_finding(selection: Selection) -> Finding:
    title = ngettext(
        "{who}: {n} distraction point ({tests})",
        "{who}: {n} distraction points ({tests})",
        selection.points,
        who=_who(selection),
        tests=_tests(len(selection.tests)),
    )
    text = _(
        "Each panel is one test, trial by trial. "
        "The dotted line is its median, and the grey band is what counts as usual."
    )
    return Finding(title, text)


def group_label(group: str) -> str:
    """A study with no groups has one that we named."""
    return _("Everyone") if group == ONE_GROUP else group


def name_of_test(test: str) -> str:
    """A test is named by when it was taken, or by a label of its own."""
    is_a_time = test[4:5] == "-"
    return test[: len("2024-01-01 12:00")] if is_a_time else _("Test {name}", name=test)


def facts_of_test(trials: pd.DataFrame) -> str:
    first = trials.iloc[0]
    facts = [] if pd.isna(first.score) else [_("score {score:g}", score=first.score)]
    facts.append(ngettext("{n} point", "{n} points", int(trials.distraction.sum())))
    facts.append(_("median {seconds:.2f} s", seconds=first["median"] / 1000))
    return " · ".join(facts)


def times_finding(selection: Selection, times: ResponseTimes) -> Finding:
    return Finding(
        _("The median response takes {seconds:.2f} s", seconds=times.median_ms / 1000),
        ngettext("{who}, over {n} trial.", "{who}, over {n} trials.", times.trials, who=_who(selection)),
    )


def rates_finding(people: pd.DataFrame, listed: int) -> Finding:
    title = _("Rates run from {low:.1f}% to {high:.1f}% of trials", low=people.rate.min(), high=people.rate.max())
    rest = _("The CSV has everyone.") if listed < len(people) else ""
    return Finding(title, paragraph(_("Choose a row to see that participant's tests."), rest))


def groups_finding(counts: Counts, rule: DistractionRule) -> Finding:
    people = ngettext("{n} person", "{n} people", counts.participants)
    return Finding(
        ngettext("{n} group ({people})", "{n} groups ({people})", counts.groups, people=people),
        _(
            "Means by person and then by group, so that everyone counts once. Points are found with: {sd}.",
            sd=_(SD_NAMES[rule.spread]),
        ),
    )


def scores_finding(scores: Scores) -> Finding:
    if len(scores.densities) == 1:
        title = _("The mean score is {mean:.1f}", mean=scores.best_mean)
    else:
        title = _("The mean score is highest in {group}, at {mean:.1f}", group=scores.best_group, mean=scores.best_mean)
    text = ngettext("How the scores of {n} test are spread.", "How the scores of {n} tests are spread.", scores.tests)
    return Finding(title, text)


def trend_finding(result: ScoresAgainstPoints) -> Finding:
    lines = [
        _("r = {r} in {group}.", r=true_minus(format_number(line.r, ".2f")), group=group_label(name))
        for name, line in result.lines.items()
    ]
    return Finding(_(_TRENDS[result.direction]), paragraph(*lines, _("Click a point to open its participant.")))


def separation_finding(separation: Separation) -> Finding:
    title = _(_SEPARATIONS[separation.direction], sd=_(SD_NAMES[separation.fair_spread]), group=separation.group)
    sentences = [_("Group to find: {group}.", group=separation.group)]
    for spread, curve in separation.curves.items():
        low, high = curve.interval
        values = {"sd": _(SD_NAMES[spread]), "auc": curve.auc, "low": low, "high": high}
        sentences.append(_("{sd}: the AUC is {auc:.2f} ({low:.2f} to {high:.2f}).", **values))
    return Finding(title, paragraph(*sentences))


def _tests(number: int) -> str:
    return ngettext("{n} test", "{n} tests", number)


def _who(selection: Selection) -> str:
    if selection.participant is None:
        return _("Everyone")
    return _("Participant {name} ({group})", name=selection.participant, group=group_label(selection.group or ""))
