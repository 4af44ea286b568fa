"""Clinical error grids. The real value is on the x axis and the forecast on the y axis, both in mg/dL."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glucoscope.model.arrays import Array

ZONES = "ABCDE"

Line = tuple[tuple[float, float], ...]

# Pfützner 2013, type 1. Each line is the outer edge of zone A, B, C and D in turn.
_PARKES_UPPER: tuple[Line, ...] = (
    ((0, 50), (30, 50), (140, 170), (280, 380), (430, 550)),
    ((0, 60), (30, 60), (50, 80), (70, 110), (260, 550)),
    ((0, 100), (25, 100), (50, 125), (80, 215), (125, 550)),
    ((0, 150), (35, 155), (50, 550)),
)
_PARKES_LOWER: tuple[Line, ...] = (
    ((50, 0), (50, 30), (170, 145), (385, 300), (550, 450)),
    ((120, 0), (120, 30), (260, 130), (550, 250)),
    ((250, 0), (250, 40), (550, 150)),
)
_CLARKE_LINES: tuple[Line, ...] = (
    ((0, 70), (175 / 3, 70), (1000 / 3, 400)),
    ((70, 0), (70, 56), (400, 320)),
    ((70, 84), (70, 400)),
    ((0, 180), (70, 180), (290, 400)),
    ((130, 0), (180, 70)),
    ((180, 0), (180, 70), (400, 70)),
    ((240, 70), (240, 180), (400, 180)),
)


@dataclass(frozen=True)
class Grid:
    name: str
    top: int
    zones: Callable[[Array, Array], Array]  # 0 for A to 4 for E
    lines: tuple[Line, ...]
    labels: tuple[tuple[float, float], ...]  # where to write each zone's letter


def clarke(real: Array, forecast: Array) -> Array:
    """Clarke 1987. The rules apply in order, and the first that matches wins."""
    r, p = real, forecast
    a = ((r <= 70) & (p <= 70)) | (5 * np.abs(p - r) <= r)
    e = ((r >= 180) & (p <= 70)) | ((r <= 70) & (p >= 180))
    c = ((r >= 70) & (r <= 290) & (p >= r + 110)) | ((r >= 130) & (r <= 180) & (p <= 1.4 * r - 182))
    d = (p >= 70) & (p <= 180) & ((r >= 240) | (r <= 70))
    return np.select([a, e, c, d], [0, 4, 2, 3], 1)


def parkes(real: Array, forecast: Array) -> Array:
    """A point exactly on a line takes the safer zone. Lines go on straight beyond 550."""
    above = sum(forecast > _along(line, real) for line in _PARKES_UPPER)
    below = sum((real > line[0][0]) & (forecast < _along(line[1:], real)) for line in _PARKES_LOWER)
    return np.maximum(above, below)


def _along(line: Line, x: Array) -> Array:
    xs, ys = np.array(line).T
    return np.interp(x, xs, ys) + np.maximum(x - xs[-1], 0) * (ys[-1] - ys[-2]) / (xs[-1] - xs[-2])


GRIDS = {
    "clarke": Grid(
        "Clarke",
        400,
        clarke,
        _CLARKE_LINES,
        ((25, 25), (280, 365), (370, 250), (150, 365), (162, 18), (30, 125), (370, 125), (30, 365), (370, 30)),
    ),
    "parkes": Grid(
        "Parkes",
        550,
        parkes,
        _PARKES_UPPER + _PARKES_LOWER,
        ((500, 520), (320, 520), (510, 330), (180, 520), (510, 190), (82, 520), (510, 60), (22, 520)),
    ),
}
