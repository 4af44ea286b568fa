"""Carb ratios that are known only from the meals that were dosed with them."""

import json

import numpy as np
import pytest

from glucoscope.core.kinds import Kind
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.review import insulin as text
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.readers.export import plain_table, to_csv
from glucoscope.review.insulin.settings import settings
from tests.making import at, record, record_in, rows

DAY = 1440


def meals(*days):
    """Each day is its ratios by the minute."""
    minutes = [DAY * number + minute for number, day in enumerate(days) for minute in day]
    return rows("carb_ratio", minutes, [ratio for day in days for ratio in day.values()], detail="at_meal")


def stated(minute, ratio, detail):
    return rows("carb_ratio", [minute], [ratio], from_min=0, detail=detail)


def settings_of(*parts):
    whole = record(*parts)
    return settings(whole, whole.span)


def changes(result):
    return [(change.after.time, *row) for change in result.changes for row in change.differences.itertuples()]


def known(result):
    return result.table.carb_ratio.fillna(0).to_dict()


def test_a_change_has_its_date_and_hours_and_other_hours_stay_unknown():
    result = settings_of(meals({430: 10, 730: 12}, {490: 10}, {460: 8, 740: 12}, {430: 8}, {490: 8}))
    assert changes(result) == [(at(2 * DAY + 460), 420, 10, 8, 510)]
    assert result.changes[0].before.time == at(DAY + 490)
    assert known(result) == {0: 0, 420: 8, 510: 0, 720: 12, 750: 0}


def test_the_words_say_what_is_not_known():
    result = settings_of(meals({430: 10}, {430: 8}))
    notation = Notation(Unit.MGDL)
    assert text.settings_table(result, notation)[1] == [["00:00", "not known"], ["07:00", "8"], ["07:30", "not known"]]
    assert "hours without a meal they are not known" in text.settings(result).text
    answer = text.setting_change(result.changes[0], notation)
    assert "changed between" in answer.title
    assert answer.text.startswith("From 07:00 to 07:30, 10 became 8. This was seen at meals")


def test_a_ratio_not_seen_since_it_changed_elsewhere_is_unknown():
    assert known(settings_of(meals({430: 10, 730: 10}, {430: 8}))) == {0: 0, 420: 8, 450: 0}


def test_a_period_before_the_first_meal_has_the_first_ratios():
    whole = record(rows("meter", [-5 * DAY], [100]), meals({430: 10}, {430: 8}))
    result = settings(whole, whole.span)
    assert result.seen_later
    assert known(result) == {0: 0, 420: 10, 450: 0}


@pytest.mark.parametrize("seed", range(10))
def test_a_schedule_with_steps_at_any_minute_is_no_change_and_a_planted_one_is_found(seed):
    rng = np.random.default_rng(seed)
    minutes = np.sort(np.ravel(DAY * np.arange(60)[:, None] + rng.normal([480, 750, 1140], 50, (60, 3)).round()))
    ratios = np.array([10, 12, 9])[np.searchsorted([rng.integers(700, 800), rng.integers(1100, 1200)], minutes % DAY)]
    assert not settings_of(rows("carb_ratio", minutes, ratios, detail="at_meal")).changes
    ratios[(minutes > 30 * DAY) & (minutes % DAY < 660)] = 8
    (change,) = settings_of(rows("carb_ratio", minutes, ratios, detail="at_meal")).changes
    assert at(30 * DAY) < change.after.time < at(33 * DAY)
    assert change.differences.until_min.max() <= 660


def test_meals_date_a_change_between_two_uploads_but_a_profile_dates_its_own():
    seen = meals({430: 10}, {430: 10}, {430: 8}, {430: 8})
    uploads = settings_of(stated(0, 10, "snapshot"), seen, stated(4 * DAY, 8, "snapshot"))
    assert changes(uploads) == [(at(2 * DAY + 430), 420, 10, 8, 450)]
    assert known(uploads) == {0: 8}
    profiles = settings_of(stated(0, 10, ""), seen, stated(2 * DAY, 8, ""))
    assert changes(profiles) == [(at(2 * DAY), 0, 10, 8, DAY)]


def test_an_upload_that_meals_have_contradicted_is_not_shown():
    assert known(settings_of(stated(0, 10, "snapshot"), meals({430: 10}, {430: 8}))) == {0: 0, 420: 8, 450: 0}


def carelink(unit):
    header = f"Index,Date,Time,Bolus Volume Delivered (U),BWZ Carb Ratio ({unit}),Sensor Glucose (mg/dL)\n"
    return header + "1,2024/03/18,07:10:00,3,10,\n2,2024/03/19,07:10:00,3,8,\n"


def tidepool(unit):
    wizard = {"type": "wizard", "uploadId": "a", "timezoneOffset": 0, "carbInput": 3, "carbUnits": unit}
    days = {18: 10, 19: 8}
    return json.dumps([wizard | {"time": f"2024-03-{day}T07:10:00Z", "insulinCarbRatio": days[day]} for day in days])


@pytest.mark.parametrize("content", [carelink("g/U"), tidepool("grams")], ids=["CareLink", "Tidepool"])
def test_a_bolus_calculators_ratios_are_read_and_survive_the_plain_table(read, content):
    original = record_in(read(content))
    for whole in (original, record_in(read(to_csv(plain_table(original))))):
        assert changes(settings(whole, whole.span)) == [(at(DAY + 430), 420, 10, 8, 450)]
        assert not whole.schedules(Kind.CARB_RATIO)


@pytest.mark.parametrize("content", [carelink("U/Ex"), tidepool("exchanges")], ids=["CareLink", "Tidepool"])
def test_ratios_in_exchanges_are_not_taken_for_grams(read, content):
    assert record_in(read(content)).events(Kind.CARB_RATIO).empty
