"""Flags on the trace and in a table, and the point that is chosen in either."""

from typing import Any

import pandas as pd
from dash import Input, State, html

from dashboard.pages.downloads import Table, download, download_button, view_settings
from dashboard.pages.panels import Panel, card, in_browser, panel
from dashboard.pages.view import VIEW, View, parameter
from dashboard.pages.widgets import MOST_ROWS, action_button, column, go_button, grid, select
from glucoscope.figures.flags import flagged_trace
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.kinds import GLUCOSE_KINDS, UNIT_OF_KIND
from glucoscope.model.period import Period, Stretch, moment_label
from glucoscope.model.units import Unit
from glucoscope.quality.old.exclusions import are_excluded
from glucoscope.quality.old.flags import ARTEFACTS, REASONS, evidence, find_flags
from glucoscope.text.words import count

_KINDS = {"all": "All kinds", "artefacts": "Artefacts only"} | {name: reason.label for name, reason in REASONS.items()}
_KIND, _POINT = Input("flag-kind", "value"), parameter("point")


def cards() -> list[html.Section]:
    columns = [
        column("time", "Time", "when", minWidth=150),
        column("kind", "Flag", minWidth=150),
        column("evidence", "Evidence", minWidth=250, flex=3, tooltipField="evidence"),
        column("excluded", "Excluded", flex=0, width=112),
    ]
    method = (
        "Spikes, compression lows, stuck runs and noise are found by their shape, and are likely artefacts. The other "
        "marks only ask for caution. A flag removes nothing unless you exclude it."
    )
    kind = select("flag-kind", "Kind of flag", _KINDS)
    return [
        card("flagged", "Flags on the trace", height=340, controls=kind, method=method),
        card("flags", "Every flag", 8, below=grid("flags-grid", columns), actions=[download_button("flags")]),
        card("point", "The chosen point", 4, height=220),
    ]


def flags_of(view: View) -> pd.DataFrame:
    """For the whole record, before any exclusion."""
    original = view.person.original
    return view.person.cache.remember(f"flags:{id(original)}:{original.digest}", lambda: find_flags(original))


def _of_kind(flags: pd.DataFrame, kind: str) -> pd.DataFrame:
    return flags if kind == "all" else flags[flags.reason.isin(ARTEFACTS if kind == "artefacts" else [kind])]


def _during(flags: pd.DataFrame, period: Period) -> pd.DataFrame:
    return flags[(flags.end >= period.start) & (flags.start < period.end)]


def _stretches(view: View) -> list[Stretch]:
    return [stretch for each in view.person.exclusions for stretch in each.stretches]


def _chosen(view: View, point: str | None) -> pd.Series | None:
    """Until a point is chosen, the period's first artefact, or else its first flag."""
    rows = view.person.original.rows
    if point and point.isdecimal() and int(point) < len(rows):
        return rows.iloc[int(point)]
    flags = _during(flags_of(view), view.period)
    first = [*_of_kind(flags, "artefacts").row[:1], *flags.row[:1]]
    return rows.iloc[first[0]] if first else None


@panel("flagged", _KIND, _POINT, clicks=True, zooms=True, view=VIEW)
def trace(view: View, kind: str, point: str | None) -> Panel:
    original, everywhere = view.person.original, _of_kind(flags_of(view), kind)
    flags, readings = _during(everywhere, view.period), len(original.glucose.within(view.period))
    if not readings and flags.empty:
        raise TooLittleDataError(f"There are no readings in {view.period}.")
    artefacts = int(flags.reason.isin(ARTEFACTS).sum())
    title = (
        f"{count(artefacts, 'likely artefact')} and {count(len(flags) - artefacts, 'other mark')} in "
        f"{count(readings, 'reading')}"
    )
    text: list[Any] = [
        "Click a point to see where it came from. " + "Drag across a stretch to zoom to it. " * (not view.narrow)
    ]
    if len(everywhere) > len(flags):
        text.append(go_button(f"See all {len(everywhere):,} in the whole record", period="all"))
    chosen = _chosen(view, point)
    drawn = flagged_trace(
        original, view.period, flags, _stretches(view), None if chosen is None else chosen.time, view.look
    )
    return Panel(title, text, drawn)


@panel("flags", _KIND, graph=False)
def listing(view: View, kind: str) -> Panel:
    flags = _during(_of_kind(flags_of(view), kind), view.period)
    if flags.empty:
        return Panel("No flags in this period", empty=True)
    rows = [
        {
            "id": f"{flag.row}:{flag.reason}",
            "go": {"point": flag.row},
            "time": flag.time.isoformat(),
            "when": moment_label(flag.time),
            "kind": REASONS[flag.reason].label,
            "evidence": evidence(flag, view.unit),
            "excluded": "Yes" if flag.excluded else "No",
        }
        for flag in _with_excluded(view, flags.tail(MOST_ROWS)).itertuples()
    ]
    counts = flags.reason.value_counts()
    text = ", ".join(f"{REASONS[reason].label} {number:,}" for reason, number in counts.items()) + "."
    text += f" The latest {MOST_ROWS} are listed; the CSV has them all." * (len(flags) > MOST_ROWS)
    return Panel(
        f"{count(len(flags), 'flag')} of {count(len(counts), 'kind')}", text, others={"flags-grid": {"rowData": rows}}
    )


def _with_excluded(view: View, flags: pd.DataFrame) -> pd.DataFrame:
    return flags.assign(excluded=are_excluded(view.person.original, flags, _stretches(view)))


@panel("point", _POINT)
def one_point(view: View, point: str | None) -> Panel:
    if (row := _chosen(view, point)) is None:
        return Panel("None yet", "Choose a point on the trace.", empty=True)
    flags, reach = flags_of(view), pd.Timedelta(hours=36 if view.record.is_log else 3)
    own = flags[
        (flags.row == int(row.name)) | ((flags.start <= row.time) & (flags.end >= row.time) & (row.kind == "sensor"))
    ]
    value = view.unit.format(row.value) if row.kind in GLUCOSE_KINDS else f"{row.value:g} {UNIT_OF_KIND[row.kind]}"
    title = f"{row.mark.capitalize() if pd.isna(row.value) else value} on {moment_label(row.time)}"
    around = Period(row.time - reach, row.time + reach)
    drawn = flagged_trace(
        view.person.original, around, _during(flags, around), _stretches(view), row.time, view.look, close_up=True
    )
    reasons = [_reason(view, flag) for flag in _with_excluded(view, own).itertuples()] or [
        html.P("It has no flag.", className="note")
    ]
    source = f"From {row.file}, line {row.line:,}." if row.line else f"Worked out from {row.file or 'the file'}."
    return Panel(title, source, drawn, html.Div(reasons, className="stack"))


def _reason(view: View, flag: Any) -> html.Div:
    reason = REASONS[flag.reason]
    buttons = [
        action_button("Exclude this", "exclude", reason=flag.reason, row=flag.row),
        action_button("Exclude all of this kind", "exclude", reason=flag.reason),
    ]
    buttons = [html.Strong("Excluded."), go_button("Review", scroll="exclusions")] if flag.excluded else buttons
    said = html.P([html.Strong(f"{reason.label}. "), f"{evidence(flag, view.unit)}."], style={"flexBasis": "100%"})
    return html.Div([said, *(buttons if reason.can_be_excluded else ())], className="row")


@download("flags", State("flag-kind", "value"))
def flag_table(view: View, kind: str) -> Table:
    flags = _with_excluded(view, _during(_of_kind(flags_of(view), kind), view.period))
    flags["evidence"] = [evidence(flag, Unit.MGDL) for flag in flags.itertuples()]
    columns = ["time", "reason", "value", "start", "end", "evidence", "excluded", "file", "line"]
    return flags[columns], view_settings(view, flags=_KINDS[kind])


in_browser("followRow", Input("flags-grid", "selectedRows"))
in_browser(
    "selectFlag",
    _POINT,
    Input("flags-grid", "rowData", allow_optional=True),
    State("flags-grid", "selectedRows", allow_optional=True),
)
