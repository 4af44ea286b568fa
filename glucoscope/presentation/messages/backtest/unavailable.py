"""Why there is no answer. Each sentence is filled with the facts of its Unavailable."""

from enum import Enum

from glucoscope.backtest.calibration.bands import FEWEST_FINGERSTICKS, FEWEST_HOURS
from glucoscope.backtest.reasons import Reason
from glucoscope.presentation.messages.translation import N_, _

SENTENCES: dict[Enum, str] = {
    Reason.NO_READINGS: N_("There are no glucose readings to forecast."),
    Reason.TOO_FEW_READINGS: N_(
        "Forecasts need {needed} readings, two thirds to learn from and the rest to test on. This has {readings}."
    ),
    Reason.TOO_FEW_BEFORE_TEST: N_(
        "Forecasts need {needed} readings before the test part to learn from. "
        "This record has {before} before it, of {readings:,} in all."
    ),
    Reason.NOTHING_TO_TEST: N_("No reading is left to test on: the test part starts after the last one."),
    Reason.NONE_READY: N_("Each model shows here as soon as it has run."),
    Reason.NONE_WORKED: N_("No forecast could be made."),
    Reason.NOBODY_SCORED: N_("Nobody's data can be scored."),
    Reason.NOBODY_AT_HORIZON: N_("Nobody here has scores at this horizon."),
    Reason.UNKNOWN_MODEL: N_("There is no model called “{name}”. Choose from: {names}."),
    Reason.NOT_IMPORTABLE: N_("The regressor {name} cannot be imported: {cause}."),
    Reason.NOT_A_REGRESSOR: N_("{name} is not a regressor: it has no fit and predict."),
    Reason.NOT_FOR_SENSORS: N_("It is not made for sensor data."),
    Reason.NOT_FOR_FINGERSTICKS: N_("It is not made for fingerstick logs."),
    Reason.TOO_FEW_EXAMPLES: N_(
        "It needs {needed} readings in the training part whose outcome is known there at every horizon, "
        "and has {examples}."
    ),
    Reason.TOO_FEW_DAYS: N_(
        "It needs {needed} days to learn a daily rhythm from, and the training part spans {hours} h."
    ),
    Reason.NO_TREES: N_(
        "It needs XGBoost, which cannot load here without the OpenMP library. "
        "On a Mac, run `brew install libomp` and start Glucoscope again."
    ),
    Reason.FIT_FAILED: N_("It could not be fitted to these data ({fault})."),
    Reason.NOT_NUMBERS: N_("It did not give a number for every moment and horizon."),
    Reason.BAD_UNCERTAINTY: N_(
        "Its own bands or chances cannot be scored. Each needs the forecast's shape, "
        "a band needs both edges, and a chance lies between 0 and 1."
    ),
    Reason.LOOKS_AHEAD: N_(
        "It looks ahead, so it gets no score: its forecast from {origin:moment} changed when later data were cut away."
    ),
    Reason.FAILS_WHEN_CUT: N_(
        "It may look ahead, so it gets no score: "
        "it gave no forecast from {origin:moment} when later data were cut away ({fault})."
    ),
    Reason.NOT_RUN: N_("The model “{name}” has not run."),
    Reason.MODEL_FILE_UNREADABLE: N_("The population model's file cannot be read. Check GLUCOSCOPE_MODEL."),
    Reason.MODEL_FILE_FEATURES: N_(
        "The population model takes an input, “{feature}”, that this version does not have. "
        "Rebuild it with `glucoscope train`."
    ),
    Reason.NOBODY_TO_TRAIN_ON: N_("Training needs at least one person with {needed} sensor readings to learn from."),
    Reason.OUTSIDE_TEST_PART: N_(
        "Forecasts are tested from {since:day_date} on, and this period has none of those days."
    ),
    Reason.TOO_FEW_MOMENTS: N_(
        "Scores need {needed} moments with a known outcome from the test part, "
        "which starts on {since:day_date}. This has {moments}."
    ),
    Reason.TOO_FEW_SHARED_MOMENTS: N_(
        "Scores need {needed} moments of the test part that all of these models forecast, and there are fewer."
    ),
    Reason.NOT_AT_HORIZON: N_("{label} has too few forecasts at this horizon in this period."),
    Reason.NO_MEALS: N_("No meals are recorded up to this period's end."),
    Reason.NO_LARGE_SLICE: N_("No group has the {needed} moments that this needs."),
    Reason.SENSORS_ONLY: N_("This needs sensor readings, and these are fingersticks."),
    Reason.NO_BAND: N_(
        "There is no band yet. A band needs the errors of {hours} hours of earlier forecasts, "
        "or of {fingersticks} fingersticks."
    ),
    Reason.NO_NIGHTS: N_(
        "No night here can be used. A night needs a reading at bedtime that is not low, and readings until morning."
    ),
    Reason.TOO_FEW_FOR_NOW: N_("A forecast from now needs {needed} sensor readings, and there are {readings}."),
    Reason.NOT_A_TABLE: N_(
        "{name} is not a table of predictions. It needs the columns person, model, origin, horizon_min and forecast."
    ),
    Reason.NOT_IN_TABLE: N_("The table has no row whose person is “{name}”."),
    Reason.NONE_IN_TEST_PART: N_(
        "None of its forecasts was made at a reading of the test part, "
        "which starts on {since:day_date}, for a horizon that is scored here."
    ),
    Reason.CURVE_RUNS_AWAY: N_(
        "Prophet's curve is not shown. With so few readings, it reaches values that glucose cannot have."
    ),
}


def no_band() -> str:
    return _(SENTENCES[Reason.NO_BAND], hours=FEWEST_HOURS, fingersticks=FEWEST_FINGERSTICKS)
