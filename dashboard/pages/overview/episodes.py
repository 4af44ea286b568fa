"""Lows and highs, with all the insulin and carbs before each."""

from typing import Any

import pandas as pd
from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.controls import Choice
from dashboard.components.downloads import Table, download, view_settings
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import View
from dashboard.components.widgets import (
    details,
    flat,
    go_button,
    row,
    small_print,
    stack,
)
from dashboard.pages.overview import expert
from glucoscope.presentation.messages.review import lows as text
from glucoscope.presentation.messages.review.notation import NOTHING, Notation, paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.lows import Episode

_LATEST = 3
_LEAD_UP_COLUMNS = {
    "dose": (N_("Doses"), 215),
    "automatic": (N_("Automatic boluses"), 160),
    "basal": (N_("Basal"), 120),
    "long_acting": (N_("Long-acting, 24 h"), 215),
    "meal": (N_("Carbs"), 215),
    "exercise_ago_min": (N_("Last exercise"), 230),
}


def _sides(view: View) -> dict[str, str]:
    """Fingersticks cannot show how long a high lasted, which leaves nothing to choose."""
    # Translators: times that glucose was low (hypos), and times that it was high.
    return {Side.LOW: _("Lows"), Side.HIGH: _("Highs")} if view.review.has_sensor else {}


SIDE = Choice("episode-side", N_("Lows or highs"), _sides)


@card("lows", N_("Lows"), 4)
def lows(view: View) -> Panel:
    notation = view.look.notation
    answer = text.summary(view.review, notation)
    episodes = view.review.lows.episodes
    if not len(episodes):
        return Panel(answer.title, answer.text)
    latest = html.Ul([_low(low, view) for low in episodes.latest(_LATEST)], className="items")
    see_all = go_button(text.see_all(episodes), to={SIDE.name: None, expert.DETAILS.name: 1}, scroll="episodes")
    return Panel(answer.title, answer.text, body=stack(details(_("Latest lows"), latest), html.P(see_all)))


def _low(low: Episode, view: View) -> html.Li:
    notation = view.look.notation
    opening = go_button(notation.moment(low.start), day=low.start.isoformat())
    heading = row(opening, text.depth(low, notation), ends=True)
    before = paragraph(text.insulin_before(low) if view.review.insulin.is_recorded else "", text.exercise_before(low))
    return html.Li(flat(heading, before and small_print(before)), className="low")


@card("episodes", N_("Every low and high"), controls=[SIDE], downloads={"episodes": N_("Table (CSV)")}, hidden=True)
def episode_list(view: View) -> Panel:
    if not expert.is_shown(view):
        return HIDDEN
    episodes = view.review.episodes(Side(view[SIDE] or Side.LOW))
    if not len(episodes):
        return Panel(text.list_title(episodes), empty=True) if view.review.has_sensor else HIDDEN
    notation = view.look.notation
    rows = [_row(str(number), episode, notation) for number, episode in enumerate(episodes.latest(MOST_ROWS))]
    columns = [
        Column("start", _("Started"), "when", width=175),
        Column("length", _("Duration"), "lasted", number=True),
        Column(
            "extreme", _("Lowest value") if episodes.side is Side.LOW else _("Highest value"), "reached", number=True
        ),
        Column("grade", _("Severity"), width=140),
    ]
    for name, (title, width) in _LEAD_UP_COLUMNS.items():
        if any(cells[f"{name}_text"] != NOTHING for cells in rows):
            columns.append(Column(name, _(title), f"{name}_text", number=True, width=width))
    return Panel(
        text.list_title(episodes),
        text.list_note(episodes, len(rows), notation),
        grid=Grid(columns, rows),
        method=text.method(view.review),
    )


def _row(row_id: str, episode: Episode, notation: Notation) -> dict[str, Any]:
    cells = {
        "id": row_id,
        "go": {"day": f"{episode.start:%Y-%m-%d}"},
        "start": episode.start.isoformat(),
        "when": notation.moment(episode.start),
        "length": episode.length_min,
        "lasted": text.length(episode),
        "extreme": round(notation.unit.convert(episode.extreme_mgdl), notation.unit.decimals),
        "reached": notation.number(text.extreme_mgdl(episode)),
        "grade": text.grade(episode),
    }
    for name, shown in text.cells(episode).items():
        cells[name] = getattr(episode, name)
        cells[f"{name}_text"] = shown
    return cells


@download("episodes", who="members")
def episode_table(view: View) -> Table:
    both = pd.concat([view.review.episodes(Side(side)).table for side in _sides(view) or [Side.LOW]])
    target = view.person.target
    rows = both.sort_values("start_min").drop(columns="start_min")
    return Table(rows, view_settings(view, target=f"{target.low:g} to {target.high:g}"))
