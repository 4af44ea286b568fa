"""Participants: their tests as small panels, their response times, and their rates."""

from typing import Any

from dashboard.components.cards import Panel, card
from dashboard.components.controls import Choice, Pager
from dashboard.components.downloads import Table, download, in_english
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.pages.distraction.study import STUDY, as_download, study_of
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.presentation.figures.distraction import response_histogram, trial_panels
from glucoscope.presentation.messages.response_times import sentences as text
from glucoscope.presentation.messages.translation import N_, _

_EVERYONE = "all"
_TESTS_A_PAGE = 9
_TESTS_A_NARROW_PAGE = 4


def _participants(view: View) -> dict[str, str]:
    """The address holds a participant's number in the study, since their id may be a name."""
    people = study_of(view).participants().itertuples()
    return {_EVERYONE: _("Everyone")} | {
        str(one.number): f"{one.participant} ({text.group_label(one.group)})" for one in people
    }


PARTICIPANT = Choice(
    "participant", N_("Participant"), _participants, default="1", dropdown=True, cleared_by=[STUDY.name]
)
TESTS_PAGE = Pager("tests-page", N_("Pages of tests"), cleared_by=[STUDY.name, PARTICIPANT.name])


@card("tests", N_("Test by test"), height=400, controls=[PARTICIPANT], by_period=False)
def panels(view: View) -> Panel:
    number = _chosen_number(view)
    selection = study_of(view).selection(number)
    shown, pager = TESTS_PAGE.turn(view, selection.tests, _TESTS_A_NARROW_PAGE if view.narrow else _TESTS_A_PAGE)
    tests = [selection.test(positions) for positions in shown]
    drawn = trial_panels(tests, with_names=number is None, narrow=view.narrow)
    return Panel(*text.panels_finding(selection), drawn, pager)


@card("times", N_("Response times"), 4, height=300, by_period=False)
def times(view: View) -> Panel:
    study = study_of(view)
    number = _chosen_number(view)
    spread = study.response_times(number)
    return Panel(*text.times_finding(study.selection(number), spread), response_histogram(spread))


@card(
    "rates",
    N_("Participants"),
    8,
    method=text.rate_method,
    downloads={"participants": N_("Table (CSV)")},
    by_period=False,
)
def rates(view: View) -> Panel:
    study = study_of(view)
    people = study.participants()
    columns = [
        Column("participant", _("Participant"), width=120),
        Column("group", _("Group"), width=95),
        Column("tests", _("Tests"), number=True, width=85),
        Column("score", _("Score"), number=True, width=90),
        Column("slow", _("Slow"), number=True, width=82),
        Column("fast", _("Fast"), number=True, width=82),
        Column("rate", _("Rate (95%)"), shown="interval", number=True, width=160),
    ]
    columns = [column for column in columns if column.name != "score" or study.trials.has_scores]
    rows = [_grid_row(person) for person in people.head(MOST_ROWS).itertuples()]
    grid = Grid(columns, rows, height=300, chosen=view[PARTICIPANT])
    return Panel(*text.rates_finding(people, len(rows)), grid=grid)


@download("participants", who="members")
@in_english()
def participant_table(view: View) -> Table:
    study = study_of(view)
    return as_download(study, study.participants())


def _chosen_number(view: View) -> int | None:
    chosen = view[PARTICIPANT]
    return None if chosen == _EVERYONE else int(chosen)


def _grid_row(person: Any) -> dict[str, Any]:
    interval = "–".join(format_number(rate, ".1f") for rate in (person.rate_low, person.rate_high))
    return {
        "id": str(person.number),
        "go": {PARTICIPANT.name: person.number, "scroll": "tests"},
        "participant": person.participant,
        "group": text.group_label(person.group),
        "tests": person.tests,
        "score": round(person.score, 1),
        "slow": person.slow,
        "fast": person.fast,
        "rate": round(person.rate, 2),
        "interval": f"{format_percent(person.rate, '.1f')} ({interval})",
    }
