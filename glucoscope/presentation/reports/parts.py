"""What each of the report's further pages shows. A function that raises Unavailable leaves its reason on the page."""

from collections.abc import Callable

from glucoscope.core.language.dates import first_weekday
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.amounts import insulin_unit
from glucoscope.presentation.messages.review import insulin as insulin_text
from glucoscope.presentation.messages.review import lows as lows_text
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.presentation.reports import drawings
from glucoscope.presentation.reports.before_after import before_and_after
from glucoscope.presentation.reports.content import Content, or_its_reason
from glucoscope.presentation.reports.meals import meals_content
from glucoscope.presentation.reports.nights_after import nights_after_sections
from glucoscope.presentation.reports.options import ReportOptions, ReportPart
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.insulin.doses import INSULINS
from glucoscope.review.insulin.meal_timing import Timing
from glucoscope.review.review import Review

MOST_DAYS = 92
MOST_LOWS = 200
MOST_CHANGES = 20

_DOSE_TITLES = {
    Step.DAY: N_("Insulin ({unit} a day), by day"),
    Step.WEEK: N_("Insulin ({unit} a day), by week"),
    Step.MONTH: N_("Insulin ({unit} a day), by month"),
    Step.QUARTER: N_("Insulin ({unit} a day), by quarter"),
    Step.YEAR: N_("Insulin ({unit} a day), by year"),
}


def content_of(part: ReportPart, review: Review, look: Look, options: ReportOptions) -> Content:
    makers: dict[ReportPart, Callable[[], Content]] = {
        ReportPart.MEALS: lambda: meals_content(review, look, options.meal_hours),
        ReportPart.INSULIN: lambda: _insulin(review, look),
        ReportPart.DAYS: lambda: _days(review, look),
        ReportPart.LOWS: lambda: _lows(review, look),
        ReportPart.SETTINGS: lambda: _settings(review, look),
        ReportPart.COMPARISON: lambda: before_and_after(review, look, options.compared_with),
    }
    return or_its_reason(makers[part])


def _insulin(review: Review, look: Look) -> Content:
    insulin = review.insulin
    daily = insulin.require_insulin()

    def basal() -> Content:
        profile = insulin.basal_profile
        return {
            "answer": insulin_text.basal(profile, daily, look.notation),
            "chart": drawings.basal_chart(profile, look),
            "suspensions": insulin_text.suspensions(insulin.suspensions),
            "causes_header": insulin_text.suspension_header(),
            "causes": insulin_text.suspension_rows(insulin.suspensions),
        }

    def meals() -> Content:
        timing = insulin.meal_timing
        return {
            "answer": insulin_text.meal_timing(timing),
            "header": insulin_text.timing_header(),
            "rows": [insulin_text.timing_row(timing, when) for when in Timing],
        }

    step = drawings.dose_step(review.period)
    drawn = daily.averaged(step, first_weekday())
    return {
        "answer": insulin_text.daily_dose(daily),
        "amounts": [*insulin_text.amounts(daily), *insulin_text.pump_amounts(daily)],
        "terms": insulin_text.terms(),
        "chart": drawings.dose_chart(daily, review.period),
        "chart_title": _(_DOSE_TITLES[step], unit=insulin_unit()),
        "keys": {intake: insulin_text.intake_name(intake, daily) for intake in INSULINS if drawn[intake].any()},
        "basal": or_its_reason(basal),
        "meals": or_its_reason(meals),
    }


def _days(review: Review, look: Look) -> Content:
    days = review.days
    shown = days[-MOST_DAYS:]
    return {
        "strips": drawings.day_strips(review, shown, look),
        "hours": drawings.hour_ticks(look),
        "left_out": len(days) - len(shown),
    }


def _lows(review: Review, look: Look) -> Content:
    episodes = review.episodes(Side.LOW)
    listed = episodes.latest(MOST_LOWS)
    rows = [
        {
            "when": look.notation.moment(low.start),
            "depth": lows_text.depth(low, look.notation),
            "insulin": lows_text.insulin_before(low),
            "carbs": lows_text.cells(low)["meal"],
            "exercise": lows_text.cells(low)["exercise_ago_min"],
        }
        for low in listed
    ]
    return {
        "answer": lows_text.summary(review, look.notation),
        "rows": rows,
        "left_out": len(episodes) - len(listed),
        "has_exercise": any(map(lows_text.exercise_before, listed)),
        "nights": nights_after_sections(review, look),
    }


def _settings(review: Review, look: Look) -> Content:
    settings = review.insulin.settings
    header, rows = insulin_text.settings_table(settings, look.notation)
    changes = [insulin_text.setting_change(change, look.notation) for change in settings.changes[:MOST_CHANGES]]
    return {
        "answer": insulin_text.settings(settings),
        "header": header,
        "rows": rows,
        "terms": insulin_text.setting_terms(settings),
        "changes": changes,
    }
