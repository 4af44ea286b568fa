import numpy as np
import pandas as pd
import pytest

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.review.day_part import NIGHT, DayPart
from glucoscope.review.meals.foods import Naming
from glucoscope.review.meals.mealtimes import MealHours
from tests.making import at, record, rows, trace, wander
from tests.review.making import DAY, NAN, days, review_of
from tests.review.meals.making import breakfasts, food, meals_of

FLAT = [100] * 288


def table_of(*parts, values=FLAT, **more):
    return meals_of(trace(values, *parts), **more).all.table


def test_a_meal_worked_out_by_hand():
    # Up 60 in an hour, then down through the baseline at 90 minutes: a triangle of 90 × 60 / 2.
    values = np.interp(np.arange(0, DAY, 5), [480, 540, 585, 700], [100, 160, 70, 100])
    (meal,) = table_of(food([480], [50], ["toast"]), rows(Kind.BOLUS, [465], [4]), values=values).itertuples()
    assert (meal.label, meal.carbs, meal.bolus, meal.dose_after_min, meal.timing) == ("toast", 50, 4, -15, "before")
    assert (meal.baseline, meal.peak, meal.rise, meal.minutes_to_peak) == (100, 160, 60, 60)
    assert (meal.iauc_2h, meal.glucose_2h) == pytest.approx((2700, 70 + 30 * 15 / 115))
    assert (meal.usable, meal.reason, meal.low_after) == (True, "", False)


@pytest.mark.parametrize("seed", range(6))
def test_every_measure_agrees_with_a_plain_loop(seed):
    random = np.random.default_rng(seed)
    values = wander(4, seed)
    for start in random.integers(0, len(values), 14):
        values[start : start + random.integers(1, 12)] = NAN
    eaten = np.cumsum(random.integers(61, 330, 30))
    table = table_of(food(eaten, [40] * 30), values=values, period=days(0, 9))
    minutes = 5.0 * np.flatnonzero(np.isfinite(values))
    mgdl = values[np.isfinite(values)]
    for meal, start, following in zip(table.itertuples(), eaten, [*eaten[1:], np.inf], strict=True):
        since = minutes - start
        before = mgdl[(since >= -30) & (since <= 0)]
        after = mgdl[(since > 0) & (since <= 180) & (minutes < following)]
        longest_gap = np.diff([0, *since[(since > 0) & (since < 120)], 120]).max()
        assert meal.usable == (len(before) > 0 and longest_gap <= 30 and following - start >= 120)
        assert meal.peak == pytest.approx(after.max() if len(after) else NAN, nan_ok=True)
        if meal.usable:
            grid = np.arange(0, 120.1, 0.25)
            area = np.trapezoid(np.clip(np.interp(grid, since, mgdl) - before.mean(), 0, None), grid)
            assert meal.rise == pytest.approx(after.max() - before.mean())
            assert meal.iauc_2h == pytest.approx(area, rel=0.03, abs=30)
    assert 0 < table.usable.sum() < len(table)


def test_entries_within_an_hour_of_the_first_are_one_meal_whatever_their_size():
    entries = food([480, 520, 540, 541, 900], [5, 30, 10, 8, 0], ["tea", "toast", "tea", "", ""])
    table = table_of(entries, rows(Kind.MEAL, [1100], [NAN], note="soup"))
    assert table.time.tolist() == list(at([480, 541, 1100]))
    assert table.label.tolist() == ["tea, toast", "", "soup"]
    assert table.carbs.tolist() == pytest.approx([45, 8, NAN], nan_ok=True)


def test_a_note_within_a_quarter_of_an_hour_is_the_label():
    typed = (
        Note("a", Period(at(1090), at(1150)), "", "curry"),
        Note("b", days(0, 1), "ill", "a cold all day"),
    )
    notes = rows(Kind.NOTE, [465, 736], [NAN, NAN], note=["porridge", "too late"])
    table = table_of(food([5, 480, 720, 1080], [40] * 4), notes, notes=typed)
    assert table.label.tolist() == ["", "porridge", "", "curry"]


@pytest.mark.parametrize(
    ("missing", "next_meal", "reason"),
    [
        ((450, 485), 900, "no_baseline"),
        ((455, 485), 900, ""),
        ((505, 535), 900, "gap"),
        ((505, 530), 900, ""),
        ((575, 800), 900, ""),
        ((570, 800), 900, "gap"),
        ((0, 0), 599, "another_meal"),
        ((0, 0), 600, ""),
    ],
)
def test_the_edges_of_usable(missing, next_meal, reason):
    values = np.full(288, 100.0)
    values[missing[0] // 5 : missing[1] // 5] = NAN
    meal = table_of(food([480, next_meal], [40, 40]), values=values).iloc[0]
    assert (meal.reason, meal.usable, np.isfinite(meal.iauc_2h)) == (reason, not reason, not reason)


def test_a_periods_edge_neither_cuts_a_meal_nor_hides_the_next():
    eaten = trace(FLAT * 2, food([DAY - 10, DAY + 20, DAY + 70], [30, 20, 40]))
    (first,) = meals_of(eaten, days(0, 1)).all.table.itertuples()
    assert (first.carbs, first.reason) == (50, "another_meal")
    assert meals_of(eaten, days(1, 2)).all.table.carbs.tolist() == [40]


def test_a_dose_counts_for_one_meal_and_an_automatic_one_for_none():
    doses = rows(Kind.BOLUS, [470, 500, 530], [3, 1, 2])
    automatic = rows(Kind.BOLUS, [900], [1], detail="automatic")
    table = table_of(food([480, 550, 900, DAY + 480], [40] * 4), doses, automatic, values=FLAT * 2)
    assert table.bolus.tolist() == pytest.approx([4, 2, NAN, NAN], nan_ok=True)
    assert table.timing.tolist() == ["before", "before", "none", ""]


def test_the_insulin_page_times_the_same_meals():
    eaten = trace(FLAT, food([480, 510, 900, 940, 980], [12, 12, 50, 20, 30]), rows(Kind.BOLUS, [460, 990], [2, 3]))
    timed = review_of(eaten).insulin.meal_timing.meals
    assert list(zip(timed.grams, timed.timing, strict=True)) == [(24, "before"), (70, "none"), (30, "after")]


def test_a_low_counts_if_it_begins_after_the_meal_and_by_the_next():
    values = np.full(288, 100.0)
    for start in (290, 630, 1090):
        values[start // 5 : start // 5 + 5] = 60
    table = table_of(food([300, 480, 630, 900], [15, 50, 15, 50]), values=values)
    assert table.low_after.tolist() == [False, True, False, False]


def test_boluses_stand_in_only_where_no_food_is_recorded():
    both = trace(FLAT * 2, food([480], [40]), rows(Kind.BOLUS, [480, DAY + 480, DAY + 500], [4, 3, 1]))
    assert not meals_of(both).all.from_doses
    meals = meals_of(both, days(1, 2)).all
    assert (meals.from_doses, meals.table.bolus.tolist()) == (True, [4])
    with pytest.raises(Unavailable, match="NO_MEALS"):
        assert meals_of(both, part=NIGHT).all


def test_treated_lows_alone_do_not_keep_boluses_from_standing_in():
    dose = rows(Kind.BOLUS, [480], [4])
    assert meals_of(trace(FLAT, dose, food([900], [15]))).all.from_doses
    for small_meal in (food([480], [15]), food([900], [15], ["eggs"])):
        assert not meals_of(trace(FLAT, dose, small_meal)).all.from_doses


def test_a_diary_with_no_sensor_is_listed_and_has_no_curves():
    meals = meals_of(record(food([480], [40]))).all
    assert meals.table.reason.tolist() == ["no_baseline"]
    with pytest.raises(Unavailable, match="NO_USABLE_MEALS"):
        meals.by_mealtime()
    with pytest.raises(Unavailable, match="NO_USABLE_MEALS"):
        meals.group(np.array([True]))


def test_mealtimes_follow_the_hours_and_what_is_small_is_a_snack():
    meals = meals_of(trace(FLAT, food([60, 480, 630, 900, 1140], [50, 50, 50, 19, 50]))).all
    assert meals.mealtimes().tolist() == ["snack", "breakfast", "lunch", "snack", "dinner"]
    late = MealHours(DayPart(540, 720), DayPart(720, 720), DayPart(1200, 120))
    assert meals.mealtimes(late).tolist() == ["dinner", "snack", "breakfast", "snack", "snack"]


def test_someone_who_eats_few_carbs_still_has_meals():
    meals = meals_of(trace(FLAT, food([480, 720, 900, 1140], [8, 12, 2, 15]))).all
    assert meals.mealtimes().tolist() == ["breakfast", "lunch", "snack", "dinner"]


def test_the_median_stops_where_most_meals_have():
    eaten = trace(FLAT * 3, food([480, 610, DAY + 480, DAY + 610, 2 * DAY + 480], [50, 10, 50, 10, 50]))
    median = meals_of(eaten).all.by_mealtime()["breakfast"].median
    assert np.isfinite(median).tolist() == [minute <= 130 for minute in range(-30, 181, 5)]


def test_foods_by_word_and_by_label():
    labels = ["Toast and 2 eggs", "toast and 2 Eggs", "Egg", "peanut butter on toast", "Peanut butter", "cake", ""]
    meals = meals_of(breakfasts([60, 80, 10, 50, 20, 150, 99], labels))

    def ranked(naming):
        return [(f.name, len(f.meals), f.rise_mgdl, f.least_mgdl, f.most_mgdl) for f in meals.foods(naming)]

    assert ranked(Naming.WORD) == [
        ("Egg", 3, 60, 10, 80),
        ("Toast", 3, 60, 50, 80),
        ("Peanut butter", 2, 35, 20, 50),
        ("Cake", 1, 150, 150, 150),
    ]
    assert ranked(Naming.LABEL)[:2] == [("Toast and 2 eggs", 2, 70, 60, 80), ("cake", 1, 150, 150, 150)]


def test_a_food_eaten_twice_does_not_outrank_one_eaten_often():
    foods = meals_of(breakfasts([200, 10, 40, 50, 60], ["cake", "cake", "rice", "rice", "rice"])).foods()
    assert [(one.name, one.rise_mgdl) for one in foods] == [("Rice", 50), ("Cake", 105)]


def test_words_that_are_a_whole_label_are_named_by_it():
    foods = meals_of(breakfasts([60, 80, 20], ["2 toast and jam, tea", "toast and jam", "tea"])).foods()
    assert [(one.name, one.meals) for one in foods] == [("Toast and jam", (0, 1)), ("Tea", (0, 2))]


def test_words_in_other_scripts_stay_whole_and_unusable_meals_are_not_ranked():
    eaten = trace(FLAT, food([300, 480, 720, 900, 970], [40] * 5, ["रोटी", "米、茶", "米", "cake", "Müsli"]))
    assert {one.name for one in meals_of(eaten).foods()} == {"रोटी", "米", "茶", "Müsli"}


def test_splits_by_size_timing_and_tag():
    doses = rows(Kind.BOLUS, [460, DAY + 485, 2 * DAY + 486, 3 * DAY + 900], [4] * 4)
    run = rows(Kind.EXERCISE, [DAY + 1000], [NAN])
    ill = Note("a", Period(at(2 * DAY + 900), at(3 * DAY + 600)), "ill", "")
    eaten = breakfasts([10, 20, 40, 80], None, doses, run, grams=[29, 30, 60, 61])
    meals = meals_of(eaten, notes=(ill,)).all

    def rises(groups):
        return {key: group.change_mgdl for key, group in groups.items()}

    assert rises(meals.by_size(meals.usable)) == {"small": 10, "medium": 30, "large": 80}
    assert rises(meals.by_timing(meals.usable)) == {"before": 10, "with": 20, "after": 40, "none": 80}
    assert rises(meals.by_tag("ill", meals.usable)) == {True: 60, False: 15}
    assert rises(meals.by_tag("sport", (meals.table.time < pd.Timestamp(at(2 * DAY))).to_numpy())) == {
        True: 20,
        False: 10,
    }
