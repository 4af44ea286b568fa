"""Many files' fingerprints, kept so that one more is compared with thousands at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd

from glucoscope.core.arrays import DAY_MIN, Array
from glucoscope.storage.imports.fingerprints import Fingerprint, Ranges, numbers_in, same_as, same_minute_as


class Samples:
    """The sampled numbers of all the files in one order, each with the place of its file."""

    def __init__(self) -> None:
        self.sizes = np.empty(0, np.int64)
        self._numbers = np.empty(0, np.int64)
        self._places = np.empty(0, np.int64)

    def extend(self, samples: Sequence[bytes]) -> None:
        numbers = numbers_in(b"".join(samples))
        sizes = np.array([len(sample) // numbers.itemsize for sample in samples], np.int64)
        places = np.repeat(len(self.sizes) + np.arange(len(samples)), sizes)
        order = np.argsort(numbers)
        before = np.searchsorted(self._numbers, numbers[order])
        self._numbers = np.insert(self._numbers, before, numbers[order])
        self._places = np.insert(self._places, before, places[order])
        self.sizes = np.append(self.sizes, sizes)

    def best_fits(self, numbers: Array, places: Array) -> Array:
        """Of these files, those whose samples do not mostly disagree with the numbers, the best agreeing first."""
        if not len(numbers):
            return places[:0]
        agreeing = self._counts_within(same_as(numbers))[places]
        compared = self._counts_within(same_minute_as(numbers))[places]
        lead = agreeing - (compared - agreeing)
        fits = (lead >= 0) & (self.sizes[places] > 0)
        return places[fits][np.argsort(-lead[fits], kind="stable")]

    def _counts_within(self, ranges: Ranges) -> Array:
        """For each file. The ranges are in order, and a number that lies in two counts once."""
        stops = np.searchsorted(self._numbers, ranges.highest, "right")
        starts = np.maximum(np.searchsorted(self._numbers, ranges.lowest), np.r_[0, stops[:-1]])
        lengths = stops - starts
        within = np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())
        return np.bincount(self._places[within], minlength=len(self.sizes))


class KnownFiles:
    """A file's place is its number in the order in which they were added."""

    def __init__(self) -> None:
        self.readings = Samples()
        self.entries = Samples()
        self.owner_ids: list[str] = []  # by place
        self._places_by_label: dict[str, list[int]] = defaultdict(list)
        self._number_by_owner: dict[str, int] = {}
        self._owner_numbers = np.empty(0, np.int64)
        self._days = np.empty((0, 2), np.int64)

    def extend(self, owned: Sequence[tuple[str, Fingerprint]]) -> None:
        """Each with its owner's id."""
        for owner_id, fingerprint in owned:
            for label in fingerprint.labels.split():
                self._places_by_label[label].append(len(self.owner_ids))
            self.owner_ids.append(owner_id)
            self._number_by_owner.setdefault(owner_id, len(self._number_by_owner))
        owner_numbers = np.array([self._number_by_owner[owner_id] for owner_id, _ in owned], np.int64)
        self._owner_numbers = np.append(self._owner_numbers, owner_numbers)
        self._days = np.vstack([self._days, *(_days_of(fingerprint) for _, fingerprint in owned)])
        self.readings.extend([fingerprint.readings for _, fingerprint in owned])
        self.entries.extend([fingerprint.entries for _, fingerprint in owned])

    def with_label(self, hashed: str) -> list[int]:
        return self._places_by_label.get(hashed, [])

    def overlapping(self, fingerprint: Fingerprint) -> Array:
        """The places of those with a day in common, the largest share of the days that either has first."""
        first, last = _days_of(fingerprint)
        firsts, lasts = self._days.T
        shared_days = np.minimum(lasts, last) - np.maximum(firsts, first) + 1
        share = shared_days / np.maximum(np.maximum(lasts, last) - np.minimum(firsts, first) + 1, 1)
        places = np.flatnonzero(share > 0)
        return places[np.argsort(-share[places], kind="stable")]

    def owner_has_readings(self, places: Array) -> Array:
        """In any of their files."""
        readings_by_owner = np.bincount(self._owner_numbers, self.readings.sizes)
        return readings_by_owner[self._owner_numbers[places]] > 0

    def first_owners(self, places: Array, most: int) -> list[str]:
        is_first = ~pd.Index(self._owner_numbers[places]).duplicated()
        return [self.owner_ids[place] for place in places[is_first][:most]]


def _days_of(fingerprint: Fingerprint) -> tuple[int, int]:
    return fingerprint.first_minute // DAY_MIN, fingerprint.last_minute // DAY_MIN
