import numpy as np
import pytest

from glucoscope.presentation.messages.review import patterns
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.review.glucose.profile import Days
from tests.making import trace
from tests.review.making import review_of


def test_the_profile_gives_the_percentiles_of_the_days():
    review = review_of(trace(np.repeat(100 + 2 * np.arange(21), 288)))
    assert review.typical_day().mgdl[:, 10].tolist() == pytest.approx([102, 110, 120, 130, 138])
    assert review.typical_day(Days.WEEKENDS).days == 6
    assert patterns.typical_day(review.typical_day(), Notation()).title == "Usually around 120 mg/dL at any hour"
