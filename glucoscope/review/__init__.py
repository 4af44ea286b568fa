"""One person over one period, with the types of its answers and the numbers of its rules."""

from glucoscope.analysis.autocorrelation import (
    LOG_LAG_MIN,
    RELATED,
    RHYTHM_DAYS,
    Autocorrelation,
    Pairs,
    Rhythm,
    Series,
)
from glucoscope.analysis.comparison import Difference
from glucoscope.analysis.daily import Step
from glucoscope.analysis.day_part import DAYTIME, NIGHT, WHOLE_DAY, DayPart
from glucoscope.analysis.distribution import SYMMETRIC_SKEWNESS, Distribution, Scale
from glucoscope.analysis.episodes import EPISODE_MIN, EXTENDED_MIN, Side
from glucoscope.analysis.findings.results import (
    BestDay,
    DawnRise,
    Finding,
    Findings,
    RangeChange,
    Rebounds,
    Recurring,
    Rule,
    WeekendShift,
)
from glucoscope.analysis.findings.rules import AT_DAWN, BEFORE_DAWN, DAWN_RISE_MGDL, REBOUND_MIN
from glucoscope.analysis.findings.windows import DAYS_TO_LOOK, WINDOW_H
from glucoscope.analysis.insulin.acting import OnBoard
from glucoscope.analysis.insulin.doses import INSULINS, Intake
from glucoscope.analysis.insulin.lead_up import LEAD_UP_MIN, LONG_ACTING_MIN, RECENT_MIN
from glucoscope.analysis.insulin.meal_timing import DOSE_WITHIN_MIN, WITH_MEAL_MIN, MealTiming, Timing
from glucoscope.analysis.insulin.pump import BasalProfile, BasalSteps, Suspensions
from glucoscope.analysis.insulin.settings import SettingChange, Settings
from glucoscope.analysis.insulin.site_wear import FEWEST_SITES, LONGEST_WEAR_DAYS, WearDay
from glucoscope.analysis.insulin.timeline import EVENT_KINDS, Lane, Timeline
from glucoscope.analysis.insulin.totals import LATE_DOSE_UNTIL_MIN, DailyInsulin
from glucoscope.analysis.logbook import Logbook, Slot, SlotFigures
from glucoscope.analysis.lows import Episode, Episodes, Lows
from glucoscope.analysis.meals import OFFSETS_MIN, PEAK_WITHIN_MIN, SMALLEST_MEAL_G, MealResponse, Meals
from glucoscope.analysis.metrics import SUMMARY_KEYS, FingerstickMetrics, Metrics, SensorMetrics
from glucoscope.analysis.profile import Days, Profile
from glucoscope.analysis.ranges import ABOVE_RANGE, BELOW_RANGE, Band, Goal, Shares
from glucoscope.analysis.rates import GOOD_DAY_PERCENT, Belief, Rate, Tally
from glucoscope.analysis.reasons import Reason
from glucoscope.analysis.tags import DayGroup, TagComparison
from glucoscope.analysis.trends import HourMap, Stage
from glucoscope.review.results import Before, Day, RateEstimate
from glucoscope.review.review import Review

__all__ = [
    "ABOVE_RANGE",
    "AT_DAWN",
    "BEFORE_DAWN",
    "BELOW_RANGE",
    "DAWN_RISE_MGDL",
    "DAYS_TO_LOOK",
    "DAYTIME",
    "DOSE_WITHIN_MIN",
    "EPISODE_MIN",
    "EVENT_KINDS",
    "EXTENDED_MIN",
    "FEWEST_SITES",
    "GOOD_DAY_PERCENT",
    "INSULINS",
    "LATE_DOSE_UNTIL_MIN",
    "LEAD_UP_MIN",
    "LOG_LAG_MIN",
    "LONGEST_WEAR_DAYS",
    "LONG_ACTING_MIN",
    "NIGHT",
    "OFFSETS_MIN",
    "PEAK_WITHIN_MIN",
    "REBOUND_MIN",
    "RECENT_MIN",
    "RELATED",
    "RHYTHM_DAYS",
    "SMALLEST_MEAL_G",
    "SUMMARY_KEYS",
    "SYMMETRIC_SKEWNESS",
    "WHOLE_DAY",
    "WINDOW_H",
    "WITH_MEAL_MIN",
    "Autocorrelation",
    "Band",
    "BasalProfile",
    "BasalSteps",
    "Before",
    "Belief",
    "BestDay",
    "DailyInsulin",
    "DawnRise",
    "Day",
    "DayGroup",
    "DayPart",
    "Days",
    "Difference",
    "Distribution",
    "Episode",
    "Episodes",
    "Finding",
    "Findings",
    "FingerstickMetrics",
    "Goal",
    "HourMap",
    "Intake",
    "Lane",
    "Logbook",
    "Lows",
    "MealResponse",
    "MealTiming",
    "Meals",
    "Metrics",
    "OnBoard",
    "Pairs",
    "Profile",
    "RangeChange",
    "Rate",
    "RateEstimate",
    "Reason",
    "Rebounds",
    "Recurring",
    "Review",
    "Rhythm",
    "Rule",
    "Scale",
    "SensorMetrics",
    "Series",
    "SettingChange",
    "Settings",
    "Shares",
    "Side",
    "Slot",
    "SlotFigures",
    "Stage",
    "Step",
    "Suspensions",
    "TagComparison",
    "Tally",
    "Timeline",
    "Timing",
    "WearDay",
    "WeekendShift",
]
