"""Patterns in plain words, and what can honestly be said where there is none."""

import pandas as pd

from glucoscope.core.language.dates import day_label
from glucoscope.core.language.numbers import format_number
from glucoscope.core.limits import Target
from glucoscope.presentation.messages.review import nights_after
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, listed, paragraph, percent
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.day_part import DayPart
from glucoscope.review.findings.results import (
    BestDay,
    DawnRise,
    Finding,
    Findings,
    MissedGoals,
    NightsAfterTag,
    Pattern,
    RangeChange,
    Rebounds,
    Recurring,
    WeekendShift,
)
from glucoscope.review.findings.rules import AT_DAWN, BEFORE_DAWN, DAWN_RISE_MGDL, REBOUND_MIN
from glucoscope.review.findings.windows import DAYS_TO_LOOK, WINDOW_H
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.ranges import ABOVE_RANGE, BELOW_RANGE, Band
from glucoscope.review.meals.logbook import Slot
from glucoscope.review.review import Review

_SOUGHT = {
    Pattern.NIGHTS_AFTER: N_("night lows after sport days or other tagged days"),
    Pattern.RECURRING_LOWS: N_("lows at the same time of day"),
    Pattern.LOW_FINGERSTICKS: N_("low fingersticks at the same time of day"),
    Pattern.REBOUNDS: N_("highs after lows"),
    Pattern.RECURRING_HIGHS: N_("highs at the same time of day"),
    Pattern.HIGH_FINGERSTICKS: N_("high fingersticks at the same time of day"),
    Pattern.DAWN: N_("a rise in the early morning"),
    Pattern.CHANGE: N_("a change from the period before"),
    Pattern.WEEKENDS: N_("a difference at weekends"),
}
_AT_SLOT = {
    # Translators: this and the next four end the sentence "Fewer than 5 days have fingersticks …".
    Slot.NIGHT: N_("at night"),
    Slot.BREAKFAST: N_("around breakfast"),
    Slot.LUNCH: N_("around lunch"),
    Slot.DINNER: N_("around dinner"),
    Slot.BEDTIME: N_("at bedtime"),
}
_SLOT_TITLES = {
    (Side.LOW, Slot.NIGHT): N_("Fingersticks are low more often at night"),
    (Side.LOW, Slot.BREAKFAST): N_("Fingersticks are low more often around breakfast"),
    (Side.LOW, Slot.LUNCH): N_("Fingersticks are low more often around lunch"),
    (Side.LOW, Slot.DINNER): N_("Fingersticks are low more often around dinner"),
    (Side.LOW, Slot.BEDTIME): N_("Fingersticks are low more often at bedtime"),
    (Side.HIGH, Slot.NIGHT): N_("Fingersticks are high more often at night"),
    (Side.HIGH, Slot.BREAKFAST): N_("Fingersticks are high more often around breakfast"),
    (Side.HIGH, Slot.LUNCH): N_("Fingersticks are high more often around lunch"),
    (Side.HIGH, Slot.DINNER): N_("Fingersticks are high more often around dinner"),
    (Side.HIGH, Slot.BEDTIME): N_("Fingersticks are high more often at bedtime"),
}
# The bands that each goal is about, and its sentence.
_MISSED = {
    Band.VERY_LOW: ((Band.VERY_LOW,), N_("Very low {share} (goal under {limit:g}%).")),
    Band.LOW: (BELOW_RANGE, N_("Below range {share} (goal under {limit:g}%).")),
    Band.IN_RANGE: ((Band.IN_RANGE,), N_("In range {share} (goal over {limit:g}%).")),
    Band.HIGH: (ABOVE_RANGE, N_("Above range {share} (goal under {limit:g}%).")),
    Band.VERY_HIGH: ((Band.VERY_HIGH,), N_("Very high {share} (goal under {limit:g}%).")),
}


def describe(finding: Finding, review: Review, notation: Notation) -> Answer:
    match finding:
        case MissedGoals():
            return _missed_goals(finding, review.findings)
        case NightsAfterTag():
            return nights_after.finding(finding.result, notation)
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
        title = _("No pattern stands out")
    elif Pattern.LOW_FINGERSTICKS in findings.nothing_there:
        title = _("No time of day stands out among these fingersticks")
    else:
        return Answer(_("Too little data to tell whether there is a pattern"), blind_spots(findings))

    sentences = []
    if findings.nothing_there:
        sentences.append(
            _("Looked for, but not seen more than by chance: {patterns}.", patterns=_sought(findings.nothing_there))
        )
    if findings.untold:
        sentences.append(_("Too few days or lows to look for these: {patterns}.", patterns=_sought(findings.untold)))
    return Answer(title, paragraph(*sentences, blind_spots(findings)))


def blind_spots(findings: Findings) -> str:
    """The times of day of which nothing can be said."""
    sentences = []
    if findings.thin_hours:
        sentences.append(
            _(
                "Too little data for {hours} of the 24 hours: fewer than {days} days have readings then.",
                hours=findings.thin_hours,
                days=DAYS_TO_LOOK,
            )
        )
    if findings.thin_slots and Pattern.RECURRING_LOWS not in findings.nothing_there:
        times = listed([_(_AT_SLOT[slot]) for slot in findings.thin_slots])
        sentences.append(_("Fewer than {days} days have fingersticks {times}.", days=DAYS_TO_LOOK, times=times))
    return paragraph(*sentences)


def outlined(finding: Finding) -> str:
    if not len(finding.days):
        return _("The days with this pattern are all before this period.")
    return ngettext(
        "{n} day with this pattern has a frame.", "{n} days with this pattern have a frame.", len(finding.days)
    )


def _sought(rules: tuple[Pattern, ...]) -> str:
    return listed([_(_SOUGHT[rule]) for rule in rules])


def _missed_goals(finding: MissedGoals, findings: Findings) -> Answer:
    """Where it stands alone, it also says what came of the search for patterns."""
    sentences = []
    for goal in finding.missed:
        bands, sentence = _MISSED[goal.band]
        sentences.append(_(sentence, share=percent(finding.shares, *bands), limit=goal.limit))
    if not findings.patterns:
        sentences.append(f"{silence(findings).title}.")
    title = ngettext(
        "{n} of {goals} goals was not met",
        "{n} of {goals} goals were not met",
        len(finding.missed),
        goals=finding.goals,
    )
    return Answer(title, paragraph(*sentences))


def _in_window(finding: Recurring, start_h: int, notation: Notation) -> Answer:
    start = notation.hour(start_h)
    end = notation.hour(start_h + WINDOW_H)
    if finding.side is Side.LOW:
        title = _("Lows keep coming between {start} and {end}", start=start, end=end)
        contrast = N_("{inside} of that time is low, compared with {elsewhere} at other times.")
    else:
        title = _("Highs keep coming between {start} and {end}", start=start, end=end)
        contrast = N_("{inside} of that time is high, compared with {elsewhere} at other times.")
    return Answer(title, paragraph(_how_often(finding), _with_shares(contrast, finding)))


def _in_slot(finding: Recurring, slot: Slot) -> Answer:
    if finding.side is Side.LOW:
        contrast = N_("{inside} of those readings are low, compared with {elsewhere} at other times.")
    else:
        contrast = N_("{inside} of those readings are high, compared with {elsewhere} at other times.")
    text = paragraph(_how_often_tested(finding, slot is Slot.NIGHT), _with_shares(contrast, finding))
    return Answer(_(_SLOT_TITLES[finding.side, slot]), text)


def _with_shares(sentence: str, finding: Recurring) -> str:
    is_tiny = 0 < finding.share_elsewhere < 0.01
    elsewhere = _("under 1%") if is_tiny else format_number(finding.share_elsewhere, ".0%")
    return _(sentence, inside=format_number(finding.share, ".0%"), elsewhere=elsewhere)


def _how_often(finding: Recurring) -> str:
    """Always of days: a night is 00:00 to 06:00, and a count of other hours must not pass for one of nights."""
    seen = finding.days_seen
    hit = finding.days_hit
    if finding.since is None:
        return ngettext("On {hit} of {n} day.", "On {hit} of {n} days.", seen, hit=hit)
    return ngettext(
        "On {hit} of {n} day since {since}, {recent} of them in this period.",
        "On {hit} of {n} days since {since}, {recent} of them in this period.",
        seen,
        hit=hit,
        since=day_label(finding.since),
        recent=len(finding.days),
    )


def _how_often_tested(finding: Recurring, at_night: bool) -> str:
    seen = finding.days_seen
    hit = finding.days_hit
    if finding.since is None:
        if at_night:
            return ngettext("On {hit} of {n} night with a test.", "On {hit} of {n} nights with a test.", seen, hit=hit)
        return ngettext("On {hit} of {n} day with a test.", "On {hit} of {n} days with a test.", seen, hit=hit)
    values = {"hit": hit, "since": day_label(finding.since), "recent": len(finding.days)}
    if at_night:
        return ngettext(
            "On {hit} of {n} night with a test since {since}, {recent} of them in this period.",
            "On {hit} of {n} nights with a test since {since}, {recent} of them in this period.",
            seen,
            **values,
        )
    return ngettext(
        "On {hit} of {n} day with a test since {since}, {recent} of them in this period.",
        "On {hit} of {n} days with a test since {since}, {recent} of them in this period.",
        seen,
        **values,
    )


def _rebounds(finding: Rebounds, target: Target, notation: Notation) -> Answer:
    text = _(
        "After {rebounds} of {lows} lows, glucose went over {limit} within {window}. At other times in the lower "
        "half of the range, that followed {usual:.0%} of the time.",
        rebounds=finding.rebounds,
        lows=finding.lows,
        limit=notation.glucose(target.high),
        window=hours(REBOUND_MIN),
        usual=finding.usual_share,
    )
    return Answer(_("Lows are often followed by a high"), text)


def _dawn(finding: DawnRise, notation: Notation) -> Answer:
    def about(part: DayPart) -> str:
        return notation.hour((part.start_min + part.end_min) // 120)

    text = _(
        "It rose {least} or more on {rises} of {mornings} mornings with no low and no recorded food. Typically it "
        "rose {typical} from about {start} to {end}.",
        least=notation.glucose(DAWN_RISE_MGDL),
        rises=len(finding.days),
        mornings=finding.mornings,
        typical=notation.glucose(finding.typical_mgdl),
        start=about(BEFORE_DAWN),
        end=about(AT_DAWN),
    )
    return Answer(_("Glucose rises in the early morning"), text)


def _weekends(finding: WeekendShift, notation: Notation) -> Answer:
    text = _(
        "The average is {weekend_mean} on {weekend_days} weekend days and {weekday_mean} on {weekdays} weekdays.",
        weekend_mean=notation.glucose(finding.weekend_mgdl),
        weekend_days=len(finding.days),
        weekday_mean=notation.glucose(finding.weekday_mgdl),
        weekdays=finding.weekdays,
    )
    if finding.weekend_mgdl > finding.weekday_mgdl:
        return Answer(_("Glucose is higher at weekends"), text)
    return Answer(_("Glucose is lower at weekends"), text)


def _change(finding: RangeChange, review: Review, notation: Notation) -> Answer:
    values = {"days": len(finding.days), "compared": finding.compared_days, "before": notation.period(finding.before)}
    if finding.better:
        text = _("{days} of {compared} days were more in range than a typical day in {before}.", **values)
        if review.has_sensor:
            return Answer(_("More time in range than in the period before"), text)
        return Answer(_("More readings in range than in the period before"), text)
    text = _("{days} of {compared} days were less in range than a typical day in {before}.", **values)
    if review.has_sensor:
        return Answer(_("Less time in range than in the period before"), text)
    return Answer(_("Fewer readings in range than in the period before"), text)


def _best_day(finding: BestDay) -> Answer:
    text = _(
        "{in_range} in range and {low} low. Best of {days} full days.",
        in_range=percent(finding.shares, Band.IN_RANGE),
        low=percent(finding.shares, *BELOW_RANGE),
        days=finding.full_days,
    )
    return Answer(_("The best day was {day}", day=day_label(pd.Timestamp(finding.days[0]))), text)
