"""One person over one period: every guard and every cached answer."""

from typing import Any

import pandas as pd

from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.person import Note, NoteKind
from glucoscope.core.readings import FingerstickLog
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.changes.before_after import BeforeAfter
from glucoscope.review.findings.results import Findings
from glucoscope.review.findings.rules import findings
from glucoscope.review.glucose.autocorrelation import Autocorrelation, Lags, Pairs, Series, autocorrelation, pairs_at
from glucoscope.review.glucose.daily import MONDAY, Step, by_day, by_step, shares_by_row
from glucoscope.review.glucose.distribution import Distribution, Scale, distribution
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.fingersticks import every_fingerstick, on_days_without_sensor
from glucoscope.review.glucose.lows import Episodes, Lows, episodes_of, lows
from glucoscope.review.glucose.metrics import SUMMARY_KEYS, Metrics
from glucoscope.review.glucose.profile import Days, Profile, profile
from glucoscope.review.glucose.ranges import Shares
from glucoscope.review.glucose.tags import TagComparison, compare_tags
from glucoscope.review.glucose.trends import HourMap, PeriodSummary, hour_map, summaries
from glucoscope.review.insulin.lead_up import LEAD_UP_MIN
from glucoscope.review.insulin.review import InsulinReview
from glucoscope.review.meals.logbook import Logbook, logbook
from glucoscope.review.meals.review import MealReview
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.rates import Rate, RateEstimate, Tally, low_only_by_fingerstick, tally, update
from glucoscope.review.reasons import Reason
from glucoscope.review.results import DayReview
from glucoscope.review.scope import Scope

LEAST_COMPARED_SHARE = 0.25  # of this period's data; with less, the period before says too little
FRESH_MIN = 15

_LEAD_UP = pd.Timedelta(minutes=LEAD_UP_MIN)


class Review(Scope):
    """`Review(person, period=None, part=WHOLE_DAY)`. Where there is no honest answer, it raises Unavailable."""

    def over(self, period: Period) -> "Review":
        return Review(self.person, period, self.part)

    def overlaps(self, period: Period) -> bool:
        return period.start < self.period.end and period.end > self.period.start

    @property
    def last_reading(self) -> pd.Timestamp | None:
        """Of the whole record, by sensor or by meter."""
        latest = [readings.time[-1] for readings in (self.record.sensor, self.record.meter) if len(readings)]
        return pd.Timestamp(max(latest)) if latest else None

    def is_current(self, now: pd.Timestamp) -> bool:
        """Whether the period holds the sensor's latest reading, and that is fresh enough to forecast from."""
        latest = self.record.sensor.time[-1:]
        if not self.period.holds(latest).any():
            return False
        return abs(now - pd.Timestamp(latest[0])) < pd.Timedelta(minutes=FRESH_MIN)

    @property
    def insulin(self) -> InsulinReview:
        return InsulinReview(self.person, self.period, self.part)

    @property
    def meals(self) -> MealReview:
        return MealReview(self.person, self.period, self.part)

    @property
    def inspection(self) -> Inspection:
        return Inspection(self.person, self.period)

    def summary(self) -> dict[str, Any]:
        """The `summary` command's row. Where there can be no glucose figures, `withheld` holds the Unavailable."""
        row: dict[str, Any] = {
            "person": self.person.name,
            "data": "fingersticks" if isinstance(self.counted, FingerstickLog) else "sensor",
            "readings": len(self.readings),
            "days": round(self.period.days),
        }
        insulin = self.insulin.summary()
        try:
            metrics = self.metrics
        except Unavailable as refusal:
            return row | dict.fromkeys(SUMMARY_KEYS) | insulin | {"withheld": refusal}
        return row | {key: metrics.figure(key) for key in SUMMARY_KEYS} | insulin

    @property
    @cached_in_memory
    def shares(self) -> Shares:
        """Against the person's own target."""
        return self.metrics.shares(self.target)

    @property
    @cached_in_memory
    def before(self) -> Metrics | None:
        """The period before, where it has the same kind of readings and enough of them."""
        now = self.metrics
        earlier = self.over(self.period.previous())
        try:
            self.against(earlier)
        except Unavailable:
            return None
        return earlier.metrics if earlier.metrics.weight >= LEAST_COMPARED_SHARE * now.weight else None

    def against(self, other: "Review") -> BeforeAfter:
        """Both must have readings."""
        other.require_readings()
        self.require_readings()
        return BeforeAfter(other, self)

    @property
    @cached_in_memory
    def findings(self) -> Findings:
        """A pattern sets one time of day against the others, so this looks at whole days whatever the part."""
        self.require_readings()
        return findings(self.person, self.period)

    @cached_in_memory
    def episodes(self, side: Side) -> Episodes:
        return episodes_of(self, side)

    @property
    @cached_in_memory
    def lows(self) -> Lows:
        return lows(self, self.episodes(Side.LOW))

    def with_lead_up(self) -> "Review":
        """Begins earlier where it must, to hold the hours before a low reading near its start."""
        both = (self.record.sensor.within(self.period), self.fingersticks)
        low_times = [time for some in both for time in some.time[Side.LOW.out_of_range(some.mgdl, self.target)][:1]]
        starts = [(pd.Timestamp(time) - _LEAD_UP).floor("h") for time in low_times]
        return self.over(Period(min([self.period.start, *starts]), self.period.end))

    @cached_in_memory
    def typical_day(self, days: Days = Days.ALL) -> Profile:
        return profile(self.require_sensor().readings, days)

    @cached_in_memory
    def tally(self, rate: Rate) -> Tally:
        return tally(self.metrics.all_day, rate, self.target)

    def estimate(self, rate: Rate, with_period_before: bool = False) -> RateEstimate:
        self.require_sensor()
        now = self.tally(rate)
        if not now.tries:
            reason = Reason.NO_FULL_NIGHTS if rate is Rate.NIGHT_LOW else Reason.NO_FULL_DAYS
            raise Unavailable(reason, wear=ENOUGH_WEAR)
        log = every_fingerstick(self.record, self.period)
        by_fingerstick = low_only_by_fingerstick(self.metrics.all_day, log, rate, self.target)
        if not with_period_before:
            return RateEstimate(rate, now, None, update(now.hits, now.tries), by_fingerstick)
        earlier = self.over(self.period.previous())
        then = earlier.tally(rate) if earlier.has_sensor else Tally(0, 0)
        prior = update(then.hits, then.tries).posterior
        return RateEstimate(rate, now, then, update(now.hits, now.tries, prior), by_fingerstick)

    @property
    @cached_in_memory
    def fingersticks_alone(self) -> FingerstickLog:
        """Those of the days on which no sensor was worn."""
        return self.part.select(on_days_without_sensor(self.record, self.period))

    @property
    @cached_in_memory
    def logbook(self) -> Logbook:
        if not len(self.fingersticks_alone):
            raise Unavailable(Reason.NO_FINGERSTICKS, period=self.period)
        return logbook(self.record, self.period, self.fingersticks_alone, self.target)

    @property
    @cached_in_memory
    def days(self) -> tuple[DayReview, ...]:
        """Every date that the period touches, whole, with or without readings."""
        dates = pd.date_range(self.period.start.floor("D"), self.period.end.ceil("D"), unit="s")
        whole_days = self.over(Period(dates[0], dates[-1]))
        days = {date: DayReview(date, self.counted.take(slice(0)), None) for date in dates[:-1]}
        if len(whole_days.counted):
            for readings in (whole_days.fingersticks_alone, whole_days.metrics.counted):
                table = by_day(readings, self.target)
                for date, shares in zip(table.index, shares_by_row(table), strict=True):
                    days[date] = DayReview(date, readings.within(Period.day_of(date)), shares)
        return tuple(days.values())

    @cached_in_memory
    def by_step(self, step: Step, first_weekday: int = MONDAY) -> pd.DataFrame:
        return by_step(self.metrics.counted, step, self.target, first_weekday)

    @cached_in_memory
    def summaries(self, step: Step, first_weekday: int = MONDAY) -> tuple[PeriodSummary, ...]:
        low_starts = self.episodes(Side.LOW).table.start
        return summaries(self, step, first_weekday, low_starts, self.insulin.daily.by_date.total)

    @property
    @cached_in_memory
    def hour_map(self) -> HourMap:
        return hour_map(self.require_sensor().readings, self.target)

    @property
    def notes(self) -> list[Note]:
        """The person's own, which touch the period."""
        return [note for note in self.person.notes_of(NoteKind.NOTE) if self.overlaps(note.period)]

    @property
    @cached_in_memory
    def tags(self) -> tuple[TagComparison, ...]:
        comparisons = compare_tags(self.metrics.all_day, self.person)
        if not comparisons:
            raise Unavailable(Reason.NO_TAGS, period=self.period)
        return comparisons

    @cached_in_memory
    def distribution(self, scale: Scale = Scale.RAW) -> Distribution:
        return distribution(self.metrics.readings, scale, self.record.source_unit)

    @property
    def lags(self) -> Lags:
        return Lags.suiting(self.readings)

    @cached_in_memory
    def autocorrelation(self, series: Series = Series.LEVELS) -> Autocorrelation:
        return autocorrelation(self.metrics.readings, series)

    def pairs(self, lag: int, series: Series = Series.LEVELS) -> Pairs:
        return pairs_at(self.metrics.readings, lag, series)
