"""Small records and files for tests."""

import io
import zipfile

import numpy as np
import pandas as pd

from glucoscope.core.record import Record
from glucoscope.core.rows import join_rows, make_rows
from glucoscope.readers.paths import assemble
from glucoscope.simulator.habits import Habits
from glucoscope.simulator.wearer import simulate

MONDAY = pd.Timestamp("2024-03-18")


def at(minutes):
    return MONDAY + pd.to_timedelta(minutes, unit="min")


def rows(kind, minutes, values, **more):
    return make_rows({"time": at(np.asarray(minutes)), "kind": kind, "value": np.asarray(values, float), **more})


def record(*parts):
    return Record.of("Test", join_rows(parts))


def trace(values, *events, step=5):
    """A sensor record from Monday midnight. NaN is a missed reading."""
    values = np.asarray(values, float)
    known = np.flatnonzero(np.isfinite(values))
    return record(rows("sensor", step * known, values[known]), *events)


def wander(days, seed, level=140, spread=0.25):
    """Five-minute glucose with no time of day in it."""
    noise = np.random.default_rng(seed).normal(size=days * 288 + 99)
    steps = np.arange(100)
    rise_and_decay = np.exp(-steps / 25) * np.minimum(steps / 6, 1)
    smooth = np.convolve(noise, rise_and_decay, "valid")
    return np.round(level * np.exp(spread * smooth / smooth.std())).clip(41, 399)


def simulated(days, seed=7, **habits):
    table = simulate(Habits("Test", seed, days=days, **habits))
    return record(make_rows(table[["time", "kind", "value"]].to_dict("series")))


def table_text(values, step=5, start=0):
    return "time,glucose (mg/dL)\n" + "".join(f"{at(start + step * n)},{value:g}\n" for n, value in enumerate(values))


def entries(contents):
    """(time, kind, value) for each row that was read, in true order."""
    table = record_in(contents).rows
    values = [None if np.isnan(value) else value for value in table.value]
    return list(zip(table.time.dt.strftime("%Y-%m-%d %H:%M"), table.kind, values, strict=True))


def record_in(*files):
    """The record of the first person in each of the files that were read."""
    return assemble("Test", [contents.subjects[0] for contents in files])


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()
