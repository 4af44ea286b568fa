"""A model is fitted once, and what that gives can predict again."""

import secrets
import zlib
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Protocol, Self

import numpy as np

from glucoscope.backtest.estimators.rhythm import Rhythm
from glucoscope.backtest.reasons import FitNote, Reason
from glucoscope.backtest.task import Task, Training
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace

SENSORS = (SensorTrace,)
SENSORS_AND_LOGS = (SensorTrace, FingerstickLog)

_SPARE_COLOURS = ("#0891b2", "#a16207", "#be185d", "#4d7c0f", "#7c3aed")
_SPARE_SYMBOLS = ("hexagram", "bowtie", "hourglass", "triangle-left", "triangle-right", "diamond-tall", "octagon")


class Effect(Enum):
    """What a forecast change can be put down to."""

    MOMENTUM = auto()
    INSULIN = auto()
    CARBS = auto()
    TIME_OF_DAY = auto()


@dataclass(frozen=True)
class Forecast:
    """Arrays are origins × horizons."""

    mgdl: Array
    scale: Array | None = None  # the expected size of the error, up to a factor that the bands learn
    p_low: Array | None = None  # from 0 to 1
    parts: dict[Effect, Array] = field(default_factory=dict)  # in mg/dL; they add up to the forecast change
    rhythm: Rhythm | None = None
    notes: tuple[FitNote, ...] = ()
    has_gaps: bool = False  # it was made elsewhere, and is NaN where none was made
    # Its own bands, in mg/dL. They are scored as given, beside the calibrated ones.
    low80: Array | None = None
    high80: Array | None = None
    low95: Array | None = None
    high95: Array | None = None

    @property
    def edges(self) -> tuple[Array | None, ...]:
        return self.low80, self.high80, self.low95, self.high95

    def require_numbers(self, task: Task) -> None:
        shape = task.ahead_min.shape
        if np.shape(self.mgdl) != shape or not (self.has_gaps or np.isfinite(self.mgdl).all()):
            raise Unavailable(Reason.NOT_NUMBERS)
        has_other_shape = any(np.shape(given) != shape for given in (*self.edges, self.p_low) if given is not None)
        has_one_edge = (self.low80 is None) != (self.high80 is None) or (self.low95 is None) != (self.high95 is None)
        is_no_chance = self.p_low is not None and np.any((self.p_low < 0) | (self.p_low > 1))
        if has_other_shape or has_one_edge or is_no_chance:
            raise Unavailable(Reason.BAD_UNCERTAINTY)


class Fitted(Protocol):
    def predict(self, task: Task, /) -> Forecast: ...


@dataclass(frozen=True)
class Formula:
    """A forecast that has nothing to learn."""

    forecast: Callable[[Task], Forecast]

    def fit(self, _training: Training) -> Self:
        return self

    def predict(self, task: Task) -> Forecast:
        return self.forecast(task)


@dataclass(frozen=True)
class Model:
    """It brings its own look. With no colour or Plotly symbol, it gets spare ones that go by its name."""

    name: str
    label: str
    about: str
    fit: Callable[[Training], Fitted]
    suits: tuple[type[Readings], ...] = SENSORS
    colour: str = ""
    symbol: str = ""
    seconds: float = 2.0  # roughly, for 90 days; it orders the jobs, and decides whether other processes are worth it
    # Someone's own model can change while our code does not, so by default no other object shares its results.
    version: str = field(default_factory=secrets.token_hex, repr=False)
    is_table: bool = False  # its forecasts were made elsewhere, so it cannot be asked again

    @property
    def digest(self) -> str:
        return f"{self.name} {self.version}"

    @property
    def look(self) -> "ModelLook":
        number = zlib.crc32(ascii(self.name).encode())
        colour = self.colour or _SPARE_COLOURS[number % len(_SPARE_COLOURS)]
        symbol = self.symbol or _SPARE_SYMBOLS[number % len(_SPARE_SYMBOLS)]
        return ModelLook(self.label, self.about, colour, symbol)


@dataclass(frozen=True)
class ModelLook:
    label: str
    about: str
    colour: str
    symbol: str
