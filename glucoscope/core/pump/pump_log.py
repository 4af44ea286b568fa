"""A record's rows about its pump, sorted by what they say of the basal."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array, first_after
from glucoscope.core.kinds import AUTOMATIC, DAY_TOTAL_KINDS, SETTING_KINDS, SNAPSHOT, Delivery, Kind
from glucoscope.core.rows import is_one_of

RESTATED_WITHIN_MIN = 25 * 60  # most pumps log their rate at least at each midnight
LONGEST_SILENCE_MIN = 3 * DAY_MIN  # nothing without a stated end is trusted for longer
PAST_THE_LOG_MIN = 120  # nor for longer than this after the pump's last row

BASAL_KINDS = (Kind.BASAL_RATE, Kind.BASAL_PERCENT, Kind.BASAL_RESUME, Kind.AUTO_BASAL)
SUSPENSIONS = (Delivery.SUSPENDED, Delivery.SUSPENDED_BY_PUMP)

_PUMP_KINDS = (*BASAL_KINDS, *DAY_TOTAL_KINDS, Kind.BOLUS, Kind.SITE_CHANGE, Kind.RESERVOIR_CHANGE, Kind.ALARM)
_COLUMNS = ["time", "elapsed_min", "kind", "value", "detail", "duration_min", "file", "device"]


class PumpLog:
    """Without hindsight, a pump that has written nothing for a while is taken to be running still."""

    def __init__(self, rows: pd.DataFrame, with_hindsight: bool) -> None:
        self.events = rows.loc[~is_one_of(rows.kind, Kind.SENSOR, Kind.FORECAST, *SETTING_KINDS), _COLUMNS]
        self.readings_min = rows.elapsed_min.to_numpy()[is_one_of(rows.kind, Kind.SENSOR)]
        self.last_min_by_file = last_min_by_file(rows)
        pump_rows = rows.loc[_is_pumps(rows), _COLUMNS]
        file_ends_min = pd.Series(self.last_min_by_file.reindex(pump_rows.file).to_numpy(), pump_rows.index)
        self._log_ends_min = _log_ends_min(pump_rows) if with_hindsight else file_ends_min
        # Of two exports' versions of one rate, the longer is the finished one.
        basal = self.of_kind(*BASAL_KINDS).sort_values(["elapsed_min", "duration_min"], na_position="first")
        is_rate = basal.kind == Kind.BASAL_RATE
        is_percent = basal.kind == Kind.BASAL_PERCENT
        is_plain = ~basal.detail.isin([Delivery.TEMPORARY, Delivery.AUTOMATIC, *SUSPENSIONS])
        is_suspension = is_rate & basal.detail.isin(SUSPENSIONS)
        is_standing = is_rate & is_plain & basal.duration_min.isna()
        is_scaling = is_percent & is_plain
        self.basal = basal
        self.rates = basal[(is_rate & ~is_suspension) | (is_percent & ~is_scaling)]
        self.standing = basal[is_standing]
        self.scalings = basal[is_scaling]
        self.timed = self.rates.drop(self.standing.index)
        self.suspensions = basal[is_suspension]
        self.micro_doses = basal[basal.kind == Kind.AUTO_BASAL]
        boluses = self.of_kind(Kind.BOLUS)
        self.automatic_boluses = boluses[boluses.detail == AUTOMATIC]

    def of_kind(self, *kinds: Kind) -> pd.DataFrame:
        return self.events[self.events.kind.isin(kinds)]

    def resumes(self, *ending: Delivery) -> pd.DataFrame:
        return self.basal[(self.basal.kind == Kind.BASAL_RESUME) & self.basal.detail.isin(ending)]

    def resumes_min(self, *ending: Delivery) -> Array:
        return self.resumes(*ending).elapsed_min.to_numpy()

    def ends_min(self, rows: pd.DataFrame, closers_min: Array) -> Array:
        """A row ends when it says, or else at the next closer, unless the log falls silent before that."""
        start_min = rows.elapsed_min.to_numpy()
        closed_min = first_after(np.sort(closers_min), start_min)
        silent_from_min = self._log_ends_min.reindex(rows.index).to_numpy() + PAST_THE_LOG_MIN
        trusted_min = np.minimum(start_min + LONGEST_SILENCE_MIN, silent_from_min)
        is_restated = closed_min - start_min <= RESTATED_WITHIN_MIN
        open_end_min = np.where(is_restated, closed_min, np.minimum(closed_min, trusted_min))
        stated_end_min = start_min + rows.duration_min.to_numpy()
        return np.where(np.isnan(stated_end_min), open_end_min, stated_end_min)


def last_min_by_file(rows: pd.DataFrame) -> pd.Series:
    return rows.elapsed_min.groupby(rows.file, observed=True).max()


def pump_numbers(rows: pd.DataFrame) -> pd.Series:
    """1, 2 and so on for the rows of each pump in each file, where that matters: a rate ends with its own log."""
    numbers = pd.Series(pd.NA, rows.index, "Int32")
    if is_one_of(rows.kind, *BASAL_KINDS).any():
        logs = _log_numbers(rows[_is_pumps(rows)])
        if logs.max() > 0:
            numbers[logs.index] = logs + 1
    return numbers


def _is_pumps(rows: pd.DataFrame) -> Array:
    return is_one_of(rows.kind, *_PUMP_KINDS) | is_one_of(rows.detail, SNAPSHOT)


def _log_numbers(pump_rows: pd.DataFrame) -> pd.Series:
    return pump_rows.groupby(["file", "device"], observed=True, sort=False).ngroup()


def _log_ends_min(pump_rows: pd.DataFrame) -> pd.Series:
    """For each of a pump's rows, the last that the same pump wrote in the same file before it fell silent for a day."""
    pump = _log_numbers(pump_rows)
    breaks_silence = pump_rows.elapsed_min.groupby(pump).diff() > RESTATED_WITHIN_MIN
    return pump_rows.elapsed_min.groupby([pump, breaks_silence.groupby(pump).cumsum()]).transform("max")
