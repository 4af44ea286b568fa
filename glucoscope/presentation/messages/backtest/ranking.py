"""The verdict and the leaderboard."""

from collections.abc import Sequence

from glucoscope.backtest.registry import BASELINE
from glucoscope.backtest.results import Failure, Result
from glucoscope.backtest.scores import Score
from glucoscope.backtest.verdict import Lead, Verdict
from glucoscope.core.period import DAY, Period, day_label
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, ahead, remarks
from glucoscope.presentation.messages.backtest.unavailable import NO_BAND
from glucoscope.presentation.messages.refusals import explain
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.words import count

NOTHING_TO_COMPARE = "No forecasts to compare yet"
LEADERBOARD_METHOD = (
    "Models learn from the first two thirds of the readings, and are scored on the same moments of the rest. "
    "RMSE and MAE are typical errors, and MARD is the error as a share of the real value. "
    "Skill is how much of the RMSE of “stays the same” a model removes. "
    "The interval score is a band's width plus a fine for each miss, so that of two honest bands the sharper wins. "
    "Zone A is Clarke's: within 20%, or low when the real value is."
)
TOO_MANY_TO_DOWNLOAD = (
    "That is too many forecasts for a browser. Choose a shorter period, or use `glucoscope backtest`."
)


def verdict_finding(verdict: Verdict, unit: Unit, run: int, models: int) -> Finding:
    """`run` of the `models` have run so far."""
    when = ahead(verdict.horizon_min)
    if verdict.best == BASELINE or verdict.over_last_value.percent <= 0:
        title = f"No model beats “stays the same” {when}"
        text = paragraph(f"The smallest typical error (RMSE) is {unit.format(verdict.rmse)}.", _basis(verdict))
    else:
        lead = verdict.over_last_value
        percent = f"{lead.percent:.0f}%" if lead.percent >= 1 else "under 1%"
        title = f"{verdict.label} is best {when}, with {percent} less error than “stays the same”"
        error = f"Its typical error (RMSE) is {unit.format(verdict.rmse)}."
        text = paragraph(_against_chance(lead), _against_runner_up(verdict), error, _basis(verdict))
    if run < models:
        title = f"So far, with {run} of {models} models run: {title}"
    return Finding(title, text)


def leaderboard_finding(board: Sequence[Score], horizon_min: int | None, unit: Unit) -> Finding:
    challengers = [score for score in board if score.name != BASELINE]
    beating = sum(score.beats_last_value for score in challengers)
    text = f"Best first, on the same {count(board[0].moments, 'moment')}. Errors, widths and scores are in {unit}."
    if not any(score.bands[0].moments for score in board):
        text = paragraph(text, NO_BAND)
    elif any(score.bands[0].moments < score.moments for score in board):
        text = paragraph(text, "A band is judged only on the moments by which it had been calibrated.")
    return Finding(
        f"{beating} of {count(len(challengers), 'model')} beat “stays the same” {ahead(horizon_min)}",
        text,
    )


def cut_short(span: Period) -> str:
    last_day = day_label(span.end - DAY)
    return f"The latest days of a connected site can still change, so this page goes up to {last_day}."


def failure_sentence(failure: Failure) -> str:
    return f"{failure.look.label} gave no forecast. {explain(failure.error)}"


def about(run: Result | Failure) -> str:
    if isinstance(run, Failure):
        return run.look.about
    return paragraph(run.look.about, remarks(run.notes))


def missing_models(not_run: Sequence[str], failed: Sequence[str]) -> str:
    """For a download, which would otherwise look whole."""
    missing = [f"{name} (not run yet)" for name in not_run] + [f"{name} (gave no forecast)" for name in failed]
    return ", ".join(missing) or "none"


def _against_chance(lead: Lead) -> str:
    if lead.interval is None:
        return "There are too few days to tell whether that is more than chance."
    low, high = lead.interval
    if lead.is_clear:
        return f"That is more than chance: resampling whole days gives {low:.0f}% to {high:.0f}%."
    return f"That may be chance: resampling whole days gives {low:z.0f}% to {high:z.0f}%.".replace("-", "−")


def _against_runner_up(verdict: Verdict) -> str:
    lead = verdict.over_runner_up
    if lead is None or verdict.runner_up == BASELINE:
        return ""
    if lead.is_clear:
        return f"Its lead over the next, {verdict.runner_up_label}, is {lead.percent:.1f}%, which is more than chance."
    return f"Its lead over the next, {verdict.runner_up_label}, is {lead.percent:.1f}%, which may be chance."


def _basis(verdict: Verdict) -> str:
    basis = (
        f"Scored over {count(verdict.moments, 'moment')} on {count(verdict.days, 'day')} of this period, "
        f"from the test part, which starts on {day_label(verdict.test_from)}."
    )
    if not verdict.unshared:
        return basis
    return paragraph(basis, f"Moments that some model did not forecast are left out for all: {verdict.unshared:,}.")
