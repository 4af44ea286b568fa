"""A table of forecasts: person, model, origin, horizon_min and forecast, as `backtest --predictions` writes it."""

import numpy as np

from glucoscope.core.arrays import Array
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.own_uncertainty import BAND_NAMES, CHANCE_NAME, as_notes
from glucoscope.core.units import MGDL_PER_MMOL
from glucoscope.readers.draft import Draft
from glucoscope.readers.export import unescape_formula
from glucoscope.readers.format import Format
from glucoscope.readers.tables.table import Table, has_names

_HIGHEST_MMOL = 35
_LARGEST_MGDL = 10_000


def is_header(cells: list[str]) -> bool:
    return has_names(cells, "person", "model", "origin", "horizonmin", "forecast")


def read(table: Table, draft: Draft) -> None:
    table.ignore("glucoscopeversion|fold|toogood")
    model = table["model"].rewrite(unescape_formula)
    horizon_min = table["horizonmin"].numbers
    mgdl = table["forecast"].numbers
    own = _own_uncertainty(table, draft)
    if (np.abs(mgdl[np.isfinite(mgdl)]) < _HIGHEST_MMOL).all():
        mgdl = np.round(mgdl * MGDL_PER_MMOL, 2)
        own |= {name: np.round(own[name] * MGDL_PER_MMOL, 2) for name in BAND_NAMES if name in own}
    rows = draft.collect(table, table["origin"], person=table["person"].rewrite(unescape_formula), detail=model)
    rows.skip(~model.filled, Message("The model's name is missing"), fault=True)
    rows.skip(~table["forecast"].filled, Message("The forecast is missing"))
    is_usable = (np.abs(mgdl) < _LARGEST_MGDL) & (horizon_min >= 0)
    rows.skip(~is_usable, Message("The forecast or its horizon is not a usable number"), fault=True)
    rows.event(Kind.FORECAST, is_usable, value=mgdl, duration_min=horizon_min, note=as_notes(own) if own else "")


def _own_uncertainty(table: Table, draft: Draft) -> dict[str, Array]:
    """A column with a value that cannot be is left out whole, since the rest may be in another unit, like percent."""
    own = {}
    for name in (*BAND_NAMES, CHANCE_NAME):
        column = table[name.replace("_", "")]
        given = column.numbers[column.filled]
        lowest, highest = (0, 1) if name == CHANCE_NAME else (-_LARGEST_MGDL, _LARGEST_MGDL)
        if not ((given >= lowest) & (given <= highest)).all():
            draft.left_out.remark(
                Message(
                    "The column {name} is not scored: it must hold only numbers from {lowest} to {highest}.",
                    name=name,
                    lowest=lowest,
                    highest=highest,
                )
            )
        elif len(given):
            own[name] = column.numbers
    return own


FORMAT = Format("Predictions", read, is_header)
