"""Every odd point of a record, with its reason and evidence. Flags sit beside the data and remove nothing."""

from dataclasses import dataclass, fields

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array, cover
from glucoscope.core.kinds import Kind
from glucoscope.core.readings import Readings
from glucoscope.core.record import Record
from glucoscope.core.rows import is_one_of
from glucoscope.review.quality.artefacts.compression import find_compression
from glucoscope.review.quality.artefacts.noise import find_noise
from glucoscope.review.quality.artefacts.spikes import find_spikes
from glucoscope.review.quality.artefacts.stuck import find_stuck
from glucoscope.review.quality.artefacts.unsteady import USUAL_UNSTEADY_PERCENT, find_unsteady
from glucoscope.review.quality.device_limits import at_limit
from glucoscope.review.quality.entries import implausible_rows
from glucoscope.review.quality.reasons import FlagReason
from glucoscope.review.quality.sensor_health import LONG_GAP_MIN, meter_pairs
from glucoscope.review.quality.stretches import Stretches
from glucoscope.review.quality.trace_checks import interleaved

UNSURE_AFTER_GAP_MIN = 720
DISAGREES_MGDL = 30
DISAGREES_SHARE = 0.3

NOT_A_READING = -1


@dataclass(frozen=True)
class Flag:
    """A table of flags has these fields as its columns."""

    reason: FlagReason
    row: int  # its most telling row in the record
    time: pd.Timestamp  # of that row
    value: float
    first: int  # among the sensor's readings, or NOT_A_READING
    last: int
    start: pd.Timestamp
    end: pd.Timestamp
    length_min: float
    amount: float  # the evidence: mg/dL, minutes, units or grams, as the reason has it
    excluded: bool


def find_flags(record: Record, unsteady_percent: float = USUAL_UNSTEADY_PERCENT) -> pd.DataFrame:
    """A row for each stretch or entry, in time order."""
    tables = _entry_flags(record)
    if len(record.sensor):
        for reason, stretches in _odd_stretches(record, unsteady_percent).items():
            tables.append(_reading_flags(reason, stretches, record.sensor))
    joined = {name: np.concatenate([table[name] for table in tables]) for name in tables[0]}
    order = np.argsort(joined["row"], kind="stable")
    flags = {name: column[order] for name, column in joined.items()}
    of_rows = {name: record.rows[name].to_numpy()[flags["row"]] for name in ("time", "value")}
    return pd.DataFrame({**flags, "reason": pd.array(flags["reason"], "str"), **of_rows, "excluded": False})


def listed(flags: pd.DataFrame) -> list[Flag]:
    columns = flags[[field.name for field in fields(Flag)]]
    return [Flag(FlagReason(reason), *rest) for reason, *rest in columns.itertuples(index=False)]


def flagged_rows(record: Record, flags: pd.DataFrame) -> Array:
    """The record's rows that any of the flags is on, in order."""
    is_on_readings = flags["first"] != NOT_A_READING
    stretches = flags[is_on_readings]
    is_flagged = cover(len(record.sensor), stretches["first"].to_numpy(), stretches["last"].to_numpy() + 1)
    return np.sort(np.concatenate([record.sensor.row[is_flagged], flags.row[~is_on_readings].to_numpy()]))


def flagged_readings(record: Record, flags: pd.DataFrame) -> pd.DataFrame:
    """A row for each flagged reading, or entry, and reason."""
    tables = [
        pd.DataFrame({"row": flagged_rows(record, flags[flags.reason == reason]), "reason": reason.value})
        for reason in sorted(FlagReason)
    ]
    flagged = pd.concat(tables).sort_values("row", kind="stable", ignore_index=True)
    rows = record.rows[["time", "value"]].take(flagged.row).reset_index(drop=True)
    return pd.DataFrame({"person": record.name, "time": rows.time, "value": rows.value, "reason": flagged.reason})


def _odd_stretches(record: Record, unsteady_percent: float) -> dict[FlagReason, Stretches]:
    trace = record.sensor
    treated_min = record.events(Kind.CARBS, Kind.MEAL, Kind.SYMPTOM).elapsed_min.to_numpy()
    is_at_limit = at_limit(record)
    # Where two traces alternate every reading looks odd, and inside noise every other one looks like a spike.
    is_mixed = interleaved(trace)
    noise = find_noise(trace)
    shapes = {
        FlagReason.SPIKE: find_spikes(trace).starting_outside(is_mixed | noise.mask(len(trace))),
        FlagReason.COMPRESSION: find_compression(trace, treated_min).starting_outside(is_mixed),
        FlagReason.STUCK: find_stuck(trace, is_at_limit).starting_outside(is_mixed),
        FlagReason.NOISE: noise.starting_outside(is_mixed),
    }
    is_explained = np.any([is_mixed, is_at_limit, *(shape.mask(len(trace)) for shape in shapes.values())], axis=0)
    return shapes | {
        FlagReason.UNSTEADY: find_unsteady(trace, is_explained, unsteady_percent),
        FlagReason.AFTER_GAP: _after_gaps(trace),
        FlagReason.AT_LIMIT: Stretches.where(is_at_limit, trace),
        FlagReason.METER_DISAGREES: _disagreements(record),
        FlagReason.TWO_TRACES: Stretches.where(is_mixed, trace),
    }


def _after_gaps(trace: Readings) -> Stretches:
    """Each ends where the next begins, at the latest. The evidence is the gap's length."""
    spacing = np.diff(trace.elapsed_min)
    first = np.flatnonzero(spacing >= LONG_GAP_MIN) + 1
    sure_again = np.searchsorted(trace.elapsed_min, trace.elapsed_min[first] + UNSURE_AFTER_GAP_MIN)
    next_first = np.append(first, len(trace))[1:]
    return Stretches(first, np.minimum(sure_again, next_first) - 1, spacing[first - 1])


def _disagreements(record: Record) -> Stretches:
    fingersticks, readings = meter_pairs(record)
    meter_mgdl = record.meter.mgdl[fingersticks]
    difference = record.sensor.mgdl[readings] - meter_mgdl
    is_far = np.abs(difference) > np.maximum(DISAGREES_MGDL, DISAGREES_SHARE * meter_mgdl)
    return Stretches(readings[is_far], readings[is_far], difference[is_far])


def _reading_flags(reason: FlagReason, stretches: Stretches, trace: Readings) -> dict[str, Array]:
    first, last = stretches.first, stretches.last
    telling = first
    if reason is FlagReason.COMPRESSION:
        lowest = [start + trace.mgdl[start : end + 1].argmin() for start, end in zip(first, last, strict=True)]
        telling = np.array(lowest, int)
    return {
        "reason": np.full(len(first), reason.value, object),
        "row": trace.row[telling],
        "first": first,
        "last": last,
        "start": trace.time[first],
        "end": trace.time[last],
        "length_min": trace.elapsed_min[last] - trace.elapsed_min[first] + trace.weight_min[last],
        "amount": stretches.amount,
    }


def _entry_flags(record: Record) -> list[dict[str, Array]]:
    implausible = implausible_rows(record)
    is_meal = is_one_of(record.rows.kind, Kind.CARBS)[implausible]
    meter_rows = np.flatnonzero(is_one_of(record.rows.kind, Kind.METER) & ~is_one_of(record.rows.mark, ""))
    rows_by_reason = {
        FlagReason.CLOCK_CHANGE: np.flatnonzero(is_one_of(record.rows.kind, Kind.CLOCK_CHANGE)),
        FlagReason.AT_LIMIT: meter_rows,
        FlagReason.IMPLAUSIBLE_DOSE: implausible[~is_meal],
        FlagReason.IMPLAUSIBLE_MEAL: implausible[is_meal],
    }
    time = record.rows.time.to_numpy()
    value = record.rows.value.to_numpy()
    return [
        {
            "reason": np.full(len(rows), reason.value, object),
            "row": rows,
            "first": np.full(len(rows), NOT_A_READING),
            "last": np.full(len(rows), NOT_A_READING),
            "start": time[rows],
            "end": time[rows],
            "length_min": np.zeros(len(rows)),
            "amount": np.where(np.isnan(value[rows]), 0, value[rows]),
        }
        for reason, rows in rows_by_reason.items()
    ]
