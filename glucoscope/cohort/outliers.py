"""A row for each person, and who stands out among the others."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from glucoscope.core.errors import Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.person import Person
from glucoscope.response_times.distraction import MAD_TO_SD
from glucoscope.review.quality.flags import flagged_rows
from glucoscope.review.quality.inspection import Inspection
from glucoscope.review.quality.reasons import ARTEFACTS, FlagReason, NoInspection
from glucoscope.review.quality.unusual_days import pooled_sd
from glucoscope.review.review import Review

UNUSUAL_Z = 3.5
FEWEST_PEERS = 5

_FIGURES = ("wear", "mean", "sd", "cv", "in_70_180", "below_70")
_RATES = tuple(reason.value for reason in ARTEFACTS)
# The least spread that is assumed among people, so that tiny differences never look unusual.
_LEAST_SPREADS = {"wear": 6, "mean": 10, "cv": 3, "in_70_180": 6, "below_70": 1.5} | dict.fromkeys(_RATES, 0.25)


@dataclass(frozen=True)
class OutlierRow:
    """Over the whole record, after exclusions, so that excluding what was odd clears the person."""

    id: str
    person: str
    data: str  # "sensor" or "fingersticks", as in the summary
    days: int
    readings: int
    excluded: int
    figures: dict[str, float]  # the flags' rates are in percent of the readings
    oddities: tuple[str, ...]  # of their own, whoever the others are


def outlier_row(person: Person) -> OutlierRow:
    review = Review(person)
    inspection = Inspection(person)
    summary = review.summary()
    figures = {name: summary[name] for name in _FIGURES if summary[name] is not None}
    oddities = [fault.kind.value for fault in inspection.faults()]
    for entry in inspection.doubted():
        reason = FlagReason.IMPLAUSIBLE_MEAL if entry.kind is Kind.CARBS else FlagReason.IMPLAUSIBLE_DOSE
        oddities.append(reason.value)
    return OutlierRow(
        id=person.id,
        person=person.name,
        data=summary["data"],
        days=round(review.period.days),
        readings=summary["readings"],
        excluded=inspection.excluded().readings,
        figures=figures | _artefact_rates(inspection),
        oddities=tuple(dict.fromkeys(oddities)),
    )


def outlier_table(rows: Sequence[OutlierRow]) -> pd.DataFrame:
    """Those who stand out come first.

    `unusual` holds, apart by spaces, a person's own oddities and, as `higher_mean` or `lower_wear`, each figure that
    is far from the median of the people with the same kind of data.
    """
    people = pd.DataFrame(
        [(row.id, row.person, row.data, row.days, row.readings, row.excluded) for row in rows],
        columns=["id", "person", "data", "days", "readings", "excluded"],
    )
    figures = pd.DataFrame([row.figures for row in rows], columns=[*_FIGURES, *_RATES], dtype=float)
    oddities = [list(row.oddities) for row in rows]
    for _, peers in figures.groupby(people.data):
        for name, least_spread in _LEAST_SPREADS.items():
            for index, distance in _far_from_the_median(peers[name].dropna(), least_spread).items():
                oddities[index].append(f"higher_{name}" if distance > 0 else f"lower_{name}")
    table = people.join(figures).assign(unusual=[" ".join(codes) for codes in oddities])
    return table.sort_values("unusual", key=lambda codes: codes == "", kind="stable", ignore_index=True)


def cohort_sd(table: pd.DataFrame, of_sensor: bool) -> float:
    """The SD of all the readings of one kind, from an outlier table."""
    peers = table[(table.data == "sensor") == of_sensor].dropna(subset="sd")
    if peers.empty:
        raise Unavailable(NoInspection.NO_SPREAD)
    return pooled_sd(peers.readings.to_numpy(), peers["mean"].to_numpy(), peers.sd.to_numpy())


def _artefact_rates(inspection: Inspection) -> dict[str, float]:
    person = inspection.person
    remaining = len(person.record.sensor)
    if not remaining:
        return {}
    is_gone = person.original.covered_by(person.excluded_stretches)
    rates = {}
    for reason in ARTEFACTS:
        rows = flagged_rows(person.original, inspection.flags([reason]))
        rates[reason.value] = 100 * int((~is_gone[rows]).sum()) / remaining
    return rates


def _far_from_the_median(values: pd.Series, least_spread: float) -> pd.Series:
    if len(values) < FEWEST_PEERS:
        return values.iloc[:0]
    distances = values - values.median()
    spread = max(MAD_TO_SD * distances.abs().median(), least_spread)
    return distances[distances.abs() > UNUSUAL_Z * spread]
