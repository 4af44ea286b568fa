"""What comes before night lows: the nights after a tag, and a calendar to mark its days."""

import dash_mantine_components as dmc
import pandas as pd

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import PERSON, View, parse_time
from dashboard.components.widgets import small_print
from dashboard.pages.people.cohort import key_for, keyed
from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.period import DAY
from glucoscope.presentation.figures.nights_after import night_curves
from glucoscope.presentation.messages.review import nights_after as text
from glucoscope.presentation.messages.review.tags import shown_tag
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.nights_after import NightReview
from glucoscope.review.glucose.tagged_days import SPORT, SUGGESTED_TAGS, fixed_days
from glucoscope.storage.day_marks import mark_day, unmark_day

_CARD = "nights-after"
_THIS_PERIOD = "period"


def _tags(view: View) -> dict[str, str]:
    return keyed([SPORT, *NightReview(view.person).tagged_days, *SUGGESTED_TAGS])


def _tag_labels(view: View) -> dict[str, str]:
    return {key: shown_tag(tag) for key, tag in _tags(view).items()}


def _most_telling_tag(view: View) -> str:
    try:
        results = NightReview.up_to(view.review).after_every_tag
    except Unavailable:
        results = []
    return key_for(results[0].tag if results else SPORT)


TAG = Choice(
    "night-tag", N_("Nights after which tag"), _tag_labels, _most_telling_tag, dropdown=True, cleared_by=(PERSON,)
)
NIGHTS = Choice("nights-of", N_("Which nights"), {"so-far": N_("All so far"), _THIS_PERIOD: N_("This period")})


def _tag(view: View) -> str:
    return _tags(view)[view[TAG]]


def _review(view: View) -> NightReview:
    return NightReview(view.person, view.period) if view[NIGHTS] == _THIS_PERIOD else NightReview.up_to(view.review)


@card(
    _CARD,
    N_("What comes before my night lows"),
    8,
    height=280,
    controls=[TAG, NIGHTS],
    method=text.method,
    downloads={"nights-after": N_("Table (CSV)")},
)
def nights_after(view: View) -> Panel:
    review = _review(view)
    result = review.after(_tag(view))
    answer = text.answer(result, view.look.notation)
    if result.nights is None:
        return Panel(answer.title, answer.text, empty=True)
    curves = night_curves(review, result.tag, view.look)
    return Panel(answer.title, answer.text, curves, small_print(text.curves_note(view.look.notation)))


@download("nights-after", who="members")
def nights_after_table(view: View) -> Table:
    review = _review(view)
    row = pd.DataFrame([review.row(_tag(view))]).drop(columns="person")
    return Table(row, view_settings(view, period=str(review.period)))


@action(who="members")
def mark_again(view: View, fields: Fields) -> Done:
    return _store(view, fields, marked=set(fields["days"]), unmarked=set())


@mark_again.on_change
def follow_calendar(view: View, fields: Fields) -> Done:
    """Only what differs from the calendar as it was drawn is stored, so a stale tab undoes nothing."""
    chosen = set(fields["days"] or ())
    shown = set(fields.shown["days"])
    return _store(view, fields, marked=chosen - shown, unmarked=shown - chosen)


def _store(view: View, fields: Fields, marked: set[str], unmarked: set[str]) -> Done:
    person_id = view.workspace.entry(fields["person"]).id
    tag = fields["tag"]
    with view.workspace.library.changing() as change:
        for day in sorted(marked):
            mark_day(change, person_id, tag, _date(day))
        for day in sorted(unmarked):
            unmark_day(change, person_id, tag, _date(day))
    same_tag = {TAG.name: key_for(tag)}  # or the most telling tag could become another between two clicks
    if not unmarked:
        return Done(same_tag)
    undo = action_button(mark_again, _("Undo"), person=person_id, tag=tag, days=sorted(unmarked))
    return Done(same_tag, _("The tag is removed from that day."), undo)


def _date(day: str) -> pd.Timestamp:
    time = parse_time(day)
    if time is None:
        raise GlucoscopeError(_("That is not a date."))
    return time.normalize()


@card("mark-days", N_("Tag days"), 4, by_period=False)
def mark_days(view: View) -> Panel:
    if not len(view.person.record.sensor):
        return HIDDEN
    tag = _tag(view)
    tagged = NightReview(view.person).tagged_days.get(tag)
    days = [] if tagged is None else _iso(tagged.index)
    fixed = _iso(fixed_days(view.person, tag))
    span = view.person.original.span
    form = Form(mark_again, person=view.person.id, tag=tag)
    calendar = dmc.DatePicker(
        type="multiple",
        disabledDates=fixed,
        size="md",
        defaultDate=f"{max(span.start, min(span.end, view.period.end) - DAY):%Y-%m-%d}",
        hideOutsideDates=True,
        maxLevel="year",
        ariaLabels={
            "previousMonth": _("Previous month"),
            "nextMonth": _("Next month"),
            "previousYear": _("Previous year"),
            "nextYear": _("Next year"),
        },
        className="day-marks",
        **form.field("days", days) | {"persistence": False},  # each click is stored at once
    )
    answer = text.marking(tag, len(days), bool(fixed))
    return Panel(answer.title, answer.text, body=form(calendar))


def _iso(dates: pd.DatetimeIndex) -> list[str]:
    return list(dates.strftime("%Y-%m-%d"))
