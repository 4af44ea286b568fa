"""Every figure of two periods side by side, with no verdict."""

from glucoscope.presentation.messages.review import insulin, metrics
from glucoscope.presentation.messages.review.comparison import with_unit
from glucoscope.presentation.messages.review.notation import NOTHING, Notation, percent, signed
from glucoscope.presentation.messages.review.ranges import BAND_NAMES
from glucoscope.presentation.messages.translation import _
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.metrics import SensorMetrics
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.review import Review

Row = tuple[str, str, str, str]  # what, then, now, and the change

_ALIKE_IN_DATA = 0.8  # below this share of the other period's readings, a count says more of wear than of lows


def comparison_rows(then: Review, now: Review, notation: Notation) -> list[Row]:
    rows = []
    for band in reversed(Band):
        points = round(now.shares.rounded(band) - then.shares.rounded(band), 1)
        change = signed(points, decimals=0 if points.is_integer() else 1)
        rows.append((_(BAND_NAMES[band]), percent(then.shares, band), percent(now.shares, band), change))
    for key in metrics.main_keys(now):
        figure = metrics.headline(key, now.metrics, then.metrics, notation.unit)
        label = with_unit(figure.label, figure.unit)
        rows.append((label, figure.earlier or NOTHING, figure.value, figure.change))
        if figure.in_other_unit:
            rows.append(_gmi_in_mmol_mol(figure.label, then, now))
    lows_then, lows_now = (len(review.episodes(Side.LOW)) for review in (then, now))
    less, more = sorted(review.metrics.weight for review in (then, now))
    change = signed(lows_now - lows_then) if less >= _ALIKE_IN_DATA * more else ""
    rows.append((_("Lows in the period"), str(lows_then), str(lows_now), change))
    return rows + _amount_rows(then, now)


def _gmi_in_mmol_mol(label: str, then: Review, now: Review) -> Row:
    label = with_unit(label, "mmol/mol")
    later = round(now.require_sensor().gmi_mmol_mol)
    if not isinstance(then.metrics, SensorMetrics):
        return label, NOTHING, str(later), ""
    earlier = round(then.metrics.gmi_mmol_mol)
    return label, str(earlier), str(later), signed(later - earlier)


def _amount_rows(then: Review, now: Review) -> list[Row]:
    earlier, later = (
        {f"{amount.label}, {amount.unit}": amount for amount in insulin.amounts(review.insulin.daily)}
        for review in (then, now)
    )
    rows = []
    for label in later | earlier:
        before, after = earlier.get(label), later.get(label)
        change = signed(after.number - before.number, after.decimals) if before and after else ""
        rows.append((label, before.value if before else NOTHING, after.value if after else NOTHING, change))
    return rows
