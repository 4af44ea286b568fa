"""The little that the list of people needs to know of each, so that it can be drawn without their readings."""

from dataclasses import dataclass

from glucoscope.cohort.daily_totals import DailyTotals, daily_totals
from glucoscope.cohort.outliers import OutlierRow, outlier_row
from glucoscope.core.person import Person


@dataclass(frozen=True)
class PersonStats:
    daily: DailyTotals
    outliers: OutlierRow


def stats_of(person: Person) -> PersonStats:
    return PersonStats(daily_totals(person), outlier_row(person))
