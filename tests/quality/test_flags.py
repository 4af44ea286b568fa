import numpy as np
import pytest

from glucoscope.model.limits import STANDARD
from glucoscope.quality.cohort import cohort_table, person_row
from glucoscope.quality.exclusions import of_flags
from glucoscope.quality.flags import ARTEFACTS, doubt_about, find_flags, flagged_readings, implausible_entries
from glucoscope.quality.sensor_health import agreement
from glucoscope.quality.unusual_days import pooled_sd, unusual_days
from tests.making import record, rows, trace, wander

SMOOTH_DIP = [105, 80, 56, 50, 48, 50, 56, 80, 105]


def day(start=0, changed=()):
    values = np.round(115 + 12 * np.sin(np.arange(288) / 14) + np.random.default_rng(0).normal(0, 1.2, 288))
    values[start : start + len(changed)] = changed
    return values


def reasons(of):
    return find_flags(of).reason.tolist()


@pytest.mark.parametrize(
    ("start", "changed", "expected"),
    [
        (0, [], []),
        (150, [160], ["spike"]),
        (150, [104] * 12, ["stuck"]),
        (160, [104, 105, 104, 104, 105] * 5, ["stuck"]),
        (40, SMOOTH_DIP, ["compression"]),
        (150, 108 + 18 * (-1) ** np.arange(16), ["noise"]),
    ],
)
def test_each_artefact_gets_its_own_reason(start, changed, expected):
    assert reasons(trace(day(start, changed))) == expected


def test_real_lows_and_peaks_are_left_alone():
    slide = np.interp(np.arange(40), [0, 16, 22, 39], [123, 55, 58, 115])
    assert reasons(trace(day(10, slide))) == []
    assert reasons(trace(day(40, SMOOTH_DIP), rows("carbs", [220], [15]))) == []
    assert reasons(trace(day(176, SMOOTH_DIP))) == []  # in the afternoon
    assert reasons(trace(day(176, 115 + 120 * np.sin(np.linspace(0, np.pi, 24)) ** 2))) == []


def test_a_flat_line_at_the_limit_is_not_stuck():
    assert reasons(trace([400] * 20)) == ["at_limit"]


def test_twelve_hours_after_a_gap_of_two_are_marked():
    gapped = trace(day(10, [np.nan] * 23))
    marked = flagged_readings(gapped, find_flags(gapped))
    assert (set(marked.reason), len(marked)) == ({"after_gap"}, 144)
    assert reasons(trace(day(10, [np.nan] * 22))) == []


def test_an_implausible_dose_points_to_its_line_and_can_be_excluded():
    doses = rows("bolus", range(0, 3000, 100), [6] * 29 + [163], file="log", line=np.arange(30) + 1)
    log = record(rows("meter", [0, 2900], [100, 120]), doses)
    flags = find_flags(log)
    assert flags[["reason", "value", "file", "line"]].values.tolist() == [["implausible_dose", 163, "log", 30]]
    less = log.without(of_flags(log, flags, "implausible_dose").stretches)
    assert doubt_about(implausible_entries(log)) == "The totals include 1 implausible entry: 163 U on Wed 20 Mar."
    assert doubt_about(implausible_entries(less)) == ""
    assert (less.events("bolus").value.max(), len(less.meter)) == (6, 2)


def test_a_proposal_counts_the_lows_that_it_would_hide():
    dipped = trace(day(40, SMOOTH_DIP))
    readings, lows = of_flags(dipped, find_flags(dipped), "compression").readings(dipped, STANDARD)
    assert (lows, 7 <= readings <= 9) == (5, True)


def test_sensor_against_meter():
    both = trace([120] * 100, rows("meter", [0, 50, 100, 150, 200, 900], [100, 100, 150, 150, 200, 50]))
    found = agreement(both, both.span)
    assert (found.mard, found.limits[1]) == (pytest.approx(24), pytest.approx(-20))
    assert reasons(both).count("meter_disagrees") == 1


def test_unusual_stretches_use_the_days_median_and_a_pooled_sd():
    sensor = trace([100] * 280 + [161] * 8).sensor
    (found,) = unusual_days(sensor, np.unique(sensor.day), 2, 30)
    assert (found.lower, found.upper, found.unusual.sum()) == (40, 160, 8)
    groups = [np.array([1.0, 4, 9]), np.array([20.0, 22])]
    sums = np.array([(len(each), each.mean(), each.std(ddof=1)) for each in groups])
    assert pooled_sd(sums) == pytest.approx(np.concatenate(groups).std(ddof=1))


def test_only_the_odd_one_out_stands_out_in_a_cohort():
    people = [trace(wander(3, seed, level, 0.1)) for seed, level in enumerate([120, 122, 125, 118, 121, 124, 260])]
    table = cohort_table([person_row(each, each) for each in people])
    assert (table.unusual != "").tolist() == [False] * 6 + [True]
    assert "Higher mean" in table.unusual[6]
    assert set(ARTEFACTS) < set(table)
