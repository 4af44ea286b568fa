"""Forecasts that were made elsewhere, as models: by a person's own loop, or in anyone's table."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.backtest.model import SENSORS_AND_LOGS, Forecast, Formula, Model
from glucoscope.backtest.reasons import FitNote, Reason, Remark
from glucoscope.backtest.registry import REGISTRY
from glucoscope.backtest.task import Task
from glucoscope.core.arrays import Array
from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.language.message import Message
from glucoscope.core.own_uncertainty import BAND_NAMES, CHANCE_NAME, in_notes
from glucoscope.core.record import Record

LOOPS = {"loop": "Loop", "openaps": Message("OpenAPS, AndroidAPS or Trio")}
LATEST_AFTER_READING_MIN = 5

_SAME_TIME_MIN = 0.5
_LOOP_COLOUR = "#be185d"
_TAKEN_NAMES = {"all", "none", *(model.name for model in REGISTRY)}  # the first two mean something in a page's address


def recorded_models(record: Record) -> list[Model]:
    """One for each source of the forecasts that the record holds."""
    sources = sorted(record.events(Kind.FORECAST).detail.unique())
    models = [_model(source, Formula(partial(_from_record, source))) for source in sources]
    return [replace(model, version="recorded") for model in models]  # they change only with the record


def table_models(rows_by_person: Mapping[str, pd.DataFrame]) -> list[Model]:
    """The same for a table beside the records, as the readers give it."""
    sources = sorted({source for rows in rows_by_person.values() for source in rows.detail.unique()})
    return [_model(source, Formula(partial(_from_table, source, rows_by_person))) for source in sources]


def _model(source: str, formula: Formula) -> Model:
    name = source.replace(",", " ")
    if source in LOOPS:
        about = Message("The forecast that this person's automated insulin system (loop) uploaded at the time.")
        return Model(name, LOOPS[source], about, formula.fit, colour=_LOOP_COLOUR, is_table=True)
    label = name
    if name in _TAKEN_NAMES:  # an earlier download of ours stands beside today's models
        label = Message("{name} (outside)", name=name)
        name = f"{name}-outside"
    return Model(
        name, label, Message("Read from a table of predictions."), formula.fit, SENSORS_AND_LOGS, is_table=True
    )


def _from_record(source: str, task: Task) -> Forecast:
    return _forecast(source, task.record.events(Kind.FORECAST), task)


def _from_table(source: str, rows_by_person: Mapping[str, pd.DataFrame], task: Task) -> Forecast:
    if task.record.name not in rows_by_person:
        raise Unavailable(Reason.NOT_IN_TABLE, name=task.record.name)
    return _forecast(source, rows_by_person[task.record.name], task)


def _forecast(source: str, rows: pd.DataFrame, task: Task) -> Forecast:
    notes = (FitNote(Remark.ACTS_ON_ITSELF),) if source in LOOPS else ()
    rows = rows[rows.detail == source]
    matches = _matches(rows, task)
    rows = rows.take(matches.row)

    def placed(values: Array) -> Array:
        table = np.full(task.ahead_min.shape, np.nan)
        table[matches.place, matches.column] = values
        return table

    own = in_notes(rows.note)
    missing = np.full(len(rows), np.nan)
    edges: dict[str, Any] = {}
    if own.keys() & BAND_NAMES:
        edges = {name: placed(own.get(name, missing)) for name in BAND_NAMES}
    p_low = placed(own[CHANCE_NAME]) if CHANCE_NAME in own else None
    return Forecast(placed(rows.value.to_numpy()), p_low=p_low, notes=notes, has_gaps=True, **edges)


def _matches(rows: pd.DataFrame, task: Task) -> pd.DataFrame:
    """Each forecast belongs to the last reading before it was made. Of several for one reading, the first counts."""
    made_min = task.record.clock.elapsed_at(rows.time.to_numpy(), rows.fold.to_numpy())
    place = np.searchsorted(task.elapsed_min, made_min + _SAME_TIME_MIN, "right") - 1
    is_fresh = (place >= 0) & (made_min - task.elapsed_min[place] < LATEST_AFTER_READING_MIN)
    at_horizon = np.abs(task.ahead_min[place] - rows.duration_min.to_numpy()[:, None]) <= _SAME_TIME_MIN
    row, column = np.nonzero(at_horizon & is_fresh[:, None])
    matches = pd.DataFrame({"place": place[row], "column": column, "made_min": made_min[row], "row": row})
    return matches.sort_values("made_min", kind="stable").drop_duplicates(["place", "column"])
