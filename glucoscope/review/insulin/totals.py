"""Insulin and carbohydrate a day."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from glucoscope.core.arrays import MINUTE, Array
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import COMPLETE_DAY_SHARE
from glucoscope.core.period import Period
from glucoscope.core.record import Record
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.daily import MONDAY, Step
from glucoscope.review.glucose.ranges import whole_percents
from glucoscope.review.insulin.doses import ENTERED, INSULINS, Intake, entries_of

# A bedtime dose strays across midnight, which would give one date two and the next none.
LATE_DOSE_UNTIL_MIN = 240

_MEALTIME = [Intake.BOLUS, Intake.AUTOMATIC, Intake.UNTYPED]


@dataclass(frozen=True)
class DailyInsulin:
    """Averages a day. Whatever the files do not record is left out or None, never zero."""

    by_date: pd.DataFrame  # see `amounts_by_date`
    days: int  # behind the insulin figures
    parts: dict[Intake, float]
    total: float | None  # without complete days, the parts are over the days that have a dose
    carbs: float | None
    carb_days: int
    suspended_min: float | None
    automated_share: float | None
    total_only_days: int  # on which the file gives the basal as one sum
    disputed_days: int  # on which the pump's own total differs from the sum of its rows
    site_changes: int | None

    @property
    def percent_of_total(self) -> dict[Intake, int]:
        if not self.total:
            return {}
        percents = [100 * units / self.total for units in self.parts.values()]
        return dict(zip(self.parts, whole_percents(percents), strict=True))

    @property
    def incomplete_days(self) -> int:
        """Those that have some insulin, and are left out of the total."""
        by_date = self.by_date
        return int((~by_date.complete & (by_date.has_dose | (by_date.basal_known_min > 0))).sum())

    def averaged(self, step: Step, first_weekday: int = MONDAY) -> pd.DataFrame:
        """Each part a day, by the first date of each step. A step with complete days is made of those alone."""
        by_date = self.by_date.assign(basal=self.by_date[Intake.BASAL].fillna(self.by_date.known_basal))
        by_date = by_date[by_date.has_dose | (by_date[Intake.BASAL] > 0)]
        dates = by_date.index.to_numpy("datetime64[D]")
        by_date = by_date.assign(start=step.start_of(dates, first_weekday=first_weekday))
        counts = by_date.complete == by_date.groupby("start").complete.transform("any")
        return by_date[counts].groupby("start")[[*INSULINS, "complete"]].mean().astype({"complete": bool})


def summary_of(daily: DailyInsulin | None) -> dict[str, float | None]:
    """The `summary` command's columns, which are all empty for None."""
    return {
        "total_per_day": daily.total if daily else None,
        **{f"{intake}_per_day": daily.parts.get(intake) if daily else None for intake in INSULINS},
        "insulin_days": daily.days if daily and daily.days else None,
        "suspended_min_per_day": daily.suspended_min if daily else None,
        "automated_share": daily.automated_share if daily else None,
        "site_changes": daily.site_changes if daily else None,
    }


def daily_insulin(record: Record, period: Period, part: DayPart = WHOLE_DAY) -> DailyInsulin:
    """Over the dates that lie wholly in the period."""
    dates = pd.date_range(period.start.ceil("D"), period.end.floor("D"), unit="s")[:-1]
    by_date = amounts_by_date(record, dates, part)
    complete = by_date[by_date.complete]
    if len(complete):
        counted = complete
        insulins = [intake for intake in INSULINS if _is_recorded(intake, by_date, complete)]
    else:
        counted = by_date[by_date.has_dose]
        insulins = [intake for intake in INSULINS if intake is not Intake.BASAL and counted[intake].any()]
    with_rates = complete[complete.has_rates]
    with_carbs = by_date[Intake.CARBS][by_date[Intake.CARBS] > 0]

    suspended_min = automated_share = None
    on_pump = complete[complete[Intake.BASAL].notna()]
    if len(on_pump) and record.basal.suspended.any():
        suspended_min = float(on_pump.suspended_min.mean())
    if with_rates.basal_known_min.any() and record.basal.automated.any():
        automated_share = float(100 * with_rates.automated_min.sum() / with_rates.basal_known_min.sum())
    return DailyInsulin(
        by_date=by_date,
        days=len(counted),
        parts={intake: float(counted[intake].fillna(0).mean()) for intake in insulins},
        total=float(complete.total.mean()) if len(complete) else None,
        carbs=float(with_carbs.mean()) if len(with_carbs) else None,
        carb_days=len(with_carbs),
        suspended_min=suspended_min,
        automated_share=automated_share,
        total_only_days=int((complete[Intake.BASAL].notna() & ~complete.has_rates).sum()),
        disputed_days=int(dates.isin(record.basal.differences.index).sum()),
        site_changes=_site_changes(record, period),
    )


def amounts_by_date(record: Record, dates: pd.DatetimeIndex, part: DayPart = WHOLE_DAY) -> pd.DataFrame:
    """A column for each Intake, the pump's minutes, and the `total` of each `complete` day.

    A pump's day is complete when its basal is known for 90% of it, or as a total. A day on pens is complete when it
    has a long-acting dose and, for someone who records any, a mealtime dose.
    """
    whole_days = _measured(record, dates, WHOLE_DAY)
    columns = whole_days if part == WHOLE_DAY else _measured(record, dates, part)

    has_rates = whole_days["basal_known_min"] >= COMPLETE_DAY_SHARE * whole_days["length_min"]
    basal = np.where(has_rates, columns[Intake.BASAL], np.nan)
    if part == WHOLE_DAY and len(record.basal.day_totals):
        day_totals = record.basal.day_totals.reindex(dates).to_numpy(float)
        basal = np.where(np.isnan(day_totals), basal, day_totals)

    has_mealtime_dose = np.any([whole_days[intake] for intake in _MEALTIME], axis=0)
    has_long_acting = whole_days[Intake.LONG_ACTING] > 0
    is_pen_day = has_long_acting & (whole_days["basal_known_min"] == 0)
    if len(entries_of(record, *_MEALTIME)):
        is_pen_day &= has_mealtime_dose
    complete = ~np.isnan(basal) | is_pen_day

    columns = columns | {
        "known_basal": columns[Intake.BASAL],
        Intake.BASAL.value: basal,
        "has_rates": has_rates,
        "has_dose": has_mealtime_dose | has_long_acting,
        "complete": complete,
    }
    total = np.nansum([columns[intake] for intake in INSULINS], axis=0)
    return pd.DataFrame(columns | {"total": np.where(complete, total, np.nan)}, index=dates)


def _measured(record: Record, dates: pd.DatetimeIndex, part: DayPart) -> dict[str, Array]:
    def edges_min(minute: int) -> Array:
        return record.clock.elapsed_at(dates.to_numpy() + minute * MINUTE)

    spans = [(edges_min(start), edges_min(end)) for start, end in part.spans]

    def taken(intake: Intake) -> Array:
        entries = entries_of(record, intake)
        is_late = intake is Intake.LONG_ACTING and part == WHOLE_DAY
        delay_min = LATE_DOSE_UNTIL_MIN if is_late else 0
        return np.sum([entries.amount_between(start + delay_min, end + delay_min) for start, end in spans], axis=0)

    def growth(running_total: Callable[[Array], Array]) -> Array:
        return np.sum([running_total(end) - running_total(start) for start, end in spans], axis=0).round(6)

    return {intake.value: taken(intake) for intake in ENTERED} | {
        Intake.BASAL.value: growth(record.basal.units_by),
        "basal_known_min": growth(record.basal.known_min_by),
        "automated_min": growth(record.basal.automated_min_by),
        "suspended_min": growth(record.basal.suspended_min_by),
        "length_min": growth(np.asarray),
    }


def _is_recorded(intake: Intake, by_date: pd.DataFrame, complete: pd.DataFrame) -> bool:
    """None on the complete days is a true zero if other days of the period show that the files hold this kind."""
    if intake is Intake.BASAL:
        return bool(complete[intake].notna().any())
    return bool(by_date[intake].any())


def _site_changes(record: Record, period: Period) -> int | None:
    times = record.events(Kind.SITE_CHANGE).time.to_numpy()
    return int(period.holds(times).sum()) if len(times) else None
