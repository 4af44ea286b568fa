from dataclasses import replace

import numpy as np

from glucoscope.core.authorship import Authorship
from glucoscope.core.kinds import Kind
from glucoscope.core.limits import STANDARD
from glucoscope.core.patient import Patient
from glucoscope.core.period import Period, Stretch
from glucoscope.core.person import Exclusion, Note, NoteKind, Person
from tests.making import at, record, rows

NOTE = Note("n", Period(at(0), at(60)), "ill", "")
EXCLUSION = Exclusion("e", "period", "", (Stretch(at(0), at(10)),))


def sensor(mgdl):
    return record(rows(Kind.SENSOR, 5 * np.arange(3), [100, mgdl, 120]))


PERSON = Person("p", "Ana", sensor(110), (EXCLUSION,), notes=(NOTE,))


def test_whatever_an_answer_can_depend_on_changes_the_digest():
    notes = [{"tag": "sport"}, {"kind": NoteKind.MEAL}, {"value": 3.0}, {"period": Period(at(0), at(61))}]
    stretches = [Stretch(at(0), at(11)), Stretch(at(0), at(10), Kind.BOLUS), Stretch(at(0), at(10), fold=1)]
    changes = [
        {},
        {"name": "Ben"},
        {"original": sensor(111)},
        {"target": replace(STANDARD, low=63)},
        {"stream": "other"},
        *({"notes": (replace(NOTE, **change),)} for change in notes),
        *({"exclusions": (replace(EXCLUSION, stretches=(stretch,)),)} for stretch in stretches),
    ]
    assert len({replace(PERSON, **change).digest for change in changes}) == len(changes)


def test_authors_and_details_leave_the_digest_as_it_is():
    signed = replace(NOTE, authorship=Authorship("ben", "2025-01-01T00:00:00+00:00"))
    again = Person("p", "Ana", sensor(110), (EXCLUSION,), notes=(signed,), patient=Patient(record_number="7"))
    assert again.digest == PERSON.digest
