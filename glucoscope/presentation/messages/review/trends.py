"""The long view, days laid over each other, and tagged days."""

from glucoscope.core.limits import ENOUGH_WEAR
from glucoscope.core.period import Period
from glucoscope.core.person import Note
from glucoscope.presentation.messages.review.insulin import date_span
from glucoscope.presentation.messages.review.notation import NOTHING, Answer, Notation, paragraph, percent, wear
from glucoscope.presentation.messages.words import count
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.glucose.tags import TagComparison
from glucoscope.review.glucose.trends import Stage

STAGES_METHOD = (
    f"A bar is grey where the sensor saw under {ENOUGH_WEAR}% of its time, or where a log has less than one "
    "fingerstick a day. One with no sensor readings shows its fingersticks. Lows are episodes and low fingersticks. "
    "The dose is the mean total of its complete days."
)
HOURS_METHOD = "Each cell is one hour's mean. A mean would hide a low, so an hour with a low reading shows its lowest."
TAGS_METHOD = (
    f"A day has a tag if any part of it does. Sensor days with under {ENOUGH_WEAR}% wear are left out. Chance is "
    "judged by Welch's test on each day's share in range."
)
NO_TAGGED_DAYS = "No full day of this period has a tag"
HOW_TO_TAG = "Tag a day or a stretch, such as “ill” or “sport”, to compare those days with the others."


def long_view(stages: tuple[Stage, ...], step: Step) -> Answer:
    """The first and the last that can be compared: neither is thin, and both have the same kind of readings."""
    solid = [stage for stage in stages if not stage.is_thin]
    alike = [stage for stage in solid if (stage.wear is None) == (solid[-1].wear is None)]
    text = paragraph(
        "This is the whole record, with the period shaded. Click a bar to make it the period.",
        "Grey bars have too little data to go by." if len(solid) < len(stages) else "",
    )
    if len(alike) < 2:
        return Answer(f"Too few full {step}s to show a trend", text)
    if step is Step.DAY:  # two single days say nothing of a trend
        in_range = sorted((stage.shares for stage in alike), key=lambda shares: shares.exact(Band.IN_RANGE))
        lowest = percent(in_range[0], Band.IN_RANGE)
        highest = percent(in_range[-1], Band.IN_RANGE)
        return Answer(f"Days were from {lowest} to {highest} in range", text)
    first = alike[0]
    last = alike[-1]
    title = (
        f"In range: {percent(first.shares, Band.IN_RANGE)} in {_name(first, step)}, "
        f"and {percent(last.shares, Band.IN_RANGE)} in {_name(last, step)}"
    )
    return Answer(title, text)


def _name(stage: Stage, step: Step) -> str:
    start = stage.period.start
    return f"the week of {start.day} {start:%b %Y}" if step is Step.WEEK else f"{start:%B %Y}"


def stage_heading(stage: Stage, step: Step) -> str:
    behind = count(stage.fingersticks, "fingerstick") if stage.wear is None else f"{wear(stage.wear)} wear"
    return f"{date_span(stage.period.start, step)} · {behind}"


def overlay(days: int, shown: Period, notation: Notation) -> Answer:
    return Answer(
        f"{count(days, 'day')} laid over each other",
        f"{notation.period(shown)}. The latest day is drawn thickest. Click a line to open its day.",
    )


def hour_map(shown: Period, notation: Notation) -> Answer:
    return Answer("Every hour of every day", f"{notation.period(shown)}. Gaps are blank. Click to open a day.")


def tags(comparisons: tuple[TagComparison, ...]) -> Answer:
    commonest = comparisons[0]
    tagged = percent(commonest.tagged.shares, Band.IN_RANGE)
    if commonest.others is None:
        return Answer(f"Every day of this period is tagged “{commonest.tag}”", "There are no others to compare with.")
    others = percent(commonest.others.shares, Band.IN_RANGE)
    return Answer(f"Days tagged “{commonest.tag}” were {tagged} in range, and the others {others}", chance(commonest))


def chance(comparison: TagComparison) -> str:
    if comparison.others is None:
        return NOTHING
    if comparison.in_range is None:
        return "Too few days to tell from chance."
    return "More than days usually differ." if comparison.in_range.beyond_chance else "That may be chance."


def note_words(note: Note) -> str:
    if note.tag and note.text:
        return f"{note.tag}: {note.text}"
    return note.tag or note.text
