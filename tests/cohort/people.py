"""Small cohorts whose figures are known. Readings are 15 minutes apart, from Monday 18 March 2024."""

from dataclasses import replace

import numpy as np
import pandas as pd

from glucoscope.core.person import Person
from tests.making import MONDAY, trace

DAY_READINGS = 96


def days_of(count, *spells):
    """Each day is 120 mg/dL but for the spells: (readings, mg/dL), one after another from midnight."""
    day = np.full(DAY_READINGS, 120.0)
    start = 0
    for readings, mgdl in spells:
        day[start : start + readings] = mgdl
        start += readings
    return np.tile(day, count)


def person(name, *values, **more):
    return replace(Person.of(trace(np.concatenate(values), step=15)), id=name, name=name, **more)


def date(day):
    return f"{MONDAY + pd.Timedelta(days=day):%Y-%m-%d}"


def windows_of(arms, days=2, **covariates):
    """Two visits, one right after the other, for the people "P0", "P1" and so on."""
    rows = [
        {"person": f"P{number}", "visit": visit, "start": date(first), "end": date(first + days - 1), "arm": arm}
        | {name: values[number] for name, values in covariates.items()}
        for number, arm in enumerate(arms)
        for visit, first in (("before", 0), ("after", days))
    ]
    return pd.DataFrame(rows)
