"""The index's table of patients. A name is empty here where it is the one that they are filed under."""

import sqlite3
from dataclasses import replace
from datetime import date

from glucoscope.core.patient import DiabetesType, Patient
from glucoscope.storage.queries import Change, Queries

_SELECT = "SELECT person_id, name, birth_date, record_number, diabetes_type, clinician FROM patients"


def stored_patient(index: Queries, person_id: str) -> Patient:
    rows = index.select(f"{_SELECT} WHERE person_id = ?", person_id)
    return _patient(rows[0]) if rows else Patient()


def stored_patients(index: Queries) -> dict[str, Patient]:
    """By their id."""
    return {row["person_id"]: _patient(row) for row in index.select(_SELECT)}


def clinicians(index: Queries) -> list[str]:
    rows = index.select("SELECT DISTINCT clinician FROM patients WHERE clinician != '' ORDER BY clinician")
    return [row["clinician"] for row in rows]


def store_patient(change: Change, person_id: str, patient: Patient, filed_as: str = "") -> None:
    """As it is given: `editing.save_patient` checks it first."""
    if patient.name == filed_as and not stored_patient(change, person_id).name:
        patient = replace(patient, name="")
    change.index.execute(
        """INSERT INTO patients (person_id, name, birth_date, record_number, diabetes_type, clinician)
        VALUES (:person_id, :name, :birth_date, :record_number, :diabetes_type, :clinician)
        ON CONFLICT (person_id) DO UPDATE SET
            name = :name, birth_date = :birth_date, record_number = :record_number,
            diabetes_type = :diabetes_type, clinician = :clinician, readings_hash = ''""",
        {"person_id": person_id, **patient.as_text()},
    )


def delete_patient(change: Change, person_id: str) -> None:
    change.index.execute("DELETE FROM patients WHERE person_id = ?", (person_id,))


def archived_ids(index: Queries) -> set[str]:
    return {row["person_id"] for row in index.select("SELECT person_id FROM patients WHERE is_archived")}


def store_archived(change: Change, person_id: str, is_archived: bool) -> None:
    change.index.execute(
        """INSERT INTO patients (person_id, is_archived) VALUES (:person_id, :is_archived)
        ON CONFLICT (person_id) DO UPDATE SET is_archived = :is_archived""",
        {"person_id": person_id, "is_archived": is_archived},
    )


def _patient(row: sqlite3.Row) -> Patient:
    return Patient(
        name=row["name"],
        birth_date=date.fromisoformat(row["birth_date"]) if row["birth_date"] else None,
        record_number=row["record_number"],
        diabetes_type=DiabetesType(row["diabetes_type"]) if row["diabetes_type"] else None,
        clinician=row["clinician"],
    )
