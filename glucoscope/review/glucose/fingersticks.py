"""Fingersticks, with the tests that a meter gave only as "Lo" or "Hi"."""

import numpy as np

from glucoscope.core.kinds import Kind, Mark
from glucoscope.core.period import Period
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace, separate_readings
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of


def every_fingerstick(record: Record, period: Period) -> FingerstickLog:
    """Lo and Hi are minus and plus infinity here, which puts them in the outer bands and in no average."""
    rows = record.rows
    row = record.event_rows(Kind.METER, period=period)
    marks = rows.mark.take(row)
    beyond_range = np.select([is_one_of(marks, Mark.LOW), is_one_of(marks, Mark.HIGH)], [-np.inf, np.inf], np.nan)
    values = rows.value.to_numpy()[row]
    mgdl = np.where(np.isnan(values), beyond_range, values)
    log = separate_readings(rows.time.to_numpy()[row], rows.elapsed_min.to_numpy()[row], mgdl, row)
    return log.take(~np.isnan(mgdl))


def counted_readings(record: Record, period: Period) -> Readings:
    """What a period's shares are made of: the sensor's trace, or every fingerstick where it has none."""
    readings = record.glucose_in(period)
    if isinstance(readings, SensorTrace) and len(readings):
        return readings
    log = every_fingerstick(record, period)
    return log if len(log) else readings


def on_days_without_sensor(record: Record, period: Period) -> FingerstickLog:
    log = every_fingerstick(record, period)
    if not len(log):
        return log
    return log.take(~np.isin(log.day.view(np.int64), record.sensor.within(period).day.view(np.int64)))


def with_values(readings: Readings) -> Readings:
    if isinstance(readings, SensorTrace):
        return readings
    return readings.take(np.isfinite(readings.mgdl))
