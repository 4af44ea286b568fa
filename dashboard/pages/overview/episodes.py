"""Low and high episodes, with the dose and the meal before each."""

from typing import Any

import pandas as pd
from dash import Input, html

from dashboard.pages.downloads import Table, download, download_button, view_settings
from dashboard.pages.panels import HIDDEN, Panel, card, in_browser, panel
from dashboard.pages.view import VIEW, View
from dashboard.pages.widgets import MOST_ROWS, column, go_button, grid, segmented
from glucoscope.analysis.episodes import episodes, low_fingersticks, with_what_came_before
from glucoscope.analysis.headline import length_of
from glucoscope.model.limits import VERY_LOW
from glucoscope.model.period import moment_label
from glucoscope.text.words import count, duration

_LATEST = 4
_SIDES = {"low": "Lows", "high": "Highs"}


def lows_card() -> html.Section:
    return card("lows", "Lows", 4)


def list_card() -> html.Section:
    columns = [
        column("start", "Start", "when", minWidth=150),
        column("length", "Length", "lasted", number=True),
        column("extreme", "Extreme", number=True),
        column("grade", "Grade"),
        column("dose", "Dose before", "dosed", number=True, minWidth=190),
        column("slow", "Long-acting before", "slowed", number=True, minWidth=190),
        column("meal", "Carbs before", "ate", number=True, minWidth=190),
    ]
    method = (
        "An episode starts with 15 minutes past the limit, and ends with 15 minutes back inside it or at a "
        "gap. Level 2 "
        "holds 15 minutes very low or very high; an extended one lasts over two hours. Doses and carbs are the latest "
        "within 6 hours, and long-acting doses within 24."
    )
    controls = segmented("episode-side", "Lows or highs", _SIDES)
    below = grid("episodes-grid", columns, 280)
    return card(
        "episodes", "Episodes", controls=controls, below=below, method=method, actions=[download_button("episodes")]
    )


def _episodes(view: View, side: str) -> pd.DataFrame:
    def find() -> pd.DataFrame:
        found = (low_fingersticks if view.record.is_log else episodes)(view.metrics.readings, view.target)
        return with_what_came_before(found, view.record)

    found = view.remember(f"episodes:{view.target}", find)
    return found[found.side == side]


def _before(amount: float, ago_min: float, unit: str, what: str = "") -> str:
    return "" if pd.isna(amount) else f"{round(amount, 1):g} {unit}{what}, {duration(ago_min)} earlier"


@panel("lows", graph=False, view=VIEW)
def lows(view: View) -> Panel:
    found, unit, is_log = _episodes(view, "low"), view.unit, view.record.is_log
    title = f"{count(len(found), 'low') if len(found) else 'No lows'} in {length_of(view.period)}"
    text = f"{'Fingersticks' if is_log else 'Spells of 15 minutes or more'} under {unit.format(view.target.low)}."
    if not len(found):
        return Panel(title, text)
    text = f"{text[:-1]}, {(found.extreme_mgdl < VERY_LOW).sum() or 'none'} of them under {unit.number(VERY_LOW)}."
    if doses := found.dose.count():
        size = f"{'typically ' * bool(doses > 1)}{round(found.dose.median(), 1):g} U"
        text += f" In the 6 hours before {doses} of them there was a bolus ({size})."
    items = [_low(view, low) for low in found.tail(_LATEST)[::-1].itertuples()]
    body = [html.Ul(items, className="items")]
    if len(found) > _LATEST and not is_log:
        body.append(go_button(f"All {len(found):,} lows", scroll="episodes"))
    return Panel(title, text, body=html.Div(body, className="stack"))


def _low(view: View, low: Any) -> html.Li:
    depth = view.unit.format(low.extreme_mgdl) + ("" if view.record.is_log else f" · {duration(low.length_min)}")
    insulin = _before(low.dose, low.dose_ago_min, "U") or _before(
        low.long_acting, low.long_acting_ago_min, "U", " long-acting"
    )
    head = html.Div([go_button(moment_label(low.start), day=str(low.start.date())), depth], className="row ends")
    note = f"Insulin: {insulin}" if insulin else "No recent insulin is recorded"
    return html.Li([head, html.P(note, className="note")], className="low")


@panel("episodes", Input("episode-side", "value"), graph=False)
def episode_list(view: View, side: str) -> Panel:
    if view.record.is_log:
        return HIDDEN
    found = _episodes(view, side)
    rows = [
        {
            "id": str(each.Index),
            "go": {"day": str(each.start.date())},
            "start": each.start.isoformat(),
            "when": moment_label(each.start),
            "length": round(each.length_min),
            "lasted": duration(each.length_min),
            "extreme": float(view.unit.number(each.extreme_mgdl)),
            "grade": f"Level {each.level}" + ", extended" * each.extended,
            "dose": each.dose,
            "dosed": _before(each.dose, each.dose_ago_min, "U") or "–",
            "slow": each.long_acting,
            "slowed": _before(each.long_acting, each.long_acting_ago_min, "U") or "–",
            "meal": each.meal,
            "ate": _before(each.meal, each.meal_ago_min, "g") or "–",
        }
        for each in found.tail(MOST_ROWS)[::-1].itertuples()
    ]
    if not rows:
        return Panel(f"No {side} episode in this period", empty=True)
    title = f"{count(len(found), f'{side} episode')}, typically {duration(found.length_min.median())} long"
    text = f"Extremes are in {view.unit}. Choose a row to open its day."
    text += f" The latest {MOST_ROWS} are listed; the CSV has them all." * (len(found) > MOST_ROWS)
    return Panel(title, text, others={"episodes-grid": {"rowData": rows}})


@download("episodes")
def episode_table(view: View) -> Table:
    both = pd.concat([_episodes(view, side) for side in _SIDES]).sort_index().drop(columns="start_min")
    return both, view_settings(view, target=f"{view.target.low:g} to {view.target.high:g}")


in_browser("followRow", Input("episodes-grid", "selectedRows"))
