"""A period's sensor figures as a FHIR R4 bundle, to HL7's CGM implementation guide 1.0.0 (hl7.fhir.uv.cgm)."""

import base64
import json
import re
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any

from glucoscope.core.errors import GlucoscopeError
from glucoscope.core.limits import STANDARD
from glucoscope.core.period import DAY, Period
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.messages.review.notation import paragraph
from glucoscope.presentation.messages.review.note import cautions
from glucoscope.presentation.messages.translation import _
from glucoscope.presentation.reports.options import FIRST_PAGE_ONLY, Paper, ReportOptions
from glucoscope.presentation.reports.pdf import as_pdf
from glucoscope.presentation.reports.visit import report_document
from glucoscope.review.glucose.daily import Step
from glucoscope.review.glucose.ranges import Band
from glucoscope.review.review import Review

Json = dict[str, Any]

_PROFILES = "http://hl7.org/fhir/uv/cgm/StructureDefinition/"
_LOINC = "http://loinc.org"
_UCUM = "http://unitsofmeasure.org"
_URIS = "urn:ietf:rfc:3986"
_CATEGORIES = {
    "Observation": ("http://terminology.hl7.org/CodeSystem/observation-category", "laboratory"),
    "DiagnosticReport": ("http://terminology.hl7.org/CodeSystem/v2-0074", "LAB"),
}
# By UCUM code. The guide fixes these spellings.
_UNIT_NAMES = {"mg/dL": "mg/dl", "mmol/L": "mmol/l", "%": "%", "d": "days"}
_DECIMALS = 2
_PATIENT = re.compile(r"(?:Patient/)?([A-Za-z0-9.-]{1,64})")
_ID_NAMESPACE = uuid.UUID("5d0a6f0e-3c59-4a5b-9a0c-7b1e42c8d6f3")


@dataclass(frozen=True)
class _Profile:
    id: str
    loinc: str


_REPORT = _Profile("cgm-summary-pdf", "107931-8")
_SUMMARY = _Profile("cgm-summary", "107931-8")
_MEANS = {
    Unit.MGDL: _Profile("cgm-summary-mean-glucose-mass-per-volume", "97507-8"),
    Unit.MMOL: _Profile("cgm-summary-mean-glucose-moles-per-volume", "105273-7"),
}
_RANGES = _Profile("cgm-summary-times-in-ranges", "106793-3")
_GMI = _Profile("cgm-summary-gmi", "97506-0")
_CV = _Profile("cgm-summary-coefficient-of-variation", "104638-2")
_DAYS_OF_WEAR = _Profile("cgm-summary-days-of-wear", "104636-6")
_WEAR = _Profile("cgm-summary-sensor-active-percentage", "104637-4")
_BAND_CODES = {
    Band.VERY_LOW: "104642-4",
    Band.LOW: "104641-6",
    Band.IN_RANGE: "97510-2",
    Band.HIGH: "104640-8",
    Band.VERY_HIGH: "104639-0",
}


def patient_reference(text: str) -> str:
    """From "Patient/123", or from the id alone."""
    match = _PATIENT.fullmatch(text.strip())
    if not match:
        raise GlucoscopeError(
            _("Give the patient's FHIR id, such as Patient/123. An id has up to 64 letters, digits, dots and hyphens.")
        )
    return f"Patient/{match[1]}"


def fhir_bundle(
    review: Review, look: Look, patient: str, paper: Paper | None, options: ReportOptions = FIRST_PAGE_ONLY
) -> Json:
    """Over whole days, since the guide's periods are dates. With no `paper` it holds no PDF."""
    subject = {"reference": patient_reference(patient)}
    review = review.over(Period(review.period.start.floor("D"), review.period.end.ceil("D")))
    figures = _figures(review)
    period = {"start": review.period.start.date().isoformat(), "end": (review.period.end - DAY).date().isoformat()}
    about = {"status": "final", "subject": subject, "effectivePeriod": period}
    # The same figures get the same ids, so that sending twice doubles nothing and a corrected figure is not dropped.
    mean_mgdl = review.metrics.mean
    key = json.dumps([about, _quantity(mean_mgdl, "mg/dL"), list(figures.values())])
    figures = {_MEANS[look.unit]: _quantity(look.unit.convert(mean_mgdl), look.unit.value)} | figures
    remark = _remark(review)
    note = {"note": [{"text": remark}]} if remark else {}

    members = [_entry("Observation", profile, key, about | value | note) for profile, value in figures.items()]
    summary = _entry("Observation", _SUMMARY, key, about | note | {"hasMember": list(map(_reference, members))})
    entries = [summary, *members]
    now = datetime.now(UTC).isoformat(timespec="seconds")
    if paper:
        pdf = as_pdf([report_document(review, look, options)], paper)
        form = {"contentType": "application/pdf", "data": base64.b64encode(pdf).decode()}
        report = {"issued": now, "result": [_reference(summary)], "presentedForm": [form]}
        entries.append(_entry("DiagnosticReport", _REPORT, key, about | report))
    return {
        "resourceType": "Bundle",
        "meta": {"profile": [f"{_PROFILES}cgm-data-submission-bundle"]},
        "type": "transaction",
        "timestamp": now,
        "entry": entries,
    }


def as_json(bundle: Json) -> str:
    return json.dumps(bundle, indent=2, allow_nan=False) + "\n"


def _figures(review: Review) -> dict[_Profile, Json]:
    """All but the mean, which has a profile for each unit."""
    metrics = review.require_sensor()
    if metrics.cv is None:
        raise GlucoscopeError(_("One reading is too few for a FHIR summary."))
    shares = metrics.shares(STANDARD)
    bands = [{"code": _code(_LOINC, code)} | _quantity(shares.exact(band), "%") for band, code in _BAND_CODES.items()]
    return {
        _RANGES: {"component": bands},
        _GMI: _quantity(metrics.gmi, "%"),
        _CV: _quantity(metrics.cv, "%"),
        _DAYS_OF_WEAR: _quantity(len(review.by_step(Step.DAY)), "d"),
        _WEAR: _quantity(metrics.wear, "%"),
    }


def _remark(review: Review) -> str:
    own_target = _("These are the standard ranges, not the patient's own target.") if review.target != STANDARD else ""
    return paragraph(cautions(review), own_target)


def _entry(resource_type: str, profile: _Profile, key: str, content: Json) -> Json:
    address = uuid.uuid5(_ID_NAMESPACE, f"{profile.id} {key}").urn
    resource = {
        "resourceType": resource_type,
        "meta": {"profile": [_PROFILES + profile.id]},
        "identifier": [{"system": _URIS, "value": address}],
        "category": [_code(*_CATEGORIES[resource_type])],
        "code": _code(_LOINC, profile.loinc),
    }
    request = {"method": "POST", "url": resource_type, "ifNoneExist": f"identifier={_URIS}|{address}"}
    return {"fullUrl": address, "resource": resource | content, "request": request}


def _reference(entry: Json) -> Json:
    return {"reference": entry["fullUrl"]}


def _code(system: str, code: str) -> Json:
    return {"coding": [{"system": system, "code": code}]}


def _quantity(value: float, code: str) -> Json:
    quantity = {"value": round(value, _DECIMALS), "unit": _UNIT_NAMES[code], "system": _UCUM, "code": code}
    return {"valueQuantity": quantity}
