"""A patient's details in words."""

from glucoscope.core.language.dates import format_date
from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.presentation.messages.translation import N_, _

DIABETES_TYPES = {
    DiabetesType.TYPE_1: N_("Type 1 diabetes"),
    DiabetesType.TYPE_2: N_("Type 2 diabetes"),
    DiabetesType.GESTATIONAL: N_("Gestational diabetes"),
    DiabetesType.OTHER: N_("Other type of diabetes"),
}
LABELS = {
    "name": N_("Name"),
    "birth_date": N_("Birth date"),
    "record_number": N_("Record number"),
    "diabetes_type": N_("Type of diabetes"),
    "clinician": N_("Clinician"),
}


def details(patient: Patient) -> list[str]:
    """Those that are known, to stand beside the name."""
    known = identifiers(patient)
    if patient.diabetes_type:
        known.append(_(DIABETES_TYPES[patient.diabetes_type]))
    if patient.clinician:
        known.append(_("Clinician: {name}", name=patient.clinician))
    return known


def identifiers(patient: Patient) -> list[str]:
    """What tells two people of one name apart."""
    known = []
    if patient.birth_date:
        known.append(_("Born {date}", date=format_date(patient.birth_date)))
    if patient.record_number:
        known.append(_("Record no. {number}", number=patient.record_number))
    return known


def labelled(patient: Patient) -> dict[str, str]:
    """Each detail by its label, empty where it is not known."""
    values = patient.as_text()
    if patient.birth_date:
        values["birth_date"] = format_date(patient.birth_date)
    if patient.diabetes_type:
        values["diabetes_type"] = _(DIABETES_TYPES[patient.diabetes_type])
    return {_(LABELS[detail]): value for detail, value in values.items()}
