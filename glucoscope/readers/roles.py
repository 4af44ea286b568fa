"""What a general table's columns and rows can be said to hold."""

from enum import StrEnum


class Role(StrEnum):
    """What a column holds. The values are the ROLE of `--column ROLE=NAME`."""

    TIME = "time"  # a date, with or without the time of day
    CLOCK = "clock"
    AM_PM = "am_pm"
    DAY_NUMBER = "day_number"  # days since a start that a study keeps secret
    OFFSET = "offset"  # from UTC, or a zone's name
    PERSON = "person"
    DEVICE = "device"
    GLUCOSE = "glucose"  # a sensor's or a meter's, by the row's type or else by the spacing
    SENSOR = "sensor"
    METER = "meter"
    VALUE = "value"  # whatever the row's type says
    TYPE = "type"
    UNIT = "unit"
    BOLUS = "bolus"
    LONG_ACTING = "long_acting"
    INSULIN = "insulin"
    INSULIN_TYPE = "insulin_type"
    DOSES_IN_WORDS = "doses_in_words"
    BASAL_RATE = "basal_rate"
    CARBS = "carbs"
    FOOD = "food"  # what was eaten, in words
    EXERCISE = "exercise"  # what was done, or its minutes
    DURATION = "duration"  # of exercise
    NOTE = "note"
    IGNORE = "ignore"


class Meaning(StrEnum):
    """What a row of some type is. The values are the MEANING of `--row-type VALUE=MEANING`."""

    GLUCOSE = "glucose"  # a sensor's or a meter's, by the spacing
    SENSOR = "sensor"
    SCAN = "scan"
    METER = "meter"
    BOLUS = "bolus"
    LONG_ACTING = "long_acting"
    INSULIN = "insulin"
    BASAL_RATE = "basal_rate"
    CARBS = "carbs"
    MEAL = "meal"
    EXERCISE = "exercise"
    NOTE = "note"
    IGNORE = "ignore"


GLUCOSE_ROLES = (Role.GLUCOSE, Role.SENSOR, Role.METER)
READING_ROLES = (*GLUCOSE_ROLES, Role.VALUE)
DOSE_ROLES = (Role.BOLUS, Role.LONG_ACTING, Role.INSULIN)
AMOUNT_ROLES = (*DOSE_ROLES, Role.BASAL_RATE, Role.CARBS)
DATA_ROLES = (*READING_ROLES, *AMOUNT_ROLES, Role.DOSES_IN_WORDS, Role.FOOD, Role.EXERCISE)
SINGLE_ROLES = (Role.PERSON, Role.DEVICE, Role.TYPE, Role.UNIT)
EVENT_MEANINGS = (Meaning.MEAL, Meaning.EXERCISE, Meaning.NOTE)
GLUCOSE_MEANINGS = (Meaning.GLUCOSE, Meaning.SENSOR, Meaning.SCAN, Meaning.METER)
