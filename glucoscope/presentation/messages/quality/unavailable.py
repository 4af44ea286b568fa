"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.presentation.messages.translation import N_
from glucoscope.review.quality.reasons import NoInspection
from glucoscope.review.quality.trace_checks import FaultKind

SENTENCES: dict[Enum, str] = {
    FaultKind.INTERPOLATED: N_(
        "Many values seem to be filled in (interpolated), not measured. Where glucose changes, {share:.0%} of the "
        "readings lie exactly on the line between their neighbours. With real sensors it is under {real_share:.0%}. "
        "A filled-in value is made from the next reading, so forecast scores are not shown."
    ),
    FaultKind.INTERLEAVED: N_(
        "{share:.0%} of the readings jump back and forth between two different traces, as when two sensors share a "
        "file. They are never averaged into one: split the file, or exclude those stretches on the Outliers page."
    ),
    FaultKind.RECORDED_TWICE: N_(
        "{share:.0%} of the readings repeat the one just before, between the sensor's usual times. "
        "The figures go by time, so the repeats do not count twice."
    ),
    NoInspection.NO_READINGS: N_("There are no readings in {period}."),
    NoInspection.NO_SPREAD: N_("There are too few different readings to work out their spread (SD)."),
    NoInspection.FEW_PAIRS: N_(
        "This needs {needed} fingersticks close in time to a sensor reading, and this period has {pairs}."
    ),
    NoInspection.FEW_SHARED_READINGS: N_(
        "This needs {needed} readings from both sensors at once, and this period has {pairs}."
    ),
    NoInspection.NO_LONG_GAP: N_("There is no gap of {hours:g} h or more in this period."),
    NoInspection.NO_RAW_SIGNAL: N_("This period has no raw sensor signal (ISIG)."),
    NoInspection.NO_SUCH_POINT: N_("The reading that this link names is not in the record."),
    NoInspection.NO_SUCH_FLAG: N_("There is no such flag to exclude."),
    NoInspection.ALREADY_EXCLUDED: N_("That is already excluded."),
    NoInspection.NOTHING_WOULD_REMAIN: N_("That would leave no readings at all."),
}
