"""Where the errors lie."""

from collections.abc import Sequence

from glucoscope.backtest.agreement import Distributions, Zoning
from glucoscope.backtest.results import Result
from glucoscope.backtest.slices import FEWEST_IN_SLICE, HOURS_A_SLICE, MEAL_EDGES_MIN, Cut, Miss, SlicedErrors
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.backtest.phrases import Finding, ahead
from glucoscope.presentation.messages.words import count

GRID_METHOD = (
    "The zones grade what acting on a wrong value would do, from none (A) to the most harm (E). "
    "Parkes is the type 1 grid. DTS is the Diabetes Technology Society's grid of 2024, whose authors advise quoting "
    "zone A alone. All three were made for measurements, and are only borrowed for forecasts."
)
AXIS_TITLES = {
    Cut.HORIZON: "How far ahead",
    Cut.HOUR: "Hour of the forecast",
    Cut.MEAL: "Time since a meal",
    Cut.RANGE: "Where glucose really went",
}

_RANGES = ("Low", "In range", "High", "Very high")
_WORST_RANGES = (
    "Error is largest when glucose goes low",
    "Error is largest when glucose is in range",
    "Error is largest when glucose goes high",
    "Error is largest when glucose goes very high",
)
_MEAL_HOURS = (0, *(minutes // 60 for minutes in MEAL_EDGES_MIN))
_SMALLEST_P = 0.001


def slice_name(cut: Cut, key: int) -> str:
    if cut is Cut.HORIZON:
        return f"{key} min"
    if cut is Cut.HOUR:
        return f"{key:02}–{key + HOURS_A_SLICE:02}"
    if cut is Cut.RANGE:
        return _RANGES[key]
    return "Later" if key == len(MEAL_EDGES_MIN) else f"{_MEAL_HOURS[key]}–{_MEAL_HOURS[key + 1]} h"


def slices_finding(errors: SlicedErrors, result: Result, horizon_min: int | None, unit: Unit) -> Finding:
    if errors.cut is Cut.HORIZON:
        return Finding(_over_horizons(errors.rmse[result.name], unit), f"The RMSE of {result.label}.")
    key, rmse = errors.worst(result.name)
    text = (
        f"There the RMSE of {result.label} is {unit.format(rmse)}, {ahead(horizon_min)}. "
        f"Slices with under {FEWEST_IN_SLICE} moments are left out."
    )
    return Finding(_worst_slice(errors.cut, key), text)


def zoning_finding(zoning: Zoning, label: str, horizon_min: int | None) -> Finding:
    if zoning.grid.headline_zones == "A":
        title = f"{zoning.headline_share:.1f}% fall in zone A"
    else:
        title = f"{zoning.headline_share:.1f}% fall in zones A and B"
    shares = ", ".join(f"{zone} {share:.1f}%" for zone, share in zoning.shares.items())
    return Finding(title, f"{label}, {ahead(horizon_min)}: {shares}. Click a point to replay it.")


def misses_finding(misses: Sequence[Miss], label: str, horizon_min: int | None, unit: Unit) -> Finding:
    return Finding(
        f"The worst miss was {unit.format(abs(misses[0].error))}",
        f"{label}, {ahead(horizon_min)}. Choose a moment to replay it.",
    )


def distributions_finding(distributions: Distributions, label: str) -> Finding:
    if distributions.differ:
        title = f"{label}: values sit higher or lower than the real ones"
    else:
        title = f"{label}: values show no shift from the real ones"
    p_value = f"< {_SMALLEST_P}" if distributions.p_value < _SMALLEST_P else f"= {distributions.p_value:.3f}"
    text = (
        f"Mann-Whitney p {p_value}, over {count(distributions.moments, 'moment')}. "
        "This is no evidence of accuracy: the real values in a shuffled order would match perfectly."
    )
    return Finding(title, text)


def _over_horizons(rmse: dict[int, float], unit: Unit) -> str:
    nearest = min(rmse)
    farthest = max(rmse)
    last = unit.format(rmse[farthest])
    if nearest == farthest:
        return f"Error is {last} at {farthest} min"
    first = unit.number(rmse[nearest])
    if rmse[farthest] > rmse[nearest]:
        return f"Error grows from {first} at {nearest} min to {last} at {farthest} min"
    return f"Error is {first} at {nearest} min and {last} at {farthest} min"


def _worst_slice(cut: Cut, key: int) -> str:
    if cut is Cut.HOUR:
        return f"Error is largest from {slice_name(cut, key)} h"
    if cut is Cut.RANGE:
        return _WORST_RANGES[key]
    if key == len(MEAL_EDGES_MIN):
        return "Error is largest long after meals"
    return f"Error is largest {slice_name(cut, key)} after a meal"
