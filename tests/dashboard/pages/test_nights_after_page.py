import pandas as pd
import pytest

from dashboard.components.cards import HIDDEN
from dashboard.components.forms import Fields
from dashboard.components.view import View
from dashboard.components.widgets import walk
from dashboard.pages import nights_after as page
from dashboard.pages.people.cohort import key_for
from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.kinds import Kind
from glucoscope.core.period import Period
from glucoscope.storage.workspace import open_in_place
from tests.making import record, rows, trace
from tests.review.glucose.test_nights_after import marks, runner
from tests.review.making import view_of

PERSON = "demo-pump"
ILL = {page.TAG.name: key_for("ill")}


@pytest.fixture
def view():
    workspace = open_in_place()
    return lambda: View(workspace, {"person": PERSON, **ILL})


def calendar_of(view):
    return next(node for node in walk(page.mark_days(view).body) if getattr(node, "type", "") == "multiple")


def click(view, shown, chosen):
    fields = Fields(person=PERSON, tag="ill", days=chosen)
    fields.shown = {"days": shown}
    return page.follow_calendar(view(), fields)


def add_note(view, start, end, text=""):
    with view().workspace.library.changing() as change:
        change.add_note(PERSON, Period(pd.Timestamp(start), pd.Timestamp(end)), "ill", text)


def test_the_card_answers_from_all_nights_so_far_or_from_the_period():
    sporty = runner().record
    assert (
        page.nights_after(view_of(sporty)).title
        == "Nights with a low: 9 of 14 after “sport”, and 6 of 71 after other days"
    )
    fortnight = view_of(sporty, nights_of="period")
    assert page.nights_after(fortnight).title == "Nights with a low: 2 of 2 after “sport”, and 0 of 12 after other days"
    assert "3 more nights after days tagged “sport”" in page.nights_after(fortnight).words
    assert page.nights_after_table(fortnight).rows.verdict.tolist() == ["too_few"]


def test_the_address_holds_no_tag_and_the_most_telling_comes_first():
    notes = marks("a secret", range(30, 60))
    options = page.TAG.options(view_of(runner().record, notes))
    key = next(key for key, tag in options.items() if tag == "a secret")
    assert "secret" not in key
    assert "after “sport”" in page.nights_after(view_of(runner().record, notes)).title
    linked = view_of(runner().record, notes, night_tag=key)
    assert "of 30 after “a secret”" in page.nights_after(linked).title


def test_without_a_sensor_or_a_whole_night_there_is_no_curve():
    log = view_of(record(rows(Kind.METER, [60, 2000], [60, 100])))
    assert page.nights_after(log).refused
    assert page.mark_days(log) is HIDDEN
    assert page.nights_after(view_of(trace([100] * 10))).figure is None


def test_a_click_marks_once_and_a_stale_tab_takes_nothing_away(view):
    click(view, [], ["2025-03-20"])
    click(view, [], ["2025-03-20", "2025-03-22"])
    click(view, [], ["2025-03-25"])
    assert calendar_of(view()).value == ["2025-03-20", "2025-03-22", "2025-03-25"]
    assert len(view().person.notes) == 3
    assert "of 3 after “ill”" in page.nights_after(view()).title


def test_unmarking_splits_a_stretch_and_can_be_undone(view):
    add_note(view, "2025-03-20", "2025-03-23")
    whole = calendar_of(view()).value
    done = click(view, whole, ["2025-03-20", "2025-03-22"])
    assert calendar_of(view()).value == ["2025-03-20", "2025-03-22"]
    assert "2025-03-21" in done.undo.id["form"]
    page.mark_again(view(), Fields(person=PERSON, tag="ill", days=["2025-03-21"]))
    assert calendar_of(view()).value == whole == ["2025-03-20", "2025-03-21", "2025-03-22"]


def test_the_calendar_never_removes_words_or_times(view):
    add_note(view, "2025-03-20", "2025-03-21", "flu")
    add_note(view, "2025-03-24 10:00", "2025-03-24 12:00")
    assert calendar_of(view()).disabledDates == ["2025-03-20", "2025-03-24"]
    click(view, ["2025-03-20", "2025-03-24"], None)
    assert len(view().person.notes) == 2


def test_what_is_no_date_is_refused_and_nothing_is_stored(view):
    with pytest.raises(GlucoscopeError):
        click(view, [], ["2025-03-20", "soon"])
    assert not view().person.notes
