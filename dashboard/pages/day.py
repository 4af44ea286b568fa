"""One day in full, as a dialog that any page can open."""

import pandas as pd

from dashboard.components.cards import HIDDEN, Dialog, Panel, card
from dashboard.components.controls import Moment
from dashboard.components.grid import MOST_ROWS
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import go_button, row, small_print, stack, step_buttons, table, zoom_to
from dashboard.pages.entries import DAY_ENTRY, IN_THE_DAY, add_button, entry_list
from dashboard.pages.notes import note_form, note_list
from glucoscope.core.language.dates import DateStyle, format_date
from glucoscope.core.period import DAY, Period
from glucoscope.presentation.figures.lanes import timeline_for
from glucoscope.presentation.figures.review import on_board_curves
from glucoscope.presentation.figures.trace import entry_trace
from glucoscope.presentation.messages.review import days as text
from glucoscope.presentation.messages.review.insulin import lanes_caption
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.review import Review

DATE = Moment("day", cleared_by=(PERSON,))


def _chosen_day(view: View) -> Review | None:
    date = view[DATE]
    return None if date is None else view.review.over(Period.day_of(date))


@card("one-day", N_("Glucose"), height=400)
def glucose(view: View) -> Panel:
    day = _chosen_day(view)
    if day is None:
        return HIDDEN
    look = view.look
    shown = day.with_lead_up()
    words = paragraph(
        text.day_figures(day, look.notation),
        text.evening_note(shown.period, look.notation) if shown.period != day.period else "",
    )
    explore = go_button(_("Explore this day"), to=zoom_to(shown.period), path="/explore", day=None)
    caption = lanes_caption(timeline_for(shown, look))
    adding = add_button(view, DAY_ENTRY, day.period, _("Add a meal or exercise"))

    span = view.person.original.span
    dates = pd.date_range(min(span.start, day.period.start), max(span.end - DAY, day.period.start))
    places = [{DATE.name: date} for date in dates.strftime("%Y-%m-%d")]
    steps = step_buttons("day", places, dates.get_loc(day.period.start), (_("Previous day"), _("Next day")))
    return Panel(
        format_date(day.period.start, DateStyle.FULL_DATE),
        [f"{words} ", explore],
        DAY_ENTRY.set_by(entry_trace(shown, look, height=300, zooms=False), view, scroll=IN_THE_DAY.name),
        [caption and small_print(caption), row(adding, small_print(_("Or click the chart at the time it happened.")))],
        controls=steps,
    )


@card("on-board", N_("Still acting in the body"), height=220, by_period=False)
def on_board(view: View) -> Panel:
    day = _chosen_day(view)
    if day is None:
        return HIDDEN
    shown = day.with_lead_up()
    curves = shown.insulin.on_board
    if not shown.insulin.is_recorded and curves.carbs is None:
        return HIDDEN
    answer = text.on_board(curves) if shown.insulin.is_recorded else text.carbs_on_board()
    drawn = on_board_curves(curves, shown.period, view.look)
    return Panel(answer.title, answer.text, drawn, empty=drawn is None)


@card("entries", N_("Entries and notes"), by_period=False)
def entries(view: View) -> Panel:
    day = _chosen_day(view)
    if day is None:
        return HIDDEN
    notation = view.look.notation
    recorded = day.record.events(*text.ENTRY_NAMES, period=day.with_lead_up().period)
    rows = [
        (
            notation.time(entry.time) if entry.time >= day.period.start else notation.moment(entry.time),
            text.entry_name(entry),
            text.entry_amount(entry, notation),
            text.entry_note(entry),
        )
        for entry in recorded.head(MOST_ROWS).itertuples()
    ]
    body = stack(
        entry_list(view, DAY_ENTRY, day.period),
        note_list(view, day.notes, "day"),
        note_form(view, day.period, with_times=False),
        table((_("Time of day"), _("Entry"), _("Amount"), _("Note")), rows, _("The day's entries"), 4)
        if rows
        else None,
    )
    return Panel(text.entries_title(len(recorded), len(rows)), body=body)


DAY_DIALOG = Dialog(DATE, N_("One day"), [glucose, IN_THE_DAY, on_board, entries], wide=True)
