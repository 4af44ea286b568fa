import numpy as np
import pytest

from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.quality.cautions import disclosure, doubt, receipt_cautions
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import FlagReason, NoInspection
from tests.making import at, record, rows, trace
from tests.review.quality.traces import SMOOTH_DIP, day, excluding, inspect, with_a_repeated_hour


def without_flags(person, reason, row=None):
    proposal, _ = Inspection(person).excluding_flags(reason, row)
    return excluding(person, proposal)


def without_period(person, start, end, which_pass=0):
    return excluding(person, Inspection(person, Period(at(start), at(end))).excluding_period(which_pass))


def gone(person):
    """The numbers of the five-minute readings that were taken out."""
    minutes = np.setdiff1d(person.original.sensor.elapsed_min, person.record.sensor.elapsed_min)
    return (minutes // 5).tolist()


def refusal(act):
    with pytest.raises(Unavailable) as raised:
        act()
    return raised.value.reason


def test_an_implausible_dose_is_doubted_until_it_is_excluded():
    log = record(rows("meter", [0, 2900], [100, 120]), rows("bolus", range(0, 3000, 100), [6] * 29 + [163]))
    person = Person.of(log)
    assert doubt(person) == "The totals include 1 entry that may be a mistake: 163 U on Wed 20 Mar."
    assert doubt(person, Period(at(0), at(1440))) == ""
    assert [caution.text for caution in receipt_cautions(log)] == [doubt(person)]
    person = without_flags(person, FlagReason.IMPLAUSIBLE_DOSE)
    assert (doubt(person), disclosure(person)) == ("", "Excluded from these figures: 1 dose or other entry.")
    assert (person.record.events("bolus").value.max(), len(person.record.meter)) == (6, 2)
    assert Inspection(person).flags().excluded.tolist() == [True]


def test_only_the_largest_of_many_doubted_entries_are_named():
    doses = record(rows("bolus", range(100), [6] * 96 + [100, 130, 120, 110]))
    assert doubt(Person.of(doses)) == (
        "The totals include 4 entries that may be mistakes: "
        "130 U on Mon 18 Mar, 120 U on Mon 18 Mar, 110 U on Mon 18 Mar, …"
    )


def test_a_proposal_counts_the_lows_that_it_would_hide():
    proposal, _ = inspect(trace(day(40, SMOOTH_DIP))).excluding_flags(FlagReason.COMPRESSION)
    assert (proposal.lows, 7 <= proposal.readings <= 9, proposal.entries) == (5, True, 0)


@pytest.mark.parametrize("spike", [15, 27])
def test_a_flag_in_a_repeated_hour_takes_only_its_own_pass(spike):
    person = Person.of(with_a_repeated_hour(day(spike, [190])))
    assert gone(without_flags(person, FlagReason.SPIKE)) == [spike]


def test_a_flag_that_runs_out_of_the_second_pass_leaves_the_first():
    person = Person.of(with_a_repeated_hour(day(30, [115] * 12)))
    assert gone(without_flags(person, FlagReason.STUCK)) == list(range(30, 42))


def test_the_other_pass_of_an_excluded_flag_is_not_called_excluded():
    values = day(15, [190])
    values[27] = 190
    person = without_flags(Person.of(with_a_repeated_hour(values)), FlagReason.SPIKE, row=15)
    assert Inspection(person).flags([FlagReason.SPIKE]).excluded.tolist() == [True, False]


def test_a_stretch_that_ends_in_a_repeated_hour_is_excluded_a_pass_at_a_time():
    person = Person.of(with_a_repeated_hour(day()))
    assert gone(without_period(person, 50, 70)) == [10, 11, 12, 13]
    assert gone(without_period(person, 50, 70, which_pass=1)) == [24, 25]
    assert gone(without_period(person, 50, 130)) == list(range(10, 38))


def test_nothing_can_be_excluded_twice():
    person = without_flags(Person.of(trace(day(150, [160]))), FlagReason.SPIKE)
    assert refusal(lambda: without_flags(person, FlagReason.SPIKE)) is NoInspection.ALREADY_EXCLUDED
    assert refusal(lambda: without_flags(person, FlagReason.SPIKE, 150)) is NoInspection.ALREADY_EXCLUDED
    person = without_period(person, 0, 60)
    assert refusal(lambda: without_period(person, 10, 50)) is NoInspection.ALREADY_EXCLUDED
    assert Inspection(person, Period(at(0), at(70))).excluding_period().readings == 2


def test_what_cannot_be_excluded():
    person = Person.of(with_a_repeated_hour([40] * 10 + [45] * 40))
    assert refusal(lambda: without_flags(person, FlagReason.CLOCK_CHANGE)) is NoInspection.NO_SUCH_FLAG
    assert refusal(lambda: without_flags(person, FlagReason.AT_LIMIT)) is NoInspection.NO_SUCH_FLAG
    assert refusal(lambda: without_period(person, 0, 1440)) is NoInspection.NOTHING_WOULD_REMAIN
    assert refusal(lambda: without_period(person, 2000, 3000)) is NoInspection.NO_READINGS
    assert gone(without_flags(person, FlagReason.AT_LIMIT, row=0)) == list(range(10))


def test_fingerstick_only_days_beside_a_sensor_can_be_excluded():
    person = without_period(Person.of(trace(day(), rows("meter", [60, 3000, 3100], [110, 50, 90]))), 2880, 3050)
    assert (person.record.meter.mgdl.tolist(), len(person.record.sensor)) == ([110, 90], 288)


def test_the_disclosure_counts_what_is_gone_here_and_in_all():
    person = Person.of(trace(day(), rows("bolus", [0, 1, 2, 770], [2, 2, 2, 163])))
    assert disclosure(person) == ""
    person = without_period(person, 0, 60)
    assert disclosure(person) == "Excluded from these figures: 12 readings."
    person = without_flags(person, FlagReason.IMPLAUSIBLE_DOSE)
    assert disclosure(person, Period(at(30), at(600))) == (
        "Excluded from these figures: 12 readings (6 in this period) and 1 dose or other entry."
    )
