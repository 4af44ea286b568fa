"""The long view, days laid over each other, and tagged days."""

from glucoscope.core.language.dates import DateStyle, format_date
from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.messages.review.insulin import date_span
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    labelled,
    paragraph,
    percent,
    wear,
)
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.glucose.tagged_days import SUGGESTED_TAGS
from glucoscope.review.glucose.tags import TagComparison
from glucoscope.review.glucose.trends import PeriodSummary

NO_TAGGED_DAYS = N_("No full day of this period has a tag")

_EACH_BAR = {
    Step.DAY: N_("Each bar is one day."),
    Step.WEEK: N_("Each bar is one week."),
    Step.MONTH: N_("Each bar is one month."),
}
_TOO_FEW = {
    Step.DAY: N_("Too few full days to show a trend"),
    Step.WEEK: N_("Too few full weeks to show a trend"),
    Step.MONTH: N_("Too few full months to show a trend"),
}


def how_to_tag() -> str:
    return _(
        "A tag is a short label, such as “{first}” or “{second}”. Tag some days to compare them with the others.",
        first=shown_tag(SUGGESTED_TAGS[0]),
        second=shown_tag(SUGGESTED_TAGS[1]),
    )


def long_view_method() -> str:
    return _(
        "A bar is grey if under {wear}% of its time has sensor readings, or if it has less than one fingerstick a "
        "day. A bar with no sensor readings shows its fingersticks. Lows are those on the sensor, and low "
        "fingersticks. A total for a day is the average of the complete days.",
        wear=ENOUGH_WEAR,
    )


def hours_method() -> str:
    return _(
        "Each cell is the average of one hour. An average could hide a low, so an hour with a low reading shows its "
        "lowest value."
    )


def tags_method() -> str:
    return _(
        "A day has a tag if any part of it does. The first hours after midnight count as the evening before. "
        "Exercise counts as sport. Sensor days with under {wear}% of their readings are left out. Welch's test on "
        "each day's percent in range tells whether a difference may be chance.",
        wear=ENOUGH_WEAR,
    )


def long_view(summaries: tuple[PeriodSummary, ...], step: Step) -> Answer:
    """The first and the last that can be compared: neither is thin, and both have the same kind of readings."""
    solid = [summary for summary in summaries if not summary.is_thin]
    alike = [summary for summary in solid if (summary.wear is None) == (solid[-1].wear is None)]
    text = paragraph(
        _(_EACH_BAR[step]),
        _("The chosen period is shaded. Click a bar to choose its dates."),
        _("Grey bars have too little data to trust.") if len(solid) < len(summaries) else "",
    )
    if len(alike) < 2:
        return Answer(_(_TOO_FEW[step]), text)
    if step is Step.DAY:  # two single days say nothing of a trend
        in_range = sorted((summary.shares for summary in alike), key=lambda shares: shares.exact(Band.IN_RANGE))
        lowest = percent(in_range[0], Band.IN_RANGE)
        highest = percent(in_range[-1], Band.IN_RANGE)
        return Answer(_("Days were from {lowest} to {highest} in range", lowest=lowest, highest=highest), text)
    first = alike[0]
    last = alike[-1]
    if step is Step.WEEK:
        title = N_("In range: {first_share} in the week of {first}, and {last_share} in the week of {last}")
    else:
        title = N_("In range: {first_share} in {first}, and {last_share} in {last}")
    shares = {"first_share": percent(first.shares, Band.IN_RANGE), "last_share": percent(last.shares, Band.IN_RANGE)}
    return Answer(_(title, first=_date(first, step), last=_date(last, step), **shares), text)


def _date(summary: PeriodSummary, step: Step) -> str:
    start = summary.period.start
    return format_date(start) if step is Step.WEEK else format_date(start, DateStyle.LONG_MONTH)


def summary_heading(summary: PeriodSummary, step: Step) -> str:
    if summary.wear is None:
        behind = ngettext("{n} fingerstick", "{n} fingersticks", summary.fingersticks)
    else:
        behind = _("{share} of the time has readings", share=wear(summary.wear))
    return f"{date_span(summary.period.start, step)} · {behind}"


def overlay(days: int, shown: Period, notation: Notation) -> Answer:
    return Answer(
        ngettext("{n} day, from midnight to midnight", "{n} days, each from midnight to midnight", days),
        _(
            "{period}. The thickest line is the latest day. Click a line to open its day.",
            period=notation.period(shown),
        ),
    )


def hour_map(shown: Period, notation: Notation) -> Answer:
    return Answer(
        _("Every hour of every day"),
        _("{period}. Hours with no readings are empty. Click to open a day.", period=notation.period(shown)),
    )


def tags(comparisons: tuple[TagComparison, ...]) -> Answer:
    commonest = comparisons[0]
    tagged = percent(commonest.tagged.shares, Band.IN_RANGE)
    if commonest.others is None:
        return Answer(
            _("Every day of this period is tagged “{tag}”", tag=shown_tag(commonest.tag)),
            _("There are no other days to compare with."),
        )
    others = percent(commonest.others.shares, Band.IN_RANGE)
    return Answer(
        _(
            "Days tagged “{tag}” were {tagged} in range, and the others {others}",
            tag=shown_tag(commonest.tag),
            tagged=tagged,
            others=others,
        ),
        chance(commonest),
    )


def chance(comparison: TagComparison) -> str:
    if comparison.others is None:
        return NOTHING
    if comparison.in_range is None:
        return _("Too few days to tell whether that is chance.")
    return _("That is unlikely to be chance.") if comparison.in_range.beyond_chance else _("That may be chance.")


def note_words(note: Note) -> str:
    tag = shown_tag(note.tag)
    return labelled(tag, note.text) if tag and note.text else tag or note.text
