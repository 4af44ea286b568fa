import base64
import json
from dataclasses import replace

import pandas as pd
import pytest
from fhir.resources.R4B.bundle import Bundle

from glucoscope.core.errors import GlucoscopeError, Unavailable
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import TARGETS
from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Exclusion
from glucoscope.core.units import Unit
from glucoscope.presentation.figures.theme import Look
from glucoscope.presentation.reports.fhir import as_json, fhir_bundle
from glucoscope.presentation.reports.options import Paper
from glucoscope.review.review import Review
from tests.making import record, rows, trace
from tests.review.making import days, review_of

# One day, in sixteenths: 1 very low, 2 low, 6 in range, 4 high and 3 very high.
READINGS = [50] * 18 + [65] * 36 + [120] * 108 + [200] * 72 + [300] * 54
BANDS = {"104642-4": 6.25, "104641-6": 12.5, "97510-2": 37.5, "104640-8": 25, "104639-0": 18.75}


@pytest.fixture(scope="module")
def review():
    return review_of(trace(READINGS), days(0, 2))


def bundle_of(review, unit=Unit.MGDL, patient="Patient/7", paper=None):
    text = as_json(fhir_bundle(review, Look(unit), patient, paper))
    Bundle.model_validate_json(text)
    return json.loads(text)


def by_profile(bundle):
    resources = [entry["resource"] for entry in bundle["entry"]]
    prefix = "http://hl7.org/fhir/uv/cgm/StructureDefinition/cgm-"
    return {resource["meta"]["profile"][0].removeprefix(prefix): resource for resource in resources}


def measured(part):
    (coding,) = part["code"]["coding"]
    quantity = part["valueQuantity"]
    assert (coding["system"], quantity["system"]) == ("http://loinc.org", "http://unitsofmeasure.org")
    return coding["code"], quantity["value"], quantity["code"], quantity["unit"]


def bands(bundle):
    return dict(measured(part)[:2] for part in by_profile(bundle)["summary-times-in-ranges"]["component"])


def addresses(bundle):
    return {entry["fullUrl"] for entry in bundle["entry"]}


def test_each_figure_has_the_guides_profile_code_and_unit(review):
    bundle = bundle_of(review)
    figures = {name: measured(one) for name, one in by_profile(bundle).items() if "valueQuantity" in one}
    assert figures == {
        "summary-mean-glucose-mass-per-volume": ("97507-8", 162.5, "mg/dL", "mg/dl"),
        "summary-gmi": ("97506-0", 7.2, "%", "%"),
        "summary-coefficient-of-variation": ("104638-2", pytest.approx(50.0, abs=0.2), "%", "%"),
        "summary-days-of-wear": ("104636-6", 1, "d", "days"),
        "summary-sensor-active-percentage": ("104637-4", 50, "%", "%"),
    }
    assert bands(bundle) == BANDS
    molar = by_profile(bundle_of(review, Unit.MMOL))["summary-mean-glucose-moles-per-volume"]
    assert measured(molar) == ("105273-7", 9.02, "mmol/L", "mmol/l")


def test_it_is_a_transaction_about_one_patient_whose_references_resolve(review):
    bundle = bundle_of(review, patient=" 7 ", paper=Paper.A4)
    summary, *members, report = bundle["entry"]
    assert bundle["type"] == "transaction" and bundle["timestamp"]
    assert summary["resource"]["hasMember"] == [{"reference": member["fullUrl"]} for member in members]
    assert report["resource"]["result"] == [{"reference": summary["fullUrl"]}]
    assert len(addresses(bundle)) == 8
    (form,) = by_profile(bundle)["summary-pdf"]["presentedForm"]
    assert form["contentType"] == "application/pdf" and base64.b64decode(form["data"]).startswith(b"%PDF")
    for entry in bundle["entry"]:
        resource = entry["resource"]
        assert resource["subject"] == {"reference": "Patient/7"}
        assert resource["effectivePeriod"] == {"start": "2024-03-18", "end": "2024-03-19"}
        condition = "identifier={system}|{value}".format(**resource["identifier"][0])
        assert entry["request"] == {"method": "POST", "url": resource["resourceType"], "ifNoneExist": condition}


def test_the_ranges_are_the_standard_ones_whatever_the_target(review):
    pregnant = bundle_of(Review(replace(review.person, target=TARGETS["pregnancy"]), review.period))
    assert bands(pregnant) == BANDS
    assert "standard ranges" in by_profile(pregnant)["summary"]["note"][0]["text"]


def test_ids_repeat_only_for_the_same_patient_and_figures_and_exclusions_are_disclosed(review):
    start = review.period.start
    first_hour = Exclusion("x", "", "", (Stretch(start, start + pd.Timedelta(hours=1)),))
    corrected = bundle_of(Review(replace(review.person, exclusions=(first_hour,)), review.period))
    assert "Excluded from these figures: 12 readings." in by_profile(corrected)["summary-gmi"]["note"][0]["text"]
    first = addresses(bundle_of(review))
    assert first == addresses(bundle_of(review))
    assert first.isdisjoint(addresses(corrected) | addresses(bundle_of(review, patient="8")))


def test_a_zoomed_period_becomes_its_whole_days(review):
    noon = review.period.start + pd.Timedelta(hours=12)
    bundle = bundle_of(review.over(Period(noon, noon + pd.Timedelta(hours=1))))
    assert by_profile(bundle)["summary"]["effectivePeriod"] == {"start": "2024-03-18", "end": "2024-03-18"}
    assert bands(bundle) == BANDS


@pytest.mark.parametrize("patient", ["", "Patient/", "Group/7", "Patient/7&x=1", "Sam Lee", "7" * 65])
def test_what_is_no_fhir_id_is_refused(review, patient):
    with pytest.raises(GlucoscopeError, match="such as Patient/123"):
        bundle_of(review, patient=patient)


def test_fingersticks_and_a_lone_reading_are_refused():
    with pytest.raises(Unavailable, match="NEEDS_SENSOR"):
        bundle_of(review_of(record(rows(Kind.METER, [0, 300, 600], [100, 60, 200]))))
    with pytest.raises(GlucoscopeError, match="too few"):
        bundle_of(review_of(trace([100])))
