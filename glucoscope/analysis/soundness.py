"""What can be wrong with a file as a whole."""

from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import Array, cover
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.readings import Readings

INTERPOLATED, RECORDED_TWICE, INTERLEAVED = "interpolated", "recorded_twice", "interleaved"

_FEWEST = 100
_ON_A_LINE = 0.55  # real files reach 0.37
_ZIGZAGS, _ZIGZAG_WINDOW = 26, 36  # longer than the repeated hour of a clock change
_ZIGZAG_MGDL = 15
NOTABLE_SHARE = 0.05


@dataclass(frozen=True)
class FileFinding:
    kind: str
    title: str
    text: str


def file_findings(readings: Readings) -> list[FileFinding]:
    if len(readings) < _FEWEST:
        return []
    findings = []
    if (straight := _share_on_a_line(readings)) > _ON_A_LINE:
        text = (
            f"{straight:.0%} of the moving readings lie exactly on the line between their neighbours; "
            "real sensors stay "
            "under 40%. Filled-in values reveal the next reading, so forecast scores are withheld."
        )
        findings.append(FileFinding(INTERPOLATED, "Already interpolated", text))
    if (mixed := interleaved(readings).mean()) > NOTABLE_SHARE:
        findings.append(FileFinding(INTERLEAVED, "Two different traces in one", _interleaved_text(mixed)))
    elif (doubled := _share_doubled(readings)) > 3 * NOTABLE_SHARE:
        text = (
            f"{doubled:.0%} of the readings repeat the one just before, off the sensor's own rhythm. "
            "Statistics are weighted by time, so the repeats do not count double."
        )
        findings.append(FileFinding(RECORDED_TWICE, "One sensor recorded twice", text))
    return findings


def interleaved(readings: Readings) -> Array:
    """Readings in stretches that jump back and forth between two levels, each of which is smooth."""
    values = readings.mgdl
    steps = np.abs(np.diff(values))
    large = steps > _ZIGZAG_MGDL
    turns = np.flatnonzero(large[:-1] & large[1:])
    turns = turns[np.abs(values[turns + 2] - values[turns]) * 2 < np.minimum(steps[turns], steps[turns + 1])]
    dense = np.flatnonzero(turns[_ZIGZAGS - 1 :] - turns[: 1 - _ZIGZAGS] < _ZIGZAG_WINDOW)
    return (
        cover(len(values), turns[dense], turns[dense + _ZIGZAGS - 1] + 3) if len(dense) else np.zeros(len(values), bool)
    )


def require_one_trace(readings: Readings) -> None:
    """An average over two people's traces would describe neither."""
    if readings.segment[-1:].sum() - readings.segment[:1].sum() < len(readings) - 1:  # not separate fingersticks
        mixed = interleaved(readings).mean()
        if mixed > NOTABLE_SHARE:
            raise TooLittleDataError("Two different traces are mixed here, and are never averaged into one.")


def _interleaved_text(share: float) -> str:
    return (
        f"{share:.0%} of the readings jump back and forth between two different traces, as when two sensors share a "
        "file. They are never averaged into one: split the file, or exclude those stretches on the Outliers page."
    )


def _share_on_a_line(readings: Readings) -> float:
    steps, spacing = np.diff(readings.mgdl), np.diff(readings.elapsed_min)
    moving = (readings.segment[2:] == readings.segment[:-2]) & (np.abs(np.diff(spacing)) < 0.5) & (spacing[1:] > 0)
    moving &= (steps[1:] != 0) | (steps[:-1] != 0)
    # Converted mmol/L values carry a rounding error of 0.01.
    return float((np.abs(np.diff(steps))[moving] < 0.025).mean()) if moving.sum() >= _FEWEST else 0.0


def _share_doubled(readings: Readings) -> float:
    spacing = np.diff(readings.elapsed_min)
    early = spacing < 0.75 * np.quantile(spacing, 0.8)
    return float((early & (spacing < 3) & (np.abs(np.diff(readings.mgdl)) < 0.5)).mean())
