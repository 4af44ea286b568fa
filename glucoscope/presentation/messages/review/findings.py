"""Patterns in plain words, and what can honestly be said where there is none."""

import pandas as pd

from glucoscope.core.limits import Target
from glucoscope.core.period import day_label
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, listed, paragraph, percent
from glucoscope.presentation.messages.words import count
from glucoscope.review.day_part import DayPart
from glucoscope.review.findings.results import (
    BestDay,
    DawnRise,
    Finding,
    Findings,
    Pattern,
    RangeChange,
    Rebounds,
    Recurring,
    WeekendShift,
)
from glucoscope.review.findings.rules import AT_DAWN, BEFORE_DAWN, DAWN_RISE_MGDL, REBOUND_MIN
from glucoscope.review.findings.windows import DAYS_TO_LOOK, WINDOW_H
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.ranges import BELOW_RANGE, Band
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.review import Review

_SOUGHT = {
    Pattern.RECURRING_LOWS: "lows at a time of day",
    Pattern.LOW_FINGERSTICKS: "low fingersticks at a time of day",
    Pattern.REBOUNDS: "highs after lows",
    Pattern.RECURRING_HIGHS: "highs at a time of day",
    Pattern.HIGH_FINGERSTICKS: "high fingersticks at a time of day",
    Pattern.DAWN: "a rise at dawn",
    Pattern.CHANGE: "a change from the period before",
    Pattern.WEEKENDS: "different weekends",
}
_AT_SLOT = {
    Slot.NIGHT: "at night",
    Slot.BREAKFAST: "around breakfast",
    Slot.LUNCH: "around lunch",
    Slot.DINNER: "around dinner",
    Slot.BEDTIME: "at bedtime",
}
_NIGHT_STARTS_H = (22, 23, 0, 1, 2, 3, 4)


def describe(finding: Finding, review: Review, notation: Notation) -> Answer:
    match finding:
        case Recurring(when=Slot() as slot):
            return _in_slot(finding, slot)
        case Recurring(when=int() as start_h):
            return _in_window(finding, start_h, notation)
        case Rebounds():
            return _rebounds(finding, review.target, notation)
        case DawnRise():
            return _dawn(finding, notation)
        case WeekendShift():
            return _weekends(finding, notation)
        case RangeChange():
            return _change(finding, review, notation)
        case BestDay():
            return _best_day(finding)
    raise TypeError(f"{type(finding).__name__} has no wording.")


def silence(findings: Findings) -> Answer:
    """For a period with no finding. An all-clear needs every hour of the day to have been looked at."""
    if Pattern.RECURRING_LOWS in findings.nothing_there:
        title = "No pattern stands out"
    elif Pattern.LOW_FINGERSTICKS in findings.nothing_there:
        title = "No time of day stands out among these fingersticks"
    else:
        return Answer("Too little data to tell whether there is a pattern", blind_spots(findings))

    sentences = []
    if findings.nothing_there:
        sentences.append(f"Not seen beyond chance: {_sought(findings.nothing_there)}.")
    if findings.untold:
        sentences.append(f"Too few days or lows to tell: {_sought(findings.untold)}.")
    return Answer(title, paragraph(*sentences, blind_spots(findings)))


def blind_spots(findings: Findings) -> str:
    """The times of day of which nothing can be said."""
    sentences = []
    if findings.thin_hours:
        sentences.append(
            f"The sensor has readings on fewer than {DAYS_TO_LOOK} days for {findings.thin_hours} of the 24 hours."
        )
    if findings.thin_slots and Pattern.RECURRING_LOWS not in findings.nothing_there:
        times = listed([_AT_SLOT[slot] for slot in findings.thin_slots])
        sentences.append(f"There are fingersticks on fewer than {DAYS_TO_LOOK} days {times}.")
    return paragraph(*sentences)


def outlined(finding: Finding) -> str:
    return f"Outlined: the {count(len(finding.days), 'day')} behind this finding."


def _sought(rules: tuple[Pattern, ...]) -> str:
    return listed([_SOUGHT[rule] for rule in rules])


def _in_window(finding: Recurring, start_h: int, notation: Notation) -> Answer:
    start = notation.hour(start_h)
    end = notation.hour(start_h + WINDOW_H)
    if finding.side is Side.LOW:
        title = f"Lows keep coming between {start} and {end}"
        contrast = "{inside} of that time is low, against {elsewhere} of the rest of the day."
    else:
        title = f"Highs keep coming between {start} and {end}"
        contrast = "{inside} of that time is high, against {elsewhere} of the rest of the day."
    occasion = "night" if start_h in _NIGHT_STARTS_H else "day"
    return Answer(title, paragraph(_how_often(finding, occasion), _with_shares(contrast, finding)))


def _in_slot(finding: Recurring, slot: Slot) -> Answer:
    if finding.side is Side.LOW:
        title = f"Fingersticks are low more often {_AT_SLOT[slot]}"
        contrast = "{inside} of the readings then are low, against {elsewhere} at other times."
    else:
        title = f"Fingersticks are high more often {_AT_SLOT[slot]}"
        contrast = "{inside} of the readings then are high, against {elsewhere} at other times."
    occasion = "tested night" if slot is Slot.NIGHT else "tested day"
    return Answer(title, paragraph(_how_often(finding, occasion), _with_shares(contrast, finding)))


def _with_shares(sentence: str, finding: Recurring) -> str:
    is_tiny = 0 < finding.share_elsewhere < 0.01
    elsewhere = "under 1%" if is_tiny else f"{finding.share_elsewhere:.0%}"
    return sentence.format(inside=f"{finding.share:.0%}", elsewhere=elsewhere)


def _how_often(finding: Recurring, occasion: str) -> str:
    seen = count(finding.days_seen, occasion)
    if finding.since is None:
        return f"On {finding.days_hit} of {seen}."
    return (
        f"On {finding.days_hit} of {seen} since {day_label(finding.since)}, {len(finding.days)} of them in this period."
    )


def _rebounds(finding: Rebounds, target: Target, notation: Notation) -> Answer:
    text = (
        f"{finding.rebounds} of {finding.lows} lows were followed by a reading over {notation.glucose(target.high)} "
        f"within {hours(REBOUND_MIN)}, against {finding.usual_share:.0%} of other times in the lower half of the range."
    )
    return Answer("Lows are often followed by a high", text)


def _dawn(finding: DawnRise, notation: Notation) -> Answer:
    def about(part: DayPart) -> str:
        return notation.hour((part.start_min + part.end_min) // 120)

    text = (
        f"By {notation.glucose(DAWN_RISE_MGDL)} or more on {len(finding.days)} of {finding.mornings} mornings with no "
        f"low and no recorded food; typically by {notation.glucose(finding.typical_mgdl)} between about "
        f"{about(BEFORE_DAWN)} and {about(AT_DAWN)}."
    )
    return Answer("Glucose rises towards dawn", text)


def _weekends(finding: WeekendShift, notation: Notation) -> Answer:
    text = (
        f"The mean is {notation.glucose(finding.weekend_mgdl)} on {len(finding.days)} weekend days and "
        f"{notation.glucose(finding.weekday_mgdl)} on {finding.weekdays} weekdays."
    )
    if finding.weekend_mgdl > finding.weekday_mgdl:
        return Answer("Weekends run higher than weekdays", text)
    return Answer("Weekends run lower than weekdays", text)


def _change(finding: RangeChange, review: Review, notation: Notation) -> Answer:
    before = notation.period(finding.before)
    if finding.better:
        text = f"{len(finding.days)} of {finding.compared_days} days were above the typical day of {before}."
        if review.has_sensor:
            return Answer("More time in range than in the period before", text)
        return Answer("More readings in range than in the period before", text)
    text = f"{len(finding.days)} of {finding.compared_days} days were below the typical day of {before}."
    if review.has_sensor:
        return Answer("Less time in range than in the period before", text)
    return Answer("Fewer readings in range than in the period before", text)


def _best_day(finding: BestDay) -> Answer:
    text = (
        f"{percent(finding.shares, Band.IN_RANGE)} in range and {percent(finding.shares, *BELOW_RANGE)} low, "
        f"out of {finding.full_days} full days."
    )
    return Answer(f"The best day was {day_label(pd.Timestamp(finding.days[0]))}", text)
