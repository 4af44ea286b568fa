"""A patient's details in words."""

from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.presentation.messages.translation import N_, _

DIABETES_TYPES = {
    DiabetesType.TYPE_1: N_("Type 1 diabetes"),
    DiabetesType.TYPE_2: N_("Type 2 diabetes"),
    DiabetesType.GESTATIONAL: N_("Gestational diabetes"),
    DiabetesType.OTHER: N_("Other type of diabetes"),
}


def details(patient: Patient) -> list[str]:
    """Those that are known, to stand beside the name."""
    known = []
    if born := patient.birth_date:
        known.append(_("Born {date}", date=f"{born.day} {born:%b %Y}"))
    if patient.record_number:
        known.append(_("Record no. {number}", number=patient.record_number))
    if patient.diabetes_type:
        known.append(_(DIABETES_TYPES[patient.diabetes_type]))
    if patient.clinician:
        known.append(_("Clinician: {name}", name=patient.clinician))
    return known
