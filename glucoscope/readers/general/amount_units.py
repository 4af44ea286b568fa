"""The unit that a heading, or a cell of units, gives to insulin or carbohydrate."""

import math
import re

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.kinds import Kind
from glucoscope.readers.tables.table import words_of

_OF_INSULIN = re.compile(r"i?u|ui|i?e|units?|unit[eé]s?|unidad(es)?|unità|einheit(en)?|eenheden|enheter|ед|j|单位")
_GRAMS = re.compile(r"g|gr|gms?|gram\w*|克")
_OTHER = re.compile(
    r"mi?u|[µμu]u|milliunits?|[mµμuc]l|cc|[mµμ]g|mcg|[pnm]mol|oz|ounces?|cups?|tsp|tbsp|kg|lbs?|kcal|kj|clicks?|pulses"
    r"|ticks|strokes|cps?|ww|xe|bu|be|ke|khe|exchanges?|servings?|portions?|percent|pct"
)
_MINUTES_IN = {
    r"s|secs?|seconds?": 1 / 60,
    r"m|mins?|minutes?|minuten?|мин": 1,
    r"h|hrs?|hours?|std|stunde|heure|hora|uur|t|timm?e|ч|час": 60,
    r"d|days?|tag|jour|d[ií]a|dag": DAY_MIN,
}
_NOT_HOURLY = re.compile(r"\b(\d+ m|mins?|minutes?|day)\b")
_PER = re.compile(r"per|pro|par|por|every")
_JOINED_RATE = re.compile(r"(i?[ue]|units?)(?:per|p)?(\d*(?:h|hr|hour|min))")  # as in "basal_rate_uh"
_BRACKETS = re.compile(r"[(\[]([^()\[\]]*)[)\]]")
_DESCRIBES = re.compile(r"s ?c|am|pm|[rnl]|kh|ch|hc|\d+( per \d+)?|u [1-5]00")  # a route, an insulin, a mix, a strength
_MULTIPLE = re.compile(r"(?!1 ?[a-z])[\d.,/]+ ?(g|i?[ue])\b", re.IGNORECASE)  # such as "10 g" or "0.1 U"
_LONGEST_UNKNOWN_UNIT = 2


def scale_of(text: str, kind: Kind) -> float:
    """What turns the numbers into U, U/h or grams: 1 where no unit is named, NaN for one that is not understood."""
    words = _words(text)
    own_unit = _GRAMS if kind is Kind.CARBS else _OF_INSULIN
    other_unit = _OF_INSULIN if kind is Kind.CARBS else _GRAMS
    if "%" in text or any(_OTHER.fullmatch(word) for word in words):
        return math.nan
    at = next((index for index, word in enumerate(words) if own_unit.fullmatch(word)), None)
    if at is None:
        is_other = any(map(_is_an_unknown_unit, _BRACKETS.findall(text))) or bool(other_unit.fullmatch(words[-1]))
        is_other |= kind is Kind.BASAL_RATE and bool(_NOT_HOURLY.search(" ".join(words)))
        return math.nan if is_other else 1
    if any(_MULTIPLE.match(inside) for inside in _BRACKETS.findall(text)):
        return math.nan
    minutes = _minutes_after(words[at + 1 :])
    if kind is Kind.BASAL_RATE:
        return math.nan if minutes is None else 60 / minutes
    is_daily_injection = kind is Kind.LONG_ACTING and minutes == DAY_MIN
    return 1 if minutes is None or is_daily_injection else math.nan


def names_a_unit(text: str) -> bool:
    return any(_OF_INSULIN.fullmatch(word) or _GRAMS.fullmatch(word) for word in _words(text))


def names_a_rate(text: str) -> bool:
    """Insulin for each hour or less. A day's is a total, or an injection."""
    words = _words(text)
    rests = [words[index + 1 :] for index, word in enumerate(words) if _OF_INSULIN.fullmatch(word)]
    return any((_minutes_after(rest) or math.inf) <= 60 for rest in rests)


def _words(text: str) -> list[str]:
    text = re.sub(r"\b([IU])\.([EIU])\b\.?", r"\1\2", text).replace("/", " per ")
    words = []
    for word in words_of(text):
        joined = _JOINED_RATE.fullmatch(word)
        words += re.findall(r"\d+|\D+", f"{joined[1]} per {joined[2]}" if joined else word)
    return " ".join(words).split() or [""]


def _minutes_after(words: list[str]) -> float | None:
    """The length of time in "per 5 min". None where there is no "per", and NaN where it is not a time."""
    has_per = bool(words and _PER.fullmatch(words[0]))
    words = words[has_per:]
    count = int(words.pop(0)) if words and words[0].isdecimal() and len(words[0]) < 5 else 1
    for pattern, minutes in _MINUTES_IN.items():
        if words and count and re.fullmatch(pattern, words[0]):
            return count * minutes
    return math.nan if has_per else None


def _is_an_unknown_unit(bracketed: str) -> bool:
    """Brackets also hold words such as "Humalog" and "meal"."""
    words = _words(bracketed)
    if not words[0] or _DESCRIBES.fullmatch(" ".join(words)):
        return False
    is_per_time = any(re.fullmatch(pattern, words[-1]) for pattern in _MINUTES_IN) and "per" in words
    return is_per_time or len(words[0]) <= _LONGEST_UNKNOWN_UNIT
