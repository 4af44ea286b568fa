"""What someone changed, and their laboratory's HbA1c."""

from glucoscope.core.language.dates import format_date
from glucoscope.core.language.numbers import format_percent
from glucoscope.core.period import Period
from glucoscope.core.person import Person
from glucoscope.presentation.messages.review import insulin
from glucoscope.presentation.messages.review.notation import (
    NOTHING,
    Answer,
    Notation,
    labelled,
    listed,
    mmol_mol,
    paragraph,
    signed,
)
from glucoscope.presentation.messages.translation import _, ngettext
from glucoscope.review.changes.changes import Change, other_dates_changed
from glucoscope.review.day_part import WHOLE_DAY, DayPart
from glucoscope.review.glucose.hba1c import FEWEST_WORN_DAYS, WEEKS_BEFORE, Gmi, LabResult, to_mmol_mol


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
    return labelled(format_date(change.on), words_of(change, notation))


def when(change: Change, notation: Notation) -> str:
    return f"{format_date(change.on)}, {hours_of(change.part, notation)}"


def settings_changed(change: Change, notation: Notation) -> str:
    return paragraph(*(insulin.setting_change(setting, notation).text for setting in change.settings))


def about(person: Person, change: Change, span: Period, notation: Notation) -> str:
    """Which hours count, and what else could be behind a difference."""
    sentences = [_("The day of the change, {date}, is left out.", date=format_date(change.on))]
    if change.part != WHOLE_DAY:
        sentences.append(_("The figures are for {hours} only.", hours=hours_of(change.part, notation)))
    if any(setting.after.is_snapshot for setting in change.settings):
        sentences.append(_("The files first show the new setting on that day. It may have been changed earlier."))
    if others := other_dates_changed(person, change, span):
        dates = listed([format_date(date) for date in others])
        sentences.append(_("Something was also changed on {dates}.", dates=dates))
    return paragraph(*sentences)


def hba1c(percent: float) -> str:
    return _in_both_units(percent, to_mmol_mol(percent))


def _gmi(gmi: Gmi) -> str:
    """Empty with too few readings."""
    return "" if gmi.percent is None or gmi.mmol_mol is None else _in_both_units(gmi.percent, gmi.mmol_mol)


def _in_both_units(percent: float, in_mmol_mol: float) -> str:
    return f"{format_percent(percent, '.1f')} ({mmol_mol(in_mmol_mol)})"


def latest_result(results: list[LabResult], recent: Gmi) -> Answer:
    """With no result, it is the GMI of the latest weeks."""
    meaning = _("GMI is the HbA1c that the sensor's average glucose suggests.")
    if not results:
        gmi = _gmi(recent)
        title = _("Your GMI is {gmi}", gmi=gmi) if gmi else _("Compare a laboratory HbA1c with your GMI")
        invitation = _("Enter an HbA1c from a blood test to compare the two.")
        return Answer(title, paragraph(meaning, _behind(recent), invitation))
    result = results[0]
    values = {"hba1c": hba1c(result.percent), "date": result.date}
    if not (gmi := _gmi(result.gmi)):
        return Answer(_("Your HbA1c was {hba1c} on {date:date}", **values))
    title = _("Your HbA1c was {hba1c} on {date:date}, and your GMI was {gmi}", **values, gmi=gmi)
    return Answer(title, paragraph(meaning, _("It uses the weeks before the blood test. The two often differ.")))


def result_line(result: LabResult) -> Answer:
    gmi = _gmi(result.gmi)
    text = paragraph(gmi and _("GMI was {gmi}.", gmi=gmi), _behind(result.gmi))
    return Answer(labelled(format_date(result.date), hba1c(result.percent)), text)


def result_header() -> list[str]:
    return [_("Date"), _("HbA1c"), _("GMI before it"), _("HbA1c minus GMI"), _("Days of readings")]


def result_row(result: LabResult) -> list[str]:
    gmi = result.gmi.percent
    beside = [NOTHING, NOTHING]
    if gmi is not None:
        beside = [_gmi(result.gmi), signed(round(result.percent, 1) - round(gmi, 1), 1)]
    return [format_date(result.date), hba1c(result.percent), *beside, str(int(result.gmi.worn_days))]


def hba1c_method() -> str:
    return _(
        "HbA1c is a blood test that shows glucose over the last two to three months. GMI is the glucose management "
        "indicator. Each HbA1c is shown with the GMI of the {weeks} weeks before its date. HbA1c also depends on how "
        "long red blood cells live, which a sensor cannot measure.",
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
        "This GMI uses {n} day of readings in {period}.",
        "This GMI uses {n} days of readings in {period}.",
        int(gmi.worn_days),
        period=gmi.period,
    )
