"""From index version 3 to 4: a roster's attributes that plainly are a patient's details become them.

Whatever is in doubt stays an attribute: a date that can be read in two ways, a record number that two people have.
"""

import json
from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from glucoscope.cohort.labels import comparable, value_in
from glucoscope.cohort.patient_columns import (
    DateOrder,
    birth_dates_in,
    can_be_born_on,
    detail_headed,
    diabetes_type_in,
    order_shown_by,
)
from glucoscope.core.patient import LONGEST_DETAIL, Patient, tidy
from glucoscope.storage.patients.rows import store_patient
from glucoscope.storage.queries import Change

_SETTING = "people:attributes"


def move_details_out_of_rosters(change: Change) -> None:
    stored = change.select("SELECT person_id, value, readings_hash FROM settings WHERE name = ?", _SETTING)
    attributes = {row["person_id"]: json.loads(row["value"]) for row in stored}
    texts = {person_id: _details_among(own) for person_id, own in attributes.items()}
    # The library had one roster. People opened in place may each have had their own.
    library_ids = {person.id for person in change.people()}
    order = order_shown_by(own.get("birth_date", "") for person_id, own in texts.items() if person_id in library_ids)
    holders = Counter(
        (person_id in library_ids, comparable(own.get("record_number", ""))) for person_id, own in texts.items()
    )
    for row in stored:
        person_id = row["person_id"]
        own = texts[person_id]
        if holders[person_id in library_ids, comparable(own.get("record_number", ""))] > 1:
            own.pop("record_number", None)
        details = _understood(own, order if person_id in library_ids else None)
        if not details:
            continue
        kept = {name: value for name, value in attributes[person_id].items() if detail_headed(name) not in details}
        store_patient(change, person_id, replace(Patient(), **details))
        change.index.execute(
            "UPDATE patients SET readings_hash = ? WHERE person_id = ?", (row["readings_hash"], person_id)
        )
        change.index.execute(
            "UPDATE settings SET value = ? WHERE person_id = ? AND name = ?", (json.dumps(kept), person_id, _SETTING)
        )


def _details_among(attributes: Mapping[str, str]) -> dict[str, str]:
    """By the field of Patient, where just one column can be it."""
    columns = Counter(map(detail_headed, attributes))
    return {
        detail: tidy(value)
        for name, value in attributes.items()
        if (detail := detail_headed(name)) and columns[detail] == 1 and value_in(value)
    }


def _understood(texts: Mapping[str, str], order: DateOrder | None) -> dict[str, Any]:
    details: dict[str, Any] = {detail: text for detail, text in texts.items() if len(text) <= LONGEST_DETAIL}
    born = birth_dates_in(texts.get("birth_date", "")).under(order)
    details["birth_date"] = born if born and can_be_born_on(born) else None
    details["diabetes_type"] = diabetes_type_in(texts.get("diabetes_type", ""))
    return {detail: value for detail, value in details.items() if value}
