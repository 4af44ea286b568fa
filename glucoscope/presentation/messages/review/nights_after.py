"""The nights after a tag, in plain words."""

from glucoscope.core.limits import ENOUGH_WEAR, NIGHT_ENDS_MIN
from glucoscope.presentation.messages.review.notation import Answer, Notation, hours, paragraph
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.review.glucose.episodes import EPISODE_MIN
from glucoscope.review.glucose.nights_after import (
    CLEAR_P,
    FEWEST_NIGHTS,
    LOGGING_MARGIN_DAYS,
    NightsAfter,
    NightsVerdict,
)
from glucoscope.review.glucose.tagged_days import EVENING_ENDS_H, SPORT

_CLEAR_TITLES = {
    NightsVerdict.MORE: N_("Night lows come more often after {tag} days"),
    NightsVerdict.FEWER: N_("Night lows come less often after {tag} days"),
}


def method() -> str:
    return _(
        "A night is the {night} after midnight, and counts if the sensor saw {wear}% of it. It went low if it holds "
        "a low of {minutes} minutes or more. Exercise counts as sport, and anything in the {late} after midnight "
        "belongs to the evening before. Each side needs {fewest} nights. A difference is clear if Fisher's test "
        "gives p ≤ {p}. It shows what goes together, not what causes what.",
        night=hours(NIGHT_ENDS_MIN),
        wear=ENOUGH_WEAR,
        minutes=EPISODE_MIN,
        late=hours(60 * EVENING_ENDS_H),
        fewest=FEWEST_NIGHTS,
        p=CLEAR_P,
    )


def tag_name(tag: str) -> str:
    """A user's own word stands in quotes."""
    return _("sport") if tag == SPORT else _("“{tag}”", tag=tag)


def answer(result: NightsAfter, notation: Notation) -> Answer:
    if not result.tagged.nights:
        title = _("No night after a {tag} day to compare yet", tag=tag_name(result.tag))
        return Answer(title, paragraph(_verdict(result), _left_out(result)))
    return Answer(_counts(result), paragraph(_verdict(result), _dates(result, notation), _left_out(result)))


def finding(result: NightsAfter, notation: Notation) -> Answer:
    title = _(_CLEAR_TITLES[result.verdict], tag=tag_name(result.tag))
    return Answer(title, paragraph(f"{_counts(result)}.", _dates(result, notation)))


def curve_names(result: NightsAfter) -> tuple[str, str]:
    return (
        ngettext("After {n} {tag} day", "After {n} {tag} days", result.tagged.nights, tag=tag_name(result.tag)),
        ngettext("After {n} other day", "After {n} other days", result.others.nights),
    )


def curves_note(notation: Notation) -> str:
    return _(
        "Each line is the median of its nights. The night, {start} to {end}, is shaded.",
        start=notation.hour(0),
        end=notation.hour(NIGHT_ENDS_MIN / 60),
    )


def marking(tag: str, days: int, has_fixed: bool) -> Answer:
    title = ngettext("{n} {tag} day", "{n} {tag} days", days, tag=tag_name(tag))
    how = _("Choose a day to mark it, and again to take the mark off.")
    fixed = _("Fainter days come from an entry or a note, and change with it.") if has_fixed else ""
    return Answer(title if days else _("Mark your {tag} days", tag=tag_name(tag)), paragraph(how, fixed))


def _counts(result: NightsAfter) -> str:
    others = ngettext(
        "{lows:,} of {n} other day", "{lows:,} of {n} other days", result.others.nights, lows=result.others.lows
    )
    return ngettext(
        "A low followed {lows:,} of {n} {tag} day, and {others}",
        "A low followed {lows:,} of {n} {tag} days, and {others}",
        result.tagged.nights,
        lows=result.tagged.lows,
        tag=tag_name(result.tag),
        others=others,
    )


def _verdict(result: NightsAfter) -> str:
    tag = tag_name(result.tag)
    if result.verdict is NightsVerdict.TOO_FEW:
        return _needed(result)
    if not result.tagged.lows and not result.others.lows:
        return _("None of these nights went low.")
    shares = {"tagged": result.tagged.proportion.share, "others": result.others.proportion.share}
    if result.verdict is NightsVerdict.UNCLEAR:
        return _("That is {tagged:.0%} of nights against {others:.0%}, which could be chance.", **shares)
    if result.verdict is NightsVerdict.MORE:
        sentence = N_("Night lows go with {tag} days: {tagged:.0%} against {others:.0%} is unlikely to be chance.")
    else:
        sentence = N_(
            "Fewer night lows go with {tag} days: {tagged:.0%} against {others:.0%} is unlikely to be chance."
        )
    return _(sentence, tag=tag, **shares)


def _needed(result: NightsAfter) -> str:
    tag = tag_name(result.tag)
    tagged = ngettext(
        "To tell, it needs the night after {n} more {tag} day.",
        "To tell, it needs the nights after {n} more {tag} days.",
        result.tagged.needed,
        tag=tag,
    )
    others = ngettext(
        "It needs the night after {n} more day without that tag.",
        "It needs the nights after {n} more days without that tag.",
        result.others.needed,
    )
    return paragraph(tagged if result.tagged.needed else "", others if result.others.needed else "")


def _dates(result: NightsAfter, notation: Notation) -> str:
    return _("Nights of {period}.", period=notation.period(result.nights)) if result.nights else ""


def _left_out(result: NightsAfter) -> str:
    tag = tag_name(result.tag)
    uncovered = ngettext(
        "The night after {n} {tag} day has too few readings to count.",
        "The nights after {n} {tag} days have too few readings to count.",
        result.uncovered,
        tag=tag,
    )
    unlogged = ngettext(
        "Left out, as you may not have been logging: {n} night over {margin} days before the first {tag} day or "
        "after the last.",
        "Left out, as you may not have been logging: {n} nights over {margin} days before the first {tag} day or "
        "after the last.",
        result.unlogged,
        margin=LOGGING_MARGIN_DAYS,
        tag=tag,
    )
    return paragraph(uncovered if result.uncovered else "", unlogged if result.unlogged else "")
