"""The nights after a tag, in plain words."""

from glucoscope.core.limits import ENOUGH_WEAR, NIGHT_ENDS_MIN
from glucoscope.presentation.messages.review.notation import Answer, Notation, paragraph
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import duration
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
    NightsVerdict.MORE: N_("Night lows come more often after days tagged “{tag}”"),
    NightsVerdict.FEWER: N_("Night lows come less often after days tagged “{tag}”"),
}


def method() -> str:
    return _(
        "A night is the first {night} after midnight. It counts if the sensor has readings for {wear:.0%} of it. A "
        "low must last {minutes} minutes or more. A day with exercise has the tag “{sport}”. Anything up to {late} "
        "after midnight belongs to the evening before. Each of the two groups needs {fewest} nights. A difference is "
        "called clear if Fisher's test, a check for chance, gives p ≤ {p}. This shows what goes together. It does "
        "not show the cause.",
        night=duration(NIGHT_ENDS_MIN),
        wear=ENOUGH_WEAR / 100,
        sport=shown_tag(SPORT),
        minutes=EPISODE_MIN,
        late=duration(60 * EVENING_ENDS_H),
        fewest=FEWEST_NIGHTS,
        p=CLEAR_P,
    )


def answer(result: NightsAfter, notation: Notation) -> Answer:
    if not result.tagged.nights:
        title = _("No night after a day tagged “{tag}” to compare yet", tag=shown_tag(result.tag))
        return Answer(title, paragraph(_verdict(result), _left_out(result)))
    return Answer(_counts(result), paragraph(_verdict(result), _dates(result, notation), _left_out(result)))


def finding(result: NightsAfter, notation: Notation) -> Answer:
    title = _(_CLEAR_TITLES[result.verdict], tag=shown_tag(result.tag))
    return Answer(title, paragraph(f"{_counts(result)}.", _dates(result, notation)))


def curve_names(result: NightsAfter) -> tuple[str, str]:
    return (
        ngettext(
            "After {n} day tagged “{tag}”",
            "After {n} days tagged “{tag}”",
            result.tagged.nights,
            tag=shown_tag(result.tag),
        ),
        ngettext("After {n} other day", "After {n} other days", result.others.nights),
    )


def curves_note(notation: Notation) -> str:
    return _(
        "Each line is the median (middle value) of its nights. The night, {start} to {end}, is shaded.",
        start=notation.hour(0),
        end=notation.hour(NIGHT_ENDS_MIN / 60),
    )


def marking(tag: str, days: int, has_fixed: bool) -> Answer:
    title = ngettext("{n} day tagged “{tag}”", "{n} days tagged “{tag}”", days, tag=shown_tag(tag))
    how = _("Choose a day to tag it. Choose it again to remove the tag.")
    fixed = _("Pale days get their tag from an entry or a note. Change them there.") if has_fixed else ""
    return Answer(title if days else _("Choose the days to tag “{tag}”", tag=shown_tag(tag)), paragraph(how, fixed))


def _counts(result: NightsAfter) -> str:
    return _(
        "Nights with a low: {lows:,} of {nights:,} after “{tag}”, and {other_lows:,} of {others:,} after other days",
        lows=result.tagged.lows,
        nights=result.tagged.nights,
        tag=shown_tag(result.tag),
        other_lows=result.others.lows,
        others=result.others.nights,
    )


def _verdict(result: NightsAfter) -> str:
    if result.verdict is NightsVerdict.TOO_FEW:
        return _needed(result)
    if not result.tagged.lows and not result.others.lows:
        return _("None of these nights had a low.")
    shares = {"tagged": result.tagged.proportion.share, "others": result.others.proportion.share}
    if result.verdict is NightsVerdict.UNCLEAR:
        return _(
            "That is {tagged:.0%} of nights, compared with {others:.0%}. The difference could be chance.", **shares
        )
    if result.verdict is NightsVerdict.MORE:
        sentence = N_(
            "More night lows go with these days: {tagged:.0%}, compared with {others:.0%}. "
            "That is unlikely to be chance."
        )
    else:
        sentence = N_(
            "Fewer night lows go with these days: {tagged:.0%}, compared with {others:.0%}. "
            "That is unlikely to be chance."
        )
    return _(sentence, **shares)


def _needed(result: NightsAfter) -> str:
    tag = shown_tag(result.tag)
    tagged = ngettext(
        "To compare, we need {n} more night after a day tagged “{tag}”.",
        "To compare, we need {n} more nights after days tagged “{tag}”.",
        result.tagged.needed,
        tag=tag,
    )
    others = ngettext(
        "We need {n} more night after a day without that tag.",
        "We need {n} more nights after days without that tag.",
        result.others.needed,
    )
    return paragraph(tagged if result.tagged.needed else "", others if result.others.needed else "")


def _dates(result: NightsAfter, notation: Notation) -> str:
    return _("Nights of {period}.", period=notation.period(result.nights)) if result.nights else ""


def _left_out(result: NightsAfter) -> str:
    tag = shown_tag(result.tag)
    uncovered = ngettext(
        "{n} night after a day tagged “{tag}” has too few readings to count.",
        "{n} nights after days tagged “{tag}” have too few readings to count.",
        result.uncovered,
        tag=tag,
    )
    unlogged = ngettext(
        "{n} night is not counted, because you may not have used this tag then. It is over {margin} days before the "
        "first tagged day or after the last.",
        "{n} nights are not counted, because you may not have used this tag then. They are over {margin} days before "
        "the first tagged day or after the last.",
        result.unlogged,
        margin=LOGGING_MARGIN_DAYS,
    )
    return paragraph(uncovered if result.uncovered else "", unlogged if result.unlogged else "")
