import numpy as np
import pytest

from glucoscope.core.kinds import Kind, Mark
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review import findings as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.presentation.reports.visit import report_document, report_text
from glucoscope.review.findings.results import Pattern
from tests.making import record, rows, trace, wander
from tests.review.making import DAY, NAN, calm, days, review_of

ALL_CLEAR = "No pattern stands out"
CANNOT_TELL = "Too little data to tell whether there is a pattern"


def said_of(review):
    return {finding.rule: text.describe(finding, review, Notation()) for finding in review.findings.patterns}


def of_days(glucose, last=None):
    return review_of(trace(np.ravel(glucose)), days(len(glucose) - (last or len(glucose)), len(glucose)))


def log_of(values_by_hour):
    """For each hour of the day, a value a day."""
    parts = [
        rows(Kind.METER, 60 * hour + DAY * np.arange(len(values)), values) for hour, values in values_by_hour.items()
    ]
    return record(*parts)


def test_patternless_data_stay_quiet_whether_worn_all_day_or_half_of_it():
    with_findings = 0
    for seed in range(60):
        glucose = wander(28, seed, spread=0.35).reshape(28, 288)
        if seed % 2:
            glucose[:, 144:] = NAN
        with_findings += bool(of_days(glucose, 14).findings.patterns)
    assert with_findings <= 5  # six rules, each allowed one false finding in a hundred


def test_recurring_lows_come_first_with_their_days():
    glucose = calm(14)
    glucose[:9, 48:84] = 60
    glucose[:, 240:276] = 220
    review = of_days(glucose)
    first, *rest = said_of(review).values()
    assert first.title == "Lows keep coming between 04:00 and 07:00"
    assert first.text.startswith("On 9 of 14 days. 64% of that time is low")
    assert [str(day) for day in review.findings.patterns[0].days[[0, -1]]] == ["2024-03-18", "2024-03-26"]
    assert "Highs keep coming between 20:00 and 23:00" in [answer.title for answer in rest]
    assert len(rest) <= 3


def test_a_low_every_night_is_found_at_half_wear():
    glucose = calm(14)
    glucose[:, 36:72] = 62
    glucose[:, 150:] = NAN
    review = of_days(glucose)
    assert said_of(review)[Pattern.RECURRING_LOWS].text.startswith("On 14 of 14 days. 100% of that time is low")
    for document in (report_document(review, Look()), report_text(review, Look())):
        assert "Lows keep coming between 03:00 and 06:00" in document


def test_earlier_weeks_vouch_for_lows_that_go_on():
    glucose = calm(60)
    glucose[::5, 24:48] = 60
    assert "since Mon 18 Mar, 2 of them in this period" in said_of(of_days(glucose, 14))[Pattern.RECURRING_LOWS].text
    glucose[55, 24:48] = 100
    assert Pattern.RECURRING_LOWS not in said_of(of_days(glucose, 14))


def test_an_all_clear_names_what_was_looked_for_and_what_could_not_be():
    answer = text.silence(of_days(calm(7)).findings)
    assert answer.title == ALL_CLEAR
    sought = "lows at the same time of day, highs at the same time of day and a rise in the early morning"
    assert f"not seen more than by chance: {sought}." in answer.text
    assert "these: highs after lows, a change from the period before and a difference at weekends." in answer.text


@pytest.mark.parametrize(("day_count", "unworn", "thin_hours"), [(4, slice(0), 24), (14, slice(0, 72), 6)])
def test_there_is_no_all_clear_for_hours_that_were_hardly_seen(day_count, unworn, thin_hours):
    glucose = calm(day_count)
    glucose[:, unworn] = NAN
    review = of_days(glucose)
    answer = text.silence(review.findings)
    assert answer.title == CANNOT_TELL
    assert f"for {thin_hours} of the 24 hours" in answer.text
    assert ALL_CLEAR not in report_document(review, Look()) + report_text(review, Look())


def test_night_lows_are_found_in_a_fingerstick_log():
    night = [60, 100, 100] * 10
    review = review_of(log_of({2: night, 8: [100] * 30, 13: [100] * 29 + [60], 19: [100] * 30}))
    answer = said_of(review)[Pattern.LOW_FINGERSTICKS]
    assert answer.title == "Fingersticks are low more often at night"
    assert answer.text == (
        "On 10 of 30 nights with a test. 33% of those readings are low, compared with 1% at other times."
    )


def test_a_meters_hi_counts_towards_highs_at_a_time_of_day():
    mornings = rows(Kind.METER, 480 + DAY * np.arange(10), [NAN] * 10, mark=Mark.HIGH)
    evenings = rows(Kind.METER, 1140 + DAY * np.arange(10), [120] * 10)
    answer = said_of(review_of(record(mornings, evenings)))[Pattern.HIGH_FINGERSTICKS]
    assert answer.title == "Fingersticks are high more often around breakfast"


def test_one_low_tested_again_and_again_is_no_pattern():
    retests = rows(Kind.METER, 120 + 10 * np.arange(9), [55] * 9)
    others = log_of({2: [100] * 20, 8: [100] * 20, 19: [100] * 20}).rows.drop(
        columns=["elapsed_min", "clock", "counted"]
    )
    assert not review_of(record(retests, others)).findings.found


def test_a_quiet_log_says_which_times_it_cannot_speak_for():
    answer = text.silence(review_of(log_of({8: [100] * 14, 19: [110] * 14})).findings)
    assert answer.title == "No time of day stands out among these fingersticks"
    assert "Fewer than 5 days have fingersticks at night, around lunch and at bedtime" in answer.text
    assert text.silence(review_of(log_of({8: [100, 60] * 7})).findings).title == CANNOT_TELL


def test_rebounds_after_lows():
    glucose = calm(14)
    for day, start in enumerate(range(10, 250, 30)):
        glucose[day, start : start + 6] = 60
        glucose[day, start + 14 : start + 22] = 230
    assert said_of(of_days(glucose))[Pattern.REBOUNDS].text.startswith("After 8 of 8 lows")


def test_a_rise_at_dawn_but_not_after_an_early_breakfast():
    glucose = calm(14) + np.interp(np.arange(288), [45, 70, 90, 200], [0, 35, 35, 0])
    assert "from about 03:00 to 06:00" in said_of(of_days(glucose))[Pattern.DAWN].text
    breakfasts = rows(Kind.CARBS, 270 + DAY * np.arange(14), [40] * 14)
    assert Pattern.DAWN in review_of(trace(glucose.ravel(), breakfasts)).findings.untold


@pytest.mark.parametrize(("shift", "word"), [(30, "higher"), (-25, "lower")])
def test_weekends(shift, word):
    glucose = calm(28)
    glucose[np.arange(28) % 7 >= 5] += shift
    assert said_of(of_days(glucose))[Pattern.WEEKENDS].title == f"Glucose is {word} at weekends"


def test_a_better_fortnight_and_its_best_day():
    glucose = wander(28, 3, 150, 0.15).reshape(28, 288)
    glucose[:14] += 60
    glucose[14:, :3] = 190
    glucose[20] = 120
    said = said_of(of_days(glucose, 14))
    assert said[Pattern.CHANGE].title == "More time in range than in the period before"
    assert said[Pattern.BEST_DAY].title == "The best day was Sun 7 Apr"
    assert said_of(of_days(glucose[::-1], 14))[Pattern.CHANGE].title == "Less time in range than in the period before"


def test_a_day_that_was_very_low_is_not_the_best():
    glucose = np.full((28, 288), 120.0)
    glucose[:14, 100:] = 220
    glucose[14:, 100:130] = 200
    glucose[20, 100:110] = 120
    glucose[21] = 120
    glucose[21, 50] = 50
    assert said_of(of_days(glucose, 14))[Pattern.BEST_DAY].title == "The best day was Sun 7 Apr"


@pytest.mark.parametrize(("values", "word"), [([200] * 7 + [100] * 7, "More"), ([100] * 7 + [200] * 7, "Fewer")])
def test_a_logs_change_is_in_readings(values, word):
    review = review_of(log_of({8: values}), days(7, 14))
    assert said_of(review)[Pattern.CHANGE].title == f"{word} readings in range than in the period before"
