"""Working out which unit an export's glucose is in, and converting it."""

import numpy as np
import pandas as pd

from glucoscope.core.arrays import Array
from glucoscope.core.errors import Choice, OpenQuestionError, Question, UnreadableError
from glucoscope.core.kinds import GLUCOSE_KINDS, Kind
from glucoscope.core.language.message import Message
from glucoscope.core.rows import is_one_of
from glucoscope.core.units import Unit, mmol_to_mgdl
from glucoscope.readers.draft import Draft

UNITS_PART_AT = 35  # no mmol/L reading is above it, and no person's median in mg/dL is below it

_LOWEST_MGDL = 10
_LOWEST_SENSOR_MGDL = 13  # Dexcom's status codes run from 1 to 12, and reach other programs' tables as readings
_HIGHEST_MGDL = 1500
_LOWEST_MEDIAN_MGDL = 25
_HIGHEST_MEDIAN_MGDL = 1000
_FEWEST_FOR_A_MEDIAN = 10
_SOURCE_UNITS = pd.CategoricalDtype(["", Unit.MGDL.value, Unit.MMOL.value])


def in_mgdl(rows: pd.DataFrame, draft: Draft) -> pd.DataFrame:
    """One person's rows with glucose in mg/dL, and a mmol/L source's own value beside it."""
    is_glucose = is_one_of(rows.kind, *GLUCOSE_KINDS)
    is_meter = is_one_of(rows.kind, Kind.METER)
    is_at_limit = is_glucose & ~is_one_of(rows.mark, "")  # these hold the limit, already in mg/dL
    is_measured = is_glucose & ~is_at_limit
    is_unnamed = is_glucose & is_one_of(rows.source_unit, "")
    is_mmol = is_one_of(rows.source_unit, Unit.MMOL.value)
    written = rows.value.to_numpy()
    if (is_measured & is_unnamed).any() and _unnamed_unit(written[is_measured & is_unnamed], draft) is Unit.MMOL:
        is_mmol = is_mmol | is_unnamed

    mgdl = written.copy()
    if is_mmol.any():
        mgdl[is_mmol & is_measured] = mmol_to_mgdl(written[is_mmol & is_measured])
    _check_unit_fits(mgdl[is_measured & ~is_unnamed])
    mgdl[is_at_limit & is_meter] = np.nan  # a meter's Lo and Hi stand for no number

    # The plain table carries the first export's own value along, and that is always mmol/L.
    source_value = rows.source_value.to_numpy(float, copy=True)
    was_mmol = is_mmol | ~np.isnan(source_value)
    source_value[is_mmol] = written[is_mmol]
    source_value[is_mmol & is_at_limit] = Unit.MMOL.convert(mgdl[is_mmol & is_at_limit]).round(1)
    unit_codes = is_glucose * np.where(was_mmol, np.int8(2), np.int8(1))

    rows = rows.assign(
        value=mgdl,
        source_value=source_value,
        source_unit=pd.Categorical.from_codes(unit_codes, dtype=_SOURCE_UNITS),
    )
    is_code = is_measured & ~is_meter & (mgdl >= 1) & (mgdl < _LOWEST_SENSOR_MGDL)
    is_impossible = is_measured & ~((mgdl >= _LOWEST_MGDL) & (mgdl <= _HIGHEST_MGDL))
    rows = draft.left_out.drop(
        rows, is_code, Message("A sensor's status code, or another value too low for a reading"), True
    )
    return draft.left_out.drop(rows, is_impossible[~is_code], Message("Impossible glucose value"), fault=True)


def _unnamed_unit(values: Array, draft: Draft) -> Unit:
    usual = float(np.median(values))
    is_open = usual <= UNITS_PART_AT <= values.max()
    if draft.answers.unit and (is_open or not draft.answers.only_if_asked):
        draft.answers_used.add("unit")
        return Unit(draft.answers.unit)
    if usual > UNITS_PART_AT:
        return Unit.MGDL
    if values.max() < UNITS_PART_AT:
        return Unit.MMOL
    question = Question(
        topic="unit",
        text=(
            Message(
                "Which unit is the glucose in? The file does not say. Its values go from {lowest:g} to {highest:g}.",
                lowest=values.min(),
                highest=values.max(),
            )
        ),
        option="--unit mg/dL or --unit mmol/L",
        keyword='unit="mg/dL" or unit="mmol/L"',
        choices=tuple(
            Choice(unit.value, Message("{unit}: a usual reading is {usual:g} {unit}", unit=unit, usual=usual))
            for unit in Unit
        ),
    )
    raise OpenQuestionError(question)


def _check_unit_fits(mgdl: Array) -> None:
    if len(mgdl) >= _FEWEST_FOR_A_MEDIAN and not _LOWEST_MEDIAN_MGDL <= np.median(mgdl) <= _HIGHEST_MEDIAN_MGDL:
        raise UnreadableError(
            Message("The glucose values do not fit the unit that the file names. Correct the unit in the file.")
        )
