"""What can be wrong with a trace as a whole."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from glucoscope.core.arrays import Array, cover
from glucoscope.core.errors import Unavailable
from glucoscope.core.readings import FingerstickLog, Readings

INTERPOLATED_SHARE = 0.55  # of the moving readings, exactly on the line between their neighbours
REAL_ON_A_LINE_SHARE = 0.40  # no real sensor that we have seen reaches this
TWO_TRACES_SHARE = 0.05
RECORDED_TWICE_SHARE = 0.15

_FEWEST_READINGS = 100
_ZIGZAG_MGDL = 15
_FEWEST_ZIGZAGS = 26
_ZIGZAG_WINDOW = 36  # readings; longer than the repeated hour of a clock change
_EVEN_SPACING_MIN = 0.5
_ON_THE_LINE_MGDL = 0.025  # converted mmol/L values carry a rounding error of 0.01
_REPEAT_WITHIN_MIN = 3
_SAME_VALUE_MGDL = 0.5


class FaultKind(StrEnum):
    INTERPOLATED = "interpolated"
    RECORDED_TWICE = "recorded_twice"
    INTERLEAVED = "interleaved"


@dataclass(frozen=True)
class Fault:
    kind: FaultKind
    share: float  # of the readings that show it, from 0 to 1

    @property
    def facts(self) -> dict[str, float]:
        return {"share": self.share, "real_share": REAL_ON_A_LINE_SHARE}


def find_faults(trace: Readings) -> list[Fault]:
    if len(trace) < _FEWEST_READINGS:
        return []
    faults = []
    on_a_line = _share_on_a_line(trace)
    if on_a_line > INTERPOLATED_SHARE:
        faults.append(Fault(FaultKind.INTERPOLATED, on_a_line))
    mixed = float(interleaved(trace).mean())
    if mixed > TWO_TRACES_SHARE:
        return [*faults, Fault(FaultKind.INTERLEAVED, mixed)]
    repeated = _share_repeated(trace)
    if repeated > RECORDED_TWICE_SHARE:
        faults.append(Fault(FaultKind.RECORDED_TWICE, repeated))
    return faults


def refuse_to_score(faults: list[Fault]) -> None:
    """A filled-in value reveals the next reading, and two traces are nobody's: neither can score a forecast."""
    for fault in faults:
        if fault.kind is not FaultKind.RECORDED_TWICE:
            raise Unavailable(fault.kind, **fault.facts)


def require_one_trace(readings: Readings) -> None:
    """An average over two people's traces would describe neither."""
    if has_two_traces(readings):
        raise Unavailable(FaultKind.INTERLEAVED, share=float(interleaved(readings).mean()))


def has_two_traces(readings: Readings) -> bool:
    if isinstance(readings, FingerstickLog) or not len(readings):
        return False
    return bool(interleaved(readings).mean() > TWO_TRACES_SHARE)


def interleaved(trace: Readings) -> Array:
    """For each reading, whether it is in a stretch that jumps back and forth between two smooth levels."""
    mgdl = trace.mgdl
    steps = np.abs(np.diff(mgdl))
    is_jump = steps > _ZIGZAG_MGDL
    starts = np.flatnonzero(is_jump[:-1] & is_jump[1:])
    drift = np.abs(mgdl[starts + 2] - mgdl[starts])
    smaller_jump = np.minimum(steps[starts], steps[starts + 1])
    zigzags = starts[drift < smaller_jump / 2]

    earliest = zigzags[: 1 - _FEWEST_ZIGZAGS]
    latest = zigzags[_FEWEST_ZIGZAGS - 1 :]
    is_dense = latest - earliest < _ZIGZAG_WINDOW
    readings_in_a_zigzag = 3
    return cover(len(mgdl), earliest[is_dense], latest[is_dense] + readings_in_a_zigzag)


def _share_on_a_line(trace: Readings) -> float:
    steps = np.diff(trace.mgdl)
    spacing = np.diff(trace.elapsed_min)
    is_unbroken = trace.segment[2:] == trace.segment[:-2]
    is_even = (np.abs(np.diff(spacing)) < _EVEN_SPACING_MIN) & (spacing[1:] > 0)
    is_moving = (steps[1:] != 0) | (steps[:-1] != 0)
    bends = np.abs(np.diff(steps))[is_unbroken & is_even & is_moving]
    if len(bends) < _FEWEST_READINGS:
        return 0.0
    return float((bends < _ON_THE_LINE_MGDL).mean())


def _share_repeated(trace: Readings) -> float:
    spacing = np.diff(trace.elapsed_min)
    own_rhythm_min = np.quantile(spacing, 0.8)  # the median could be a repeat's
    is_early = spacing < min(0.75 * own_rhythm_min, _REPEAT_WITHIN_MIN)
    is_same = np.abs(np.diff(trace.mgdl)) < _SAME_VALUE_MGDL
    return float((is_early & is_same).mean())
