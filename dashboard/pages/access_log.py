"""A clinic's access log: the whole of it for administrators, and each patient's part on their Overview."""

from dashboard.components.authorship import reader_zone, time_text
from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice, Day, Pager
from dashboard.components.downloads import File, download
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.page import Page
from dashboard.components.view import PERSON, View
from dashboard.components.widgets import field_row, stack, table
from dashboard.pages.people.cohort import keyed
from dashboard.server.permissions import is_clinic
from glucoscope.presentation.messages import access_log as words
from glucoscope.presentation.messages.translation import N_, _, ngettext
from glucoscope.readers.export import to_csv
from glucoscope.storage.clinic.access_log import AccessLog, Action, LogFilter, between
from glucoscope.storage.workspace import LIBRARY

_ANY = "any"
_ROWS_ON_A_PATIENT = 8


def _log(view: View) -> AccessLog:
    return view.workspace.library.access_log


def _names(view: View) -> dict[str, str]:
    return view.shared(
        "names", lambda: {entry.id: entry.name for entry in view.workspace.all_entries() if entry.origin == LIBRARY}
    )


def _users(view: View) -> dict[str, str]:
    """By their key in the address."""
    return view.shared("log users", lambda: keyed(_log(view).users()))


def _user_options(view: View) -> dict[str, str]:
    return {_ANY: _("Anyone")} | {key: words.user(name) for key, name in _users(view).items()}


def _person_options(view: View) -> dict[str, str]:
    """A click on a row can choose someone who has been deleted since."""
    asked = view.parameters.get(ABOUT.name, _ANY)
    chosen = {} if asked == _ANY else {asked: words.person(asked, _names(view))}
    return {_ANY: _("Anyone")} | chosen | _names(view)


USER = Choice("log-user", N_("Who"), _user_options, dropdown=True)
ACTION = Choice("log-action", N_("Did what"), {_ANY: N_("Anything"), **words.ACTIONS}, dropdown=True)
ABOUT: Choice = Choice("log-person", N_("Patient"), _person_options, dropdown=True)
FIRST_DAY = Day("log-from", N_("From"))
LAST_DAY = Day("log-until", N_("Until"))
OPENED_PAGE = Pager("opened-page", N_("Pages of the access log"), cleared_by=(PERSON,))


@card("access-log", N_("Access log"), downloads={"access-log": N_("Table (CSV)")}, by_period=False)
def whole_log(view: View) -> Panel:
    wanted = _wanted(view)
    filters = field_row([control.labelled(view) for control in (USER, ACTION, ABOUT, FIRST_DAY, LAST_DAY)])
    total = _log(view).count(wanted)
    if not total:
        return Panel(_("No log entries"), body=filters, empty=True)
    names = _names(view)
    rows = [
        {
            "id": str(place),
            "time": row.time,
            "when": time_text(view, row.time),
            "user": words.user(row.user),
            "action": words.action(row),
            "person": words.person(row.person, names),
            "detail": words.detail(row, names),
            "go": {ABOUT.name: row.person} if row.person else None,
        }
        for place, row in enumerate(_log(view).rows(wanted, latest=MOST_ROWS))
    ]
    columns = [
        Column("time", _("When"), shown="when", width=160),
        Column("user", _("Who"), width=170),
        Column("action", _("Did what"), width=170),
        Column("person", _("Patient"), width=200),
        Column("detail", _("Details"), width=150),
    ]
    cut = total > MOST_ROWS and _("The latest {count} are shown. The download has them all.", count=MOST_ROWS)
    text = [_("Entries cannot be changed or removed. A visit of up to half an hour is one entry."), " ", cut]
    return Panel(
        ngettext("{n} log entry", "{n} log entries", total), text, body=filters, grid=Grid(columns, rows, height=520)
    )


@download("access-log", who="admins")
def log_file(view: View) -> File:
    return File("csv", to_csv(_log(view).table(_wanted(view))).encode())


@card(
    "who-opened",
    N_("Who opened this record"),
    downloads={"who-opened": N_("Table (CSV)")},
    by_period=False,
    hidden=True,
)
def who_opened(view: View) -> Panel:
    if not is_clinic():
        return HIDDEN
    rows = [row for row in _log(view).rows(_about_the_patient(view)) if row.action != Action.REFRESH]
    if not rows:
        return HIDDEN
    shown, pager = OPENED_PAGE.turn(view, rows, _ROWS_ON_A_PATIENT)
    header = (_("When"), _("Who"), _("Did what"), _("Details"))
    cells = [
        (time_text(view, row.time), words.user(row.user), words.action(row), words.detail(row, _names(view)))
        for row in shown
    ]
    users = len({row.user for row in rows if row.user})
    title = ngettext("{n} person has used this record", "{n} people have used this record", users)
    return Panel(title, body=stack(table(header, cells, _("Who opened this record"), text_columns=4), pager))


@download("who-opened", who="members")
def patient_log_file(view: View) -> File:
    return File("csv", to_csv(_log(view).table(_about_the_patient(view))).encode())


PAGE = Page("/log", N_("Access log"), [whole_log], about_one_person=False, who="admins", clinic_only=True)


def _about_the_patient(view: View) -> LogFilter:
    return LogFilter(people=_log(view).ids_of(view.workspace.entry(view.parameters.get(PERSON)).id))


def _wanted(view: View) -> LogFilter:
    return LogFilter(
        _users(view).get(view[USER], ""),
        [] if view[ACTION] == _ANY else [view[ACTION]],
        [] if view[ABOUT] == _ANY else _log(view).ids_of(view[ABOUT]),
        *between(view[FIRST_DAY], view[LAST_DAY], reader_zone(view)),
    )
