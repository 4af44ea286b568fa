"""The little that the list of people needs to know of each, so that it can be drawn without their readings."""

from dataclasses import dataclass

from glucoscope.cohort.ledger import Ledger, ledger_of
from glucoscope.cohort.outliers import OutlierRow, outlier_row
from glucoscope.core.person import Person


@dataclass(frozen=True)
class Outline:
    ledger: Ledger
    outliers: OutlierRow


def outline_of(person: Person) -> Outline:
    return Outline(ledger_of(person), outlier_row(person))
