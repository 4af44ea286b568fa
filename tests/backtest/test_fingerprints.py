import numpy as np
import pytest

from glucoscope.backtest.fingerprints import Fingerprints, fingerprints_to_keep
from glucoscope.core.units import mmol_to_mgdl
from tests.making import record, rows, trace, wander

SEEN = wander(6, 1)
KEPT = fingerprints_to_keep([trace(SEEN).sensor, trace(wander(6, 2)).sensor])


def is_recognised(values):
    return Fingerprints.of(trace(values).sensor).are_among(KEPT)


@pytest.mark.parametrize("factor", [18, 18.016, 18.0182])
def test_the_other_unit_gives_the_same_fingerprints(factor):
    every_value = np.random.default_rng(0).permutation(np.tile(np.arange(40, 401), 2))
    again = mmol_to_mgdl(np.round(every_value / factor, 1))
    prints = [Fingerprints.of(trace(values).sensor).every.tolist() for values in (every_value, again)]
    assert len(prints[0]) > 100
    assert prints[0] == prints[1]


def test_any_day_of_a_record_is_recognised_at_other_dates():
    for start in range(0, len(SEEN) - 288, 97):
        later = record(rows("sensor", 7 * 1440 * 31 + 5 * np.arange(288), SEEN[start : start + 288]))
        assert Fingerprints.of(later.sensor).are_among(KEPT)


def test_other_people_are_not_recognised():
    assert [is_recognised(wander(3, seed)) for seed in range(3, 13)] == [False] * 10


@pytest.mark.parametrize("values", [wander(1, 5)[:100], np.full(900, 100), [90]])
def test_too_little_to_recognise_is_unknown(values):
    assert is_recognised(values) is None


def test_what_is_kept_is_little_and_in_no_order():
    assert len(KEPT) <= 2 * len(SEEN) / 64
    assert KEPT.max() < 2**48
    assert (np.diff(KEPT.astype(float)) > 0).all()
