"""Small traces with something odd in them."""

from dataclasses import replace

import numpy as np

from glucoscope.core.person import Exclusion, Person
from glucoscope.review.quality.inspection import Inspection
from tests.making import record, rows

SMOOTH_DIP = [105, 80, 56, 50, 48, 50, 56, 80, 105]


def day(start=0, changed=()):
    values = np.round(115 + 12 * np.sin(np.arange(288) / 14) + np.random.default_rng(0).normal(0, 1.2, 288))
    values[start : start + len(changed)] = changed
    return values


def inspect(of, period=None):
    return Inspection(Person.of(of), period)


def reasons(of):
    return inspect(of).flags().reason.tolist()


def excluding(person, proposal):
    exclusion = Exclusion(str(len(person.exclusions)), "Label", "Note", proposal.stretches)
    return replace(person, exclusions=(*person.exclusions, exclusion))


def with_a_repeated_hour(values):
    """At 02:00 the clock goes back to 01:00, so readings 12 to 23 and 24 to 35 show the same times."""
    elapsed = 5 * np.arange(len(values))
    clock = np.where(elapsed >= 120, elapsed - 60, elapsed)
    fold = ((elapsed >= 120) & (elapsed < 180)).astype(int)
    return record(rows("sensor", clock, values, fold=fold), rows("clock_change", [119], [-60]))
