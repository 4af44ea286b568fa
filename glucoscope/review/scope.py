"""Whom, when and which hours an answer is about."""

from dataclasses import dataclass
from functools import cached_property

from glucoscope.core.cache import Cache
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import Target
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.core.readings import FingerstickLog, Readings, SensorTrace
from glucoscope.core.record import Record
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.fingersticks import counted_readings, every_fingerstick, with_values
from glucoscope.review.glucose.metrics import Metrics, SensorMetrics
from glucoscope.review.reasons import Reason


@dataclass(frozen=True, init=False)
class Scope:
    person: Person
    period: Period
    part: DayPart

    def __init__(self, person: Person, period: Period | None = None, part: DayPart = WHOLE_DAY) -> None:
        """With no period, it is the whole record."""
        object.__setattr__(self, "person", person)
        object.__setattr__(self, "period", period or person.original.span)
        object.__setattr__(self, "part", part)

    @property
    def cache(self) -> Cache:
        return self.person.cache

    @property
    def record(self) -> Record:
        return self.person.record

    @property
    def target(self) -> Target:
        return self.person.target

    @cached_property
    def counted(self) -> Readings:
        """The sensor's readings or, where the period has none, every fingerstick. Nothing guards them."""
        return self.part.select(counted_readings(self.record, self.period))

    @cached_property
    def readings(self) -> Readings:
        """The same without a meter's Lo and Hi."""
        return with_values(self.counted)

    @property
    def has_sensor(self) -> bool:
        return isinstance(self.counted, SensorTrace) and len(self.counted) > 0

    @property
    def metrics(self) -> Metrics:
        """Refused where there is no reading, or where two traces are mixed. Every statistic starts from here."""
        return _metrics(Scope(self.person, self.period, self.part))

    @property
    def fingersticks(self) -> FingerstickLog:
        """Every test, with Lo and Hi as minus and plus infinity."""
        return self.part.select(every_fingerstick(self.record, self.period))

    def require_readings(self) -> Metrics:
        return self.metrics

    def require_sensor(self) -> SensorMetrics:
        metrics = self.metrics
        if not isinstance(metrics, SensorMetrics):
            raise Unavailable(Reason.NEEDS_SENSOR, period=self.period)
        return metrics


@cached_in_memory
def _metrics(scope: Scope) -> Metrics:
    return Metrics.of(scope.record, scope.period, scope.part)
