"""Flags on the trace and in a table, and the point that is chosen in either."""

from dataclasses import replace
from typing import Any

import htpy as h
import pandas as pd

from dashboard.kit import (
    HIDDEN,
    MOST_ROWS,
    Column,
    Grid,
    Panel,
    Table,
    View,
    card,
    download,
    download_button,
    field,
    go_button,
    table,
    view_settings,
)
from dashboard.pages.outliers.controls import KIND, KINDS, POINT, UNSTEADY, chosen_reasons, inspection_of, whole_number
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.flags import CLOSE_UP_PX, TRACE_PX, flagged_trace
from glucoscope.presentation.messages.quality import flags as words
from glucoscope.presentation.messages.quality.exclusions import EXCLUDE_ALL
from glucoscope.presentation.messages.review.notation import Notation
from glucoscope.readers.places import place_of
from glucoscope.review.quality.confirmation import ANY_READING, CONFIRMATIONS
from glucoscope.review.quality.flags import Flag
from glucoscope.review.quality.inspection import Point

_COLUMNS = [
    Column("time", "Time", shown="when", width=175),
    Column("kind", "Flag", width=150),
    Column("evidence", "Evidence", width=250, more={"flex": 3, "tooltipField": "evidence"}),
    Column("excluded", "Excluded", more={"flex": 0, "width": 112}),
]


def _settings(view: View) -> h.Node:
    if not inspection_of(view).is_of_sensor():
        return None
    return h.div(".fields")[field(UNSTEADY.label, UNSTEADY.widget(view))]


@card(
    "flagged",
    "Flags on the trace",
    height=TRACE_PX,
    controls=[KIND],
    settings=_settings,
    method=words.METHOD,
    zooms=True,
)
def trace(view: View) -> Panel:
    inspection = inspection_of(view)
    reasons = chosen_reasons(view)
    tally = inspection.tally(reasons)
    text: list[h.Node] = [words.trace_hint(can_zoom=not view.narrow), " "]
    if tally.in_whole_record > tally.flags:
        text.append(go_button(words.see_all(tally), period="all"))
    point = _point(view)
    drawn = flagged_trace(inspection, view.look, reasons, point.source.time if point else None)
    return Panel(words.trace_title(tally), text, drawn)


@card("flags", "Every flag", 8, downloads=[download_button("flags")])
def listing(view: View) -> Panel:
    inspection = inspection_of(view)
    reasons = chosen_reasons(view)
    flags = inspection.latest_flags(reasons, MOST_ROWS)
    if not flags:
        return Panel(words.NO_FLAGS, empty=True)
    point = _point(view)
    chosen_ids = [_id_of(flag) for flag in point.flags if flag in flags] if point else []
    notation = view.look.notation
    grid = Grid(_COLUMNS, [_grid_row(flag, notation) for flag in flags], height=400, chosen=next(iter(chosen_ids), ""))
    tally = inspection.tally(reasons)
    return Panel(words.list_title(tally), words.list_text(tally, len(flags)), grid=grid)


@card("point", "The chosen point", 4, height=CLOSE_UP_PX)
def chosen_point(view: View) -> Panel:
    point = _point(view)
    if point is None:
        return Panel(words.NO_POINT, words.CHOOSE_A_POINT, empty=True)
    around = replace(inspection_of(view), period=point.surroundings)
    drawn = flagged_trace(around, view.look, chosen=point.source.time, is_close_up=True)
    reasons = [_reason(flag, view.unit) for flag in point.flags]
    body = h.div(".stack")[reasons or h.p(".note")[words.NOT_FLAGGED]]
    return Panel(words.point_title(point, view.look.notation), words.point_source(point), drawn, body)


@card("confirmed", "How often flags were confirmed", 4)
def confirmed(view: View) -> Panel:
    if not inspection_of(view).is_of_sensor():
        return HIDDEN
    measured = {words.LABELS[reason]: counts for reason, counts in CONFIRMATIONS.items()} | {"Any reading": ANY_READING}
    rows = [(name, f"{counts.readings:,}", words.confirmed_share(counts)) for name, counts in measured.items()]
    body = table(("Flag", "Readings", "Contradicted"), rows, "Flags that a second sensor confirmed")
    return Panel(words.CONFIRMATION_TITLE, words.confirmation_text(view.unit), body=body)


@download("flags")
def flag_table(view: View) -> Table:
    flags = inspection_of(view).latest_flags(chosen_reasons(view))
    sources = view.person.original.rows.take([flag.row for flag in flags]).itertuples()
    rows = [
        (
            flag.time,
            flag.reason.value,
            flag.value,
            flag.start,
            flag.end,
            words.evidence(flag, Unit.MGDL),
            flag.excluded,
            source.file,
            place_of(source) if source.line else "",
        )
        for flag, source in zip(flags, sources, strict=True)
    ]
    columns = ["time", "reason", "value", "start", "end", "evidence", "excluded", "file", "place"]
    return Table(
        pd.DataFrame(rows, columns=columns),
        view_settings(view, flags=KINDS[view[KIND]], unsteady_percent=view[UNSTEADY]),
    )


def _point(view: View) -> Point | None:
    return inspection_of(view).point(whole_number(view[POINT]), chosen_reasons(view))


def _id_of(flag: Flag) -> str:
    return f"{flag.reason}-{flag.row}"


def _grid_row(flag: Flag, notation: Notation) -> dict[str, Any]:
    return {
        "id": _id_of(flag),
        "go": {POINT.name: flag.row},
        "time": flag.time.isoformat(),
        "when": notation.moment(flag.time),
        "kind": words.LABELS[flag.reason],
        "evidence": words.evidence(flag, notation.unit),
        "excluded": "Yes" if flag.excluded else "No",
    }


def _reason(flag: Flag, unit: Unit) -> h.Node:
    said = h.p[
        h.strong[f"{words.LABELS[flag.reason]}. "],
        f"{words.evidence(flag, unit)}. ",
        h.span(".note")[words.confirmation_of(flag.reason)],
    ]
    if flag.excluded:
        return [said, h.div(".row")[h.strong[f"{words.EXCLUDED}."], go_button("Review", scroll="exclusions")]]
    buttons = []
    if flag.reason.can_be_excluded:
        buttons.append(go_button("Exclude this", "button", exclude=_id_of(flag)))
    if flag.reason.can_be_excluded_together:
        buttons.append(go_button(EXCLUDE_ALL, "button wraps", exclude=flag.reason))
    return [said, h.div(".row")[buttons]]
