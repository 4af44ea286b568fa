"""The verdict and the leaderboard."""

from collections.abc import Sequence

from glucoscope.backtest.registry import BASELINE
from glucoscope.backtest.results import Failure, Result
from glucoscope.backtest.scoring.scores import Score
from glucoscope.backtest.verdict import Lead, Verdict
from glucoscope.core.language.dates import day_label
from glucoscope.core.language.numbers import format_percent
from glucoscope.core.period import DAY, Period
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon, remarks, true_minus
from glucoscope.presentation.messages.backtest.unavailable import no_band
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.presentation.messages.words import duration


def leaderboard_method() -> str:
    return _(
        "Models learn from the first two thirds of the readings. All are then tested on the same moments of the rest. "
        "RMSE and MAE are two measures of the typical error. MARD is the error as a share of the real value. "
        "“Error removed” (skill) is how much smaller a model's RMSE is than that of “stays the same”. "
        "An 80% band should contain the real value 80% of the time. "
        "The interval score is a band's width plus a penalty for each value outside it, so lower is better. "
        "Zone A is from the Clarke grid: the forecast is within 20% of the real value, or both are low."
    )


def further_scores_method() -> str:
    return _(
        "Bias is the mean error, above 0 if forecasts are too high. "
        "gRMSE is the RMSE with more weight on missed lows and missed highs. "
        "Time gain is how far ahead the forecasts fit best: 0 if they only follow the readings. "
        "It means little for a model that removes no error."
    )


def verdict_finding(verdict: Verdict, unit: Unit) -> Finding:
    lead = verdict.over_last_value
    rmse = unit.format(verdict.rmse)
    if not _beats_last_value(verdict):
        ahead = N_("No model is better than “stays the same” {horizon} ahead")
        at_next = N_("No model is better than “stays the same” at the next reading")
        evidence = [_("The smallest typical error (RMSE) is {rmse}.", rmse=rmse)]
    else:
        ahead = N_("{model} is best {horizon} ahead, with {gain} less error than “stays the same”")
        at_next = N_("{model} is best at the next reading, with {gain} less error than “stays the same”")
        error = _("Its typical error (RMSE) is {rmse}.", rmse=rmse)
        evidence = [error, _against_chance(lead)]
    gain = format_percent(lead.percent) if lead.percent >= 1 else f"<{format_percent(1)}"
    title = at_horizon(verdict.horizon_min, ahead, at_next, model=translated(verdict.label), gain=gain)
    baseline = _("“Stays the same” is the simple guess that glucose will not change.")
    return Finding(title, paragraph(*evidence, baseline))


def verdict_details(verdict: Verdict) -> str:
    if not _beats_last_value(verdict):
        return _basis(verdict)
    return paragraph(_resampled(verdict.over_last_value), _against_runner_up(verdict), _basis(verdict))


def leaderboard_finding(board: Sequence[Score], horizon_min: int | None, unit: Unit) -> Finding:
    challengers = [score for score in board if score.name != BASELINE]
    beating = sum(score.beats_last_value and not score.too_good for score in challengers)
    if horizon_min is None:
        title = ngettext(
            "{beating} of {n} model did better than “stays the same” at the next reading",
            "{beating} of {n} models did better than “stays the same” at the next reading",
            len(challengers),
            beating=beating,
        )
    else:
        title = ngettext(
            "{beating} of {n} model did better than “stays the same” {horizon} ahead",
            "{beating} of {n} models did better than “stays the same” {horizon} ahead",
            len(challengers),
            beating=beating,
            horizon=duration(horizon_min),
        )
    text = [
        ngettext("Best first, on the same {n} moment.", "Best first, on the same {n} moments.", board[0].moments),
        _("Errors, widths and scores are in {unit}.", unit=unit),
    ]
    if not any(score.bands[0].moments for score in board):
        text.append(no_band())
    elif any(score.bands[0].moments < score.moments for score in board):
        text.append(_("A band needs earlier errors to learn from, so the first moments have none."))
    return Finding(title, paragraph(*text))


def cut_short(span: Period) -> str:
    day = day_label(span.end - DAY)
    return _("The latest days of a connected site can still change, so this page goes up to {day}.", day=day)


def failure_sentence(failure: Failure) -> str:
    return paragraph(_("{model} gave no forecast.", model=translated(failure.look.label)), explain(failure.error))


def about(run: Result | Failure) -> str:
    return paragraph(translated(run.look.about), "" if isinstance(run, Failure) else remarks(run.notes))


def _beats_last_value(verdict: Verdict) -> bool:
    return verdict.best != BASELINE and verdict.over_last_value.percent > 0


def _against_chance(lead: Lead) -> str:
    if lead.interval is None:
        return _("There are too few days to tell whether its lead is more than chance.")
    return _("Its lead is more than chance.") if lead.is_clear else _("Its lead may be chance.")


def _resampled(lead: Lead) -> str:
    if lead.interval is None:
        return ""
    low, high = (true_minus(format_percent(edge, "z.0f")) for edge in lead.interval)
    return _("With whole days picked again at random (resampling), its lead is {low} to {high}.", low=low, high=high)


def _against_runner_up(verdict: Verdict) -> str:
    lead = verdict.over_runner_up
    if lead is None or verdict.runner_up == BASELINE:
        return ""
    values = {"model": translated(verdict.runner_up_label), "lead": lead.percent}
    if lead.is_clear:
        return _("It has {lead:.1f}% less error than the next best, {model}. That is more than chance.", **values)
    return _("It has {lead:.1f}% less error than the next best, {model}. That may be chance.", **values)


def _basis(verdict: Verdict) -> str:
    basis = ngettext(
        "Tested at {moments:,} moments on {n} day of this period. The test part starts on {start}.",
        "Tested at {moments:,} moments on {n} days of this period. The test part starts on {start}.",
        verdict.days,
        moments=verdict.moments,
        start=day_label(verdict.test_from),
    )
    unshared = _(
        "Moments that some model did not forecast are left out for all: {moments:,}.", moments=verdict.unshared
    )
    return paragraph(basis, unshared if verdict.unshared else "")
