"""Excluding readings, what that changes, and undoing it."""

from dataclasses import asdict

import dash_mantine_components as dmc
import pandas as pd
from dash import html

from dashboard.components.authorship import signature
from dashboard.components.cards import Dialog, Panel, block, card
from dashboard.components.controls import Pager
from dashboard.components.downloads import Table, download, in_english, view_settings
from dashboard.components.forms import Done, Fields, Form, action, action_button
from dashboard.components.view import View
from dashboard.components.widgets import Node, attributes, go_button, notice, row, small_print, stack, table
from dashboard.pages.outliers.controls import EXCLUDE, inspection_of
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.numbers import format_number, format_percent
from glucoscope.core.person import Exclusion
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.quality import exclusions as words
from glucoscope.presentation.messages.quality.exclusion_labels import code_of_flags, code_of_pass, exclusion_label
from glucoscope.presentation.messages.translation import N_, _, translated
from glucoscope.review.quality.effect import MainFigures, before_exclusions, has_lost_its_sensor, main_figures
from glucoscope.review.quality.exclusions import Proposal
from glucoscope.review.quality.point_ids import row_of
from glucoscope.review.quality.reasons import FlagReason, NoInspection
from glucoscope.storage.queries import LONGEST_NOTE, stretches_from, stretches_to_text

PAGES = Pager("exclusions-page")

_THE_PERIOD = "period"
_EXCLUSIONS_A_PAGE = 50
_DOWNLOADS = {"with-and-without": N_("With and without (CSV)"), "exclusions": N_("Exclusions (CSV)")}


@card("exclusions", N_("Exclusions"), downloads=_DOWNLOADS)
def effect(view: View) -> Panel:
    header = (
        _("This period"),
        _("Mean, {unit}", unit=view.unit),
        _("Time in range"),
        _("Time low"),
        _("Variation (CV)"),
    )
    rows = [(_(name), *_cells(figures, view.unit)) for name, figures in _with_and_without(view).items()]
    body = [table(header, rows, _("With and without the exclusions"))]
    if has_lost_its_sensor(view.review):
        body.append(small_print(words.no_sensor_left(len(view.review.fingersticks))))
    if view.person.exclusions:
        # The first page has the latest, so that one which was just made can be seen and undone.
        latest, pager = PAGES.turn(view, view.person.exclusions[::-1], _EXCLUSIONS_A_PAGE)
        made = [_exclusion_row(view, exclusion) for exclusion in reversed(latest)]
        body += [table((_("Excluded"), _("Note"), _("Undo")), made, _("Exclusions"), text_columns=2), pager]
    if not view.preset:
        body.append(row(_period_buttons(view)))
    how = _(
        "What you exclude is left out on every page and in the commands. "
        "To exclude something, choose a flag, or zoom in on a time in the plot."
    )
    return Panel(words.title(view.person, view.period), how, body=stack(body))


@block("exclude-question")
def question(view: View) -> Node:
    proposal, code = _proposal(view, view[EXCLUDE])
    label = exclusion_label(code, proposal.stretches)
    said = [
        html.H2(words.question(proposal)),
        html.P(_("{label}. The files stay as they are, and you can undo this.", label=label)),
    ]
    if outside := proposal.outside(view.period):
        said.append(html.P(html.Strong(words.beyond_the_period(outside, proposal))))
    if proposal.lows:
        if_real = _("If they were real, every page and the report will show less time low than there was.")
        said.append(notice(words.lows_taken(proposal), if_real, warning=True))
    form = Form(exclude, person=view.person.id, asked=view[EXCLUDE])
    typing = {"maxLength": LONGEST_NOTE, **attributes(data_autofocus=True)}
    note = dmc.TextInput(label=_("Note (optional)"), placeholder=_("Why"), inputProps=typing, **form.field("note"))
    confirm = form.button(_("Exclude, lows included") if proposal.lows else _("Exclude"), "primary")
    return form(said, note, row(confirm))


DIALOG = Dialog(EXCLUDE, N_("Exclude"), [question])


@action(who="members")
def exclude(view: View, fields: Fields) -> Done:
    proposal, code = _proposal(view, fields["asked"])
    with view.workspace.library.changing() as change:
        change.exclude(view.person.id, code, fields.text("note"), proposal.stretches)
    return Done(go={EXCLUDE.name: None, "scroll": effect.name})


@action(who="members")
def undo(view: View, fields: Fields) -> Done:
    undone = next((exclusion for exclusion in view.person.exclusions if exclusion.id == fields["id"]), None)
    if undone is None:  # in another window
        return Done()
    with view.workspace.library.changing() as change:
        change.undo_exclusion(view.person.id, undone.id)
    kept = {"label": undone.label, "note": undone.note, "stretches": stretches_to_text(undone.stretches)}
    again = action_button(exclude_again, _("Exclude again"), person=view.person.id, **kept)
    return Done(say=_("The exclusion is undone."), undo=again)


@action(who="members")
def exclude_again(view: View, fields: Fields) -> None:
    person_id = view.workspace.entry(fields["person"]).id
    with view.workspace.library.changing() as change:
        change.exclude(person_id, fields["label"], fields["note"], stretches_from(fields["stretches"]))


@download("exclusions", who="members")
@in_english()
def exclusion_table(view: View) -> Table:
    rows = [
        (_label(exclusion), exclusion.note, str(stretch.kind or "glucose"), stretch.start, stretch.end, stretch.fold)
        for exclusion in view.person.exclusions
        for stretch in exclusion.stretches
    ]
    stretches = pd.DataFrame(rows, columns=["exclusion", "note", "kind", "start", "before", "fold"])
    return Table(stretches.astype({"fold": "Int8"}), view_settings(view))


@download("with-and-without", who="members")
@in_english()
def figure_table(view: View) -> Table:
    rows = [{"readings": name, **asdict(figures)} for name, figures in _with_and_without(view).items()]
    return Table(pd.DataFrame(rows).round(3), view_settings(view, target=view.person.target.label))


def _with_and_without(view: View) -> dict[str, MainFigures]:
    figures = {N_("All readings"): main_figures(before_exclusions(view.review))}
    if view.person.exclusions:
        figures[N_("Without excluded readings")] = main_figures(view.review)
    return figures


def _cells(figures: MainFigures, unit: Unit) -> list[str]:
    """A decimal more than elsewhere, since the differences are small."""
    mean = "–" if figures.mean is None else format_number(unit.convert(figures.mean), f".{unit.decimals + 1}f")
    return [mean, _percent(figures.in_range, 1), _percent(figures.low, 2), _percent(figures.cv, 1)]


def _percent(value: float | None, decimals: int) -> str:
    return "–" if value is None else format_percent(value, f".{decimals}f")


def _label(exclusion: Exclusion) -> str:
    return exclusion_label(exclusion.label, exclusion.stretches)


def _exclusion_row(view: View, exclusion: Exclusion) -> list[Node]:
    label = translated(_label(exclusion))
    button = action_button(undo, _("Undo"), "button", _("Undo {label}", label=label), id=exclusion.id)
    return [[label, signature(view, exclusion.authorship)], exclusion.note or "–", button]


def _period_buttons(view: View) -> list[Node]:
    passes = len(inspection_of(view).passes())
    period = view.look.notation.period(view.period)
    return [
        go_button(words.offer_of_pass(period, passes, which), "button wraps", exclude=f"{_THE_PERIOD}-{which}")
        for which in range(passes)
    ]


def _proposal(view: View, asked: str) -> tuple[Proposal, str]:
    """What a value of EXCLUDE would exclude, and the code of its label."""
    inspection = inspection_of(view)
    subject, _dash, which = asked.partition("-")
    if subject == _THE_PERIOD:
        number = int(which) if which.isdecimal() else 0
        return inspection.excluding_period(number), code_of_pass(len(inspection.passes()), number)
    if subject not in list(FlagReason):
        raise Unavailable(NoInspection.NO_SUCH_FLAG)
    flagged_row = row_of(view.person.original, which) if which else None
    proposal, flags = inspection.excluding_flags(FlagReason(subject), flagged_row)
    return proposal, code_of_flags(flags)
