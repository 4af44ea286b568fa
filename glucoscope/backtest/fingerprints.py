"""Recognising readings that were seen before, without keeping them.

A fingerprint is a short hash of a run of sensor readings, each rounded down to half a mmol/L. No time and no name goes
into it, so it survives other dates, and the rounding gives the same in either unit.
"""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

import numpy as np

from glucoscope.core.arrays import Array, running_total
from glucoscope.core.readings import Readings
from glucoscope.core.units import MGDL_PER_MMOL

# Model files hold fingerprints, so none of these may change.
_RUN = 64  # readings
_FEWEST_CHANGES = 16  # a calmer run could be anyone's, and could be guessed
_HASH_BYTES = 6  # fewer bits than a run has, so that many runs fit each fingerprint
_LEVELS_A_MMOL = 2
# Puts each edge at x.45 or x.95 mmol/L, which neither a tenth of a mmol/L nor a whole mg/dL is rounded across.
_EDGE_SHIFT = 0.1

_FEWEST_TO_RULE_OUT = 3  # runs end to end; a shorter stretch may lie between two that were kept


@dataclass(frozen=True)
class Fingerprints:
    """Of one record."""

    every: Array  # of each run that starts with a rise, wherever the record was cut
    apart: Array  # of runs that share no reading, so that knowing one tells nothing of the next

    @classmethod
    def of(cls, readings: Readings) -> Self:
        levels = np.floor(readings.mgdl / MGDL_PER_MMOL * _LEVELS_A_MMOL + _EDGE_SHIFT).astype(np.uint8)
        starts = _run_starts(levels)
        content = levels.tobytes()
        every = np.array([_hash(content[start : start + _RUN]) for start in starts.tolist()], np.uint64)
        return cls(every, every[_without_overlap(starts)])

    def are_among(self, kept: Array) -> bool | None:
        """None where the record is too short or too calm to tell."""
        if np.isin(self.every, kept).any():
            return True
        return False if len(self.apart) >= _FEWEST_TO_RULE_OUT else None


def fingerprints_to_keep(traces: Iterable[Readings]) -> Array:
    """Everyone's in one sorted list, which tells neither whose each is nor in what order they came."""
    apart = [Fingerprints.of(trace).apart for trace in traces]
    return np.unique(np.concatenate([np.empty(0, np.uint64), *apart]))


def _run_starts(levels: Array) -> Array:
    steps = np.diff(levels.astype(int))
    starts = np.flatnonzero(steps > 0)
    starts = starts[starts + _RUN <= len(levels)]
    changes = running_total(steps != 0)
    return starts[changes[starts + _RUN - 1] - changes[starts] >= _FEWEST_CHANGES]


def _without_overlap(starts: Array) -> list[int]:
    places = []
    place = 0
    while place < len(starts):
        places.append(place)
        place = int(np.searchsorted(starts, starts[place] + _RUN))
    return places


def _hash(run: bytes) -> int:
    return int.from_bytes(hashlib.blake2b(run, digest_size=_HASH_BYTES).digest())
