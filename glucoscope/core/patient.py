"""Who a patient is. No figure depends on it, so it is part of no cache key."""

from dataclasses import dataclass, replace
from datetime import date
from enum import StrEnum

LONGEST_DETAIL = 80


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

    def or_named(self, name: str) -> "Patient":
        return self if self.name else replace(self, name=name)

    def filled_from(self, other: "Patient") -> "Patient":
        """With the other's details wherever this has none."""
        return replace(other, **{name: value for name, value in vars(self).items() if value})


def tidy(text: str) -> str:
    """On one line, without characters that cannot be seen."""
    return " ".join("".join(filter(str.isprintable, " ".join(text.split()))).split())
