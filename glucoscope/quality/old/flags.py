"""Every odd point of a record, with its reason and evidence. Flags sit beside the data and remove nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.analysis.soundness import interleaved
from glucoscope.model.arrays import Array, cover, nearest, runs
from glucoscope.model.kinds import DOSE_KINDS
from glucoscope.model.limits import SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.model.period import Period, day_label
from glucoscope.model.readings import Readings
from glucoscope.model.record import Record
from glucoscope.model.units import Unit
from glucoscope.quality.old import artefacts
from glucoscope.quality.old.artefacts import Stretches
from glucoscope.text.words import count, duration

LONG_GAP_MIN, UNSURE_AFTER_GAP_MIN = 120, 720

_METER_WITHIN_MIN = 8
_MOST_DOUBTED = 3
_DISAGREES_MGDL, _DISAGREES_SHARE = 30, 0.3
# Implausible: past the first figure for anyone; or past the second and three times the person's 95th percentile.
_IMPLAUSIBLE = {"bolus": (80, 20), "insulin": (150, 40), "long_acting": (200, 60), "carbs": (400, 200)}


@dataclass(frozen=True)
class Reason:
    label: str
    evidence: str  # with {size} and {length}
    is_artefact: bool = False
    can_be_excluded: bool = True


REASONS = {
    "spike": Reason("Spike", "One reading {signed} off the line between its neighbours", True),
    "compression": Reason("Compression low", "A sudden dip of {size} from a calm night, back within {length}", True),
    "stuck": Reason("Stuck", "Flat for {length}, then a step of {size}", True),
    "noise": Reason("Noise", "Zigzags by {size} a reading for {length}", True),
    "after_gap": Reason("After a gap", "Lower confidence for {length} after a gap of {minutes}"),
    "at_limit": Reason("At the limit", "At the end of the device's range; the true value may lie beyond it"),
    "meter_disagrees": Reason("Fingerstick disagrees", "The sensor is {signed} from a fingerstick"),
    "two_traces": Reason("Two traces", "Jumps back and forth between two traces for {length}"),
    "clock_change": Reason("Clock change", "The clock moved by {amount:+g} minutes", can_be_excluded=False),
    "implausible_dose": Reason("Implausible dose", "{amount:g} U is far beyond the other doses"),
    "implausible_meal": Reason("Implausible meal", "{amount:g} g is far beyond the other meals"),
}
ARTEFACTS = tuple(name for name, reason in REASONS.items() if reason.is_artefact)


def find_flags(record: Record) -> pd.DataFrame:
    """A row for each stretch, in time order.

    `first` and `last` index the sensor readings (-1 for an event), `row` is its most telling row in the record, and
    `size` is the evidence: mg/dL, minutes, units or grams, as the reason has it.
    """
    sensor = record.sensor
    found = [_event_flags(record)]
    if len(sensor):
        found += [_reading_flags(reason, stretches, sensor) for reason, stretches in _stretches(record).items()]
    flags = pd.concat(found).sort_values("row", kind="stable", ignore_index=True)
    source = record.rows[["time", "value", "file", "line"]].take(flags.row).reset_index(drop=True)
    return flags.join(source)


def evidence(flag: Any, unit: Unit) -> str:
    glucose = {"size": unit.format(abs(flag.size)), "signed": unit.format(flag.size, signed=True)}
    times = {"length": duration(flag.length_min), "minutes": duration(abs(flag.size))}
    return REASONS[flag.reason].evidence.format(amount=round(flag.size, 1), **glucose, **times)


def flagged_readings(record: Record, flags: pd.DataFrame) -> pd.DataFrame:
    """A row for each flagged reading, or event, and reason."""
    parts = []
    for reason, own in flags.groupby("reason"):
        stretches = own[own["first"] >= 0]
        inside = cover(len(record.sensor), stretches["first"].to_numpy(), stretches["last"].to_numpy() + 1)
        parts.append(
            pd.DataFrame({"row": np.r_[record.sensor.row[inside], own.row[own["first"] < 0]], "reason": reason})
        )
    found = pd.concat(parts or [pd.DataFrame({"row": [], "reason": []})]).sort_values("row", kind="stable")
    rows = record.rows[["time", "value"]].take(found.row.astype(int))
    return pd.DataFrame(
        {"person": record.name, "time": rows.time, "value": rows.value, "reason": found.reason.to_numpy()}
    )


def implausible_entries(record: Record) -> pd.DataFrame:
    flags = _event_flags(record)
    return flags[flags.reason.isin(["implausible_dose", "implausible_meal"])]


def doubt_about(entries: pd.DataFrame, period: Period | None = None) -> str:
    """A caution for wherever insulin and carbs are added up, or nothing."""
    flags = entries[period.holds(entries.start.to_numpy())] if period else entries
    if flags.empty:
        return ""
    listed = [
        f"{flag.size:g} {'g' if flag.reason == 'implausible_meal' else 'U'} on {day_label(flag.start)}"
        for flag in flags.nlargest(_MOST_DOUBTED, "size").itertuples()
    ]
    what = count(len(flags), "implausible entry", "implausible entries")
    return f"The totals include {what}: {', '.join(listed)}{', …' if len(flags) > len(listed) else '.'}"


def meter_pairs(record: Record) -> tuple[Array, Array]:
    """Fingersticks that have a sensor reading within eight minutes, and those readings, as indices."""
    match = nearest(record.sensor.elapsed_min, record.meter.elapsed_min, _METER_WITHIN_MIN)
    return np.flatnonzero(match >= 0), match[match >= 0]


def _stretches(record: Record) -> dict[str, Stretches]:
    sensor = record.sensor
    mixed = interleaved(sensor)
    shapes = {
        "spike": artefacts.spikes(sensor),
        "compression": artefacts.compression(sensor, record.events("carbs", "meal", "symptom").elapsed_min.to_numpy()),
        "stuck": artefacts.stuck(sensor),
        "noise": artefacts.noise(sensor),
    }
    # Where two traces alternate every reading looks odd, and inside noise every other one looks like a spike.
    noisy = cover(len(sensor), shapes["noise"].first, shapes["noise"].last + 1)
    for name, found in shapes.items():
        kept = ~(mixed | noisy if name == "spike" else mixed)[found.first]
        shapes[name] = Stretches(found.first[kept], found.last[kept], found.size[kept])
    marked = (record.rows.mark != "").to_numpy()[sensor.row]
    # Without a mark, only the limits themselves count: some sensors do read beyond 400.
    at_limit = marked | (np.abs(sensor.mgdl - SENSOR_FLOOR) < 0.5) | (np.abs(sensor.mgdl - SENSOR_CEILING) < 0.5)
    return shapes | {
        "after_gap": _after_gaps(sensor),
        "at_limit": _where(at_limit, sensor),
        "meter_disagrees": _disagreements(record),
        "two_traces": _where(mixed, sensor),
    }


def _where(mask: Array, sensor: Readings) -> Stretches:
    first, stops = runs(mask, sensor.segment)
    return Stretches(first, stops - 1, np.zeros(len(first)))


def _after_gaps(sensor: Readings) -> Stretches:
    spacing = np.diff(sensor.elapsed_min)
    first = np.flatnonzero(spacing >= LONG_GAP_MIN) + 1
    stops = np.searchsorted(sensor.elapsed_min, sensor.elapsed_min[first] + UNSURE_AFTER_GAP_MIN)
    return Stretches(first, np.minimum(stops, np.r_[first[1:], len(sensor)][: len(first)]) - 1, spacing[first - 1])


def _disagreements(record: Record) -> Stretches:
    sticks, readings = meter_pairs(record)
    meter = record.meter.mgdl[sticks]
    difference = record.sensor.mgdl[readings] - meter
    far = np.abs(difference) > np.maximum(_DISAGREES_MGDL, _DISAGREES_SHARE * meter)
    return Stretches(readings[far], readings[far], difference[far])


def _reading_flags(reason: str, found: Stretches, sensor: Readings) -> pd.DataFrame:
    telling = found.first
    if reason == "compression":
        telling = np.array(
            [a + sensor.mgdl[a : b + 1].argmin() for a, b in zip(found.first, found.last, strict=True)], int
        )
    length = sensor.elapsed_min[found.last] - sensor.elapsed_min[found.first] + sensor.weight_min[found.last]
    times = {"start": sensor.time[found.first], "end": sensor.time[found.last], "length_min": length}
    return pd.DataFrame(
        {"reason": reason, "first": found.first, "last": found.last, "row": sensor.row[telling], "size": found.size}
        | times
    )


def _event_flags(record: Record) -> pd.DataFrame:
    events = record.events("clock_change", "meter", "carbs", *DOSE_KINDS)
    reason = np.select([events.kind == "clock_change", events.mark != ""], ["clock_change", "at_limit"], "").astype(
        object
    )
    for kind, (for_anyone, for_this_person) in _IMPLAUSIBLE.items():
        own, values = (events.kind == kind).to_numpy(), events.value.to_numpy()
        if own.any():
            usual = np.quantile(values[own], 0.95, method="lower")
            far = (values > for_anyone) & (values > 1.5 * usual) | (values > max(for_this_person, 3 * usual))
            reason[own & far] = "implausible_meal" if kind == "carbs" else "implausible_dose"
    odd = events[reason != ""]
    columns = {
        "reason": reason[reason != ""],
        "first": -1,
        "last": -1,
        "row": odd.index,
        "size": odd.value.fillna(0).to_numpy(),
    }
    return pd.DataFrame(columns | {"start": odd.time.to_numpy(), "end": odd.time.to_numpy(), "length_min": 0.0})
