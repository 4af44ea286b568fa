"""How this reader writes numbers and times, and the shape of an answer."""

import math
from dataclasses import dataclass

import pandas as pd

from glucoscope.core.arrays import DAY_MIN
from glucoscope.core.language.dates import day_label, half_of_day
from glucoscope.core.language.message import join
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.period import Period
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.presentation.messages.words import clock
from glucoscope.review.glucose.ranges import Band, Shares

NOTHING = "–"
# Translators: what a meter shows for glucose too low to measure. Most show LO in every language.
METER_LOW = N_("Lo")
# Translators: what a meter shows for glucose too high to measure. Most show HI in every language.
METER_HIGH = N_("Hi")


@dataclass(frozen=True)
class Answer:
    title: str
    text: str = ""
    details: str = ""  # the statistics behind it, for those who ask


@dataclass(frozen=True)
class Notation:
    unit: Unit = Unit.MGDL
    twelve_hour: bool = False

    def number(self, mgdl: float) -> str:
        if math.isinf(mgdl):
            return _(METER_LOW if mgdl < 0 else METER_HIGH)
        return self.unit.number(mgdl)

    def glucose(self, mgdl: float) -> str:
        return self.unit.format(mgdl) if math.isfinite(mgdl) else self.number(mgdl)

    def clock(self, minute_of_day: float) -> str:
        if not self.twelve_hour:
            return clock(minute_of_day)
        hour, minute = divmod(round(minute_of_day) % DAY_MIN, 60)
        return f"{hour % 12 or 12}:{minute:02} {half_of_day(hour)}"

    def hour(self, hour: float) -> str:
        """A whole hour, as short as this clock allows."""
        return self.clock(60 * int(hour)).replace(":00 ", " ")

    def time(self, moment: pd.Timestamp) -> str:
        return self.clock(60 * moment.hour + moment.minute)

    def moment(self, moment: pd.Timestamp) -> str:
        return f"{day_label(moment)} {self.time(moment)}"

    def period(self, period: Period) -> str:
        text = str(period)
        for edge in (period.start, period.end):
            text = text.replace(Notation().moment(edge), self.moment(edge))
        return text


def paragraph(*sentences: str) -> str:
    return " ".join(sentence for sentence in sentences if sentence)


def labelled(label: str, value: str) -> str:
    return _("{label}: {value}", label=label, value=value)


def listed(items: list[str]) -> str:
    return join(items, "and")


def percent(shares: Shares, *bands: Band) -> str:
    """The one way in which a share is shown, so that no two pages can differ."""
    rounded = shares.rounded(*bands)
    exact = round(shares.exact(*bands), 9)
    if rounded == 0 < exact:
        return f"<{format_percent(0.1, 'g')}"
    if rounded == 100 > exact:
        return f">{format_percent(99.9, 'g')}"
    return format_percent(rounded, "g")


def precise_percent(share: float) -> str:
    return f"<{format_percent(0.1, 'g')}" if 0 < share < 0.05 else format_percent(share, ".1f")


def mmol_mol(value: float) -> str:
    return f"{format_number(value, '.0f')} mmol/mol"


def wear(share: float) -> str:
    """Rounded down, or 69.6% would seem to meet a standard of 70%."""
    return f"<{format_percent(1)}" if 0 < share < 1 else format_percent(int(share + 1e-6))


def amount(value: float) -> str:
    """To one decimal, or to two for a dose under one unit."""
    return format_number(round(value, 2 if value < 1 else 1))


def length_of(period: Period) -> str:
    if period.days < 1:
        return _("less than a day")
    return ngettext("{n} day", "{n} days", int(period.days))


def hours(minutes: float) -> str:
    return ngettext("{n} hour", "{n} hours", round(minutes / 60))


def signed(change: float, decimals: int = 0) -> str:
    if round(change, decimals) == 0:
        return "±0"
    return format_number(change, f"+.{decimals}f").replace("-", "−")
