import json
import re

import numpy as np
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.widgets import words_of
from dashboard.pages.meals import comparing, foods, listing, mealtimes
from dashboard.pages.people.cohort import key_for
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Note
from glucoscope.presentation.figures.meals import MOST_LINES
from tests.making import rows, trace
from tests.review.making import DAY, days, view_of
from tests.review.meals.making import breakfasts, food

CARDS = (mealtimes.after_meals, foods.ranking, comparing.two_foods, comparing.split, listing.meal_list)
DIARY = breakfasts([90, 110, 20, 40, 70], ["Cornflakes", "cornflakes", "eggs", "eggs", "<b>jam</b>"])


def named(figure, name):
    return next(one for one in figure["data"] if one["name"] == name)


def test_the_title_has_the_curves_own_numbers_when_meals_peak_at_different_times():
    # Each peaks at 190, but their median curve is highest at 50 minutes: 100 + 90 × 50 / 60.
    panel = mealtimes.after_meals(view_of(breakfasts([90] * 3, peaks_min=[30, 60, 150])))
    assert panel.title == "After breakfast you go from 100 to 175 mg/dL. 3 of 3 went over 180, and none went low."
    median = named(panel.figure, "Typical (median)")
    assert (median["y"][median["x"].index(0)], max(median["y"])) == (100, 175)
    assert set(named(panel.figure, "Each meal")["customdata"]) == {"2024-03-18", "2024-03-19", "2024-03-20"}


def test_a_fall_is_said_in_the_readers_unit_with_its_lows():
    panel = mealtimes.after_meals(view_of(breakfasts([-46, -46, 0]), unit="mmol"))
    assert panel.title == "After breakfast you go from 5.6 to 3.0 mmol/L. 0 of 3 went over 10.0, and 2 went low."
    assert panel.text == "The typical curve is lowest after 1 h."
    assert set(named(panel.figure, "Went low")["customdata"]) == {"2024-03-18", "2024-03-19"}


def test_a_low_is_not_hidden_by_its_own_treatment():
    view = view_of(breakfasts([40, -50], ["toast", "toast"], food([DAY + 560], [15], ["juice"])))
    panel = mealtimes.after_meals(view_of(view.person.record, mealtime="breakfast"))
    assert panel.title.endswith("0 of 1 went over 180, and none went low.")
    assert "A low also followed 1 meal that is not counted here." in panel.text
    assert "A low also followed 1 meal that" in comparing.two_foods(view).text


def test_the_hours_can_be_set():
    panel = mealtimes.after_meals(view_of(DIARY, breakfast_until="420", lunch_from="450", hour12="1"))
    assert panel.title.startswith("After lunch you go from 100 to 170 mg/dL.")
    assert "lunch 7:30 am–4:00 pm" in panel.words


def test_doses_that_stand_in_are_called_doses():
    view = view_of(trace([100] * 288, rows(Kind.BOLUS, [480], [4])))
    panel = mealtimes.after_meals(view)
    assert panel.title.startswith("After doses at breakfast time you go from 100 to 100 mg/dL.")
    assert "may not be typical. No meals are recorded" in panel.text
    assert listing.meal_list(view).title == "1 of 1 mealtime dose can be measured"
    assert comparing.split(view) is HIDDEN


def test_many_meals_are_not_all_drawn_but_all_count():
    panel = mealtimes.after_meals(view_of(breakfasts([90] * (MOST_LINES + 1)), period="all"))
    assert "101 of 101 went over" in panel.title
    assert len(set(named(panel.figure, "Each meal")["customdata"])) == MOST_LINES
    assert "Only the latest 100 meals get a thin line" in panel.text


def test_each_meal_has_a_row_that_opens_its_day():
    doses = rows(Kind.BOLUS, [460, DAY + 500, DAY + 570], [4, 2.5, 1])
    eaten = breakfasts([60, 90], ["toast", ""], doses, food([DAY + 570], [20]))
    grid = listing.meal_list(view_of(eaten)).grid
    header, snack, interrupted, first = grid.cells
    assert header[1:5] == ["Food", "Carbs", "Dose", "Dose timing"]
    assert first == ["Mon 18 Mar 08:00", "toast", "50 g", "4 U", "20 min before", "100", "160", "130", "No", ""]
    assert (interrupted[4], interrupted[-1]) == ("20 min after", "Another meal within 2 h")
    assert snack[4] == "With the meal"
    assert [(row["go"]["day"], row["usable"]) for row in grid.rows[1:]] == [("2024-03-19", False), ("2024-03-18", True)]
    json.dumps(grid.rows, allow_nan=False)


def test_someone_without_insulin_reads_nothing_of_it():
    view = view_of(DIARY)
    assert listing.meal_list(view).grid.cells[0] == [
        "When",
        "Food",
        "Carbs",
        "At start",
        "Peak",
        "After 2 h",
        "Went low",
    ]
    assert list(comparing.SPLIT_BY.options(view).values()) == ["By size"]
    assert not re.search("dose|insulin|bolus", words_of([card.draw(view) for card in CARDS]), re.I)


def test_foods_are_ranked_with_count_and_spread():
    panel = foods.ranking(view_of(DIARY, foods_by="label"))
    assert panel.title == "“Cornflakes” goes with your largest rise: typically +100 mg/dL"
    assert panel.grid.cells[1:] == [
        ["Cornflakes", "+100", "2", "90 to 110"],
        ["eggs", "+30", "2", "20 to 40"],
        ["<b>jam</b>", "+70", "1", "once only"],
    ]
    assert "corn" not in str([row["go"] for row in panel.grid.rows]).lower()
    assert foods.ranking(view_of(breakfasts([50], ["jam"]))).title == "Each food was eaten once only"
    assert foods.ranking(view_of(breakfasts([50]))).empty


def test_any_two_foods_are_overlaid_and_their_words_stay_text():
    usual = comparing.two_foods(view_of(DIARY))
    assert usual.title == "Cornflakes: from 100 to 200 mg/dL. Eggs: from 100 to 130 mg/dL."
    chosen = comparing.two_foods(view_of(DIARY, foods_by="label", other_food=key_for("<b>jam</b>")))
    assert np.nanmax(named(chosen.figure, "&lt;b&gt;jam&lt;/b&gt;")["y"]) == 170
    assert "<b>jam" not in str(chosen.figure)


@pytest.mark.parametrize(
    ("chosen", "title"),
    [
        ({}, "Over 60 g: from 100 to 190 mg/dL. 30 to 60 g: from 100 to 130 mg/dL."),
        ({"split_meals": key_for("eggs")}, "30 to 60 g: from 100 to 120 mg/dL."),
        ({"split_meals": key_for("soup"), "split_meals_by": "timing"}, "That is not recorded for these meals"),
        (
            {"split_meals": "breakfast", "split_meals_by": "timing"},
            "Dose after the meal: from 100 to 190 mg/dL. Dose before the meal: from 100 to 120 mg/dL.",
        ),
        (
            {"split_meals_by": key_for("ill")},
            "Other days: from 100 to 165 mg/dL. Days tagged “ill”: from 100 to 120 mg/dL.",
        ),
    ],
)
def test_splits(chosen, title):
    doses = rows(Kind.BOLUS, [460, DAY + 500], [4, 4])
    eaten = breakfasts([20, 90, 40], ["eggs", "rice", "soup"], doses, grams=[40, 80, 40])
    assert comparing.split(view_of(eaten, (Note("a", days(0, 1), "ill", ""),), **chosen)).title == title


def test_with_no_meals_one_card_says_why():
    view = view_of(trace([100] * 288))
    assert "No meals are recorded" in str(mealtimes.after_meals.draw(view))
    assert [card(view) for card in CARDS[1:]] == [HIDDEN] * 4


def test_downloads_have_the_commands_columns():
    view = view_of(DIARY)
    assert listing.meal_table(view).rows.rise.tolist() == [90, 110, 20, 40, 70]
    assert foods.foods_download(view).rows.iloc[0].tolist() == ["Cornflakes", 2, 100, 90, 110]


def test_snacks_that_treat_lows_lead_neither_the_page_nor_the_split():
    view = view_of(breakfasts([30, 30, 30, 90, 90, 90], [""] * 6, grams=[50, 50, 50, 10, 10, 10]))
    assert mealtimes.after_meals(view).title.startswith("After breakfast you go from 100 to 130")
    assert "Under 30 g" not in comparing.split(view).words
