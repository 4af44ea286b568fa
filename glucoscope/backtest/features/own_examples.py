"""A person's own earlier moments, as examples. Each is used from the first six-hour block after its outcome."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from glucoscope.backtest.features.history import STEP_MIN, History, usual_change_mgdl
from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.core.readings import SAME_MOMENT_MIN

OWN_HORIZONS_MIN = np.array([15, 30, 60, 120])
BLOCK_MIN = 360
BLOCKS_A_DAY = DAY_MIN // BLOCK_MIN


@dataclass(frozen=True)
class OwnExamples:
    readings: Array  # places in the trace
    changes: Array  # at each horizon, in units of the person's usual change
    usable_from: Array  # a block

    @classmethod
    def before(cls, history: History, blocks: Array, days: int) -> "OwnExamples":
        """Those that became usable in the last so many days of any of the sorted blocks."""
        edges_min = np.array([blocks[0] - days * BLOCKS_A_DAY - 1, blocks[-1]]) * BLOCK_MIN
        readings = np.arange(*np.searchsorted(history.minutes, edges_min))
        # One-minute readings say the same as their neighbours, so only the first of every five minutes counts.
        readings = readings[is_first_of(history.minutes[readings] // STEP_MIN)]
        minutes = history.minutes[readings]
        change_mgdl = history.readings.mgdl_at(minutes[:, None] + OWN_HORIZONS_MIN) - history.mgdl[readings, None]
        changes = change_mgdl / history.pace[readings, None] / usual_change_mgdl(OWN_HORIZONS_MIN)
        usable_from = (minutes + OWN_HORIZONS_MIN[-1] + SAME_MOMENT_MIN + 0.01) // BLOCK_MIN + 1
        return cls(readings, changes, usable_from).take(np.isfinite(changes).all(axis=1))

    def take(self, which: Array) -> "OwnExamples":
        return OwnExamples(self.readings[which], self.changes[which], self.usable_from[which])


def window_of(usable_from: Array, block: float | Array, days: int) -> tuple[Array, Array]:
    """The start and the stop, among sorted blocks, of the last so many days up to this one, or up to each."""
    start, stop = usable_from.searchsorted(np.array([block - days * BLOCKS_A_DAY, block]), "right")
    return start, stop


def is_first_of(group: Array) -> Array:
    return np.diff(group, prepend=-np.inf) > 0


def runs_of(group: Array) -> list[slice]:
    starts = np.flatnonzero(is_first_of(group)).tolist()
    return [slice(start, stop) for start, stop in pairwise([*starts, len(group)])]
