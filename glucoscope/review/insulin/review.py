"""The insulin of one person over one period. Only site wear needs any glucose."""

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import DAY_TOTAL_KINDS, DOSE_KINDS, GLUCOSE_KINDS, SETTING_KINDS, Kind
from glucoscope.core.rows import is_one_of
from glucoscope.jobs.caching import cached_in_memory
from glucoscope.review.glucose.daily import MONDAY
from glucoscope.review.insulin.meal_timing import MealTiming, meal_timing
from glucoscope.review.insulin.on_board import OnBoard, on_board_through
from glucoscope.review.insulin.pump import (
    BasalProfile,
    RatesBesideTotals,
    Suspensions,
    basal_profile,
    rates_beside_totals,
    suspensions,
)
from glucoscope.review.insulin.settings import Settings, settings
from glucoscope.review.insulin.site_wear import WearDay, by_day_of_wear
from glucoscope.review.insulin.timeline import Timeline, timeline
from glucoscope.review.insulin.totals import DailyInsulin, daily_insulin, summary_of
from glucoscope.review.reasons import Reason
from glucoscope.review.scope import Scope


class InsulinReview(Scope):
    @property
    @cached_in_memory
    def daily(self) -> DailyInsulin:
        return daily_insulin(self.record, self.period, self.part)

    def summary(self) -> dict[str, float | None]:
        if is_one_of(self.record.rows.kind, *GLUCOSE_KINDS).all():
            return summary_of(None)  # as most files of a large cohort, which this keeps quick
        return summary_of(self.daily)

    def require_insulin(self) -> DailyInsulin:
        daily = self.daily
        if daily.by_date.empty:
            raise Unavailable(Reason.NO_WHOLE_DAY)
        if self.has_none_in_period:
            raise Unavailable(Reason.NO_INSULIN, period=self.period)
        return daily

    @property
    @cached_in_memory
    def basal_profile(self) -> BasalProfile:
        return basal_profile(self.record, self.period)

    @property
    @cached_in_memory
    def rates_beside_totals(self) -> RatesBesideTotals:
        return rates_beside_totals(self.record, self.period)

    @property
    @cached_in_memory
    def suspensions(self) -> Suspensions:
        return suspensions(self.record, self.period)

    @property
    @cached_in_memory
    def meal_timing(self) -> MealTiming:
        return meal_timing(self.record, self.period, self.part)

    @property
    @cached_in_memory
    def settings(self) -> Settings:
        return settings(self.record, self.period)

    @property
    @cached_in_memory
    def site_wear(self) -> tuple[WearDay, ...]:
        return by_day_of_wear(self.record, self.require_sensor().readings, self.target)

    @property
    def is_recorded(self) -> bool:
        """Anywhere in the record. If not, the person may take none, and only the Insulin page speaks of it."""
        return self.has_pump or len(self.record.events(*DOSE_KINDS, *DAY_TOTAL_KINDS, *SETTING_KINDS)) > 0

    @property
    def has_none_in_period(self) -> bool:
        """The period has whole days, and no insulin is recorded on any."""
        daily = self.daily
        return not (daily.by_date.empty or daily.parts or daily.incomplete_days)

    @property
    def has_pump(self) -> bool:
        basal = self.record.basal
        return len(basal.start_min) > 0 or len(basal.day_totals) > 0

    @property
    def has_only_totals(self) -> bool:
        """No day of the period has its basal hour by hour."""
        return self.rates_beside_totals.days > 0 and not self.daily.by_date.has_rates.any()

    @property
    def has_settings(self) -> bool:
        return len(self.record.events(*SETTING_KINDS)) > 0

    @property
    def not_recorded(self) -> tuple[Kind, ...]:
        """What the whole record lacks. A pump needs no long-acting insulin, and pens have no settings or sites."""
        record = self.record
        has_basal = self.has_pump
        is_recorded = {
            Kind.BASAL_RATE: has_basal,
            Kind.LONG_ACTING: has_basal or len(record.events(Kind.LONG_ACTING)) > 0,
            Kind.BOLUS: len(record.events(Kind.BOLUS, Kind.INSULIN)) > 0,
            Kind.CARBS: len(record.events(Kind.CARBS)) > 0,
        }
        if has_basal:
            is_recorded[Kind.BASAL_SCHEDULE] = self.has_settings
            is_recorded[Kind.SITE_CHANGE] = len(record.events(Kind.SITE_CHANGE)) > 0
        elif is_recorded[Kind.LONG_ACTING]:
            del is_recorded[Kind.BASAL_RATE]
        return tuple(kind for kind, recorded in is_recorded.items() if not recorded)

    @property
    def on_board(self) -> OnBoard:
        return on_board_through(self.record, self.period)

    @cached_in_memory
    def timeline(self, labels_across: int, first_weekday: int = MONDAY) -> Timeline:
        return timeline(self.record, self.period, labels_across, first_weekday)
