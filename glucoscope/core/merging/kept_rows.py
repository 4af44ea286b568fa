"""The rows that a merge has kept so far, found by time."""

import numpy as np

from glucoscope.core.arrays import Array


class KeptRows:
    """Rows are numbers into `minutes`. They are held as they were added, so that adding never copies the rest."""

    def __init__(self, minutes: Array) -> None:
        self._minutes = minutes
        self._batches: list[tuple[Array, Array]] = []

    def add(self, rows: Array) -> None:
        if len(rows):
            rows = self._in_order(rows)
            self._batches.append((rows, self._minutes[rows]))

    def around(self, rows: Array, margin_min: float) -> Array:
        """The kept rows, in order of time, from the first of these to the last."""
        near = [np.empty(0, int)]
        if len(rows) and self._batches:
            first_min = self._minutes[rows].min() - margin_min
            last_min = self._minutes[rows].max() + margin_min
            for kept, minutes in self._batches:
                if minutes[0] <= last_min and minutes[-1] >= first_min:
                    near.append(kept[np.searchsorted(minutes, first_min) : np.searchsorted(minutes, last_min, "right")])
        return self._in_order(np.concatenate(near))

    def _in_order(self, rows: Array) -> Array:
        return rows[np.argsort(self._minutes[rows], kind="stable")]
