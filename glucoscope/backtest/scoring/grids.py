"""Clinical error grids. The real value is on the x axis and the forecast on the y axis, both in mg/dL."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from glucoscope.core.arrays import Array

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
# Klonoff 2024, in the same form as Parkes. Its vertices serve for counting too, so that points lie where they count.
_DTS_UPPER: tuple[Line, ...] = (
    ((0, 60), (50, 60), (500, 600)),
    ((0, 86.5), (50, 86.5), (347, 600)),
    ((0, 124), (50, 124), (241, 600)),
    ((0, 179), (50, 179), (167, 600)),
)
_DTS_LOWER: tuple[Line, ...] = (
    ((62.5, 0), (62.5, 50), (600, 480)),
    ((97.5, 0), (97.5, 50), (600, 307)),
    ((153, 0), (153, 50), (600, 197)),
    ((238, 0), (238, 50), (600, 126)),
)


@dataclass(frozen=True)
class Grid:
    name: str
    top_mgdl: int
    zones: Callable[[Array, Array], Array]  # from real values and forecasts: 0 for A to 4 for E
    lines: tuple[Line, ...]
    letter_places: Line
    headline_zones: str  # those whose share it is usual to quote

    @property
    def letters(self) -> list[tuple[str, float, float]]:
        """Each zone's letter, and where to write it."""
        zones = self.zones(*np.array(self.letter_places).T)
        return [(ZONES[zone], *place) for zone, place in zip(zones, self.letter_places, strict=True)]


def clarke(real: Array, forecast: Array) -> Array:
    """Clarke 1987. The rules apply in order, and the first that matches wins."""
    both_low = (real <= 70) & (forecast <= 70)
    within_a_fifth = 5 * np.abs(forecast - real) <= real
    opposite = ((real >= 180) & (forecast <= 70)) | ((real <= 70) & (forecast >= 180))
    far_over = (real >= 70) & (real <= 290) & (forecast >= real + 110)
    far_under = (real >= 130) & (real <= 180) & (forecast <= 1.4 * real - 182)
    undetected = (forecast >= 70) & (forecast <= 180) & ((real >= 240) | (real <= 70))
    rules = {"A": both_low | within_a_fifth, "E": opposite, "C": far_over | far_under, "D": undetected}
    return np.select(list(rules.values()), [ZONES.index(zone) for zone in rules], ZONES.index("B"))


def parkes(real: Array, forecast: Array) -> Array:
    return _borders_crossed(real, forecast, _PARKES_UPPER, _PARKES_LOWER)


def dts(real: Array, forecast: Array) -> Array:
    return _borders_crossed(real, forecast, _DTS_UPPER, _DTS_LOWER)


def _borders_crossed(real: Array, forecast: Array, upper: tuple[Line, ...], lower: tuple[Line, ...]) -> Array:
    """A point exactly on a border takes the safer zone. Each lower border starts with an upright piece."""
    above = sum(forecast > _height(line, real) for line in upper)
    below = sum((real > line[0][0]) & (forecast < _height(line[1:], real)) for line in lower)
    return np.maximum(above, below)


def _height(line: Line, real: Array) -> Array:
    """A line goes on straight beyond its last point."""
    xs, ys = np.array(line).T
    last_slope = (ys[-1] - ys[-2]) / (xs[-1] - xs[-2])
    return np.interp(real, xs, ys) + last_slope * np.maximum(real - xs[-1], 0)


GRIDS = {
    "clarke": Grid(
        name="Clarke",
        top_mgdl=400,
        zones=clarke,
        lines=_CLARKE_LINES,
        letter_places=(
            *((25, 25), (280, 365), (370, 250), (150, 365), (162, 18)),
            *((30, 125), (370, 125), (30, 365), (370, 30)),
        ),
        headline_zones="AB",
    ),
    "parkes": Grid(
        name="Parkes",
        top_mgdl=550,
        zones=parkes,
        lines=_PARKES_UPPER + _PARKES_LOWER,
        letter_places=((500, 520), (320, 520), (510, 330), (180, 520), (510, 190), (82, 520), (510, 60), (22, 520)),
        headline_zones="AB",
    ),
    "dts": Grid(
        name="DTS",
        top_mgdl=600,
        zones=dts,
        lines=_DTS_UPPER + _DTS_LOWER,
        letter_places=(
            *((560, 560), (390, 560), (560, 365), (275, 560), (560, 235)),
            *((190, 560), (560, 150), (70, 560), (560, 55)),
        ),
        headline_zones="A",  # its authors advise against quoting A and B together
    ),
}
