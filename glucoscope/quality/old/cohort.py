"""A row for each person, and who stands out."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from glucoscope.analysis.metrics import Metrics
from glucoscope.analysis.soundness import file_findings
from glucoscope.model.errors import TooLittleDataError
from glucoscope.model.record import Record
from glucoscope.quality.old.flags import ARTEFACTS, REASONS, find_flags

# Each compared figure, with the least spread assumed among people, so that tiny differences never look unusual.
COMPARED = {
    "wear": ("wear", 6),
    "mean": ("mean", 10),
    "cv": ("CV", 3),
    "in_70_180": ("time in range", 6),
    "below_70": ("time low", 1.5),
    **{name: (f"share of “{REASONS[name].label.lower()}”", 0.25) for name in ARTEFACTS},
}
FIGURES = ("wear", "mean", "sd", "cv", "in_70_180", "below_70")

_UNUSUAL_Z = 3.5
_FEWEST_PEOPLE = 5


def person_row(original: Record, record: Record) -> dict[str, Any]:
    """Metrics after exclusions; flag rates, as a percentage of readings, before them."""
    flags = find_flags(original)
    sizes = (flags["last"] - flags["first"] + 1).groupby(flags.reason).sum()
    row: dict[str, Any] = {"is_log": record.is_log, "days": round(record.span.days), "readings": len(record.glucose)}
    row |= {name: np.nan if original.is_log else 100 * sizes.get(name, 0) / len(original.sensor) for name in ARTEFACTS}
    notes = [finding.title for finding in file_findings(original.sensor)]
    notes += [REASONS[name].label for name in ("implausible_dose", "implausible_meal") if name in sizes]
    try:
        metrics = Metrics.of(record, record.span)
        figures = {name: getattr(metrics, name) for name in FIGURES}
    except TooLittleDataError:
        figures = dict.fromkeys(FIGURES)
    return {**row, **figures, "excluded": len(original.glucose) - len(record.glucose), "notes": notes}


def cohort_table(rows: Sequence[dict[str, Any]]) -> pd.DataFrame:
    """`unusual` names each figure more than 3.5 robust SDs from the median of people with the same kind of data."""
    table = pd.DataFrame(rows).astype(dict.fromkeys(FIGURES, float))
    reasons = [list(notes) for notes in table.notes]
    for _, peers in table.groupby("is_log"):
        for name, (label, least_spread) in COMPARED.items():
            values = peers[name].dropna()
            if len(values) >= _FEWEST_PEOPLE:
                away = values - values.median()
                for index in away.index[away.abs() > _UNUSUAL_Z * max(1.4826 * away.abs().median(), least_spread)]:
                    reasons[index].append(f"{'Higher' if away[index] > 0 else 'Lower'} {label}")
    return table.drop(columns="notes").assign(unusual=[", ".join(own) for own in reasons])
