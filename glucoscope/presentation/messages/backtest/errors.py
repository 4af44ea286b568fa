"""Where the errors lie."""

from collections.abc import Sequence

from glucoscope.backtest.results import Result
from glucoscope.backtest.scoring.agreement import Distributions, GridZones
from glucoscope.backtest.scoring.slices import (
    FEWEST_IN_SLICE,
    HOURS_A_SLICE,
    MEAL_EDGES_MIN,
    Miss,
    SliceBy,
    SlicedErrors,
)
from glucoscope.core.language.numbers import format_number
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, at_horizon, model_and_horizon
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext, translated
from glucoscope.presentation.messages.words import clock

_RANGES = (N_("Low"), N_("In range"), N_("High"), N_("Very high"))
_WORST_RANGES = (
    N_("Error is largest when glucose goes low"),
    N_("Error is largest when glucose is in range"),
    N_("Error is largest when glucose goes high"),
    N_("Error is largest when glucose goes very high"),
)
_MEAL_HOURS = (0, *(minutes // 60 for minutes in MEAL_EDGES_MIN))
_SMALLEST_P = 0.001


def grid_method() -> str:
    return _(
        "The zones show how much harm it could do to act on a wrong value, from none (A) to the most (E). "
        "Parkes is the type 1 grid. DTS is the Diabetes Technology Society's grid of 2024, whose authors advise "
        "quoting zone A alone. All three were made for measurements, and are only borrowed for forecasts."
    )


def slice_name(by: SliceBy, key: int) -> str:
    if by is SliceBy.HORIZON:
        return _("{minutes} min", minutes=key)
    if by is SliceBy.HOUR:
        return f"{key:02}–{key + HOURS_A_SLICE:02}"
    if by is SliceBy.RANGE:
        return _(_RANGES[key])
    if key == len(MEAL_EDGES_MIN):
        return _("Later")
    return _("{first}–{last} h", first=_MEAL_HOURS[key], last=_MEAL_HOURS[key + 1])


def slices_finding(errors: SlicedErrors, result: Result, horizon_min: int | None, unit: Unit) -> Finding:
    model = translated(result.label)
    if errors.by is SliceBy.HORIZON:
        return Finding(
            _over_horizons(errors.rmse[result.name], unit), _("The typical error (RMSE) of {model}.", model=model)
        )
    key, rmse = errors.worst(result.name)
    size = at_horizon(
        horizon_min,
        N_("There the typical error (RMSE) of {model} is {rmse}, {horizon} ahead."),
        N_("There the typical error (RMSE) of {model} is {rmse}, at the next reading."),
        model=model,
        rmse=unit.format(rmse),
    )
    left_out = _("Groups with fewer than {fewest} moments are left out.", fewest=FEWEST_IN_SLICE)
    return Finding(_worst_slice(errors.by, key), paragraph(size, left_out))


def zones_finding(zones: GridZones, result: Result, horizon_min: int | None) -> Finding:
    if zones.grid.headline_zones == "A":
        title = _("{share:.1f}% of forecasts are in zone A", share=zones.headline_share)
    else:
        title = _("{share:.1f}% of forecasts are in zones A and B", share=zones.headline_share)
    shares = _("A {A:.1f}%, B {B:.1f}%, C {C:.1f}%, D {D:.1f}%, E {E:.1f}%.", **zones.shares)
    return Finding(
        title, paragraph(model_and_horizon(result, horizon_min), shares, _("Click a point to see that forecast."))
    )


def misses_finding(misses: Sequence[Miss], result: Result, horizon_min: int | None, unit: Unit) -> Finding:
    title = _("The largest error was {error}", error=unit.format(abs(misses[0].error)))
    return Finding(title, paragraph(model_and_horizon(result, horizon_min), _("Choose a time to see that forecast.")))


def distributions_finding(distributions: Distributions, result: Result) -> Finding:
    if distributions.differ:
        title = _("{model}: its values tend to be higher or lower than the real ones", model=translated(result.label))
    else:
        title = _(
            "{model}: its values are not clearly higher or lower than the real ones", model=translated(result.label)
        )
    relation = "<" if distributions.p_value < _SMALLEST_P else "="
    p = f"p {relation} {format_number(max(distributions.p_value, _SMALLEST_P), '.3f')}"
    test = ngettext(
        "Mann-Whitney {p}, over {n} moment.", "Mann-Whitney {p}, over {n} moments.", distributions.moments, p=p
    )
    caution = _("This does not show that the forecasts are right: the real values in any other order would match too.")
    return Finding(title, paragraph(test, caution))


def _over_horizons(rmse: dict[int, float], unit: Unit) -> str:
    nearest = min(rmse)
    farthest = max(rmse)
    if nearest == farthest:
        message = N_("Error is {last} at {farthest} min")
    elif rmse[farthest] > rmse[nearest]:
        message = N_("Error grows from {first} at {nearest} min to {last} at {farthest} min")
    else:
        message = N_("Error is {first} at {nearest} min and {last} at {farthest} min")
    return _(
        message, first=unit.number(rmse[nearest]), nearest=nearest, last=unit.format(rmse[farthest]), farthest=farthest
    )


def _worst_slice(by: SliceBy, key: int) -> str:
    if by is SliceBy.HOUR:
        return _("Error is largest from {start} to {end}", start=clock(60 * key), end=clock(60 * (key + HOURS_A_SLICE)))
    if by is SliceBy.RANGE:
        return _(_WORST_RANGES[key])
    if key == len(MEAL_EDGES_MIN):
        return _("Error is largest long after meals")
    return _("Error is largest {first}–{last} h after a meal", first=_MEAL_HOURS[key], last=_MEAL_HOURS[key + 1])
