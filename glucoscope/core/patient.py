"""Who a patient is. No figure depends on it, so it is part of no cache key."""

from dataclasses import dataclass
from datetime import date
from enum import StrEnum


class DiabetesType(StrEnum):
    TYPE_1 = "type_1"
    TYPE_2 = "type_2"
    GESTATIONAL = "gestational"
    OTHER = "other"


@dataclass(frozen=True)
class Patient:
    """Whatever is not known is empty or None."""

    name: str = ""  # two patients may share it
    birth_date: date | None = None
    record_number: str = ""  # text, so that leading zeros stay
    diabetes_type: DiabetesType | None = None
    clinician: str = ""

    def as_text(self) -> dict[str, str]:
        """As it is stored, and as a table of people gives it."""
        return {name: str(value or "") for name, value in vars(self).items()}
