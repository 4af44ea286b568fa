"""Small records with meals."""

import numpy as np

from glucoscope.core.kinds import Kind
from tests.making import rows, trace
from tests.review.making import DAY, review_of


def meals_of(record, *scope, **more):
    return review_of(record, *scope, **more).meals


def food(minutes, grams, words=None):
    return rows(Kind.CARBS, minutes, grams, note=words or "")


def breakfasts(rises, words=None, *events, grams=None, peaks_min=None):
    """A meal at 08:00 each day. Glucose goes from 100 up by its rise, by default in an hour, and is back by 11:00."""
    minutes = np.arange(0, DAY, 5)
    days = [
        100 + np.interp(minutes, [480, 480 + peak_min, 660], [0, rise, 0])
        for rise, peak_min in zip(rises, peaks_min or [60] * len(rises), strict=True)
    ]
    meals = food(480 + DAY * np.arange(len(rises)), grams or [50] * len(rises), words)
    return trace(np.concatenate(days), meals, *events)
