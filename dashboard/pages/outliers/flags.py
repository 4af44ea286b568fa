"""Odd points and in a table, and the point that is chosen in either."""

from dataclasses import replace
from typing import Any

import pandas as pd
from dash import html

from dashboard.components.cards import HIDDEN, Panel, card
from dashboard.components.downloads import Table, download, in_english, view_settings
from dashboard.components.grid import MOST_ROWS, Column, Grid
from dashboard.components.view import WHOLE_RECORD, View
from dashboard.components.widgets import Node, field_row, go_button, row, small_print, stack, step_buttons, table
from dashboard.pages.outliers.controls import KIND, KINDS, POINT, UNSTEADY, chosen_reasons, inspection_of
from glucoscope.core.errors import Unavailable
from glucoscope.core.language.numbers import format_number
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.flags import CLOSE_UP_PX, TRACE_PX, flagged_trace
from glucoscope.presentation.messages.quality import flags as words
from glucoscope.presentation.messages.review.notation import Notation, paragraph
from glucoscope.presentation.messages.translation import N_, _
from glucoscope.readers.places import place_of
from glucoscope.review.quality.confirmation import ANY_READING, CONFIRMATIONS
from glucoscope.review.quality.flags import Flag
from glucoscope.review.quality.inspection import Point
from glucoscope.review.quality.point_ids import point_ids, row_of

# Rows keep one height, or the grid could not scroll to the chosen one.
_WRAPPING = {"flex": 3, "wrapText": True, "cellClass": "two-lines", "tooltipField": "evidence"}


def _settings(view: View) -> Node:
    return field_row(UNSTEADY.labelled(view)) if inspection_of(view).is_of_sensor() else None


@card(
    "flagged",
    N_("Odd points"),
    height=TRACE_PX,
    controls=[KIND],
    settings=_settings,
    method=words.method,
    zooms=True,
)
def trace(view: View) -> Panel:
    inspection = inspection_of(view)
    reasons = chosen_reasons(view)
    tally = inspection.tally(reasons)
    text: list[Node] = [words.trace_text(tally), " ", words.trace_hint(can_zoom=not view.narrow), " "]
    if tally.in_whole_record > tally.flags:
        see_all = _("See all {flags:,} in the whole record", flags=tally.in_whole_record)
        text.append(go_button(see_all, period=WHOLE_RECORD))
    point = _marked_point(view)
    drawn = flagged_trace(inspection, view.look, reasons, point.source.time if point else None)
    return Panel(words.trace_title(tally), text, drawn)


@card("flags", N_("Every flag"), 8, downloads={"flags": N_("Table (CSV)")})
def listing(view: View) -> Panel:
    inspection = inspection_of(view)
    reasons = chosen_reasons(view)
    flags = inspection.latest_flags(reasons, MOST_ROWS)
    if not flags:
        return Panel(_("No flags in this period"), empty=True)
    evidence = _WRAPPING | {"hide": view.narrow}  # a phone shows it under the chosen point
    columns = [
        Column("time", _("Time"), shown="when", width=155),
        Column("kind", _("Flag"), width=180),
        Column("evidence", _("What looks odd"), width=250, more=evidence),
        Column("excluded", _("Excluded"), more={"flex": 0, "width": 112}),
    ]
    ids = point_ids(view.person.original, [flag.row for flag in flags])
    rows = [_grid_row(flag, point_id, view.look.notation) for flag, point_id in zip(flags, ids, strict=True)]
    point = _marked_point(view)
    listed = {(flag.reason, flag.row): line["id"] for flag, line in zip(flags, rows, strict=True)}
    chosen_ids = [listed.get((flag.reason, flag.row), "") for flag in point.flags] if point else []
    grid = Grid(columns, rows, height=480, chosen=next(filter(None, chosen_ids), ""))
    tally = inspection.tally(reasons)
    return Panel(words.list_title(tally), words.list_text(tally, len(flags)), grid=grid)


@card("point", N_("The chosen point"), 4, height=CLOSE_UP_PX, by_period=False)
def chosen_point(view: View) -> Panel:
    inspection = inspection_of(view)
    point = _point(view)
    if point is None:
        return Panel(_("No point is chosen"), _("Choose a point in the plot."), empty=True)
    around = replace(inspection, period=point.surroundings)
    drawn = flagged_trace(around, view.look, chosen=point.source.time, is_close_up=True)
    ids, place = inspection.flagged_points(chosen_reasons(view), point)
    places = [{POINT.name: point_id} for point_id in ids]
    steps = step_buttons("flag", places, place, (_("Previous flag"), _("Next flag")))
    body = stack([_reason(view, flag) for flag in point.flags] or small_print(_("It has no flag.")))
    return Panel(words.point_title(point, view.look.notation), words.point_source(point), drawn, body, controls=steps)


@card("confirmed", N_("How often flags were confirmed"), 4)
def confirmed(view: View) -> Panel:
    if not inspection_of(view).is_of_sensor():
        return HIDDEN
    measured = {_(words.LABELS[reason]): counts for reason, counts in CONFIRMATIONS.items()}
    measured[_("Any reading")] = ANY_READING
    rows = [
        (name, format_number(counts.readings, ","), words.confirmed_share(counts)) for name, counts in measured.items()
    ]
    body = table(
        # Translators: a flag marks an odd reading. “Disagreed” heads the share that a second sensor contradicted.
        (_("Flag"), _("Readings"), _("Disagreed")),
        rows,
        _("Flags that a second sensor confirmed"),
    )
    return Panel(_("A flag does not prove that a reading is wrong"), words.confirmation_text(view.unit), body=body)


@download("flags", who="members")
@in_english()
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
            _(place_of(source)) if source.line else "",
        )
        for flag, source in zip(flags, sources, strict=True)
    ]
    columns = ["time", "reason", "value", "start", "end", "evidence", "excluded", "file", "place"]
    return Table(
        pd.DataFrame(rows, columns=columns),
        view_settings(view, flags=KINDS[view[KIND]], unsteady_percent=view[UNSTEADY]),
    )


def _point(view: View) -> Point | None:
    chosen_row = row_of(view.person.original, view[POINT]) if view[POINT] else None
    return inspection_of(view).point(chosen_row, chosen_reasons(view))


def _marked_point(view: View) -> Point | None:
    try:
        return _point(view)
    except Unavailable:  # its own card gives the reason
        return None


def _grid_row(flag: Flag, point_id: str, notation: Notation) -> dict[str, Any]:
    return {
        "id": f"{flag.reason}-{point_id}",
        "go": {POINT.name: point_id},
        "time": flag.time.isoformat(),
        "when": notation.moment(flag.time),
        "kind": _(words.LABELS[flag.reason]),
        "evidence": words.evidence(flag, notation.unit),
        "excluded": _("Yes") if flag.excluded else _("No"),
    }


def _reason(view: View, flag: Flag) -> Node:
    said = html.P(
        [
            html.Strong(f"{_(words.LABELS[flag.reason])}. "),
            f"{words.evidence(flag, view.unit)}. ",
            html.Span(
                paragraph(words.possible_cause(flag.reason), words.confirmation_of(flag.reason)), className="note"
            ),
        ]
    )
    if flag.excluded:
        return [said, row(html.Strong(_("Excluded.")), go_button(_("See the exclusions"), scroll="exclusions"))]
    buttons = []
    if flag.reason.can_be_excluded:
        (point_id,) = point_ids(view.person.original, [flag.row])
        buttons.append(go_button(_("Exclude this"), "button", exclude=f"{flag.reason}-{point_id}"))
    if flag.reason.can_be_excluded_together:
        buttons.append(
            go_button(_("Exclude all of this kind, in the whole record"), "button wraps", exclude=flag.reason)
        )
    return [said, row(buttons)]
