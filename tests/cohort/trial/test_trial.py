import statistics
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from glucoscope.cohort.cohort import Cohort
from glucoscope.cohort.reasons import NoComparison
from glucoscope.cohort.trial.comparison import Analysis, Comparison
from glucoscope.cohort.trial.endpoints import Sufficiency
from glucoscope.cohort.trial.plan import Plan
from glucoscope.cohort.trial.windows import read_windows
from glucoscope.core.errors import Unavailable
from glucoscope.core.limits import TARGETS
from glucoscope.core.period import Stretch
from glucoscope.core.person import Exclusion, Person
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.cohort import tables
from glucoscope.presentation.messages.cohort import trial as words
from tests.cohort.people import date, days_of, person, windows_of
from tests.making import at, record, rows

TWO_DAYS = Sufficiency(days=2)
ADJUSTED = Plan("after", "A", "before")
# Readings a day at 200 mg/dL, before and after.
HIGHS = [(30, 28), (40, 41), (20, 22), (50, 47), (35, 20), (45, 33), (25, 12), (55, 40)]
BEFORE, AFTER = 100 - 100 * np.array(HIGHS).T / 96
AGES = [30, 52, 41, 60, 25, 48, 39, 71]
IS_ACTIVE = np.arange(8) >= 4
PEOPLE = [
    person(f"P{number}", days_of(2, (before, 200)), days_of(2, (after, 200), (number % 3, 60)))
    for number, (before, after) in enumerate(HIGHS)
]
AFTER = AFTER - 100 * (np.arange(8) % 3) / 96


def trial(people, windows, rule=TWO_DAYS):
    cohort = Cohort.of(people)
    return cohort.trial(read_windows(windows, cohort.members).windows, rule)


def one_window(someone, days, rule=TWO_DAYS):
    window = pd.DataFrame([{"person": someone.name, "visit": "a", "start": date(0), "end": date(days - 1)}])
    return trial([someone], window, rule).endpoints().set_index("part")


def in_range(comparison):
    return comparison.table(["in_70_180"], ["all"]).iloc[0]


def least_squares(*columns):
    """The last column's slope and interval, by the normal equations."""
    design = np.column_stack([np.ones(8), *columns]).astype(float)
    inverse = np.linalg.inv(design.T @ design)
    slopes = inverse @ design.T @ AFTER
    free = 8 - design.shape[1]
    error = np.sqrt(np.sum((AFTER - design @ slopes) ** 2) / free * inverse[-1, -1])
    return slopes[-1] + stats.t.ppf(0.975, free) * error * np.array([0, -1, 1])


def test_each_part_has_its_own_wear_and_an_episode_belongs_where_it_starts():
    # Each night: an hour missing, then a low from 05:00 to 07:30 whose first half hour is very low.
    values = days_of(2, (4, np.nan), (16, 120), (2, 50), (8, 60))
    table = one_window(person("A", values, target=TARGETS["pregnancy"]), 2)
    assert table.wear.tolist() == pytest.approx([100 * 23 / 24, 100, 100 * 5 / 6], abs=0.01)
    assert table.below_70.tolist() == pytest.approx([100 * 10 / 92, 100 * 6 / 72, 100 * 4 / 20])
    for kind in ("level_1", "level_2", "extended"):
        assert table[f"low_{kind}_per_week"].tolist() == pytest.approx([7 * 24 / 23, 0, 7 * 24 / 5])
    assert table.sufficient.all()


def test_two_level_2_lows_in_one_low_count_twice():
    table = one_window(person("A", days_of(7, (2, 50), (2, 60), (2, 50))), 7)
    assert table.loc["all", ["low_level_1_per_week", "low_level_2_per_week"]].tolist() == pytest.approx([7, 14])


@pytest.mark.parametrize(
    ("someone", "days", "reason"),
    [
        (person("A", days_of(14)), 14, ""),
        (person("A", days_of(14)), 13, "short_window"),
        (person("A", days_of(14, (29, np.nan))), 14, "little_wear"),
        (person("A", days_of(15, (96, np.nan)), [120]), 14, "no_readings"),
        (person("A", np.resize([100, 200], 96 * 14)), 14, "two_traces"),
        (Person.of(record(rows("meter", [0, 600], [100, 120]))), 14, "no_sensor"),
    ],
)
def test_everyone_keeps_their_rows_with_the_reason(someone, days, reason):
    table = one_window(someone, days, Sufficiency())
    assert (table.reason.tolist(), table.sufficient.tolist()) == ([reason] * 3, [not reason] * 3)


def test_the_difference_is_adjusted_for_baseline_and_covariates():
    sites = list("xyxyxyyx")
    both = trial(PEOPLE, windows_of("AAAABBBB", age=AGES, site=sites))
    interval = ["difference", "low95", "high95"]
    row = in_range(Comparison(both, replace(ADJUSTED, covariates=())))
    assert row[interval].tolist() == pytest.approx(least_squares(BEFORE, IS_ACTIVE))
    assert (row.n, row.follow_up_mean, row.reference_baseline_median) == pytest.approx(
        (4, AFTER[4:].mean(), np.median(BEFORE[:4]))
    )
    expected = least_squares(BEFORE, AGES, np.array(sites) == "y", IS_ACTIVE)
    assert in_range(Comparison(both, ADJUSTED))[interval].tolist() == pytest.approx(expected)


def test_with_one_visit_it_is_a_t_test():
    row = in_range(Comparison(trial(PEOPLE, windows_of("AAAABBBB")), Plan("after", "B")))
    expected = stats.ttest_ind(AFTER[:4], AFTER[4:])
    assert (row.arm, row.p, row.low95) == (
        "A",
        pytest.approx(expected.pvalue),
        pytest.approx(expected.confidence_interval().low),
    )


def test_three_arms_each_stand_against_the_reference():
    comparison = Comparison(trial(PEOPLE, windows_of("BBAACCCC")), Plan("after", "A"))
    table = comparison.table(["in_70_180"], ["all"])
    expected = [AFTER[:2].mean() - AFTER[2:4].mean(), AFTER[4:].mean() - AFTER[2:4].mean()]
    assert (table.arm.tolist(), table.difference.tolist()) == (["B", "C"], pytest.approx(expected))
    assert words.result_title(table) == "Time in range differed clearly from A in 0 of 2 arms"
    text = tables.endpoint_table(comparison, table, Unit.MGDL)
    assert len(text.header) == len(text.rows[0]) == 8


def test_time_low_is_also_resampled_and_an_endpoint_that_never_varies_has_no_interval():
    comparison = Comparison(trial(PEOPLE, windows_of("AAAABBBB")), Plan("after", "A"))
    low, very_low = (row for _, row in comparison.table(["below_70", "below_54"], ["all"]).iterrows())
    lows = 100 * (np.arange(8) % 3) / 96
    generator = np.random.default_rng(5)
    draws = generator.choice(lows[4:], (20_000, 4)).mean(axis=1) - generator.choice(lows[:4], (20_000, 4)).mean(axis=1)
    assert [low.resampled_low95, low.resampled_high95] == pytest.approx(np.percentile(draws, [2.5, 97.5]), abs=0.27)
    assert (very_low.difference, np.isnan(very_low.p)) == (0, True)


def test_goals_and_typical_days():
    comparison = Comparison(trial(PEOPLE, windows_of("AAAABBBB")), ADJUSTED)
    met = comparison.goals().set_index(["goal", "arm"]).met
    assert (met["in_70_180"].tolist(), met["gain_10"].tolist(), met["below_54"].tolist()) == ([2, 2], [0, 4], [4, 4])
    control, active = comparison.typical_days("after")
    assert (control.people, control.median[3], active.median[-3]) == (4, 200, 120)


def test_who_is_left_out_is_named_and_the_other_analyses_bring_them_back():
    unworn = person("P0", days_of(2, (30, 200)), days_of(2, (40, np.nan)))
    highs_hidden = Exclusion("1", "", "", (Stretch(at(2880), at(2880 + 300)),))
    people = [unworn, *PEOPLE[1:7], replace(PEOPLE[7], exclusions=(highs_hidden,)), person("Other", [120])]
    windows = windows_of("AAAABBBB").drop(index=8)  # P4 has no baseline
    comparison = Comparison(trial(people, windows), ADJUSTED)
    assert comparison.left_out[["person", "visit", "reason"]].values.tolist() == [
        ["P0", "after", "little_wear"],
        ["P4", "before", "no_window"],
    ]
    table = comparison.sensitivity(["in_70_180"], ["all"]).set_index("analysis")
    assert words.result_text(comparison, table.head(1)).endswith("Excluded from the windows: 20 readings.")
    assert table.reference_n.tolist() == [3, 3, 4]
    assert table.follow_up_mean[Analysis.WITHOUT_EXCLUSIONS] == pytest.approx(AFTER[5:].mean())
    assert table.follow_up_mean[Analysis.MAIN] > table.follow_up_mean[Analysis.WITHOUT_EXCLUSIONS]
    assert table.agrees.tolist() == [True, True, False]
    assert "depends on the exclusions or the wear rule" in words.sensitivity_title(table.reset_index(), Unit.MGDL)


@pytest.mark.parametrize(
    ("windows", "rule", "reason"),
    [
        (windows_of("AAAABBBB"), Sufficiency(), NoComparison.FEW_LEFT),
        (windows_of("AAAABBBB", site="xxxxyyyy"), TWO_DAYS, NoComparison.NOT_ESTIMABLE),
    ],
)
def test_no_difference_is_given_where_none_can_be_had(windows, rule, reason):
    comparison = Comparison(trial(PEOPLE, windows, rule), ADJUSTED)
    assert np.isnan(in_range(comparison).difference)
    with pytest.raises(Unavailable) as raised:
        comparison.require_answer()
    assert raised.value.reason is reason


def test_each_arm_is_described_by_its_sample_sd_and_quartiles():
    row = in_range(Comparison(trial(PEOPLE, windows_of("AAAABBBB")), ADJUSTED))
    active = AFTER[4:].tolist()
    assert row.follow_up_sd == pytest.approx(statistics.stdev(active))
    quartiles = statistics.quantiles(active, method="inclusive")
    assert [row.follow_up_q1, row.follow_up_median, row.follow_up_q3] == pytest.approx(quartiles)
