"""The totals that a pump gives for its days: as the basal where its rates are missing, and as a check on them."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, minute_of_day
from glucoscope.core.clock import Clock
from glucoscope.core.kinds import PART_DAY, Kind
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.core.pump.basal import Basal
from glucoscope.core.pump.pump_log import PumpLog
from glucoscope.core.rows import is_one_of

# Pumps round each pulse, and a day's rates need be known for only 90% of it.
AGREES_WITHIN_UNITS = 1.0
AGREES_WITHIN_SHARE = 0.05

_DECIMALS = 4
_ONE_DAY = np.timedelta64(1, "D")


def days_of_one_automatic_total(log: PumpLog) -> pd.Series:
    """On such a day the pump still logs its schedule, but does not deliver it while it is in automation."""
    totals = _by_day(log.of_kind(Kind.AUTO_TOTAL), "max")
    return totals[(totals > 0) & ~totals.index.isin(log.micro_doses.time.dt.normalize())]


def day_totals(log: PumpLog, basal: Basal, clock: Clock) -> tuple[pd.Series, pd.Series]:
    """By local midnight: the basal that is taken from a total, and by how much the rows differ from the totals."""
    by_totals = pd.DataFrame(
        {
            Kind.BASAL_TOTAL: _total_less(log, Kind.BASAL_TOTAL, log.of_kind(Kind.LONG_ACTING)),
            Kind.INSULIN_TOTAL: _total_less(log, Kind.INSULIN_TOTAL, log.of_kind(Kind.BOLUS)),
            Kind.AUTO_TOTAL: _total_less(log, Kind.AUTO_TOTAL, log.automatic_boluses),
        }
    )
    start_min, end_min = day_edges_min(by_totals.index, clock)
    units = basal.units_by(end_min) - basal.units_by(start_min)
    manual_units = units - (basal.automated_units_by(end_min) - basal.automated_units_by(start_min))
    by_totals[Kind.AUTO_TOTAL] += manual_units
    has_rates = basal.known_min_by(end_min) - basal.known_min_by(start_min) >= COMPLETE_DAY_SHARE * (
        end_min - start_min
    )

    stated = by_totals.bfill(axis="columns").iloc[:, 0].round(_DECIMALS)
    versions = by_totals.assign(rates=np.where(has_rates, units, np.nan))
    # A total below the day's boluses cannot be the whole day's.
    difference = versions.max(axis="columns").clip(lower=0) - versions.min(axis="columns")
    disagrees = difference > np.maximum(AGREES_WITHIN_UNITS, AGREES_WITHIN_SHARE * stated)
    return stated[(~has_rates | disagrees) & (stated > 0)], difference[disagrees]


def day_edges_min(midnights: pd.Index, clock: Clock) -> tuple[Array, Array]:
    starts = midnights.to_numpy("datetime64[s]")
    return clock.elapsed_at(starts), clock.elapsed_at(starts + _ONE_DAY)


def is_part_day(totals: pd.DataFrame, last_min_by_file: pd.Series) -> Array:
    """Whether each is the total of a day on which its file ends early."""
    midnight_min = totals.elapsed_min.to_numpy() - minute_of_day(totals.time.to_numpy())
    file_end_min = last_min_by_file.reindex(totals.file).to_numpy()
    return (file_end_min - midnight_min < COMPLETE_DAY_SHARE * DAY_MIN) | is_one_of(totals.detail, PART_DAY)


def _total_less(log: PumpLog, kind: Kind, doses: pd.DataFrame) -> pd.Series:
    # Of two exports' totals for one day, the larger is the finished one.
    totals = _by_day(_of_whole_days(log, kind), "max")
    return totals - _given_by_day(doses).reindex(totals.index, fill_value=0)


def _of_whole_days(log: PumpLog, kind: Kind) -> pd.DataFrame:
    totals = log.of_kind(kind)
    return totals[~is_part_day(totals, log.last_min_by_file)]


def _given_by_day(doses: pd.DataFrame) -> pd.Series:
    """A pump counts the part of an extended bolus that runs past midnight for the next day."""
    past_midnight_min = minute_of_day(doses.time.to_numpy()) + doses.duration_min - DAY_MIN
    late_units = doses.value * (past_midnight_min / doses.duration_min).clip(lower=0).fillna(0)
    early = doses.assign(value=doses.value - late_units)
    late = doses.assign(time=doses.time + _ONE_DAY, value=late_units)
    return _by_day(pd.concat([early, late]), "sum")


def _by_day(rows: pd.DataFrame, how: str) -> pd.Series:
    return rows.value.groupby(rows.time.dt.normalize()).agg(how)
