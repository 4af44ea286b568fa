"""A table of forecasts: person, model, origin, horizon_min and forecast, as `backtest --predictions` writes it."""

import numpy as np

from glucoscope.core.kinds import Kind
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
    table.ignore("(low|high)(80|95)|plow|glucoscopeversion")  # every model gets its bands in the same way, from us
    model = table["model"].rewrite(unescape_formula)
    horizon_min = table["horizonmin"].numbers
    mgdl = table["forecast"].numbers
    if (np.abs(mgdl[np.isfinite(mgdl)]) < _HIGHEST_MMOL).all():
        mgdl = np.round(mgdl * MGDL_PER_MMOL, 2)
    rows = draft.collect(table, table["origin"], person=table["person"].rewrite(unescape_formula), detail=model)
    rows.skip(~model.filled, "Names no model", fault=True)
    rows.skip(~table["forecast"].filled, "The forecast is missing")
    is_usable = (np.abs(mgdl) < _LARGEST_MGDL) & (horizon_min >= 0)
    rows.skip(~is_usable, "The forecast or its horizon is not a usable number", fault=True)
    rows.event(Kind.FORECAST, is_usable, value=mgdl, duration_min=horizon_min)


FORMAT = Format("Predictions", read, is_header)
