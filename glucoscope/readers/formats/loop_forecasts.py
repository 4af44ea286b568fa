"""The forecasts that loops upload to Nightscout's devicestatus. All are mg/dL, in steps of five minutes."""

from typing import Any

import numpy as np

from glucoscope.core.kinds import Kind
from glucoscope.readers.draft import Draft
from glucoscope.readers.format import Format
from glucoscope.readers.formats.nightscout import PARTS
from glucoscope.readers.formats.pump_rows import as_number, nested
from glucoscope.readers.tables.column import Column
from glucoscope.readers.tables.table import Table, has_names

# A loop reports every five minutes, so each further horizon would add as many rows as the sensor has.
KEPT_HORIZONS_MIN = (30, 60, 120)
# OpenAPS gives a curve for each assumption. The one that knows most about food is taken.
OPENAPS_CURVES = ("COB", "aCOB", "UAM", "IOB")

_STEP_MIN = 5
_OPENAPS_RUNS = ("suggested", "enacted")
_SHORTEST_CUT_CURVE = 13
_LARGEST_MGDL = 10_000  # Loop does not keep its forecasts to what a sensor can show
_FIELDS = (
    *("created_at", "loop.predicted.startDate", "loop.predicted.values"),
    *(f"openaps.{run}.{key}" for run in _OPENAPS_RUNS for key in ("deliverAt", "timestamp", "predBGs")),
)


def is_header(keys: list[str]) -> bool:
    return has_names(keys, "createdat", "loop|openaps")


def read(table: Table, draft: Draft) -> None:
    table.ignore("createdat")
    seen: set[tuple[str, str]] = set()
    curves = [_numbers(nested(text)) for text in table["looppredictedvalues"].text]
    _take("loop", table, table["looppredictedstartdate"], curves, draft, seen)
    for run in _OPENAPS_RUNS:
        made = table[f"openaps{run}deliverat"].or_else(table[f"openaps{run}timestamp"]).or_else(table["createdat"])
        curves = [_openaps_curve(nested(text)) for text in table[f"openaps{run}predbgs"].text]
        _take("openaps", table, made, curves, draft, seen)


def _take(
    source: str,
    table: Table,
    made: Column,
    curves: list[list[float]],
    draft: Draft,
    seen: set[tuple[str, str]],
) -> None:
    """Old runs are sent again, and `seen` holds those already taken."""
    new = []
    for index, (time, curve) in enumerate(zip(made.text, curves, strict=True)):
        if curve and (source, time) not in seen:
            seen.add((source, time))
            new.append(index)
    if not new:
        return
    rows = draft.collect(table.take(np.array(new)), made.take(np.array(new)), detail=source)
    rows.assume_utc()
    for horizon_min in KEPT_HORIZONS_MIN:
        step = horizon_min // _STEP_MIN
        mgdl = np.array([curves[index][step] if step < len(curves[index]) else np.nan for index in new])
        rows.event(Kind.FORECAST, np.abs(mgdl) < _LARGEST_MGDL, value=mgdl, duration_min=horizon_min)


def _openaps_curve(curves: Any) -> list[float]:
    """Very old rigs sent one bare list. A flat tail is cut off before it is sent, so it is put back."""
    if isinstance(curves, dict):
        curves = next((curves[name] for name in OPENAPS_CURVES if curves.get(name)), None)
    curve = _numbers(curves)
    if len(curve) < _SHORTEST_CUT_CURVE:
        return curve
    missing = KEPT_HORIZONS_MIN[-1] // _STEP_MIN + 1 - len(curve)
    return curve + [curve[-1]] * missing


def _numbers(values: Any) -> list[float]:
    if not isinstance(values, list):
        return []
    return [as_number(value) for value in values[: KEPT_HORIZONS_MIN[-1] // _STEP_MIN + 1]]


FORMAT = Format("Nightscout", read, is_header, json_fields=_FIELDS, part_names=PARTS)
