"""What people are grouped by: a roster's own columns, which stay as they are, and two details, which have codes."""

from glucoscope.core.patient import DiabetesType
from glucoscope.presentation.messages.patient import DIABETES_TYPES, LABELS
from glucoscope.presentation.messages.translation import _

CLINICIAN_ATTRIBUTE = "patient.clinician"
DIABETES_ATTRIBUTE = "patient.diabetes_type"

_LABELS = {CLINICIAN_ATTRIBUTE: LABELS["clinician"], DIABETES_ATTRIBUTE: LABELS["diabetes_type"]}


def attribute_label(attribute: str) -> str:
    return _(_LABELS[attribute]) if attribute in _LABELS else attribute


def value_label(attribute: str, value: str) -> str:
    if attribute == DIABETES_ATTRIBUTE and value in DIABETES_TYPES:
        return _(DIABETES_TYPES[DiabetesType(value)])
    return value
