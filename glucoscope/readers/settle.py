"""From a draft to each person's finished rows."""

import numpy as np
import pandas as pd

from glucoscope.model.arrays import Array
from glucoscope.model.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.model.kinds import GLUCOSE_KINDS
from glucoscope.model.limits import GAP_MIN, SENSOR_CEILING, SENSOR_FLOOR
from glucoscope.model.rows import join_rows
from glucoscope.model.units import Unit, mmol_to_mgdl
from glucoscope.readers import limits
from glucoscope.readers.clock import with_clock_changes
from glucoscope.readers.draft import SENSOR_OR_METER, Draft
from glucoscope.readers.local_time import settle_dates

_POSSIBLE_MGDL = (10, 1500)
_UNITS_PART_AT = 35  # no mmol/L reading is above it, and no person's median in mg/dL is below it


def settle(draft: Draft) -> dict[str, pd.DataFrame]:
    """Rows by the person's name in the file, which is empty where the file names nobody."""
    if not draft.parts:
        return {}
    rows = join_rows(draft.parts)
    draft.parts.clear()
    rows = settle_dates(rows, draft)
    names = rows.person.unique().tolist()
    if len(names) > limits.PEOPLE:
        raise UnreadableError(f"The file names {len(names):,} people; the limit is {limits.PEOPLE:,}.")
    if "" in names and len(names) > 1:
        rows = draft.left_out.drop(rows, (rows.person == "").to_numpy(), "Names no person", fault=True)
    groups = [(names[0], rows)] if len(names) == 1 else rows.groupby("person", observed=True, sort=False)
    people = {str(name): _settle_person(own, draft) for name, own in groups}
    return {name: own for name, own in people.items() if len(own)}


def _settle_person(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    rows = _in_mgdl(_sensor_or_meter(rows), draft)
    rows = draft.left_out.drop(rows, _repeats(rows, draft.repeats_s), "Repeats another row")
    return with_clock_changes(rows.reset_index(drop=True))


def _sensor_or_meter(rows: pd.DataFrame) -> pd.DataFrame:
    undecided = rows.kind == SENSOR_OR_METER
    if not undecided.any():
        return rows
    kind = rows.kind.cat.set_categories(sorted({*rows.kind.cat.categories, "sensor", "meter"}))
    for _, times in rows.time[undecided].groupby(rows.device[undecided], observed=True):
        steps = times.drop_duplicates().sort_values().diff()
        kind.loc[times.index] = "sensor" if steps.median() <= pd.Timedelta(minutes=GAP_MIN) else "meter"
    return rows.assign(kind=kind.cat.remove_unused_categories())


def _in_mgdl(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    is_glucose = rows.kind.isin(GLUCOSE_KINDS).to_numpy()
    is_sensor = rows.kind.isin(["sensor", "scan"]).to_numpy()
    low, high = (rows.mark == "low").to_numpy(), (rows.mark == "high").to_numpy()
    written = rows.value.to_numpy()
    measured = is_glucose & ~low & ~high
    is_mmol = (rows.source_unit == Unit.MMOL.value).to_numpy()
    unnamed = (rows.source_unit == "").to_numpy()
    if (measured & unnamed).any() and _unnamed_unit(written[measured & unnamed], draft) is Unit.MMOL:
        is_mmol = is_mmol | (is_glucose & unnamed)
    value = written.copy()
    value[is_mmol] = mmol_to_mgdl(written[is_mmol])
    _check_unit_fits(value[measured & ~unnamed])
    value[low], value[high] = SENSOR_FLOOR, SENSOR_CEILING
    value[(low | high) & ~is_sensor] = np.nan  # a meter's Lo and Hi stand for no number
    # The plain table carries the first export's own value along; its unit is the other one.
    carried = rows.source_value.notna().to_numpy()
    unit = pd.Categorical.from_codes(is_glucose * (1 + (is_mmol | carried)), ["", Unit.MGDL.value, Unit.MMOL.value])
    source_value = np.where(is_mmol, np.where(measured, written, Unit.MMOL.convert(value).round(1)), rows.source_value)
    impossible = measured & ~((value >= _POSSIBLE_MGDL[0]) & (value <= _POSSIBLE_MGDL[1]))
    rows = rows.assign(value=value, source_value=source_value, source_unit=unit)
    return draft.left_out.drop(rows, impossible, "Impossible glucose value", fault=True)


def _unnamed_unit(values: Array, draft: Draft) -> Unit:
    if draft.answers.unit:
        return Unit(draft.answers.unit)
    if np.median(values) > _UNITS_PART_AT:
        return Unit.MGDL
    if values.max() < _UNITS_PART_AT:
        return Unit.MMOL
    usual = float(np.median(values))
    choices = tuple(Choice(unit.value, f"{unit}: a usual reading is {usual:g} {unit}") for unit in Unit)
    text = (
        f"Which unit is the glucose in? The file does not say, and it runs from {values.min():g} to {values.max():g}."
    )
    raise OpenQuestionError(Question("unit", text, "--unit mg/dL or --unit mmol/L", choices))


def _check_unit_fits(mgdl: Array) -> None:
    if len(mgdl) >= 10 and not 25 <= np.median(mgdl) <= 1000:
        raise UnreadableError(
            "The glucose values do not fit the unit that the file names. Correct the unit in the file."
        )


def _repeats(rows: pd.DataFrame, within_s: dict[str, int]) -> Array:
    """Rows that equal an earlier one of their kind within its tolerance, or share its time on a transmitter."""
    repeated = np.zeros(len(rows), bool)
    counted = rows.device_s.notna().to_numpy()
    repeated[counted] = rows.loc[counted, ["kind", "time", "device_s"]].duplicated()
    seconds = rows.time.to_numpy().astype(np.int64) - 60 * np.nan_to_num(rows.offset_min.to_numpy(float))
    values = np.nan_to_num(rows.value.to_numpy()) + 1e5 * rows.note.cat.codes.to_numpy(float)
    for kind, tolerance in within_s.items():
        own = np.flatnonzero(rows.kind == kind)
        level = np.round(values[own]) if kind in GLUCOSE_KINDS else values[own]
        order = np.lexsort((seconds[own], level))
        repeated[own[order][1:]] |= (np.diff(level[order]) == 0) & (np.diff(seconds[own][order]) <= tolerance)
    return repeated
