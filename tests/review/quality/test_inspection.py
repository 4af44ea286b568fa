import pickle
from dataclasses import replace

import numpy as np
import pytest

from glucoscope.cohort.outliers import cohort_sd, outlier_row, outlier_table
from glucoscope.core.errors import Unavailable
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.quality.cautions import fault_cautions
from glucoscope.presentation.messages.refusals import explain
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import FlagReason
from glucoscope.review.quality.trace_checks import FaultKind, refuse_to_score
from glucoscope.review.review import Review
from tests.making import at, record, rows, trace, wander
from tests.review.quality.traces import day, excluding, inspect, reasons

MINUTES = 5 * np.arange(864)
REAL = wander(3, 5) + np.random.default_rng(0).integers(-2, 3, 864)


def faulty(kind):
    if kind is FaultKind.INTERPOLATED:
        return trace(np.interp(MINUTES, MINUTES[::3], REAL[::3]))
    if kind is FaultKind.RECORDED_TWICE:
        return record(rows("sensor", MINUTES, REAL), rows("sensor", MINUTES + 1, REAL))
    return trace(REAL + 80 * (np.arange(864) % 2))


def refusal(act):
    with pytest.raises(Unavailable) as raised:
        act()
    return explain(raised.value)


@pytest.mark.parametrize("kind", FaultKind)
def test_each_fault_of_a_whole_file_is_found(kind):
    assert [fault.kind for fault in inspect(faulty(kind)).faults()] == [kind]
    assert fault_cautions(Person.of(trace(REAL))) == []


def test_only_measured_data_may_score_a_forecast():
    def score(kind):
        return refuse_to_score(inspect(faulty(kind)).faults())

    assert "under 40%. A filled-in value is made" in refusal(lambda: score(FaultKind.INTERPOLATED))
    assert "two different traces" in refusal(lambda: score(FaultKind.INTERLEAVED))
    assert score(FaultKind.RECORDED_TWICE) is None


def test_two_traces_are_marked_and_never_averaged():
    mixed = faulty(FaultKind.INTERLEAVED)
    assert reasons(mixed) == ["two_traces"]
    assert "never averaged" in refusal(lambda: Review(Person.of(mixed)).metrics)
    assert "never averaged" in refusal(lambda: inspect(mixed).unusual_days(2))


def test_sensor_against_meter():
    both = trace([120] * 100, rows("meter", [0, 50, 100, 150, 200, 900], [100, 100, 150, 150, 200, 50]))
    agreement = inspect(both).sensor.agreement_with_meter()
    reach = 1.96 * np.std([20, 20, -30, -30, -80], ddof=1)
    assert (agreement.mard, agreement.bias, *agreement.limits) == pytest.approx((24, -20, -20 - reach, -20 + reach))
    assert reasons(both).count("meter_disagrees") == 1
    assert refusal(inspect(both, Period(at(0), at(60))).sensor.agreement_with_meter).endswith("this period has 2.")


def test_roughness_is_measured_from_each_side_of_a_gap():
    values = np.full(24 * 12 * 3, 120.0)
    values[300:340] = np.nan
    values[341:362:2] += 10
    roughness = inspect(trace(values)).sensor.roughness()
    # All the bends lie in the 24 readings after the gap, among 824.
    assert (roughness.gaps, roughness.since[0], roughness.since[1]) == (1, pytest.approx(824 / 24), 0)
    assert roughness.until[0] == 0
    assert refusal(inspect(trace(day())).sensor.roughness) == "There is no gap of 2 h or more in this period."


def test_the_raw_signal_leaves_out_readings_without_it():
    with_signal = record(rows("sensor", [0, 5, 10], [100, 101, 102], isig=[20.5, np.nan, 22]))
    assert inspect(with_signal).sensor.raw_signal().isig.tolist() == [20.5, 22]
    assert "no raw sensor signal" in refusal(inspect(trace(day())).sensor.raw_signal)


def test_unusual_stretches_use_the_days_median():
    unusual = inspect(trace([100] * 280 + [161] * 8)).unusual_days(2, sd=30)
    monday = unusual.on(unusual.dates[0])
    assert (monday.lower, monday.upper, monday.is_unusual.sum(), unusual.share) == (40, 160, 8, 8 / 288)
    assert inspect(trace(day())).unusual_days(2).reach_mgdl == pytest.approx(2 * np.std(day(), ddof=1))
    assert "too few" in refusal(lambda: inspect(trace([100])).unusual_days(2))
    assert "no readings" in refusal(lambda: inspect(trace(day()), Period(at(2000), at(3000))).unusual_days(2))


def test_the_odd_one_out_comes_first_in_a_cohort():
    levels = [120, 122, 125, 118, 121, 124, 260]
    people = [Person.of(trace(wander(3, seed, level, 0.1))) for seed, level in enumerate(levels)]
    table = outlier_table(pickle.loads(pickle.dumps([outlier_row(person) for person in people])))
    assert (table.unusual != "").tolist() == [True] + [False] * 6
    assert {"higher_mean", "lower_in_70_180"} <= set(table.unusual[0].split())
    everyone = np.concatenate([person.record.sensor.mgdl for person in people])
    assert cohort_sd(table, of_sensor=True) == pytest.approx(everyone.std(ddof=1))
    assert "too few" in refusal(lambda: cohort_sd(table, of_sensor=False))


def test_an_exclusion_clears_a_person():
    odd = Person.of(trace(day(150, [104] * 12), rows("bolus", [0, 1, 2, 770], [2, 2, 2, 163])))
    others = [outlier_row(Person.of(trace(day())))] * 5
    assert outlier_table([outlier_row(odd), *others]).unusual[0] == "implausible_dose higher_stuck"
    for reason in (FlagReason.STUCK, FlagReason.IMPLAUSIBLE_DOSE):
        odd = excluding(odd, Inspection(odd).excluding_flags(reason)[0])
    assert set(outlier_table([outlier_row(odd), *others]).unusual) == {""}
    assert outlier_table([]).empty


@pytest.mark.parametrize(("chosen", "bias"), [("", -12), ("slow", 12)])
def test_two_streams_are_paired_at_the_sparser_ones_readings(chosen, bias):
    fast = rows("sensor", MINUTES, REAL, stream="fast")
    slow = rows("sensor", MINUTES[::3] + 1, REAL[::3] + 12, stream="slow")
    person = replace(Person.of(record(fast, slow)), stream=chosen)
    first, _, agreement = Inspection(person).sensor.agreement_of_streams()
    assert (first, len(agreement.time), agreement.bias) == (chosen or "fast", 288, bias)
    assert "this period has 2" in refusal(Inspection(person, Period(at(0), at(30))).sensor.agreement_of_streams)
    assert Inspection(person, Period(at(0), at(30))).excluding_period().readings == (2 if chosen else 6)
