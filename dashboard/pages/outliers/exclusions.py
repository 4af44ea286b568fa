"""Excluding readings, what that changes, and undoing it."""

from dataclasses import asdict

import htpy as h
import pandas as pd

from dashboard.kit import (
    Dialog,
    Done,
    Fields,
    Panel,
    Table,
    View,
    action,
    action_button,
    block,
    card,
    download,
    download_button,
    form,
    go_button,
    notice,
    table,
    view_settings,
)
from dashboard.pages.outliers.controls import EXCLUDE, inspection_of, whole_number
from glucoscope.core.errors import Unavailable
from glucoscope.core.person import Exclusion
from glucoscope.core.units import Unit
from glucoscope.presentation.messages.quality import exclusions as words
from glucoscope.review.quality.effect import MainFigures, before_exclusions, has_lost_its_sensor, main_figures
from glucoscope.review.quality.exclusions import Proposal
from glucoscope.review.quality.reasons import FlagReason, NoInspection
from glucoscope.storage.change import LONGEST_NOTE

_THE_PERIOD = "period"
_DOWNLOADS = [download_button("with-and-without", "Figures CSV"), download_button("exclusions", "Exclusions CSV")]


@card("exclusions", "Exclusions", downloads=_DOWNLOADS)
def effect(view: View) -> Panel:
    header = ("This period", f"Mean, {view.unit}", "In range", "Low", "CV")
    rows = [(name, *_cells(figures, view.unit)) for name, figures in _with_and_without(view).items()]
    body = [table(header, rows, "With and without the exclusions")]
    if has_lost_its_sensor(view.review):
        body.append(h.p(".note")[words.no_sensor_left(len(view.review.fingersticks))])
    if view.person.exclusions:
        made = [_exclusion_row(exclusion) for exclusion in view.person.exclusions]
        body.append(table(("Excluded", "Note", "Undo"), made, "Exclusions", text_columns=2))
    if not view.preset:
        body.append(h.div(".row")[_period_buttons(view)])
    return Panel(words.title(view.person, view.period), words.HOW_TO_EXCLUDE, body=h.div(".stack")[body])


@block("exclude-question")
def question(view: View) -> h.Node:
    if not view[EXCLUDE]:
        return None
    proposal, label = _proposal(view)
    outside = proposal.outside(view.period)
    warning = None
    if proposal.lows:
        warning = notice(words.lows_taken(proposal), words.IF_LOWS_WERE_REAL, tone="warning")
    note = h.input(type="text", name="note", maxlength=LONGEST_NOTE, placeholder="Why")
    confirm = h.button(".button.primary", id="exclude-confirm")["Exclude, lows included" if warning else "Exclude"]
    return form(
        exclude,
        h.h2[words.question(proposal)],
        h.p[words.reassurance(label)],
        h.p[h.strong[words.beyond_the_period(outside, proposal)]] if outside else None,
        warning,
        h.label(".field")[h.span["Note (optional)"], note],
        h.div(".row")[confirm],
        asked=view[EXCLUDE],
    )


DIALOG = Dialog(EXCLUDE, "Exclude", [question])


@action
def exclude(view: View, fields: Fields) -> Done:
    proposal, label = _proposal(view)
    with view.workspace.library.changing() as change:
        change.exclude(view.person.id, label, fields.get("note", ""), proposal.stretches)
    return Done(go={EXCLUDE.name: None})


@action
def undo(view: View, fields: Fields) -> None:
    with view.workspace.library.changing() as change:
        change.undo_exclusion(view.person.id, fields["id"])


@download("exclusions")
def exclusion_table(view: View) -> Table:
    rows = [
        (exclusion.label, exclusion.note, str(stretch.kind or "glucose"), stretch.start, stretch.end, stretch.fold)
        for exclusion in view.person.exclusions
        for stretch in exclusion.stretches
    ]
    stretches = pd.DataFrame(rows, columns=["exclusion", "note", "kind", "start", "before", "fold"])
    return Table(stretches.astype({"fold": "Int8"}), view_settings(view))


@download("with-and-without")
def figure_table(view: View) -> Table:
    rows = [{"readings": name, **asdict(figures)} for name, figures in _with_and_without(view).items()]
    return Table(pd.DataFrame(rows).round(3), view_settings(view, target=view.person.target.label))


def _with_and_without(view: View) -> dict[str, MainFigures]:
    figures = {"All readings": main_figures(before_exclusions(view.review))}
    if view.person.exclusions:
        figures["Without the excluded"] = main_figures(view.review)
    return figures


def _cells(figures: MainFigures, unit: Unit) -> list[str]:
    """A decimal more than elsewhere, since the differences are small."""
    mean = "–" if figures.mean is None else f"{unit.convert(figures.mean):.{unit.decimals + 1}f}"
    return [mean, _percent(figures.in_range, 1), _percent(figures.low, 2), _percent(figures.cv, 1)]


def _percent(value: float | None, decimals: int) -> str:
    return "–" if value is None else f"{value:.{decimals}f}%"


def _exclusion_row(exclusion: Exclusion) -> list[h.Node]:
    button = action_button(undo, "Undo", "button", f"Undo {exclusion.label}", id=exclusion.id)
    return [exclusion.label, exclusion.note or "–", button]


def _period_buttons(view: View) -> list[h.Node]:
    passes = inspection_of(view).passes()
    period = view.look.notation.period(view.period)
    return [
        go_button(words.offer_of_pass(period, passes, which), "button wraps", exclude=f"{_THE_PERIOD}-{which}")
        for which in range(len(passes))
    ]


def _proposal(view: View) -> tuple[Proposal, str]:
    """What the address asks to exclude, and its label."""
    inspection = inspection_of(view)
    subject, _, number = view[EXCLUDE].partition("-")
    if subject == _THE_PERIOD:
        which = whole_number(number) or 0
        return inspection.excluding_period(which), words.label_of_pass(view.period, inspection.passes(), which)
    if subject not in list(FlagReason):
        raise Unavailable(NoInspection.NO_SUCH_FLAG)
    proposal, flags = inspection.excluding_flags(FlagReason(subject), whole_number(number))
    return proposal, words.label_of_flags(flags)
