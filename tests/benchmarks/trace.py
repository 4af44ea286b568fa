"""The simulated readings that each large export holds."""

import numpy as np


def readings(years, interval_min=5):
    """Times whose seconds drift, as a transmitter's do, and values that wander."""
    count = years * 365 * 1440 // interval_min
    steps = np.arange(count)
    seconds = steps * interval_min * 60 + steps // 500
    times = np.datetime64("2015-01-01", "s") + seconds.astype("timedelta64[s]")
    noise = np.random.default_rng(11).normal(0, 4, count)
    days = seconds / 86_400
    mgdl = np.clip(145 + 55 * np.sin(days * 19) + 40 * np.sin(days * 4.3) + noise, 40, 400).astype(int)
    return zip(times.tolist(), mgdl.tolist(), strict=True)
