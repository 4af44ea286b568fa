"""Lows and highs, with all the insulin and carbs before each."""

from typing import Any

import htpy as h
import pandas as pd

from dashboard.kit import (
    HIDDEN,
    MOST_ROWS,
    Choice,
    Column,
    Grid,
    Panel,
    Table,
    View,
    card,
    download,
    download_button,
    go_button,
    view_settings,
)
from glucoscope.presentation.messages.review import lows as text
from glucoscope.presentation.messages.review.notation import NOTHING, Notation
from glucoscope.review.glucose.episodes import Side
from glucoscope.review.glucose.lows import Episode

_LATEST = 3
_LEAD_UP_COLUMNS = {
    "dose": ("Doses", 215),
    "automatic": ("Automatic boluses", 160),
    "basal": ("Basal", 120),
    "long_acting": ("Long-acting, 24 h", 215),
    "meal": ("Carbs", 215),
}


def _sides(view: View) -> dict[str, str]:
    """Fingersticks cannot show how long a high lasted."""
    return {Side.LOW: "Lows", Side.HIGH: "Highs"} if view.review.has_sensor else {Side.LOW: "Lows"}


SIDE = Choice("episode-side", "Lows or highs", _sides)


@card("lows", "Lows", 8)
def lows(view: View) -> Panel:
    notation = view.look.notation
    answer = text.summary(view.review, notation)
    episodes = view.review.lows.episodes
    if not len(episodes):
        return Panel(answer.title, answer.text)
    body: list[h.Node] = [h.ul(".items")[[_low(low, notation) for low in episodes.latest(_LATEST)]]]
    if len(episodes) > _LATEST:
        body.append(h.p[go_button(text.see_all(episodes), to={SIDE.name: None}, scroll="episodes")])
    return Panel(answer.title, answer.text, body=h.div(".stack")[body])


def _low(low: Episode, notation: Notation) -> h.Element:
    opening = go_button(notation.moment(low.start), day=f"{low.start:%Y-%m-%d}")
    return h.li(".low")[
        h.div(".row.ends")[opening, h.span[text.depth(low, notation)]],
        h.p(".note")[text.insulin_before(low)],
    ]


@card("episodes", "Every low and high", controls=[SIDE], method=text.METHOD, downloads=[download_button("episodes")])
def episode_list(view: View) -> Panel:
    episodes = view.review.episodes(Side(view[SIDE]))
    if not len(episodes):
        return Panel(text.list_title(episodes), empty=True) if view.review.has_sensor else HIDDEN
    notation = view.look.notation
    rows = [_row(str(number), episode, notation) for number, episode in enumerate(episodes.latest(MOST_ROWS))]
    columns = [
        Column("start", "Start", "when", width=175),
        Column("length", "Length", "lasted", number=True),
        Column("extreme", "Lowest" if episodes.side is Side.LOW else "Highest", "reached", number=True),
        Column("grade", "Grade", width=140),
    ]
    for name, (title, width) in _LEAD_UP_COLUMNS.items():
        if any(row[f"{name}_text"] != NOTHING for row in rows):
            columns.append(Column(name, title, f"{name}_text", number=True, width=width))
    height = min(330, 58 + 34 * len(rows))
    return Panel(
        text.list_title(episodes), text.list_note(episodes, len(rows), notation), grid=Grid(columns, rows, height)
    )


def _row(row_id: str, episode: Episode, notation: Notation) -> dict[str, Any]:
    row = {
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
        row[name] = getattr(episode, name)
        row[f"{name}_text"] = shown
    return row


@download("episodes")
def episode_table(view: View) -> Table:
    both = pd.concat([view.review.episodes(Side(side)).table for side in _sides(view)])
    target = view.person.target
    rows = both.sort_values("start_min").drop(columns="start_min")
    return Table(rows, view_settings(view, target=f"{target.low:g} to {target.high:g}"))
