from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from glucoscope.cohort.cohort import Cohort
from glucoscope.cohort.members import Member
from glucoscope.cohort.triage import Group
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import TARGETS, Target
from glucoscope.core.person import Person
from glucoscope.presentation.messages.cohort import triage as words
from glucoscope.review.review import Review
from tests.cohort.people import date, days_of, person
from tests.making import record, rows, trace, wander

NAN = np.nan


def listed(*people, as_of=13, days=7):
    return Cohort.of(people).triage(None if as_of is None else pd.Timestamp(date(as_of)), days)


def only(someone, **options):
    (result,) = listed(someone, **options).results
    return result


def test_everyone_is_in_the_first_group_that_fits_and_the_worst_come_first():
    triage = listed(
        person("fine", days_of(14, (3, 60), (20, 200))),
        person("no goals", days_of(14), target=TARGETS["no-diabetes"]),
        person("gone", days_of(5)),
        person("unworn", days_of(14, (30, NAN))),
        person("falling", days_of(7), days_of(7, (20, 200))),
        person("high", days_of(14, (25, 200))),
        person("very high", days_of(14, (5, 300))),
        person("low", days_of(14, (4, 60), (50, 300))),
        person("lower", days_of(14, (9, 60))),
        person("very low", days_of(14, (1, 50))),
    )
    names = ["very low", "lower", "low", "very high", "high", "falling", "unworn", "gone", "no goals", "fine"]
    assert [result.name for result in triage.results] == names
    assert list(triage.counts) == list(Group)
    assert words.title(triage) == "Of 10 people, 3 had too much time low, and 2 more too much time high"
    assert [words.reason(result) for result in triage.results[4:]] == [
        "High 26.0% of the time; the goal is under 25%.",
        "Time in range fell by 21 points from the period before.",
        "The sensor was worn 68% of the time, too little to say how they are doing.",
        "No readings since 22 Mar 2024.",
        "In range 100% of the time, and past no limit.",
        "In range 76% of the time, and past no limit.",
    ]


def test_all_in_range_on_a_sliver_of_wear_is_not_doing_well():
    assert only(person("A", days_of(13, (96, NAN)), [120] * 6)).priority.group is Group.LITTLE_WEAR


def test_a_change_needs_enough_wear_in_both_periods():
    result = only(person("A", days_of(7, (40, NAN)), days_of(7, (20, 200))))
    assert (result.change, result.priority.group) == (None, Group.MEETING_GOALS)


@pytest.mark.parametrize(
    ("target", "spell", "group"),
    [
        (TARGETS["older"], (2, 60), Group.LOW),
        (TARGETS["older"], (40, 200), Group.MEETING_GOALS),
        (TARGETS["pregnancy"], (30, 150), Group.HIGH),
        (TARGETS["pregnancy"], (10, 65), Group.MEETING_GOALS),
        (TARGETS["gestational"], (30, 150), Group.HIGH),
        (TARGETS["gestational"], (10, 65), Group.NO_GOALS),
        (TARGETS["no-diabetes"], (40, 150), Group.NO_GOALS),
        (TARGETS["no-diabetes"], (10, 65), Group.NO_GOALS),
        (TARGETS["no-diabetes"], (2, 50), Group.VERY_LOW),
        (Target("Custom", 90, 160), (10, 80), Group.LOW),
    ],
)
def test_limits_follow_the_persons_target(target, spell, group):
    assert only(person("A", days_of(14, spell), target=target)).priority.group is group


def test_later_readings_do_not_count_and_the_date_is_by_default_the_last_with_data():
    late_lows = person("A", days_of(14), days_of(3, (20, 50)))
    assert (only(late_lows).priority.group, only(late_lows).last_data) == (Group.MEETING_GOALS, pd.Timestamp(date(13)))
    assert listed(late_lows, person("B", days_of(2)), as_of=None).as_of == pd.Timestamp(date(16))
    assert words.reason(only(late_lows, as_of=-1)) == "No readings by this date."


def test_those_who_cannot_be_judged_stay_in_the_list_with_the_reason():
    log = Person.of(record(rows("meter", [0, 60, 120], [50, 100, NAN], mark=["", "", "low"])))
    assert words.reason(only(log, as_of=1)) == "No sensor readings. Of 3 fingersticks, 2 low."
    mixed = Person.of(trace(wander(2, 1) + 80 * (np.arange(576) % 2)))
    assert "never averaged" in words.reason(only(mixed, as_of=1))

    def damaged():
        raise GlucoscopeError("The file is damaged.")

    (result,) = Cohort([replace(Member.of(log), digest="other", load=damaged)]).triage(None, 7).results
    assert (result.priority.group, words.reason(result)) == (Group.NO_DATA, "The file is damaged.")


@given(seed=st.integers(0, 99), last=st.integers(0, 9), days=st.integers(1, 9))
@settings(max_examples=10)
def test_the_list_agrees_with_the_persons_own_review(seed, last, days):
    values = wander(10, seed, spread=0.45)
    values[np.random.default_rng(seed).random(len(values)) < 0.2] = NAN
    someone = Person.of(trace(values))
    triage = listed(someone, as_of=last, days=days)
    metrics = Review(someone, triage.period).metrics
    expected = [metrics.below_54, metrics.below_70, metrics.in_70_180, metrics.above_250, metrics.wear]
    row = triage.table().iloc[0]
    assert row[["below_54", "below_range", "in_range", "above_250", "wear"]].tolist() == pytest.approx(expected)


def test_a_list_is_summed_up_by_an_attribute():
    people = [person(name, days_of(14, (high, 200))) for name, high in {"a": 0, "b": 48, "c": 24}.items()]
    triage = listed(*people, person("d", days_of(1)))
    groups = triage.by({"a": "X", "b": "X", "d": "Y"})
    assert [(group.value, group.people, group.past_a_limit, group.in_range) for group in groups] == [
        ("X", 2, 1, 75),
        ("Y", 1, 0, None),
        ("", 1, 0, 75),
    ]
    assert triage.table({"b": {"group": "T2D"}}).iloc[0][["group", "group_in_roster"]].tolist() == ["high", "T2D"]


def test_a_limit_is_not_called_a_goal_where_the_target_has_none():
    high = only(person("A", days_of(14, (30, 150)), target=TARGETS["gestational"]))
    assert words.reason(high).endswith("Their target has no goals; over 25% is listed first.")
    both = listed(person("A", days_of(14)), person("B", days_of(14), target=TARGETS["no-diabetes"]))
    assert words.title(both) == "Of 2 people, 2 passed no limit, with enough wear"
