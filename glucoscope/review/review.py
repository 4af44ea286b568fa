"""One person over one period: every guard and every cached answer."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from glucoscope.analysis.autocorrelation import Autocorrelation, Lags, Series, autocorrelation
from glucoscope.analysis.day_part import WHOLE_DAY, DayPart
from glucoscope.analysis.metrics import SUMMARY_KEYS, Metrics
from glucoscope.analysis.reasons import Reason
from glucoscope.model.caching import Cache, remembered
from glucoscope.model.errors import GlucoscopeError, Unavailable
from glucoscope.model.period import Period
from glucoscope.model.person import Person
from glucoscope.model.readings import FingerstickLog, Readings
from glucoscope.model.record import Record


@dataclass(frozen=True, init=False)
class Review:
    person: Person
    period: Period
    part: DayPart

    def __init__(self, person: Person, period: Period | None = None, part: DayPart = WHOLE_DAY) -> None:
        object.__setattr__(self, "person", person)
        object.__setattr__(self, "period", period or person.original.span)
        object.__setattr__(self, "part", part)

    @property
    def cache(self) -> Cache:
        return self.person.cache

    @property
    def record(self) -> Record:
        return self.person.record

    def over(self, period: Period) -> "Review":
        return Review(self.person, period, self.part)

    @cached_property
    def readings(self) -> Readings:
        return self.part.select(self.record.glucose_in(self.period))

    @property
    @remembered
    def metrics(self) -> Metrics:
        if not len(self.readings):
            raise Unavailable(Reason.NO_READINGS, period=self.period)
        return Metrics.of(self.record, self.period)

    @remembered
    def autocorrelation(self, series: Series = Series.LEVELS) -> Autocorrelation:
        lags = Lags.suiting(self.readings, isinstance(self.readings, FingerstickLog))
        return autocorrelation(self.readings, lags, series)

    def summary(self) -> dict[str, Any]:
        data = "fingersticks" if isinstance(self.readings, FingerstickLog) else "sensor"
        row = {"person": self.person.name, "data": data, "readings": len(self.readings)}
        try:
            metrics = self.metrics
        except GlucoscopeError as refusal:
            return row | dict.fromkeys(SUMMARY_KEYS) | {"withheld": refusal}
        return row | {"days": round(self.period.days)} | {key: getattr(metrics, key) for key in SUMMARY_KEYS}
