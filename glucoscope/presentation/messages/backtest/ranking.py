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
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration


def leaderboard_method() -> str:
    return _(
        "Models learn from the first two thirds of the readings, and are scored on the same moments of the rest. "
        "RMSE and MAE are typical errors, and MARD is the error as a share of the real value. "
        "Skill is how much of the RMSE of “stays the same” a model removes. "
        "The interval score is a band's width plus a fine for each miss, so that of two honest bands the sharper wins. "
        "Zone A is Clarke's: within 20%, or low when the real value is."
    )


def further_scores_method() -> str:
    return _(
        "Bias is the mean error, above 0 if forecasts are too high. "
        "gRMSE is the RMSE with more weight on missed lows and missed highs. "
        "Time gain is how far ahead the forecasts fit best: 0 if they only trail the readings. "
        "It means little for a model with no skill."
    )


def verdict_finding(verdict: Verdict, unit: Unit) -> Finding:
    lead = verdict.over_last_value
    rmse = unit.format(verdict.rmse)
    if verdict.best == BASELINE or lead.percent <= 0:
        ahead = N_("No model beats “stays the same” {horizon} ahead")
        at_next = N_("No model beats “stays the same” at the next reading")
        evidence = [_("The smallest typical error (RMSE) is {rmse}.", rmse=rmse)]
    else:
        ahead = N_("{model} is best {horizon} ahead, with {gain} less error than “stays the same”")
        at_next = N_("{model} is best at the next reading, with {gain} less error than “stays the same”")
        error = _("Its typical error (RMSE) is {rmse}.", rmse=rmse)
        evidence = [_against_chance(lead), _against_runner_up(verdict), error]
    gain = format_percent(lead.percent) if lead.percent >= 1 else _("under 1%")
    title = at_horizon(verdict.horizon_min, ahead, at_next, model=_(verdict.label), gain=gain)
    return Finding(title, paragraph(*evidence, _basis(verdict)))


def leaderboard_finding(board: Sequence[Score], horizon_min: int | None, unit: Unit) -> Finding:
    challengers = [score for score in board if score.name != BASELINE]
    beating = sum(score.beats_last_value and not score.too_good for score in challengers)
    if horizon_min is None:
        title = ngettext(
            "{beating} of {n} model beat “stays the same” at the next reading",
            "{beating} of {n} models beat “stays the same” at the next reading",
            len(challengers),
            beating=beating,
        )
    else:
        title = ngettext(
            "{beating} of {n} model beat “stays the same” {horizon} ahead",
            "{beating} of {n} models beat “stays the same” {horizon} ahead",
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
        text.append(_("A band is judged only on the moments by which it had been calibrated."))
    return Finding(title, paragraph(*text))


def cut_short(span: Period) -> str:
    day = day_label(span.end - DAY)
    return _("The latest days of a connected site can still change, so this page goes up to {day}.", day=day)


def failure_sentence(failure: Failure) -> str:
    return paragraph(_("{model} gave no forecast.", model=_(failure.look.label)), explain(failure.error))


def about(run: Result | Failure) -> str:
    return paragraph(_(run.look.about), "" if isinstance(run, Failure) else remarks(run.notes))


def _against_chance(lead: Lead) -> str:
    if lead.interval is None:
        return _("There are too few days to tell whether that is more than chance.")
    low, high = (true_minus(format_percent(edge, "z.0f")) for edge in lead.interval)
    if lead.is_clear:
        return _("That is more than chance: resampling whole days gives {low} to {high}.", low=low, high=high)
    return _("That may be chance: resampling whole days gives {low} to {high}.", low=low, high=high)


def _against_runner_up(verdict: Verdict) -> str:
    lead = verdict.over_runner_up
    if lead is None or verdict.runner_up == BASELINE:
        return ""
    values = {"model": _(verdict.runner_up_label), "lead": lead.percent}
    if lead.is_clear:
        return _("Its lead over the next, {model}, is {lead:.1f}%, which is more than chance.", **values)
    return _("Its lead over the next, {model}, is {lead:.1f}%, which may be chance.", **values)


def _basis(verdict: Verdict) -> str:
    basis = ngettext(
        "Scored over {moments:,} moments on {n} day of this period, from the test part, which starts on {start}.",
        "Scored over {moments:,} moments on {n} days of this period, from the test part, which starts on {start}.",
        verdict.days,
        moments=verdict.moments,
        start=day_label(verdict.test_from),
    )
    unshared = _(
        "Moments that some model did not forecast are left out for all: {moments:,}.", moments=verdict.unshared
    )
    return paragraph(basis, unshared if verdict.unshared else "")
