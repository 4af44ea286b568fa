"""What someone changed, and their laboratory's HbA1c."""

import pandas as pd

from glucoscope.core.language.dates import format_date
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.review import insulin
from glucoscope.presentation.messages.review.notation import NOTHING, Answer, Notation, listed, paragraph, signed
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.review.changes.changes import Change, other_dates_changed
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.hba1c import FEWEST_WORN_DAYS, WEEKS_BEFORE, Gmi, LabResult, to_mmol_mol


def date_of(day: pd.Timestamp) -> str:
    return format_date(day)


def hours_of(part: DayPart, notation: Notation) -> str:
    if part == WHOLE_DAY:
        return _("all day")
    return f"{notation.clock(part.start_min)}–{notation.clock(part.end_min)}"


def words_of(change: Change, notation: Notation) -> str:
    """The person's own, or the names of the settings."""
    if change.note:
        return change.note.text
    return "; ".join(dict.fromkeys(insulin.setting_heading(setting.kind, notation) for setting in change.settings))


def name_of(change: Change, notation: Notation) -> str:
    return _("{date}: {words}", date=date_of(change.on), words=words_of(change, notation))


def when(change: Change, notation: Notation) -> str:
    return _("{date}, {hours}", date=date_of(change.on), hours=hours_of(change.part, notation))


def settings_changed(change: Change, notation: Notation) -> str:
    return paragraph(*(insulin.setting_change(setting, notation).text for setting in change.settings))


def about(person: Person, change: Change, span: Period, notation: Notation) -> str:
    """Which hours count, and what else could be behind a difference."""
    sentences = [_("The day of the change, {date}, is left out.", date=date_of(change.on))]
    if change.part != WHOLE_DAY:
        sentences.append(_("The figures are for {hours} only.", hours=hours_of(change.part, notation)))
    if any(setting.after.is_snapshot for setting in change.settings):
        sentences.append(_("The files first show the new setting on that day. It may have been made earlier."))
    if others := other_dates_changed(person, change, span):
        dates = listed([date_of(date) for date in others])
        sentences.append(_("Something was also changed on {dates}.", dates=dates))
    return paragraph(*sentences)


def hba1c(percent: float) -> str:
    return _("{percent:.1f}% ({mmol_mol:.0f} mmol/mol)", percent=percent, mmol_mol=to_mmol_mol(percent))


def latest_result(results: list[LabResult], recent: Gmi) -> Answer:
    """With no result, it is the GMI of the latest weeks."""
    if not results:
        title = _("Set a laboratory HbA1c beside your GMI")
        if recent.percent is not None:
            title = _("Your GMI is {gmi}", gmi=hba1c(recent.percent))
        invitation = _("Enter an HbA1c from the laboratory to see it beside the GMI of the weeks before it.")
        return Answer(title, paragraph(_behind(recent), invitation))
    result = results[0]
    values = {"hba1c": result.percent, "date": date_of(result.date)}
    if result.gmi.percent is None:
        return Answer(_("Your HbA1c was {hba1c:.1f}% on {date}", **values))
    title = _("Your HbA1c was {hba1c:.1f}% on {date}, and your GMI {gmi:.1f}%", **values, gmi=result.gmi.percent)
    return Answer(title, _("GMI is worked out from the sensor's mean in the weeks before. The two often differ."))


def result_line(result: LabResult) -> Answer:
    title = _("{date}: {hba1c}", date=date_of(result.date), hba1c=hba1c(result.percent))
    gmi = "" if result.gmi.percent is None else _("GMI was {gmi}.", gmi=hba1c(result.gmi.percent))
    return Answer(title, paragraph(gmi, _behind(result.gmi)))


def result_header() -> list[str]:
    return [_("Date"), _("HbA1c"), _("GMI before it"), _("HbA1c less GMI"), _("Days of readings")]


def result_row(result: LabResult) -> list[str]:
    gmi = result.gmi.percent
    beside = [NOTHING, NOTHING]
    if gmi is not None:
        beside = [hba1c(gmi), signed(round(result.percent, 1) - round(gmi, 1), 1)]
    return [date_of(result.date), hba1c(result.percent), *beside, str(int(result.gmi.worn_days))]


def hba1c_method() -> str:
    return _(
        "GMI is the HbA1c that a sensor's mean glucose suggests. Each result stands beside the GMI of the {weeks} "
        "weeks before its date. HbA1c also depends on how long red blood cells live, which a sensor cannot see.",
        weeks=WEEKS_BEFORE,
    )


def _behind(gmi: Gmi) -> str:
    if gmi.percent is None:
        return _(
            "A GMI needs {needed} days of sensor readings, and {period} has {days}.",
            needed=FEWEST_WORN_DAYS,
            period=gmi.period,
            days=int(gmi.worn_days),
        )
    return ngettext(
        "It is from {n} day of readings in {period}.",
        "It is from {n} days of readings in {period}.",
        int(gmi.worn_days),
        period=gmi.period,
    )
