import random

import numpy as np
import pytest

from glucoscope.storage.imports.fingerprints import LEVELS, Fingerprint
from glucoscope.storage.imports.known_files import KnownFiles

DAY_MIN = 1440


def some_numbers(chance, most):
    """Few minutes and levels, so that many agree, and some minutes have several."""
    return sorted({chance.randrange(12) * LEVELS + chance.randrange(100, 106) for _ in range(chance.randrange(most))})


def lead_of(sample, numbers):
    agreeing = sum(any(abs(one - other) <= 1 for other in numbers) for one in sample)
    compared = sum(any(one // LEVELS == other // LEVELS for other in numbers) for one in sample)
    return 2 * agreeing - compared


@pytest.mark.parametrize("seed", range(5))
def test_the_best_fits_are_those_that_comparing_one_by_one_finds(seed):
    chance = random.Random(seed)
    known = KnownFiles()
    samples = []
    for count in (0, 9, 1, 1, 6, 0, 1):
        more = [some_numbers(chance, 7) for _ in range(count)]
        known.extend([("owner", Fingerprint(readings=np.array(sample, "<i8").tobytes())) for sample in more])
        samples += more
        numbers = some_numbers(chance, 25)
        places = chance.sample(range(len(samples)), len(samples) * 3 // 4)
        fitting = [place for place in places if numbers and samples[place] and lead_of(samples[place], numbers) >= 0]
        expected = sorted(fitting, key=lambda place: -lead_of(samples[place], numbers))
        assert known.readings.best_fits(np.array(numbers, int), np.array(places, int)).tolist() == expected


def test_files_of_the_same_days_come_first_and_each_owner_is_named_once():
    def days(first, last, **more):
        return Fingerprint(first * DAY_MIN + 5, last * DAY_MIN + 900, **more)

    known = KnownFiles()
    known.extend([("kim", days(0, 10)), ("lee", days(14, 20, labels="aa bb")), ("kim", days(10, 13, labels="bb"))])
    known.extend([("max", days(9, 13)), ("lee", Fingerprint()), ("max", days(30, 31, readings=bytes(8)))])
    overlapping = known.overlapping(days(10, 13))
    assert overlapping.tolist() == [2, 3, 0]
    assert (known.first_owners(overlapping, 5), known.first_owners(overlapping, 1)) == (["kim", "max"], ["kim"])
    assert known.owner_has_readings(overlapping).tolist() == [False, True, False]
    assert (known.with_label("bb"), known.with_label("b")) == ([1, 2], [])
