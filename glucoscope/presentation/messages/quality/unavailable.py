"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.presentation.messages.words import duration
from glucoscope.review.quality.reasons import NoInspection
from glucoscope.review.quality.sensor_health import LONG_GAP_MIN
from glucoscope.review.quality.trace_checks import REAL_ON_A_LINE_SHARE, FaultKind

SENTENCES: dict[Enum, str] = {
    FaultKind.INTERPOLATED: (
        "{share:.0%} of the moving readings lie exactly on the line between their neighbours; "
        f"real sensors stay under {REAL_ON_A_LINE_SHARE:.0%}. "
        "Filled-in values reveal the next reading, so forecast scores are withheld."
    ),
    FaultKind.INTERLEAVED: (
        "{share:.0%} of the readings jump back and forth between two different traces, as when two sensors share a "
        "file. They are never averaged into one: split the file, or exclude those stretches on the Outliers page."
    ),
    FaultKind.RECORDED_TWICE: (
        "{share:.0%} of the readings repeat the one just before, off the sensor's own rhythm. "
        "Statistics are weighted by time, so the repeats do not count double."
    ),
    NoInspection.NO_READINGS: "There are no readings in {period}.",
    NoInspection.NO_SPREAD: "There are too few different readings for an SD.",
    NoInspection.FEW_PAIRS: "It takes {needed} fingersticks beside sensor readings, and this period has {pairs}.",
    NoInspection.FEW_SHARED_READINGS: (
        "It takes {needed} readings beside the other sensor, and this period has {pairs}."
    ),
    NoInspection.NO_LONG_GAP: f"There is no gap of {duration(LONG_GAP_MIN)} or more in this period.",
    NoInspection.NO_RAW_SIGNAL: "This period holds no raw sensor signal (ISIG).",
    NoInspection.NO_SUCH_FLAG: "There is no such flag to exclude.",
    NoInspection.ALREADY_EXCLUDED: "That is already excluded.",
    NoInspection.NOTHING_WOULD_REMAIN: "That would leave no readings at all.",
}
